"""`manifest.json`: its fields, its one reader and its one writer."""

import json
import re
from collections.abc import Iterable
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

from wordle_pipeline.base.errors import DamagedError, WordleError, first_few
from wordle_pipeline.base.files import fingerprint, why_unreadable, write_json
from wordle_pipeline.base.remedies import Choose
from wordle_pipeline.base.vocabulary import CORE, WORD_LENGTHS, Letters
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.store import old_formats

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
        raise DamagedError(f"{path} {why_unreadable(error)}.") from None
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
    raise DamagedError(f"{path} is damaged: {first_few(faults, '; ', 3)}.")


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
            "go back to an earlier build with `wordle rollback`",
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
