"""Reviews of finished games.

`turns` works out the figures, `reasons` says in plain words why a turn cost what it did, and
`answers` makes the rows and notes for one game or a file of them.
"""
