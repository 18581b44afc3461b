"""Looking ahead. Start with the exact search, in this order:

plain_solver               a plain branch and bound, which also serves small positions
objective, prices          what makes one strategy better than another, and that as one number
game                       two lists, scored, and the positions of a game on them
exact/                     the fast solver: the same search, compiled, with named shortcuts

These share that search among workers:

sharing                    what every search is given, and how a long one is cut into rounds
findings, best_moves       the best moves of a position
fixed_pairs                the best two words to play in every game
trees                      one move's cost or best tree

These go by information and the like:

greedy, second_guesses     the best guess, looking one guess ahead
pairs                      the most informative two words to play in every game

This uses both kinds:

playing                    every game of a strategy, and what its moves cost against the best

These get a search ready:

starting                   memory checked, words scored and code compiled
compiled                   how functions are handed to Numba, and its cache
"""
