"""Settling the costs of moves, with whichever solver will be done first.

Both are exact, so the choice changes only how long an answer takes.
"""

from contextlib import suppress

from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import FEW_CANDIDATES
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.query.question import Question
from wordle_pipeline.search.findings import Findings
from wordle_pipeline.search.game import make_game
from wordle_pipeline.search.plain_solver import PlainSolver, table_bytes
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.store.tables import lexicon_of
from wordle_pipeline.wordlists.lists import check_playable

# About how long the compiled solver takes to load, and to compile. The plain solver goes on for as
# long as the switch would take, so the wrong choice at most doubles the wait.
LOADING_SECONDS = 0.7
COMPILING_SECONDS = 45
MOST_TABLE_BYTES = 128 * 2**20


def settle_moves(question: Question, findings: Findings, count: int, workers: int | None) -> None:
    """Search until the findings settle the best `count` of their moves, or all for 0."""
    lists = question.lists
    check_playable(lists)
    sizes = len(lists.guesses), len(lists.solutions)
    if len(lists.solutions) <= FEW_CANDIDATES and table_bytes(*sizes) <= MOST_TABLE_BYTES:
        _try_plainly(question, findings, count)
    if findings.open(count):
        # A stored or a quick answer must not wait for Numba and Dask.
        from wordle_pipeline.query.searches import prove_moves

        prove_moves(question, findings, count, workers)


def _try_plainly(question: Question, findings: Findings, count: int) -> None:
    words = lexicon_of(question.lists)
    game = make_game(words.guess_letters, words.solution_letters, words.weights)
    solver = PlainSolver(game, question.mode, prices_of(question.objective, game))

    def search_for(seconds: float) -> None:
        stop = Stop()
        with suppress(Stopped), stop.after(seconds):
            solver.settle(question.turns, findings, count, stop)

    search_for(LOADING_SECONDS)
    if findings.open(count):
        from wordle_pipeline.search.starting import is_compiled_for

        if not is_compiled_for(game):
            notice("Still searching.")
            search_for(COMPILING_SECONDS)
