"""The obvious program, which every speed figure is compared with.

It scores each pair in a plain Python loop, counts buckets in a dict, spreads the guesses
over a process pool and stores nothing.

    python benchmarks/baseline.py GUESSES SOLUTIONS
"""

import math
import sys
from functools import partial
from multiprocessing import Pool
from pathlib import Path


def score(guess: str, solution: str) -> int:
    digits = [0] * len(guess)
    unused: list[str | None] = list(solution)
    for position, letter in enumerate(guess):
        if letter == solution[position]:
            digits[position] = 2
            unused[position] = None
    for position, letter in enumerate(guess):
        if digits[position] == 0 and letter in unused:
            digits[position] = 1
            unused[unused.index(letter)] = None
    total = 0
    for digit in digits:
        total = total * 10 + digit
    return total


def information(guess: str, solutions: list[str]) -> float:
    buckets: dict[int, int] = {}
    for solution in solutions:
        key = score(guess, solution)
        buckets[key] = buckets.get(key, 0) + 1
    return sum(n / len(solutions) * math.log2(len(solutions) / n) for n in buckets.values())


def main() -> None:
    guesses, solutions = (Path(name).read_text("utf-8").split() for name in sys.argv[1:])
    with Pool() as pool:
        bits = pool.map(partial(information, solutions=solutions), guesses, chunksize=64)
    print(*max(zip(bits, guesses, strict=True)))


if __name__ == "__main__":
    main()
