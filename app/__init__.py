"""The `wordle` command and the dashboard: parse, call, print."""
