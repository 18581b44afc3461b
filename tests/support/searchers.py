"""The build's own searches, on plain lists of words."""

from functools import partial

from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.execution.threads import Threads
from wordle_pipeline.scoring.lexicon import make_lexicon
from wordle_pipeline.search.search import make_search


def search_of(guesses, solutions, threads=2):
    words = Shared(partial(make_lexicon, guesses, solutions))
    return make_search(words, Threads(threads))
