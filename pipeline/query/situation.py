"""A game after some clues, as the two word lists that are left of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordle_pipeline.errors import InputError
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.vocabulary import Mode, split_clues
from wordle_pipeline.wordlists.lists import WordLists, check_playable


@dataclass(frozen=True)
class Situation:
    """No mode ever allows a guess again, so the rest of a game is a game on these lists."""

    clues: list[str]
    mode: Mode
    # The legal guesses, and the candidates.
    lists: WordLists
    max_guesses: int
    # Whether nothing is played or excluded yet, so that a build's stored answers apply.
    is_opening: bool

    @property
    def turns(self) -> int:
        """How many are left. Each clue has used one."""
        return self.max_guesses - len(self.clues)

    @property
    def limit(self) -> str:
        """The turns left, in words, to end a sentence."""
        if not self.clues:
            return f"within {self.max_guesses} guesses in {self.mode} mode"
        return f"in the {max(self.turns, 0)} of {self.max_guesses} turns left, in {self.mode} mode"


def situation_after(
    reader: Reader, clues: str, mode: Mode, max_guesses: int, exclude: Sequence[str] = ()
) -> Situation:
    shape = reader.build.shape
    guesses, candidates = (
        "select word from words where is_guess",
        "select word from words where is_solution",
    )
    if is_opening := not (split_clues(clues) or exclude):
        sides = reader.column(f"{guesses} order by 1"), reader.column(f"{candidates} order by 1")
    else:
        sides = (
            reader.column("from internal.legal_guesses(?, ?) order by 1", clues, mode),
            reader.column("from candidates(?, exclude := ?)", clues, list(exclude)),
        )
        all_green = int("2" * shape.word_length)
        if won := reader.column(
            "select guess from internal.clues(?) where score = ?", clues, all_green
        ):
            raise InputError(f"The game is over: {won[0]} was all green. Leave that clue out.")
    lists = WordLists(tuple(sides[0]), tuple(sides[1]), None, shape.spelling)
    check_playable(lists)
    return Situation(split_clues(clues), mode, lists, max_guesses, is_opening)
