"""The public functions, and the others that the command line calls.

Each module loads only the libraries that it needs.
"""
