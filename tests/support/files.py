"""Copying, comparing and damaging what is on disk."""

import json
import os
import shutil
from pathlib import Path

from openpyxl import Workbook

ROOT = Path(__file__).parents[2]


def snapshot(folder):
    """Every file's bytes, to show that nothing changed but the record of runs."""
    files = (path for path in Path(folder).resolve().rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.parent.name != "runs"}


def damage(path):
    """Change bytes in the middle of a file, keeping its size and time."""
    stat, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def copy_fixture(name):
    """A dataset `tiny`, as an earlier release stored it."""
    shutil.copytree(ROOT / "tests/fixtures" / name, "artifacts", symlinks=True)
    return Path("artifacts/tiny/current").absolute()


def copy_package(folder="other"):
    """A copy of the package to change, and an environment in which `wordle` runs it."""
    package = Path(folder, "wordle_pipeline").absolute()
    leave_out = shutil.ignore_patterns("__pycache__")
    for name, inner in {"pipeline": "", "app": "app", "flows": "flows", "sql": "sql"}.items():
        shutil.copytree(ROOT / name, package / inner, ignore=leave_out)
    return package, os.environ | {"PYTHONPATH": str(package.parent)}


def runs_of(dataset, artifacts="artifacts"):
    """The records of the runs that have ended, oldest first."""
    paths = sorted(Path(artifacts, dataset, "runs").glob("[0-9]*.json"))
    return [json.loads(path.read_text()) for path in paths]


def write_workbook(name, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return Path(name)
