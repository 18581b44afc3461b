"""Searches for what a build has not stored. They are audited like a build's, and store nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pyarrow as pa

from wordle_pipeline import arrays, sql
from wordle_pipeline.errors import WordleError
from wordle_pipeline.execution.pool import open_pool
from wordle_pipeline.execution.shared import Shared
from wordle_pipeline.lookahead.memory import check_search_memory
from wordle_pipeline.lookahead.pairs import pair_rows
from wordle_pipeline.lookahead.searcher import Searcher, make_searcher
from wordle_pipeline.lookahead.strategies import Strategy, game_rows, greedy_games, optimal_games
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.lexicon import make_lexicon
from wordle_pipeline.sql import Audit
from wordle_pipeline.store.audits import prepare_audits, run_audits
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import Connection, add_views, connect
from wordle_pipeline.store.words import stored_lists
from wordle_pipeline.vocabulary import Mode, Policy
from wordle_pipeline.wordlists.lists import WordLists, check_openers, check_playable


def find_pairs(build: Build, workers: int | None) -> pa.Table:
    with _searching(stored_lists(build.folder, build.shape.spelling), workers) as searcher:
        pairs = arrays.table_of_rows("pairs", pair_rows(searcher))
    with _auditing(build, "scores", pairs=pairs) as connection:
        run_audits(connection, [Audit("pairs", "pairs_match_scores")])
    return pairs


def play_strategy(
    build: Build, chosen: tuple[str, Policy, Mode], max_guesses: int, workers: int | None
) -> tuple[pa.Table, pa.Table]:
    """The `strategies` row and the `strategy_games` rows."""
    lists, strategy = stored_lists(build.folder, build.shape.spelling), Strategy(*chosen)
    opener, policy, mode = strategy
    check_openers([opener], lists)
    check_playable(lists)
    with _searching(lists, workers) as searcher:
        if policy != "optimal":
            played = greedy_games(searcher, [strategy])
        elif found := optimal_games(searcher, opener, mode, max_guesses):
            played = {strategy: found}
        else:
            raise WordleError(
                f"No tree that opens with {opener} finds every solution within "
                f"{max_guesses} guesses in {mode} mode. Raise --max-guesses."
            )
        rows = game_rows(searcher, played)

    # Scoring just the pairs that the games need is quicker than finding them in `scores`.
    needed = {(guess, solution) for *_, solution, guesses in rows for guess in guesses}
    scored = [(*pair, reference.score(*map(lists.spelling.split, pair))) for pair in needed]
    games = arrays.table_of_rows("strategy_games", rows)
    scores = arrays.table_of_rows("scores", scored)
    with _auditing(build, "words", scores=scores, strategy_games=games) as connection:
        audits = ("games_are_complete", "games_replay")
        run_audits(connection, [Audit("strategy_games", name) for name in audits])
        return connection.sql(sql.load("tables/strategies")).to_arrow_table(), games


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
