"""A game after some clues, as the two word lists that are left of it."""

from dataclasses import dataclass

from wordle_pipeline.errors import InputError
from wordle_pipeline.query.asked import Asked
from wordle_pipeline.store.words import stored_lists
from wordle_pipeline.vocabulary import Mode
from wordle_pipeline.wordlists.lists import WordLists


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


def situation_of(asked: Asked, mode: Mode, max_guesses: int) -> Situation:
    build = asked.reader.build
    if asked.is_opening:
        lists = stored_lists(build.folder, build.shape.spelling)
    else:
        lists = asked.lists(mode)
        winners = "select guess from internal.clues(?) where score = ?"
        if won := asked.reader.column(winners, asked.text, int("2" * build.shape.word_length)):
            raise InputError(f"The game is over: {won[0]} was all green. Leave that clue out.")
    return Situation(list(asked.clues), mode, lists, max_guesses, asked.is_opening)
