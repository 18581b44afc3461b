"""The public functions, in modules that each load only the libraries that they need."""
