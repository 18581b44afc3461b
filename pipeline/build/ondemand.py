"""Searches on a published build that lacks their tables. The results are not stored."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from wordle_pipeline import arrays, sql
from wordle_pipeline.build.audits import audit_tables
from wordle_pipeline.build.limits import check_search_memory
from wordle_pipeline.build.lookahead import Searcher, Strategy
from wordle_pipeline.build.plan import check_openers, check_playable
from wordle_pipeline.build.pool import open_pool
from wordle_pipeline.errors import WordleError
from wordle_pipeline.scoring import reference
from wordle_pipeline.store.catalog import add_views, connect
from wordle_pipeline.store.manifest import Build, DamagedError, changed_files
from wordle_pipeline.wordlists.spelling import Spelling


def find_pairs(build: Build, workers: int | None) -> pa.Table:
    with _searcher(build, workers) as searcher:
        pairs = searcher.best_pairs()
    with connect(build.shape, temp_directory="") as connection:
        add_views(connection, build.folder, build.files)
        connection.register("pairs", pairs)
        audit_tables(connection, ["pairs"])
    return pairs


def play_strategy(
    build: Build, strategy: Strategy, max_guesses: int, workers: int | None
) -> tuple[pa.Table, pa.Table]:
    """The `strategies` row and the `strategy_games` rows."""
    with _searcher(build, workers) as searcher:
        check_openers([strategy.opener], searcher.words.guesses)
        check_playable(searcher.words.guesses, searcher.words.solutions)
        if not (found := searcher.play([strategy], max_guesses)):
            raise WordleError(
                f"No tree that opens with {strategy.opener} finds every solution within "
                f"{max_guesses} guesses in {strategy.mode} mode. Raise --max-guesses."
            )
        games = searcher.games_table(found)
    with connect(build.shape, temp_directory="") as connection:
        add_views(connection, build.folder, ["words.parquet"])
        connection.register("scores", _scores_played(games, build.shape.spelling))
        connection.register("strategy_games", games)
        audit_tables(connection, ["strategy_games"])
        return connection.sql(sql.load("tables/strategies")).to_arrow_table(), games


def _scores_played(games: pa.Table, spelling: Spelling) -> pa.Table:
    """Just the rows of `scores` that the games need. Scoring them anew beats finding them."""
    played = zip(games["solution"].to_pylist(), games["guesses"].to_pylist(), strict=True)
    pairs = {(guess, solution) for solution, guesses in played for guess in guesses}
    rows = [(*pair, reference.score(*map(spelling.split, pair))) for pair in pairs]
    return arrays.table_of_rows("scores", rows)


@contextmanager
def _searcher(build: Build, workers: int | None) -> Iterator[Searcher]:
    if damage := changed_files(build.folder, {"words.parquet": build.files["words.parquet"]}):
        raise DamagedError(damage[0])
    shape, guesses = build.shape, build.manifest["inputs"]["guesses"]["count"]
    with open_pool(workers) as pool:
        check_search_memory(guesses, shape.solution_count, shape.word_length, pool.threads)
        yield Searcher(build.folder, pool)
