"""Looking ahead. In reading order:

objective, prices          what makes one strategy better than another, and that as a number
game                       two lists, scored; and where a game on them stands
plain_solver               the exact search in its plainest form, for small positions
exact/                     the solver, which proves a move's cost in any position
search                     what every search is given: the game, and workers to run its tasks
memory, starting           how that is made: memory checked, words scored, code compiled
greedy, second_guesses     the searches that go by information and the like
pairs                      the same for two words that are played in every game
trees                      one move's cost or tree, found by many solvers at once
playing                    every game of a strategy, greedy or optimal
replaying, regrets         what moves that someone played cost, against the best
findings, best_moves       the best moves of a position
fixed_pairs                the best two words to play in every game
"""
