"""Checking a published build all over again."""

from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

from wordle_pipeline.base.errors import AuditError
from wordle_pipeline.execution.pool import Shared, spread
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.execution.workers import open_pool
from wordle_pipeline.scoring.kernel import Lexicon
from wordle_pipeline.steps import STEPS
from wordle_pipeline.steps.scores.partitions import audited_blocks
from wordle_pipeline.store.builds import Build, damaged
from wordle_pipeline.store.catalog import check_shape
from wordle_pipeline.store.connection import add_views, prepare_audits, run_audits, spilling
from wordle_pipeline.store.schema import tables_of
from wordle_pipeline.store.tables import stored_lexicon


def verify(build: Build, workers: int | None) -> None:
    """Raise an error that names each damaged file, and the first that fails an audit."""
    damage = build.manifest_damage()
    if in_files := build.table_damage() + build.derived_damage():
        raise damaged(build.folder, damage + in_files)
    try:
        _audit(build, workers)
    except AuditError as error:
        lines = [*damage, str(error), "Run the same `wordle build` again, with --force."]
        raise AuditError("\n".join(lines)) from None
    if damage:
        raise damaged(build.folder, damage)


def _audit(build: Build, workers: int | None) -> None:
    manifest, shape = build.manifest, build.shape
    steps = [step for step in STEPS.values() if step.name in manifest.steps]
    audits = [audit for step in steps for audit in step.audits]
    tables = [table for step in steps for table in tables_of(step.name)]
    partitions = build.files_of("scores")
    edges = [0, *accumulate(each.rows // shape.solution_count for each in partitions.values())]
    calls = [
        (build.folder / name, range(start, stop))
        for name, (start, stop) in zip(partitions, pairwise(edges), strict=True)
    ]
    words = Shared(partial(stored_lexicon, build.folder, shape.spelling))

    with open_pool(workers) as pool, spilling(shape, threads=pool.threads) as connection:
        add_views(connection, build.folder, build.files_of(*tables))
        check_shape(connection, build.folder, shape)
        prepare_audits(connection, manifest.inputs, manifest.parameters, manifest.unfinished)
        # `scores` is audited against the words, and the other tables against `scores`.
        run_audits(connection, [audit for audit in audits if audit.table == "words"])
        spread(pool, "Auditing", _audit_partition, words, calls)
        run_audits(connection, [audit for audit in audits if audit.table != "words"])


def _audit_partition(words: Lexicon, path: Path, guesses: range, stop: Stop) -> None:
    for _ in audited_blocks(path, words, guesses):
        stop.check()
