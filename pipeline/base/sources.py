"""Hashes of the package's own source, by which changed code is noticed."""

import hashlib
from functools import cache
from pathlib import Path

from wordle_pipeline.base.files import fingerprint

PACKAGE = Path(__file__).parent.parent
# The packages that a step can import, from the top. Each may import only those that follow it.
LAYERS = (
    "steps",
    "query",
    "store",
    "certificates",
    "search",
    "execution",
    "scoring",
    "wordlists",
    "base",
    "sql",
)


def code_hash(top: str = "steps") -> str:
    """The hash of a package and of all those below it: by default, all that a step can run."""
    return fingerprint(*map(own_hash, LAYERS[LAYERS.index(top) :]))


def own_hash(unit: str) -> str:
    """The hash of the Python and SQL in one package, such as `search`."""
    return _folder_hash(PACKAGE / unit)


@cache
def _folder_hash(folder: Path) -> str:
    files = [*sorted(folder.rglob("*.py")), *sorted(folder.rglob("*.sql"))]
    texts = (file.read_text("utf-8") for file in files if file.is_file())
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
