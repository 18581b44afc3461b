"""Searches for what a build has not stored. They store nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import pyarrow as pa

from wordle_pipeline import arrays
from wordle_pipeline.errors import NoTreeError
from wordle_pipeline.execution.pool import open_pool
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.lookahead.contest import Contest
from wordle_pipeline.lookahead.memory import check_search_memory
from wordle_pipeline.lookahead.openings import games_after_fixed_words, greedy_opener
from wordle_pipeline.lookahead.pairs import pair_rows
from wordle_pipeline.lookahead.positions import opening
from wordle_pipeline.lookahead.searcher import Searcher, make_searcher
from wordle_pipeline.lookahead.solvers import make_provers
from wordle_pipeline.lookahead.standings import Standings
from wordle_pipeline.lookahead.strategies import Strategy, game_rows, greedy_games, optimal_games
from wordle_pipeline.query.situation import Situation
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.lexicon import make_lexicon
from wordle_pipeline.sql import Audit
from wordle_pipeline.store.audits import prepare_audits, run_audits
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import Connection, add_views, connect
from wordle_pipeline.store.words import stored_lists, words_table
from wordle_pipeline.vocabulary import Policy
from wordle_pipeline.wordlists.lists import WordLists, check_playable


def find_pairs(build: Build, workers: int | None) -> pa.Table:
    with _searching(stored_lists(build.folder, build.shape.spelling), workers) as searcher:
        pairs = arrays.table_of_rows("pairs", pair_rows(searcher))
    with _auditing(build, "scores", pairs=pairs) as connection:
        run_audits(connection, [Audit("pairs", "pairs_match_scores")])
    return pairs


def settle_moves(
    situation: Situation, standings: Standings, count: int, workers: int | None
) -> None:
    """Search until the standings settle the best `count` of their moves, or all for 0."""
    check_playable(situation.lists)
    with _searching(situation.lists, workers) as searcher:
        position = opening(searcher.words, situation.turns)
        Contest(make_provers(searcher), situation.mode, position, standings).settle(count, "Moves")


def play_strategy(
    build: Build, situation: Situation, fixed: Sequence[str], policy: Policy, workers: int | None
) -> pa.Table:
    """Rows of `strategy_games`. A greedy policy that is given no words picks its own first."""
    check_playable(situation.lists)
    mode, turns = situation.mode, situation.turns
    with _searching(situation.lists, workers) as searcher:
        if not fixed and policy != "optimal":
            fixed = [greedy_opener(searcher, policy)]
        strategy = Strategy(" ".join(fixed), policy, mode)
        if len(fixed) > 1:
            found = games_after_fixed_words(searcher, fixed, policy, mode, turns)
        elif policy == "optimal":
            found = optimal_games(searcher, fixed[0], mode, turns)
        else:
            found = greedy_games(searcher, [strategy])[strategy]
        if found is None:
            raise NoTreeError(
                f"No tree that opens with {strategy.opener} finds every solution "
                f"{situation.limit}. Raise --max-guesses."
            )
        rows = game_rows(searcher, {strategy: found})

    # Scoring just the pairs that the games need is quicker than finding them in `scores`.
    lists, needed = situation.lists, {(g, solution) for *_, solution, game in rows for g in game}
    scored = [(*pair, reference.score(*map(lists.spelling.split, pair))) for pair in needed]
    games = arrays.table_of_rows("strategy_games", rows)
    words = words_table(replace(lists, guesses=tuple({guess for guess, _ in needed})))
    fresh = {
        "words": words,
        "scores": arrays.table_of_rows("scores", scored),
        "strategy_games": games,
    }
    with _auditing(build, **fresh) as connection:
        audits = ("games_are_complete", "games_replay")
        run_audits(connection, [Audit("strategy_games", name) for name in audits])
    return games


@contextmanager
def _searching(lists: WordLists, workers: int | None) -> Iterator[Searcher]:
    words = Shared(partial(make_lexicon, lists.guesses, lists.solutions, lists.spelling.split))
    with open_pool(workers) as pool:
        sizes = len(lists.guesses), len(lists.solutions), lists.word_length
        check_search_memory(*sizes, pool.threads)
        yield make_searcher(words, pool)


@contextmanager
def _auditing(build: Build, *stored: str, **fresh: pa.Table) -> Iterator[Connection]:
    with connect(build.shape, temp_directory="") as connection:
        add_views(connection, build.folder, build.files_of(*stored))
        for name, table in fresh.items():
            connection.register(name, table)
        prepare_audits(connection, build.manifest.inputs, build.manifest.parameters)
        yield connection
