"""The searches as Dask tasks: words go in and rows come out, while `search` sees only arrays."""
