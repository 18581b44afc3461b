"""Look-ahead searches over arrays."""
