"""Hashes of everything that can change a build's content, and of nothing else."""

import hashlib
import json
from pathlib import Path

from wordle_pipeline import sql

_PACKAGE = Path(__file__).parent.parent


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def scoring_code() -> str:
    """The code and SQL behind the tables that every build has."""
    code = _sources(_PACKAGE, "scoring/*.py", "build/parts.py", "arrays.py")
    return fingerprint(code, _sources(sql.FOLDER, "tables/*.sql", "audits/*.sql", "macros/*.sql"))


def search_code() -> str:
    return fingerprint(_sources(_PACKAGE, "search/*.py", "build/lookahead.py", "build/extras.py"))


def catalog_code() -> str:
    return fingerprint(_sources(_PACKAGE, "schema.py", "store/catalog.py"))


def _sources(folder: Path, *patterns: str) -> list[str]:
    return [
        path.read_text("utf-8") for pattern in patterns for path in sorted(folder.glob(pattern))
    ]
