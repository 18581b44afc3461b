"""Word lists, and how they are read. In the order that a file passes through them:

- `records` splits any file into rows of cells. Files of games are read with it too.
- `columns` finds a list's header, and the column that holds its words.
- `weights` finds the column of weights, and reads its numbers.
- `forms` uses those three to give the entries of a list in any form.
- `read` has the options, and turns entries into playable words.
- `lists` has the result, `WordLists`, and the bundled lists.

`spelling` says, for them all, what a letter and a word are.
"""
