"""The fast solver: the branch and bound of `search/plain_solver.py`, compiled, with shortcuts.

Read that file first. A name in brackets, such as [Waste], is that of a lemma in docs/lemmas.md,
which says why the step that it marks cannot change an answer. In reading order:

branching    the search itself, in numbered steps
bounds       lower bounds on a move and on its buckets, which need no search
sweeps       finding the guesses that split some candidates well, 64 guesses at a time
focusing     a shortcut for a large position: a grid of its own, without the guesses that are no use
screening    another: bounding the large buckets of thousands of moves, in batches
batches      how a batch counts the buckets that every guess makes of 512 subsets at once
grid         the scores, laid out for all of those
state        the rest of what they work on: the legal guesses, working space and the memo's key
proof        the top of the search, in Python, where it can be stopped and resumed
ties         choosing among the optimal moves, which a tree needs and a cost does not
solver       what callers use: a move's cost, its best tree, and the costs of fixed pairs

Two more modules know nothing of the game, and can be taken on trust:

memo         a hash table of bounded size
primitives   vector operations and a sort

These words are used throughout:

candidates   solution numbers, always from the heaviest to the lightest, which the bounds rely on
label        a small number that stands for a score: a guess's bucket is the candidates of one label
limit        a cost that is of no interest. A function that takes one returns the exact cost if that
             is below the limit, and otherwise a lower bound that is at least the limit
floor        a lower bound that is already known
waste        the weight of the candidates that a guess leaves in a bucket with a heavier one
branches     the most unsolved buckets that any guess can leave, in a position or any later one
stop         a request from another thread to return early, seen in `state.stopped`
"""
