"""Today's code against an earlier commit, which is taken from git and run in the same way.

Each target is a share of that commit's time, so it holds on any machine.
"""

import compileall
import io
import subprocess
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import players
from measure import HERE, PYTHON, WORDLE, Results, once, row

COMMIT = "96298c9"
# Where the commit's folders go in its package.
FOLDERS = {"pipeline": "", "app": "app", "flows": "flows", "sql": "sql"}
START = "import sys; sys.path[0] = 'earlier'; from wordle_pipeline.app.main import main; main()"
VERSIONS = {"earlier": [PYTHON, "-c", START], "today": [WORDLE]}


class Job(NamedTuple):
    work: str
    arguments: Sequence[object]
    # Both versions must print this.
    expect: str
    most_share: float
    # The options of the build that the job starts from. Each job has a dataset of its own.
    build: Sequence[object] = ()


def _suggest(*clues: str) -> list[str]:
    return ["suggest", *clues, "--by", "avg_guesses", "--format", "csv"]


def _rank(count: int, *flags: str) -> list[object]:
    return ["add", "opener-costs", "--direct", "--prove", count, *flags]


NYT_2023 = ["--lists", "nyt-2023"]
QUICK = [
    Job("`wordle build --direct`", ["build", "--direct", "--force"], "5.8860", 12.5 / 16),
    Job("`suggest`, 8 candidates", _suggest("salet:BBBBB", "courd:BYBBB"), ",15,", 0.7 / 2.1),
    Job("`suggest`, 263 candidates", _suggest("crane:BBBBB"), ",735,", 1.2 / 2.5),
]
SLOW = [
    Job("The top 100 of `original`", _rank(100), "7920", 40 / 80),
    Job(
        "`next_guesses` for each of 100 rows", ["sql", players.query("next_guesses")], "100  ", 0.25
    ),
]
RANKINGS = [
    Job("The top 100 of `nyt-2023`", _rank(100), "11219", 150 / 404, NYT_2023),
    Job(
        "The top 20 of `nyt-2023`, weighted",
        _rank(20, "--weighted"),
        "948653",
        120 / 409,
        [*NYT_2023, "--weight-by", "frequency"],
    ),
    Job(
        "The top 20 of `nyt-2023`, hard mode, losses allowed",
        _rank(20, "--modes", "hard", "--allow-losses"),
        "11627",
        300 / 1072,
        NYT_2023,
    ),
    Job("Every opener of `nyt-2022`", _rank(0), "7883", 20 / 39, ["--lists", "nyt-2022"]),
]


def run_speed(results: Results) -> None:
    _run(results, QUICK, is_repeated=True)
    _run(results, SLOW)


def report_speed(results: Results) -> Iterator[str]:
    yield from _report(results, [*QUICK, *SLOW])


def run_rankings(results: Results) -> None:
    _run(results, RANKINGS)


def report_rankings(results: Results) -> Iterator[str]:
    yield from _report(results, RANKINGS)


def _run(results: Results, jobs: Sequence[Job], is_repeated: bool = False) -> None:
    if not Path("earlier").exists():
        _get_ready()
    for job in jobs:
        number = [*QUICK, *SLOW, *RANKINGS].index(job)
        for version, wordle in VERSIONS.items():
            name, dataset = f"{version} {job.work}", ["--name", f"{version}-{number}"]
            if name not in results.timings:
                once([*wordle, "build", "--direct", *job.build, *dataset])
            elif not is_repeated:
                continue
            results.time(name, *wordle, *job.arguments, *dataset, expect=job.expect)


def _report(results: Results, jobs: Sequence[Job]) -> Iterator[str]:
    for job in jobs:
        earlier, today = (results[f"{version} {job.work}"] for version in VERSIONS)
        share = today.seconds / earlier.seconds
        result = f"{share:.0%} of {COMMIT}'s {earlier.seconds:.2f} s"
        yield row(job.work, today, result, f"{job.most_share:.0%}", share <= job.most_share)


def _get_ready() -> None:
    """Unpack the commit as a package, and have both versions compile their searches."""
    for folder, place in FOLDERS.items():
        command = ["git", "-C", HERE.parent, "archive", f"{COMMIT}:{folder}"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            archive.extractall(Path("earlier/wordle_pipeline", place), filter="data")
    compileall.compile_dir("earlier", quiet=1)
    if not Path("games.csv").exists():
        players.write_games()
    for version, wordle in VERSIONS.items():
        once([*wordle, "build", "--direct", "--name", version])
        once([*wordle, "openers", "salet", "--name", version], expect="7920")
