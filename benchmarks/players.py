"""A player's own files: a thousand games reviewed, and macros called for each of them."""

import random
from collections.abc import Iterator
from pathlib import Path

from measure import LISTS, WORDLE, Results, once, row

from wordle_pipeline.scoring.kernel import encode, score_codes

POPULAR = ["crane", "slate", "stare", "raise", "audio", "arise", "house", "trace"]
CLUE = "g1 || ':' || pattern(score(g1, answer))"
# Each call, and the rows to try it on.
MACROS = {
    "candidates": (f"candidates({CLUE})", 1000),
    "buckets": (f"buckets(answer, {CLUE})", 1000),
    "joint_stats": ("joint_stats([g1, answer])", 1000),
    "matching": ("matching(g1[1] || '???' || answer[5], without := g1[2])", 1000),
    "next_guesses": (f"next_guesses({CLUE})", 100),
}


def write_games() -> None:
    """Seven in ten open with a popular word. One in 25 has an answer outside the solutions."""
    rng = random.Random(0)
    solutions, guesses = (
        (LISTS / f"original-{n}.txt").read_text().split() for n in ("solutions", "guesses")
    )
    words = solutions + rng.sample(sorted(set(guesses) - set(solutions)), 1500)
    [letters], lines = encode(words), ["g1,guesses,answer"]
    for number in range(1000):
        left = range(len(solutions) if number % 25 else len(words))
        hidden = rng.choice(left if number % 25 else left[len(solutions) :])
        played = [words.index(rng.choice(POPULAR if rng.random() < 0.7 else solutions))]
        while played[-1] != hidden and len(played) < 6:
            [codes] = score_codes(letters[played[-1], None], letters).tolist()
            left = [word for word in left if codes[word] == codes[hidden]]
            played.append(rng.choice(left))
        lines.append(f"{words[played[0]]},{' '.join(words[n] for n in played)},{words[hidden]}")
    Path("games.csv").write_text("\n".join(lines))


def query(macro: str) -> str:
    """SQL that calls a macro for each of some games."""
    call, count = MACROS[macro]
    each = f"(select max(hash(r)) from {call} as r)"
    return f"select count(*), max({each}) from (from 'games.csv' limit {count})"


def run_players(results: Results) -> None:
    review = [WORDLE, "review", "--games", "games.csv", "--summary", "--name", "original"]
    if not Path("games.csv").exists():
        write_games()
    if "games" not in results.timings:
        once(review)  # Compiles.
    results.time("games", *review, expect=" 1000 ")
    results.time("exact games", *review, "--exact", expect=" 1000 ")
    for name, (_, count) in MACROS.items():
        results.time(name, WORDLE, "sql", query(name), "--name", "original", expect=f"{count}  ")


def report_players(results: Results) -> Iterator[str]:
    for name, work, most in ("games", "", 5), ("exact games", " --exact", 120):
        timing = results[name]
        yield row(
            f"`review --games{work}`, 1,000 games", timing, "", f"{most} s", timing.seconds <= most
        )
    for name, (_, count) in MACROS.items():
        met = results[name].seconds * 1000 / count <= 5
        yield row(f"`{name}` for each of {count:,} rows", results[name], "", "1,000 in 5 s", met)
