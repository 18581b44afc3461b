"""Hashes of the package's own source, by which changed code is noticed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from wordle_pipeline import sql

PACKAGE = Path(__file__).parent


def source_files(patterns: Iterable[str]) -> list[Path]:
    """The files that patterns such as `scoring/*.py` and `sql/tables/buckets.sql` name."""
    files: list[Path] = []
    for pattern in patterns:
        folder = sql.FOLDER if pattern.startswith("sql/") else PACKAGE
        if not (found := sorted(folder.glob(pattern.removeprefix("sql/")))):
            raise LookupError(f"No source file matches {pattern}")
        files += found
    return files


def code_hash(patterns: Iterable[str]) -> str:
    digests = (hashlib.sha256(path.read_bytes()).digest() for path in source_files(patterns))
    return hashlib.sha256(b"".join(digests)).hexdigest()
