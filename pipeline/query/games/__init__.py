"""A player's file of games, in whatever way they keep it.

| Module | Job |
|---|---|
| `entries` | What a row says, and how the words in a cell are found |
| `lines` | Entries from a file with no header |
| `columns` | Entries from a table: which row is its header, and what each column holds |
| `json_games` | A table from JSON |
| `joining` | Games from entries that have one guess each |
| `read` | All those in turn, within the limits, and the check that each game could be played |
"""
