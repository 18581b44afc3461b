"""The public functions, and all else that `app/` calls.

Each module loads only the libraries that it needs.
"""
