"""The exact solver: a branch and bound over arrays. Each module rests on those after it.

solver      what callers use: the cost of a move, and its best tree
pairing     the cost of two fixed words
proof       one move's cost, bucket by bucket, so that it can be stopped and resumed
scanning    one bucket's moves, likewise, or a share of them
branching   the compiled recursion: list the moves, and try each
focusing    a smaller grid for one position, without the guesses that cannot matter
screening   ruling out a large position's moves by the hundred
splitting   one guess's buckets, and a bound on each
bounds      lower bounds, short of searching
families    the look-alikes that make a position dear
counting    how well each guess splits some candidates, 64 guesses at a time
batches     how well any guess splits each of 512 sets of candidates
state       the arrays that compiled code works with
memo, grid, features, sorting, lanes     the data structures beneath
"""
