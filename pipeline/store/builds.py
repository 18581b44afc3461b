"""A published build: its folder, and whether its files are still as they were written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordle_pipeline.base.errors import DamagedError
from wordle_pipeline.base.files import read_json, sha256, why_unreadable
from wordle_pipeline.store.manifest import (
    MANIFEST,
    FileRecord,
    Files,
    Inputs,
    Manifest,
    by_table,
    read_manifest,
)
from wordle_pipeline.store.schema import TABLES
from wordle_pipeline.wordlists.spelling import Spelling

DATABASE = "wordle.duckdb"
# Where the database was made and its hash. The manifest cannot say, as a move changes both.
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


def shape_of(inputs: Inputs) -> Shape:
    spelling = Spelling(**inputs.spelling.model_dump())
    return Shape(inputs.word_length, inputs.solutions.count, spelling, inputs.weighted)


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
        return shape_of(self.manifest.inputs)

    def files_of(self, *tables: str) -> Files:
        names = by_table(self.files)
        return {name: self.files[name] for table in tables for name in names.get(table, [])}

    def check(self, *tables: str) -> None:
        """Raise an error unless these tables' files have their hashes."""
        if damage := changed_files(self.folder, self.files_of(*tables)):
            raise DamagedError("\n".join(damage))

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

    def database_damage(self) -> list[str]:
        digest = read_json(self.folder / DATABASE_NOTE).get("sha256")
        fault = _fault(self.folder / DATABASE, digest)
        return [fault] if fault else []

    def has_moved(self) -> bool:
        """Whether the database's absolute paths lead to some other folder."""
        return read_json(self.folder / DATABASE_NOTE).get("folder") != str(self.folder)


def read_build(folder: Path) -> Build:
    return Build(folder, *read_manifest(folder))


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
