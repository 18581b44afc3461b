"""The build's own searches, on plain lists of words."""

from functools import partial

from wordle_pipeline.execution.pool import Threads
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.lookahead.searcher import make_searcher
from wordle_pipeline.scoring.lexicon import make_lexicon


def searcher_of(guesses, solutions, threads=2):
    words = Shared(partial(make_lexicon, guesses, solutions))
    return make_searcher(words, Threads(threads))
