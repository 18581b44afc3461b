"""The last stages of a build: audit the tables, write the database, and publish."""

import platform
import shutil
from datetime import UTC, datetime

import dask
import duckdb
import numpy
import pyarrow

from wordle_pipeline import __version__
from wordle_pipeline.base.files import fingerprint, remove_temporaries, sync
from wordle_pipeline.runner.workspace import Workspace
from wordle_pipeline.steps import STEPS
from wordle_pipeline.store.audits import prepare_audits, run_audits
from wordle_pipeline.store.builds import WORK, table_files
from wordle_pipeline.store.catalog import save_database
from wordle_pipeline.store.manifest import NEWEST_FORMAT, Manifest, write_manifest
from wordle_pipeline.store.pointer import point_to


def audit(space: Workspace) -> None:
    """Tables that were reused are audited again, beside the new ones."""
    with space.opened(space.files) as connection:
        prepare_audits(connection, space.plan.inputs, space.plan.parameters)
        for name in space.finished:
            run_audits(connection, STEPS[name].audits)


def catalog(space: Workspace) -> None:
    save_database(space.folder, space.files, space.plan.shape)


def publish(space: Workspace, stage_seconds: dict[str, float]) -> None:
    """Write the manifest, last of all, and then move the pointer."""
    folder, plan, files = space.folder, space.plan, space.files
    # An interrupted try may have had other --with choices.
    for name in set(table_files(folder)) - files.keys():
        (folder / name).unlink()
    libraries = {module.__name__: module.__version__ for module in (dask, duckdb, numpy, pyarrow)}
    manifest = Manifest(
        format_version=NEWEST_FORMAT,
        id=folder.name,
        published_at=datetime.now(UTC),
        fingerprint=fingerprint(space.keys),
        inputs=plan.inputs,
        versions={"wordle-pipeline": __version__, "python": platform.python_version(), **libraries},
        stage_seconds=stage_seconds,
        steps=space.keys,
        files=dict(sorted(files.items())),
        parameters=plan.parameters,
        unfinished=space.unfinished,
        budgets=plan.budgets,
    )
    # Each file was synced as it was written. These make the folders that hold them last too.
    for inner in {folder.parent, *((folder / name).parent for name in files)}:
        remove_temporaries(inner)
        sync(inner)
    write_manifest(folder, manifest)
    shutil.rmtree(folder / WORK, ignore_errors=True)
    point_to(plan.store, folder)
