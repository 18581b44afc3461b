"""Looking ahead. In reading order:

objective, prices               what makes one strategy better than another, and that as a number
game, position                  two lists, scored; and where a game on them stands
search                          what every search is given: the game, and workers to run its tasks
starting                        how that is made: memory checked, words scored, code compiled
greedy, replies, pairs          the searches that go by information and the like
plain_solver                    the exact search in its plainest form, for small positions
exact/                          the solver, which proves a move's cost in any position
sharing, trees                  one move's cost or tree, found by many solvers at once
strategies                      every game of a strategy, greedy or optimal
replaying, regrets              what moves that someone played cost, against the best
findings, judging, best_moves   the best moves of a position, likewise
leads, fixed_pairs              the best two words to play in every game, likewise
relations                       results, in the form that the SQL takes them
"""
