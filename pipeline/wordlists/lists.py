"""The pair of word lists that a build or a ranking works on."""

import hashlib
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_high
from typing import Literal

from wordle_pipeline.base.errors import Check, Choose, InputError, LeaveOut, Use, first_few
from wordle_pipeline.wordlists.spelling import Spelling

Role = Literal["guesses", "solutions"]

# Leaves room to multiply a weight by its logarithm without overflow.
MAX_TOTAL_WEIGHT = 1e300


@dataclass(frozen=True)
class WordLists:
    """Sorted, distinct, normalised words. `weights` runs beside `solutions`."""

    guesses: tuple[str, ...]
    solutions: tuple[str, ...]
    weights: tuple[float, ...] | None
    spelling: Spelling
    # Where there are folds, every word as it was listed: in lower case, but not yet folded.
    unfolded: tuple[str, ...] = ()
    # How many solutions a file of past answers took out or made less likely, if there was one.
    past_answers: int | None = None

    def spellings(self) -> dict[str, list[str]]:
        """Each word of either list, in order, with its spellings as listed."""
        listed: dict[str, list[str]] = {}
        for text in self.unfolded:
            listed.setdefault(self.spelling.normalise(text), []).append(text)
        words = sorted({*self.guesses, *self.solutions})
        return {word: listed.get(word, [word]) for word in words}

    def with_repeats(self, past: Collection[str], share: float) -> "WordLists":
        """The same lists, with past answers at a share of their weight.

        The game has shown that they can be answers, so any that are not solutions become so. Their
        weight is that of the middling solution.
        """
        before = self.weights or [1.0] * len(self.solutions)
        weights = dict(zip(self.solutions, before, strict=True))
        middling = median_high(weights.values())
        weights |= {word: weights.get(word, middling) * share for word in past}
        solutions = tuple(sorted(weights))
        return replace(
            self, solutions=solutions, weights=tuple(map(weights.__getitem__, solutions))
        )

    def unweighted(self) -> "WordLists":
        return replace(self, weights=None)

    def chances(self) -> dict[str, float]:
        """Each solution's probability. With no weights, or only zeros, they are equally likely."""
        weights = self.weights if self.weights and any(self.weights) else [1] * len(self.solutions)
        total = math.fsum(weights)
        return {word: weight / total for word, weight in zip(self.solutions, weights, strict=True)}

    @cached_property
    def guess_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.guesses)}

    @property
    def word_length(self) -> int:
        return len(self.spelling.split(self.solutions[0]))


def pair_up(
    guesses: Iterable[str], solutions: Mapping[str, float | None], spelling: Spelling
) -> WordLists:
    """Join two lists, each already normalised and of one word length."""
    ordered = tuple(sorted(solutions))
    weights = tuple(weight for word in ordered if (weight := solutions[word]) is not None)
    if weights and not any(weights):
        raise InputError(
            "The solutions' weights are all zero.",
            "give at least one a positive weight",
            Use("weight_column", "none", "to ignore them"),
        )
    if not all(weight >= 0 for weight in weights) or sum(weights) > MAX_TOTAL_WEIGHT:
        raise InputError(
            "Weights must be numbers from zero up, with a sum below 1e300.", "rescale them"
        )
    lists = WordLists(tuple(sorted(guesses)), ordered, weights or None, spelling)
    length = len(spelling.split(lists.guesses[0]))
    if length != lists.word_length:
        raise InputError(
            f"The guesses have {length} letters ({lists.guesses[0]!r}) and the solutions have "
            f"{lists.word_length} ({ordered[0]!r}).",
            "use lists of the same word length",
        )
    return lists


def digest(words: Iterable[str]) -> str:
    """The SHA-256 of a list written one word a line."""
    return hashlib.sha256("".join(f"{word}\n" for word in words).encode()).hexdigest()


def check_repeat_weight(share: float | None, has_past: bool) -> None:
    if share is None:
        return
    if not 0 <= share <= 1:
        raise InputError(
            f"A repeat weight must be a share from 0 to 1, such as 0.1, not {share}.",
            Check("repeat_weight"),
        )
    if not has_past:
        raise InputError(
            "A repeat weight is for past answers, and none were given.",
            Choose("them", "exclude"),
            LeaveOut("repeat_weight"),
        )


def check_openers(openers: Iterable[str], lists: WordLists) -> None:
    if unknown := sorted(set(openers) - set(lists.guesses)):
        named = first_few([repr(word) for word in unknown])
        raise InputError(
            "An opener must be a guess in this dataset.", f"check the spelling of {named}"
        )


def check_playable(lists: WordLists) -> None:
    if missing := sorted(set(lists.solutions) - set(lists.guesses)):
        raise InputError(
            f"No game can end on {first_few(missing)}, as those solutions are not guesses.",
            LeaveOut("exact_guesses", "and run the same `wordle build` again, to play whole games"),
        )
