"""How many guesses `suggest` needs on the game's real answers, with and without the right odds.

    .venv/bin/python benchmarks/real_answers.py answers.csv 2026-05-01

The file has the columns `date` and `word`, and a row for every day. Each day from that date on is
played by the first move of `suggest`, which knows of the earlier answers only.
"""

import csv
import math
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import wordle_pipeline as wp
from wordle_pipeline.base.notes import heard

REPEAT_WEIGHT = 0.05
TURNS = 6


def guesses_for(data: wp.Dataset, answer: str, moves: dict[str, str], **odds: object) -> int:
    """A lost game counts as one more than the turns. `moves` remembers those of other games."""
    clues = ""
    for turn in range(1, TURNS + 1):
        if clues not in moves:
            moves[clues] = data.suggest(clues, limit=1, **odds)["guess"][0].as_py()
        if (guess := moves[clues]) == answer:
            return turn
        clues += f" {guess}:{wp.pattern(wp.score(guess, answer))}"
    return TURNS + 1


def report(name: str, counts: list[int]) -> None:
    error = statistics.stdev(counts) / math.sqrt(len(counts))
    lost = counts.count(TURNS + 1)
    print(f"| {name} | {statistics.fmean(counts):.2f} ± {error:.2f} | {lost} |", flush=True)


def main(file: str, first_day: str) -> None:
    days = sorted(csv.DictReader(Path(file).read_text().splitlines()), key=lambda day: day["date"])
    answers = [day["word"].lower() for day in days]
    played = [number for number, day in enumerate(days) if day["date"] >= first_day]
    print(f"{len(played)} days\n| Odds | Guesses a game | Games lost |\n|---|--:|--:|")
    with TemporaryDirectory() as folder, heard():
        for lists, weighted in ("original", False), ("nyt", False), ("nyt", True):
            moves: dict[str, str] = {}
            with wp.build(lists=lists, artifacts=folder) as data:
                counts = [guesses_for(data, answers[n], moves, weighted=weighted) for n in played]
            report(f"`{lists}`, {'weighted' if weighted else 'all equal'}", counts)
        with wp.open_dataset("nyt", folder) as data:
            counts = [
                guesses_for(data, answers[n], {}, exclude=answers[:n], repeat_weight=REPEAT_WEIGHT)
                for n in played
            ]
        report(f"`nyt`, with past answers at {REPEAT_WEIGHT}", counts)


if __name__ == "__main__":
    main(*sys.argv[1:])
