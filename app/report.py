"""What is printed after a build: what was published, its best openers, and what to try next."""

import shlex
import shutil
import sys
from pathlib import Path

from wordle_pipeline.api.basics import notice
from wordle_pipeline.api.building import Outcome
from wordle_pipeline.api.places import shortest_place
from wordle_pipeline.app.output import Format, print_records


def report(outcome: Outcome, seconds: float, style: Format, hint: str = "") -> None:
    """`hint` follows the news that there was nothing to do."""
    notice(headline(outcome, seconds) + ("" if outcome.is_new else hint))
    if outcome.objective:
        notice(outcome.objective)
    openers = outcome.openers
    print_records(openers, style)
    notice(_next_steps(outcome, next(iter(openers[0].values()))))


def headline(outcome: Outcome, seconds: float) -> str:
    inputs, name = outcome.build.manifest.inputs, outcome.store.name
    if not outcome.is_new:
        return f"{name} is up to date: unchanged and intact, so nothing to do."
    guesses, solutions = inputs.guesses.count, inputs.solutions.count
    extras = f", with {', '.join(inputs.extras)}" if inputs.extras else ""
    return (
        f"Published {name}: {guesses:,} guesses × {solutions:,} solutions = "
        f"{guesses * solutions:,} scores{extras}, in {seconds:.1f} s."
    )


def _next_steps(outcome: Outcome, opener: str) -> str:
    store, needed = outcome.store, shortest_place(outcome.store)
    place = ["--artifacts", str(_short(needed.artifacts))] if needed.artifacts else []
    place += ["--name", needed.name] if needed.name else []
    clue = f"{opener}:{'B' * outcome.build.shape.word_length}"
    modes = outcome.build.manifest.parameters.get("opener-costs", {}).get("modes", [])
    ranking = ["openers", "--mode", modes[-1]] if modes else ["top", "--by", "max_bucket"]
    commands = [
        [_program("wordle"), *ranking, *place],
        [_program("wordle"), "suggest", clue, *place],
        [_program("duckdb"), "-readonly", str(_short(store.pointer) / "wordle.duckdb")],
    ]
    tries = "".join(f"\n  {shlex.join(command)}" for command in commands)
    return f"\nThe artifacts are in {_short(store.pointer)}. Try:{tries}"


def _program(name: str) -> str:
    """What to type to run it: after `make build`, the virtual environment is not on the PATH."""
    ours = Path(sys.executable).parent / name
    return str(_short(ours)) if ours.exists() and shutil.which(name) != str(ours) else name


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
