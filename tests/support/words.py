"""Small lists of words, and Wordle by brute force."""

import math
import random
from collections import Counter
from pathlib import Path

from support.files import ROOT
from wordle_pipeline.scoring.rules import pattern, score

WORDS = ["awake", "blush", "cigar", "evade", "focal", "humph", "rebut", "sissy"]
KNOWN_SCORES = [
    ("berth", "frail", "BBYBB"),
    ("abcde", "ecbdx", "BYYGY"),
    ("error", "elder", "GBBBG"),
    ("geese", "those", "BBBGG"),
    ("sease", "essay", "YYYYB"),
    ("xxxix", "xxxxi", "GGGYY"),
    ("assess", "sasses", "YYGYYG"),
    ("pöytä", "koira", "BBBBB"),
    ("größe", "grüße", "GGBGG"),
    ("sınır", "sinir", "GBGBG"),
]


def write_list(path, words):
    Path(path).write_text("".join(f"{word}\n" for word in words), "utf-8")
    return path


def random_words(seed, count, length=5, alphabet="abcde"):
    """Few letters, so that most words repeat some."""
    generator, words = random.Random(seed), set()
    while len(words) < count:
        words.add("".join(generator.choices(alphabet, k=length)))
    return sorted(words)


def bundled(name):
    return (ROOT / "pipeline/wordlists/bundled" / f"{name}.txt").read_text().split()


def marks(guess, solution):
    return pattern(score(guess, solution), len(guess))


def information(guess, solutions):
    sizes = Counter(score(guess, solution) for solution in solutions).values()
    return sum(size / len(solutions) * math.log2(len(solutions) / size) for size in sizes)


def is_legal(word, clues, mode):
    for guess, colours in clues if mode != "normal" else ():
        tiles = list(zip(guess, colours, word, strict=True))
        shown = Counter(letter for letter, colour, _ in tiles if colour != "B")
        if shown - Counter(word) or any(c == "G" and a != b for a, c, b in tiles):
            return False
        if mode == "strict" and marks(guess, word) != colours:
            return False
    return True
