"""A player's file of games, in whatever way they keep it.

| Module | Job |
|---|---|
| `entries` | What a row says, and how the words in a cell are found |
| `lines` | Entries from a file with no header |
| `names`, `columns`, `rows` | Entries from a table: its header, what its columns hold, its rows |
| `json_games` | A table from JSON |
| `joining` | Games from entries that have one guess each |
| `read` | All those in turn, within the limits, and the check that each game could be played |
"""
