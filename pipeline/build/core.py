"""The stages that every build has."""

import platform
import shutil
from datetime import UTC, datetime
from functools import partial

import dask
import duckdb
import numpy
import pyarrow

from wordle_pipeline import __version__
from wordle_pipeline.build.audits import audit_tables
from wordle_pipeline.build.parts import SUMMARIES, make_part, partition
from wordle_pipeline.build.plan import SCORES
from wordle_pipeline.build.receipts import receipted
from wordle_pipeline.build.words import words_table
from wordle_pipeline.build.workspace import Workspace
from wordle_pipeline.progress import notice
from wordle_pipeline.store.catalog import parquet, save_database
from wordle_pipeline.store.files import remove_temporaries, sync, write_json
from wordle_pipeline.store.manifest import FORMAT_VERSION, MANIFEST, WORK, by_table, table_files
from wordle_pipeline.store.pointer import point_to


def score(work: Workspace) -> None:
    """Score every pair, one Dask task for each part that is not yet provably complete."""
    if work.restore(SCORES):
        return
    work.write("words", words_table(work.plan.lists))
    parts = partition(len(work.plan.lists.guesses), work.plan.shape)
    kept = {part: receipted(work.folder, part.name, repr(part)) for part in parts}
    tasks = [partial(make_part, work.folder, work.plan.shape, p) for p in parts if not kept[p]]
    if len(tasks) < len(parts):
        notice(f"Resuming: {len(parts) - len(tasks)} of {len(parts)} parts are already complete.")
    for files in [*filter(None, kept.values()), *work.pool.run("Scoring", tasks)]:
        for name, record in files.items():
            (work.summaries if name.startswith(WORK) else work.files)[name] = record


def aggregate(work: Workspace) -> None:
    """Join the parts' summaries. No guess spans two parts, so nothing needs adding up."""
    if not work.summaries:
        return
    for table in SUMMARIES:
        names = sorted(name for name in work.summaries if name.endswith(f".{table}.parquet"))
        work.write(table, f"from {parquet(work.folder / name for name in names)}")
    work.finish(SCORES)


def audit(work: Workspace) -> None:
    with work.connect() as connection:
        audit_tables(connection, by_table(work.files))


def catalog(work: Workspace) -> None:
    save_database(work.folder, work.files, work.plan.shape)


def publish(work: Workspace, stage_seconds: dict[str, float]) -> None:
    """Write the manifest, last of all, and then move the pointer."""
    folder, plan = work.folder, work.plan
    # An interrupted try may have had other --with choices.
    for name in set(table_files(folder)) - work.files.keys():
        (folder / name).unlink()
    libraries = {module.__name__: module.__version__ for module in (dask, duckdb, numpy, pyarrow)}
    manifest = {
        "format_version": FORMAT_VERSION,
        "id": folder.name,
        "published_at": datetime.now(UTC).isoformat(),
        "fingerprint": plan.fingerprint,
        "inputs": plan.inputs,
        "versions": {
            "wordle-pipeline": __version__,
            "python": platform.python_version(),
            **libraries,
        },
        "stage_seconds": stage_seconds,
        "steps": plan.keys,
        "files": dict(sorted(work.files.items())),
    }
    # Each file was synced as it was written. These make the folders that hold them last too.
    for inner in (folder / "scores", folder, folder.parent):
        remove_temporaries(inner)
        sync(inner)
    write_json(folder / MANIFEST, manifest)
    shutil.rmtree(folder / WORK, ignore_errors=True)
    point_to(plan.store, folder)
