"""What changed between two builds: their tables, options, words and best openers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.query.costs import RANKING
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.sql import parquet
from wordle_pipeline.store.builds import Build, Manifest
from wordle_pipeline.store.schema import public

# The parameters of steps that are not options, but follow from those or from the lists.
FACTS = {
    "null_columns",
    "objective",
    "policies_weighted",
    "proof_version",
    "spellings",
    "weight_scale",
    "weights",
    "wordfreq",
    "spylls",
}


class Setting(NamedTuple):
    """A row of the relation `settings`."""

    change: str
    subject: str
    mode: str | None = None
    option: str | None = None
    old_value: str | None = None
    new_value: str | None = None


def changes(reader: Reader, old: Build, openers: int, weighted: bool) -> pa.Table:
    new = reader.build
    old.check("words", "guess_stats", "opener_costs")
    sources = {
        table: parquet(old.folder / name for name in old.files_of(table))
        for table in ("words", "guess_stats", "opener_costs")
    }
    # A ranking that counts weights cannot stand for one that is asked to set them aside.
    rankings = [build.manifest.parameters.get(RANKING) for build in (old, new)]
    if not all(ranking and (weighted or not ranking["weighted"]) for ranking in rankings):
        sources["opener_costs"] = "internal.opener_costs() where false"
    earlier = ", ".join(f"old_{table} as (from {source})" for table, source in sources.items())

    rows = [setting._asdict() for setting in _settings(old, new)]
    settings = pa.Table.from_pylist(rows, pa.schema(dict.fromkeys(Setting._fields, pa.string())))
    query = f"with {earlier} from (\n{sql.load('queries/changes')})"
    return reader.table(query, {"openers": openers, "weighted": weighted}, settings=settings)


def _settings(old: Build, new: Build) -> Iterator[Setting]:
    before, after = set(public(old.tables)), set(public(new.tables))
    yield from (Setting("table added", table) for table in after - before)
    yield from (Setting("table removed", table) for table in before - after)

    old_options, new_options = _options(old.manifest), _options(new.manifest)
    for subject, name in old_options.keys() & new_options.keys():
        was, now = old_options[subject, name], new_options[subject, name]
        if name == "modes":
            yield from (Setting("mode added", subject, mode) for mode in {*now} - {*was})
            yield from (Setting("mode removed", subject, mode) for mode in {*was} - {*now})
        elif was != now:
            yield Setting("option changed", subject, None, name, _text(was), _text(now))


def _options(manifest: Manifest) -> dict[tuple[str, str], Any]:
    """By what each belongs to, which is an extra or the lists, and by its name."""
    inputs = manifest.inputs
    of_lists = inputs.model_dump(include={"lists", "weight_by"}) | dict(inputs.spelling)
    of_lists |= {"length": inputs.word_length, "weighted": inputs.counts_weights}
    return {
        (subject, name): value
        for subject, values in {"lists": of_lists, **manifest.parameters}.items()
        for name, value in values.items()
        if name not in FACTS
    }


def _text(value: object) -> str | None:
    """
    >>> _text(["salet", "crane"]), _text({"é": "e"}), _text(True), _text(None)
    ('salet,crane', 'é=e', 'true', None)
    """
    match value:
        case None:
            return None
        case bool():
            return str(value).lower()
        case list():
            return ",".join(value)
        case dict():
            return ",".join(f"{letter}={folded}" for letter, folded in value.items())
    return str(value)
