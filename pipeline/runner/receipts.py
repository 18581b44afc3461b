"""Proof that a piece of an unfinished build is complete, so that the next try can keep it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from wordle_pipeline.base.files import fingerprint, read_json, write_json
from wordle_pipeline.steps.step import Written
from wordle_pipeline.store.builds import WORK, changed_files

T = TypeVar("T")


@dataclass(frozen=True)
class Receipts(Generic[T]):
    """Results of one type, each under a name and with a key that says what it was made from."""

    folder: Path
    kind: TypeAdapter[T]

    def keep(self, name: str, key: str, result: T) -> None:
        """Call this last, when any files are on the disk."""
        value = self.kind.dump_python(result, mode="json")
        receipt = {"result": value, "seal": fingerprint(key, value)}
        if isinstance(result, Written):
            write_json(self._path(name), receipt)
        else:
            # Searches leave thousands, and one that a power cut tears just fails its seal.
            self._path(name).write_text(json.dumps(receipt), "utf-8")

    def recall(self, name: str, key: str) -> T | None:
        """The result kept for this key, if it and any files that it lists are intact."""
        receipt = read_json(self._path(name))
        value: Any = receipt.get("result")
        if receipt.get("seal") != fingerprint(key, value):
            return None
        result = self.kind.validate_json(json.dumps(value))
        is_damaged = isinstance(result, Written) and changed_files(self.folder, result.files)
        return None if is_damaged else result

    def _path(self, name: str) -> Path:
        return self.folder / WORK / f"{name}.json"


def file_receipts(folder: Path) -> Receipts[Written]:
    return Receipts(folder, TypeAdapter(Written))


def as_data(call: object) -> object:
    """A task's arguments as JSON values, whole. Their `repr` would leave out most of an array."""

    def listed(value: Any) -> object:
        return [value.start, value.stop, value.step] if isinstance(value, range) else value.tolist()

    return to_jsonable_python(call, fallback=listed)
