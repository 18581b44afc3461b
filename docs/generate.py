"""Rewrite the generated ends of the data dictionary and the cookbook: `make docs`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wordle_pipeline import sql
from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.store.catalog import public_macros
from wordle_pipeline.store.schema import TABLES, public

DOCS = Path(__file__).parent
WORDLE = Path(sys.executable).with_name("wordle")
# The journals of the ranking and the book, which spare minutes of searching.
PROOFS = DOCS.parent / "tests/fixtures/original-proofs.tar.xz"
MARKER = "<!-- The rest of this page is written by `make docs`. -->\n"


def dictionary() -> str:
    lines = ["## Tables"]
    for name in public(TABLES):
        table = TABLES[name]
        added = "" if table.step in (CORE, "") else f" Added by `--with {table.step}`."
        lines += ["", f"### `{name}`", "", table.description + added, ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{n}` | {c.type} | {c.description} |" for n, c in table.columns.items()]
    lines += ["", "## Macros", "", "| Macro | Gives |", "|---|---|"]
    lines += [f"| `{name}` | {sql.purpose(f'macros/{name}')} |" for name in public_macros()]
    return "\n".join(lines)


def cookbook(artifacts: Path) -> str:
    recipes = []
    for path in sorted(sql.FOLDER.glob("examples/*.sql")):
        question, _, note = sql.purpose(f"examples/{path.stem}").partition("?")
        query = sql.load(f"examples/{path.stem}").split("\n", 1)[1]
        command = [WORDLE, "sql", "--artifacts", artifacts, query]
        answer = subprocess.check_output(command, cwd=DOCS.parent, encoding="utf-8")
        parts = [f"## {question}?", note.strip(), f"```sql\n{query};\n```", f"```\n{answer}```"]
        recipes.append("\n\n".join(filter(None, parts)))
    return "\n\n".join(recipes)


def pages(artifacts: Path) -> dict[Path, str]:
    """Each page as it should stand. `artifacts` holds `original` with its strategies and book."""
    endings = {DOCS / "data-dictionary.md": dictionary(), DOCS / "cookbook.md": cookbook(artifacts)}
    return {
        path: f"{path.read_text('utf-8').partition(MARKER)[0]}{MARKER}\n{ending}\n"
        for path, ending in endings.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(PROOFS, Path(folder, "original"))
        flags = ["--with", "strategies,book", "--openers", "salet", "--artifacts", folder]
        subprocess.run([WORDLE, "build", "--direct", *flags], check=True, capture_output=True)
        for page, text in pages(Path(folder)).items():
            page.write_text(text, "utf-8")
