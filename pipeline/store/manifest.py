"""A published build: its folder, and the manifest that vouches for it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict

from wordle_pipeline.errors import WordleError
from wordle_pipeline.schema import TABLES
from wordle_pipeline.store.files import read_json, sha256
from wordle_pipeline.wordlists.spelling import Spelling

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DATABASE = "wordle.duckdb"
# Where the database was made and its hash. The manifest cannot say, as a move changes both.
DATABASE_NOTE = "wordle.duckdb.json"
# Scratch files and receipts of a build in progress.
WORK = ".work"

_TABLE_FILE = re.compile(rf"scores/part-\d{{5,}}\.parquet|(?:{'|'.join(TABLES)})\.parquet")
_FIELDS = {"fingerprint": str, "inputs": dict, "steps": dict, "stage_seconds": dict, "files": dict}


class FileRecord(TypedDict):
    rows: int
    sha256: str


# Records by path, relative to the build's folder.
Files = dict[str, FileRecord]


class NewerFormatError(WordleError):
    """A later release wrote this build, so this one must leave it alone."""


class DamagedError(WordleError):
    """A published build's files are not as they were written."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}\nRun the build again to replace it, or `wordle rollback`.")


@dataclass(frozen=True)
class Shape:
    """What the SQL macros need to know about a dataset."""

    word_length: int
    solution_count: int
    spelling: Spelling = field(default_factory=Spelling)
    is_weighted: bool = False


def shape_of(inputs: Mapping[str, Any]) -> Shape:
    """The shape that a manifest's `inputs` describe."""
    sizes = int(inputs["word_length"]), int(inputs["solutions"]["count"])
    return Shape(*sizes, Spelling(**inputs["spelling"]), inputs["weighted"])


@dataclass(frozen=True)
class Build:
    folder: Path
    manifest: dict[str, Any]

    @property
    def id(self) -> str:
        return str(self.manifest["id"]) if self.folder.name == "current" else self.folder.name

    @property
    def published_at(self) -> datetime:
        return datetime.fromisoformat(self.manifest["published_at"])

    @property
    def files(self) -> Files:
        files: Files = self.manifest["files"]
        return files

    @property
    def shape(self) -> Shape:
        return shape_of(self.manifest["inputs"])

    def damage(self) -> list[str]:
        """A line for each Parquet file that is missing, changed, or a stray among the parts."""
        strays = {f"scores/{path.name}" for path in (self.folder / "scores").glob("*.parquet")}
        return changed_files(self.folder, self.files) + [
            f"{self.folder / name} is not in the manifest"
            for name in sorted(strays - set(self.files))
        ]

    def database_damage(self) -> list[str]:
        digest = str(read_json(self.folder / DATABASE_NOTE).get("sha256"))
        return changed_files(self.folder, {DATABASE: {"rows": 0, "sha256": digest}})

    def has_moved(self) -> bool:
        """Whether the database's absolute paths lead to some other folder."""
        return read_json(self.folder / DATABASE_NOTE).get("folder") != str(self.folder)


def read_build(folder: Path) -> Build:
    manifest = read_json(folder / MANIFEST)
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NewerFormatError(
            f"{folder} has format_version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade wordle-pipeline, or build under another --name."
        )
    build = Build(folder, manifest)
    if version != FORMAT_VERSION or not _is_well_formed(build):
        raise DamagedError(f"{folder / MANIFEST} is missing or damaged.")
    return build


def _is_well_formed(build: Build) -> bool:
    try:
        return (
            all(isinstance(build.manifest[name], kind) for name, kind in _FIELDS.items())
            and all(_TABLE_FILE.fullmatch(name) for name in build.files)
            and {"scores", "words", "buckets", "guess_stats"} <= by_table(build.files).keys()
            and all(record["rows"] >= 0 and record["sha256"] for record in build.files.values())
            and build.published_at.tzinfo is not None
            and build.shape.word_length * build.shape.solution_count > 0
        )
    except (KeyError, TypeError, ValueError):
        return False


def table_files(folder: Path) -> list[str]:
    """The files in a folder that are named as builds name their tables."""
    found = [*folder.glob("*.parquet"), *folder.glob("scores/*.parquet")]
    names = (path.relative_to(folder).as_posix() for path in found)
    return [name for name in names if _TABLE_FILE.fullmatch(name)]


def changed_files(folder: Path, files: Mapping[str, FileRecord]) -> list[str]:
    return [
        f"{folder / name} {'is missing' if digest is None else 'does not match its SHA-256'}"
        for name, record in files.items()
        if (digest := sha256(folder / name)) != record["sha256"]
    ]


def record(path: Path, rows: int) -> FileRecord:
    if (digest := sha256(path)) is None:
        raise OSError(f"cannot read back {path}")
    return {"rows": rows, "sha256": digest}


def by_table(names: Iterable[str]) -> dict[str, list[str]]:
    """
    >>> by_table(["scores/part-00000.parquet", "words.parquet"])
    {'scores': ['scores/part-00000.parquet'], 'words': ['words.parquet']}
    """
    tables: dict[str, list[str]] = {}
    for name in sorted(names):
        tables.setdefault(re.split(r"[/.]", name)[0], []).append(name)
    return tables
