"""What a release offers to programs, and what it answers: `python surface.py EXTRAS > VERSION.json`

Run it in an empty folder, with the release installed, and keep the result in `fixtures/surface/`.
"""

import csv
import inspect
import io
import json
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path

import duckdb

import wordle_pipeline as wp
from wordle_pipeline.app.main import run

WORDS = "awake blush cigar evade fight focal humph light might night rebut right sight sissy"
QUESTIONS = [
    "top --by bucket_count --solutions-only --common --limit 5",
    "rank --solutions words.txt --by max_bucket --limit 3",
    "score berth frail",
    "buckets cigar",
    "solutions light:BGGGG",
    "suggest light:BGGGG --mode hard",
    "review awake sissy evade awake",
    "pairs --limit 3",
    "strategy cigar --policy minimax --games",
    "strategy rebut --policy optimal --mode strict",
    "sql \"from next_guesses('cigar:BBBBB', mode := 'strict')\"",
    "openers --limit 4",
    "suggest light:BGGGG --by avg_guesses --limit 3",
    "suggest --board light:BGGGG --board cigar:BBBBB --limit 3",
    "review might cigar light might --exact",
    "strategy focal humph --policy optimal",
    "strategy --after light:BGGGG --policy optimal --tree --depth 1",
]


def printed(*arguments):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        return None if run(list(arguments)) else output.getvalue()


def parameters(owner, function):
    """Each parameter with its default, and its place if it can be passed by position."""
    found = inspect.signature(function).parameters.values()
    required = [p.name for p in found if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    yield f"{owner} requires {required}"
    for place, p in enumerate(found):
        default = "" if p.default is p.empty else f"={json.dumps(p.default)}"
        yield f"{owner} takes {p.name}{default}"
        if p.kind is p.POSITIONAL_OR_KEYWORD:
            yield f"{owner} takes {p.name} in place {place}"


def python():
    members = {f"Dataset.{n}": m for n, m in vars(wp.Dataset).items() if not n.startswith("_")}
    for name, value in ({name: getattr(wp, name) for name in wp.__all__} | members).items():
        yield f"python {name}"
        if inspect.isfunction(value):
            yield from parameters(f"python {name}", value)


def commands():
    for name in re.findall(r"(?m)^  (\w+)  ", printed("--help")):
        yield f"command {name}"
        for flags in re.findall(r"(?m)^  (-\S+(?: / \S+)?)", printed(name, "--help")):
            yield from (f"command {name} takes {flag}" for flag in re.findall(r"-[\w-]+", flags))


def flows():
    for name in ("build", "add") if "command add" in commands() else ("build",):
        flow = getattr(import_module(f"wordle_pipeline.flows.{name}"), f"wordle_{name}")
        yield from parameters(f"flow {flow.name}", flow.fn)
        for model in flow.parameters.definitions.values():
            yield from (f"flow {flow.name} has the option {n}" for n in model.get("properties", []))


def artifacts(build):
    yield from (f"path {path.relative_to(build)}" for path in build.rglob("*"))
    manifest = json.loads((build / "manifest.json").read_text())
    yield from (f"manifest {key}" for key in manifest)
    yield from (f"manifest inputs.{key}" for key in manifest["inputs"])
    query = """
        select concat_ws(' ', 'column', table_name, column_index, column_name, data_type)
        from duckdb_columns() where not internal
        union all
        select concat_ws(' ', 'macro', function_name, place, parameters[place])
        from duckdb_functions(), range(len(parameters) + 1) as _ (place)
        where not internal and schema_name = 'main'
    """
    with duckdb.connect(build / "wordle.duckdb", read_only=True) as database:
        yield from (line for (line,) in database.execute(query).fetchall())


def describe(extras):
    Path("words.txt").write_text(WORDS)
    assert printed("build", "--direct", "--solutions", "words.txt", "--with", extras)
    offers = {*python(), *commands(), *flows(), *artifacts(Path("artifacts/custom/current"))}
    answers = {q: printed(*shlex.split(q), "--format", "csv") for q in QUESTIONS}
    return {
        "extras": extras,
        "offers": sorted(offers),
        "answers": {q: list(csv.reader(text.splitlines())) for q, text in answers.items() if text},
    }


if __name__ == "__main__":
    text = json.dumps(describe(sys.argv[1]), indent=1)
    print(re.sub(r"\n {4}|\n {3}(?=\])", "", text))
