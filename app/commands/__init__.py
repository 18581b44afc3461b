"""The subcommands, grouped by the libraries that they need. `cli.py` loads one module a run."""
