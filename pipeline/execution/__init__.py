"""Where tasks run: Dask, on this machine's threads or on a cluster."""
