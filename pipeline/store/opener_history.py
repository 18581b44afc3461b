"""`opener_history`: the best openers of every build that has been live, a file for each.

The files lie outside the builds, so they outlast pruning. One is written just after its build goes
live. If a kill falls in between, the dataset's next writer makes up for it, before it prunes.
"""

import glob
from bisect import bisect_left
from pathlib import Path

from wordle_pipeline.base.errors import DamagedError, WordleError
from wordle_pipeline.base.files import remove_temporaries, sync
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.vocabulary import DECIMALS, EXACT, Row
from wordle_pipeline.scoring.measures import information_measure
from wordle_pipeline.sql import literal
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.connection import no_rows
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.schema import OPENER_HISTORY, TABLES

FOLDER = "history"
BEST = 100


def history_file(store: Store, build_id: str) -> Path:
    return store.folder / FOLDER / f"{build_id}.parquet"


def history_files(store: Store) -> list[Path]:
    return sorted((store.folder / FOLDER).glob("*.parquet"))


def prepare_folder(store: Store) -> None:
    """The caller holds the lock, so any temporary file is that of a writer that was killed."""
    (store.folder / FOLDER).mkdir(exist_ok=True)
    sync(store.folder)
    remove_temporaries(store.folder / FOLDER)


def record_rankings(store: Store) -> None:
    """Write the file of each kept build that has been live and has none. Hold the lock."""
    for build in read_history(store).builds():
        # A pulled build keeps the id in its manifest, even if its folder has another name.
        if history_file(store, build.manifest.id).exists():
            continue
        try:
            _record(store, build)
        except DamagedError:
            continue  # It has no ranking that could be trusted, and others report the damage.
        except OSError as error:
            notice(f"Could not add to {OPENER_HISTORY} ({error}). The next run tries again.")
            return


def history_rows(store: Store) -> str:
    """The query that reads the whole table."""
    if not history_files(store):
        return no_rows(OPENER_HISTORY)
    # A pattern, as a list of years of files would be too long for the shell's command line.
    pattern = f"{glob.escape(str(store.folder / FOLDER))}/*.parquet"
    return f"from read_parquet({literal(pattern)}, hive_partitioning = false)"


def view_statement(store: Store) -> str:
    """SQL that adds the table to a connection, which may be read-only."""
    description = literal(TABLES[OPENER_HISTORY].description)
    return (
        f"create temporary view {OPENER_HISTORY} as {history_rows(store)}; "
        f"comment on view {OPENER_HISTORY} is {description}"
    )


def is_whole(file: Path) -> bool:
    """Whether a file can be read as rows of the table."""
    # A build that has nothing to do must not wait for PyArrow, here or below.
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(file) as opened:
            columns = opened.read(use_threads=False).column_names
    except (pa.ArrowException, OSError):
        return False
    return set(columns) >= TABLES[OPENER_HISTORY].columns.keys()


def check_history(store: Store) -> None:
    """Raise an error that names a file that cannot be read, if there is one."""
    for file in history_files(store):
        if not is_whole(file):
            raise WordleError(
                f"{file} is damaged. Delete it. The next run writes it again if its build is still "
                "kept, and so does a pull from a copy that has it."
            )


def _record(store: Store, build: Build) -> None:
    from wordle_pipeline.store.tables import arrow_table, provenance, write_table

    build.check("guess_stats", "opener_costs")
    manifest = build.manifest
    ranked = [*_by_information(build), *_by_cost(build)]
    rows = [(manifest.id, manifest.published_at, *row) for row in ranked]
    objective = manifest.parameters.get("opener-costs", {}).get("objective", "")
    about = provenance(manifest.inputs.guesses.sha256, manifest.inputs.solutions.sha256, objective)
    prepare_folder(store)
    path = history_file(store, manifest.id)
    write_table(OPENER_HISTORY, [arrow_table(OPENER_HISTORY, rows)], path, about)


def _by_information(build: Build) -> list[Row]:
    measure = information_measure(build.manifest.inputs.counts_weights)
    stats = _columns(build, "guess_stats", "guess", measure)
    order = sorted((-round(bits, DECIMALS), guess, bits) for guess, bits in stats)
    ranked = ((guess, 1 + bisect_left(order, (key,)), bits) for key, guess, bits in order)
    return [(measure, None, guess, rank, bits) for guess, rank, bits in ranked if rank <= BEST]


def _by_cost(build: Build) -> list[Row]:
    """The openers that are sure to be among the best, in the order of `opener_costs`."""
    if "opener_costs" not in build.tables:
        return []
    costs = _columns(build, "opener_costs", "mode", "opener", "best_rank", "worst_rank", EXACT)
    return [
        (EXACT, mode, opener, best if best == worst else None, average)
        for mode, opener, best, worst, average in costs
        if worst is not None and worst <= BEST
    ]


def _columns(build: Build, table: str, *names: str) -> list[Row]:
    import pyarrow.parquet as pq

    with pq.ParquetFile(build.folder / f"{table}.parquet") as file:
        columns = file.read(names, use_threads=False)
    return list(zip(*(columns[name].to_pylist() for name in names), strict=True))
