"""A package, so that its tests can share one nightly and stop it when they are done."""
