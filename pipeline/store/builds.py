"""A published build: its `manifest.json`, and whether its files are still as they were written."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    Strict,
    StringConstraints,
    ValidationError,
)

from wordle_pipeline.base.errors import (
    Choose,
    Command,
    DamagedError,
    RunCommand,
    WordleError,
    first_few,
)
from wordle_pipeline.base.files import fingerprint, read_json, sha256, why_unreadable, write_json
from wordle_pipeline.base.vocabulary import CORE, WORD_LENGTHS, Letters
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.objective import ObjectiveOptions, objective_in
from wordle_pipeline.store import old_formats
from wordle_pipeline.store.schema import TABLES
from wordle_pipeline.wordlists.spelling import Spelling

# The manifest: its fields, its one reader and its one writer.

MANIFEST = "manifest.json"
# The only format that is written.
NEWEST_FORMAT = 4
# Answers depend on these fields, and nothing else vouches for them.
_VITAL_FIELDS = {"inputs", "parameters"}

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
# A table's file, or one of its partitions. Nothing else may be named, so no path leaves the build.
TableFile = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*(/[\w-]+)?\.parquet$")]


class NewerFormatError(WordleError):
    """A later release wrote this build, so this one must leave it alone."""


class _Record(BaseModel):
    # Fields that a later release adds are ignored.
    model_config = ConfigDict(frozen=True, strict=True, extra="ignore", defer_build=True)


class FileRecord(_Record):
    rows: NonNegativeInt
    sha256: Sha256


# Records by path, relative to the build's folder.
Files = dict[str, FileRecord]
# What one step was asked to do, as JSON values.
Parameters = dict[str, Any]


class ListRecord(_Record):
    count: PositiveInt
    sha256: Sha256


class SpellingRecord(_Record):
    letters: Letters
    locale: str | None
    fold: dict[str, str]
    # Few lists have an alphabet of their own, and the others' manifests do not mention it.
    alphabet: str = Field("", exclude_if=lambda alphabet: not alphabet)


class ObjectiveRecord(_Record):
    """What all of a build's optimal play shares. `Inputs.weighted` is about the list alone."""

    weighted: bool
    allow_losses: bool


class Inputs(_Record):
    lists: str | None
    guesses: ListRecord
    solutions: ListRecord
    word_length: int = Field(ge=WORD_LENGTHS[0], le=WORD_LENGTHS[-1])
    weighted: bool
    spelling: SpellingRecord
    extras: list[str] = Field(alias="with")
    language: str
    openers: list[str]
    modes: list[Annotated[Mode, Strict(False)]]
    max_guesses: PositiveInt
    arguments: list[str]
    objective: ObjectiveRecord
    # Whether the user has asked that weights not count.
    ignores_weights: bool
    weight_by: Literal["frequency"] | None
    # How many of the solutions were named as past answers, if a file of them was given.
    past_answers: NonNegativeInt | None

    @property
    def counts_weights(self) -> bool:
        return self.weighted and not self.ignores_weights

    @property
    def options(self) -> Parameters:
        """Under the names that the steps' options have."""
        return self.model_dump() | self.objective.model_dump()


class Manifest(_Record):
    format_version: PositiveInt
    id: str
    published_at: AwareDatetime
    fingerprint: Sha256
    inputs: Inputs
    versions: dict[str, str]
    stage_seconds: dict[str, float]
    # Each step's key.
    steps: dict[str, Sha256]
    files: dict[TableFile, FileRecord]
    # For each step, all of its options, and any other facts that its tables depend on.
    parameters: dict[str, Parameters]
    # The steps that stopped at their budget.
    unfinished: list[str]
    # The seconds that each step was allowed, if it had a budget.
    budgets: dict[str, float]

    def options_for(self, step: str) -> Parameters:
        """What the step ran with, or else the build's own options."""
        return self.inputs.options | self.parameters.get(step, {})


def write_manifest(folder: Path, manifest: Manifest) -> None:
    document = manifest.model_dump(by_alias=True)
    document["published_at"] = manifest.published_at.isoformat()
    checksums = {name: _checksum(value) for name, value in document.items()}
    write_json(folder / MANIFEST, document | {"checksums": checksums})


def read_manifest(folder: Path) -> tuple[Manifest, dict[str, Any], list[str]]:
    """The manifest, the JSON as stored, and the fields that no longer match their checksums.

    A changed time or library version need not stop a reader, so it is left to the caller.
    """
    path = folder / MANIFEST
    try:
        document = json.loads(path.read_bytes())
        _refuse_newer(folder, document["format_version"])
        upgraded = old_formats.upgraded_manifest(document)
        manifest = Manifest.model_validate_json(json.dumps(upgraded))
        changed = _changed_fields(document)
    except OSError as error:
        raise damaged(folder, [f"{path} {why_unreadable(error)}."]) from None
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
    except KeyError as error:
        faults = [f"it has no {error}"]
    except (ValueError, TypeError, AttributeError, RecursionError):
        faults = ["it is not the JSON that a build writes"]
    else:
        vital = [f"its {name} have changed" for name in changed if name in _VITAL_FIELDS]
        if not (faults := vital or _contradictions(manifest)):
            return manifest, document, changed
    raise damaged(folder, [f"{path} is damaged: {first_few(faults, '; ', 3)}."])


def by_table(names: Iterable[str]) -> dict[str, list[str]]:
    """
    >>> by_table(["scores/part-00000.parquet", "words.parquet"])
    {'scores': ['scores/part-00000.parquet'], 'words': ['words.parquet']}
    """
    tables: dict[str, list[str]] = {}
    for name in sorted(names):
        tables.setdefault(re.split(r"[/.]", name)[0], []).append(name)
    return tables


def _refuse_newer(folder: Path, version: object) -> None:
    if isinstance(version, int) and version > NEWEST_FORMAT:
        raise NewerFormatError(
            f"{folder / MANIFEST} has format_version {version}, and this release reads up to "
            f"{NEWEST_FORMAT}.",
            "upgrade wordle-pipeline",
            Choose("another dataset", "name"),
            *_rollback_from(folder),
        )


def _changed_fields(document: dict[str, Any]) -> list[str]:
    if "checksums" not in document:
        return [] if old_formats.predates_checksums(document) else ["checksums"]
    checksums = document["checksums"].items()
    return [name for name, checksum in checksums if _checksum(document.get(name)) != checksum]


def _checksum(value: object) -> str:
    return fingerprint(value)[:16]


def _contradictions(manifest: Manifest) -> list[str]:
    inputs, tables = manifest.inputs, by_table(manifest.files)
    steps = {CORE, *inputs.extras}
    required = old_formats.TABLES_IN_EVERY_FORMAT
    expected = {table for step in steps for table in required.get(step, ())}
    scores = sum(manifest.files[name].rows for name in tables.get("scores", []))
    rules = {
        "its steps and its extras disagree": steps == manifest.steps.keys(),
        "its files and its extras disagree": expected <= tables.keys(),
        "its scores and its counts of words disagree": (
            scores == inputs.guesses.count * inputs.solutions.count
        ),
    }
    return [fault for fault, holds in rules.items() if not holds]


# The build.

DATABASE = "wordle.duckdb"
PACKAGE = "datapackage.json"
# Where those two were made, and their hashes. The manifest cannot say, as a move changes them.
DATABASE_NOTE = "wordle.duckdb.json"
# Scratch files and receipts of a build in progress.
WORK = ".work"


@dataclass(frozen=True)
class Shape:
    """What the SQL macros need to know about a dataset."""

    word_length: int
    solution_count: int
    spelling: Spelling = field(default_factory=Spelling)
    is_weighted: bool = False
    # That of the ranking of openers and the book, or the one that they would have if added.
    objective: ObjectiveOptions = field(default_factory=ObjectiveOptions)


def shape_of(inputs: Inputs, parameters: Mapping[str, Parameters]) -> Shape:
    spelling = Spelling(**inputs.spelling.model_dump())
    usual = inputs.options | {"weighted": inputs.counts_weights}
    objective = objective_in(parameters.get("opener-costs", usual))
    return Shape(inputs.word_length, inputs.solutions.count, spelling, inputs.weighted, objective)


@dataclass(frozen=True)
class Build:
    folder: Path
    manifest: Manifest
    # The manifest as it is stored, with any fields that this release does not know.
    document: dict[str, Any]
    # The manifest's fields that fail their checksums, though no answer depends on them.
    changed_fields: list[str]

    @property
    def id(self) -> str:
        return self.manifest.id if self.folder.name == "current" else self.folder.name

    @property
    def files(self) -> Files:
        return self.manifest.files

    @property
    def tables(self) -> list[str]:
        """All that it has, even private ones and any that only a later release knows."""
        return list(by_table(self.files))

    @property
    def shape(self) -> Shape:
        return shape_of(self.manifest.inputs, self.manifest.parameters)

    def files_of(self, *tables: str) -> Files:
        names = by_table(self.files)
        return {name: self.files[name] for table in tables for name in names.get(table, [])}

    def check(self, *tables: str) -> None:
        """Raise an error unless these tables' files have their hashes."""
        if damage := changed_files(self.folder, self.files_of(*tables)):
            raise damaged(self.folder, damage)

    def damage(self) -> list[str]:
        """A line for each fault in the manifest or the Parquet."""
        return self.manifest_damage() + self.table_damage()

    def manifest_damage(self) -> list[str]:
        path = self.folder / MANIFEST
        return [f"{path} is damaged: its field {name} has changed" for name in self.changed_fields]

    def table_damage(self) -> list[str]:
        strays = {f"scores/{path.name}" for path in (self.folder / "scores").glob("*.parquet")}
        return changed_files(self.folder, self.files) + [
            f"{self.folder / name} is not in the manifest"
            for name in sorted(strays - set(self.files))
        ]

    def derived_damage(self) -> list[str]:
        """A line for each fault in the files that are made from the tables."""
        note = read_json(self.folder / DATABASE_NOTE)
        faults = [_fault(self.folder / DATABASE, note.get("sha256"))]
        if "package_sha256" in note:
            faults.append(_fault(self.folder / PACKAGE, note["package_sha256"]))
        return [fault for fault in faults if fault]

    def has_moved(self) -> bool:
        """Whether the database's absolute paths lead to some other folder."""
        return read_json(self.folder / DATABASE_NOTE).get("folder") != str(self.folder)


def read_build(folder: Path) -> Build:
    return Build(folder, *read_manifest(folder))


def damaged(folder: Path, faults: Iterable[str]) -> DamagedError:
    """The error for a build's folder, with a line for each fault."""
    return DamagedError("\n".join(faults), *_rollback_from(folder))


def _rollback_from(folder: Path) -> list[RunCommand]:
    """A rollback is a remedy only for the live build. For any other it would undo a sound one."""
    dataset = folder.parent if folder.name == "current" else folder.parent.parent
    if (dataset / "current").resolve() != folder.resolve():
        return []
    return [RunCommand("Or go back to the build before", Command(dataset, ["rollback"]))]


def changed_files(folder: Path, files: Mapping[str, FileRecord]) -> list[str]:
    """A line for each file that is missing, unreadable or changed."""
    faults = (_fault(folder / name, record.sha256) for name, record in files.items())
    return [fault for fault in faults if fault]


def _fault(path: Path, digest: object) -> str | None:
    try:
        return None if sha256(path) == digest else f"{path} does not match its SHA-256"
    except OSError as error:
        return f"{path} {why_unreadable(error)}"


def table_files(folder: Path) -> list[str]:
    """The files in a folder that are named as builds name their tables."""
    named = (folder / f"{table}.parquet" for table in TABLES)
    found = [*filter(Path.is_file, named), *folder.glob(f"scores/part-{'[0-9]' * 5}*.parquet")]
    return [path.relative_to(folder).as_posix() for path in found]
