"""Proof that a piece of an unfinished build is complete, so that the next try can keep it."""

from pathlib import Path

from wordle_pipeline.store.files import read_json, write_json
from wordle_pipeline.store.manifest import WORK, Files, changed_files


def write_receipt(folder: Path, name: str, key: str, files: Files) -> None:
    """Call this last, when the files are on the disk. `key` says what they were made from."""
    write_json(folder / WORK / f"{name}.json", {"key": key, "files": files})


def receipted(folder: Path, name: str, key: str) -> Files | None:
    """The files of a receipt for this key, if every one still has its hash."""
    receipt = read_json(folder / WORK / f"{name}.json")
    try:
        files: Files = receipt["files"]
        return files if receipt["key"] == key and not changed_files(folder, files) else None
    except (KeyError, TypeError, AttributeError):
        return None
