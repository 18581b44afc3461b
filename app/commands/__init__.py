"""The subcommands, a module for each group in the help. `cli.py` loads only the one that is run."""
