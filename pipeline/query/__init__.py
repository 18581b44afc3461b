"""Questions put to a published build."""
