"""Hashes of the package's own source, by which changed code is noticed.

The unit is a package such as `store`, or one step such as `steps.pairs`. Imports are read from the
text, so those inside functions count, and nothing has to be loaded.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent

_IMPORT = re.compile(r"(?m)^ *from wordle_pipeline([\w.]*) import (\([^)]*|.*)")


def code_hash(*units: str) -> str:
    """The hash of these units and of all that they import."""
    return hashlib.sha256("".join(map(own_hash, sorted(imported(*units)))).encode()).hexdigest()


def own_hash(unit: str) -> str:
    return hashlib.sha256("\0".join(_texts(PACKAGE, unit)).encode()).hexdigest()


def imported(*units: str) -> set[str]:
    """These units, and those that they import at any depth."""
    found, pending = set[str](), set(units)
    while pending:
        found.add(unit := pending.pop())
        pending |= _imports(PACKAGE, unit) - found
    return found


@cache
def _imports(package: Path, unit: str) -> set[str]:
    paths = (
        f"{module}.{name}".split(".")[1:]
        for module, names in _IMPORT.findall("\n".join(_texts(package, unit)))
        for name in re.findall(r"\w+", names)
    )
    units = {".".join(path[: 2 if path[0] == "steps" else 1]) for path in paths}
    return {unit for unit in units if _texts(package, unit)}


@cache
def _texts(package: Path, unit: str) -> list[str]:
    folder = package.joinpath(*unit.split("."))
    files = [
        folder.with_suffix(".py"),
        *sorted(folder.rglob("*.py")),
        *sorted(folder.rglob("*.sql")),
    ]
    return [file.read_text("utf-8") for file in files if file.is_file()]
