"""Searches for what a build has not stored, by the compiled code. They store nothing.

Numba and Dask are slow to load, so other modules import this one only when they need it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from wordle_pipeline.base.errors import NO_SURE_WIN, NoTreeError
from wordle_pipeline.base.vocabulary import Policy
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.workers import open_pool
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import rules
from wordle_pipeline.search.best_moves import BestMoves
from wordle_pipeline.search.findings import Finding, Findings
from wordle_pipeline.search.game import start
from wordle_pipeline.search.pairs import pair_rows, pairs_above
from wordle_pipeline.search.playing import (
    Regret,
    Strategy,
    decisions_in,
    game_rows,
    greedy_opener,
    play_greedily,
    play_optimal,
    regrets,
)
from wordle_pipeline.search.sharing import Search
from wordle_pipeline.search.starting import make_search, search_threads
from wordle_pipeline.search.trees import cost_with
from wordle_pipeline.sql import Audit
from wordle_pipeline.store.builds import Build, Parameters
from wordle_pipeline.store.connection import (
    Connection,
    add_views,
    prepare_audits,
    run_audits,
    spilling,
)
from wordle_pipeline.store.tables import arrow_table, lexicon_of, words_table
from wordle_pipeline.wordlists.lists import WordLists, check_playable


def find_pairs(question: Question) -> pa.Table:
    reader = question.reader
    with searching(question) as search:
        pairs = arrow_table("pairs", pair_rows(search))
    parameters = {"pairs": {"weighted": question.objective.weighted}}
    with _auditing(reader.build, parameters, "scores", "words", pairs=pairs) as connection:
        run_audits(connection, [Audit("pairs", "pairs_match_scores")])
    return pairs


def rank_pair(question: Question, bits: float) -> int:
    with searching(question) as search:
        return 1 + pairs_above(search, bits)


def prove_moves(question: Question, findings: Findings, count: int) -> None:
    """Search until the findings settle the best `count` of their moves, or all for 0."""
    with searching(question) as search:
        known = search, question.objective, start(search.words, question.turns)
        # With a move each, the workers would soon be waiting for the hardest.
        if len(moves := findings.open(count)) <= search.pool.slots():
            findings.of |= {move: Finding(cost_with(*known, move), True) for move in moves}
        BestMoves(*known, findings).settle(count, "Moves")


def play_strategy(question: Question, fixed: Sequence[str], policy: Policy) -> pa.Table:
    """Rows of `strategy_games`. A greedy policy that is given no words picks its own first."""
    check_playable(question.lists)
    reader, allowed = question.reader, set(question.lists.guesses)
    # A fixed word need not be among the question's guesses, which may be just the common ones.
    lists = replace(question.lists, guesses=tuple(sorted(allowed.union(fixed))))
    legal = np.array([word in allowed for word in lists.guesses])
    with searching(question, lists) as search:
        first = replace(start(search.words, question.turns), legal=legal)
        if not fixed and policy != "optimal":
            fixed = [greedy_opener(search, policy)]
        strategy = Strategy(" ".join(fixed), policy, question.mode)
        try:
            if policy == "optimal":
                played = play_optimal(search, strategy.opener, question.objective, first)
            else:
                played = play_greedily(search, [strategy], first)
        except NoTreeError:
            raise NoTreeError(
                f"No tree that opens with {strategy.opener} finds every solution "
                f"{question.in_time}.",
                *NO_SURE_WIN,
            ) from None
    rows = game_rows(search.words, played)

    # Scoring just the pairs that the games need is quicker than finding them in `scores`.
    needed = {(g, solution) for *_, solution, game in rows for g in game}
    scored = [(*pair, rules.score(*map(lists.spelling.split, pair))) for pair in needed]
    games = arrow_table("strategy_games", rows)
    words = words_table(replace(lists, guesses=tuple({guess for guess, _ in needed})))
    fresh = {
        "words": words,
        "scores": arrow_table("scores", scored),
        "strategy_games": games,
    }
    with _auditing(reader.build, {}, **fresh) as connection:
        audits = ("games_are_complete", "games_replay")
        run_audits(connection, [Audit("strategy_games", name) for name in audits])
    return games


def price_decisions(question: Question, games: pa.Table) -> list[tuple[int, int, Regret]]:
    """Rows of (a solution, the guesses before the decision in its game, the regret).

    The games must be in the order of their solutions.
    """
    lists, objective = question.lists, question.objective
    plays = enumerate(games["guesses"].to_pylist())
    tree = {solution: tuple(map(lists.guess_numbers.__getitem__, game)) for solution, game in plays}
    with searching(question) as search:
        first = start(search.words, question.turns)
        decisions = decisions_in(search.game.get(), objective, first, tree)
        priced = zip(decisions, regrets(search, objective, decisions), strict=True)
        return [(int(p.candidates[0]), first.turns - p.turns, regret) for (p, _), regret in priced]


@contextmanager
def searching(
    question: Question, lists: WordLists | None = None, searches: int = 1
) -> Iterator[Search]:
    """On the question's lists, unless others are given.

    There must be memory for so many `searches` on each thread.
    """
    words = Shared(partial(lexicon_of, lists or question.lists))
    threads = search_threads(words.get(), question.workers, question.turns, searches)
    with open_pool(threads) as pool:
        yield make_search(words, pool)


@contextmanager
def _auditing(
    build: Build, parameters: dict[str, Parameters], *stored: str, **fresh: pa.Table
) -> Iterator[Connection]:
    with spilling(build.shape) as connection:
        add_views(connection, build.folder, build.files_of(*stored))
        for name, table in fresh.items():
            connection.register(name, table)
        prepare_audits(connection, build.manifest.inputs, parameters)
        yield connection
