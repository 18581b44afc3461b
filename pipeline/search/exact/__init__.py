"""The exact solver: a branch and bound over arrays. Each module rests on those after it.

solver      what callers use: the cost of a move, and its best tree
proof       one move's cost, bucket by bucket, so that it can be stopped and resumed
scanning    one bucket's moves, likewise
focusing    a smaller grid for one position, without the guesses that cannot matter
branching   the compiled recursion: list the moves, and try each
splitting   one guess's buckets, and a bound on each
bounds      lower bounds, short of searching
counting    how well each guess splits the candidates, 64 guesses at a time
state       the arrays that compiled code works with
memo, grid, features, lanes     the data structures beneath
"""
