"""A question: a game so far, what may be the hidden word, and the objective to play on for.

`pose` makes one from what the user gave, and it is handed down whole from there.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from wordle_pipeline.base.errors import ColoursError, InputError, LeaveOut, NoTreeError, Raise
from wordle_pipeline.base.notes import Answer, Note, Topic, counted
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.shares import could_have_made, find_share
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.measures import information_measure
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.objective import Objective, counts_weights
from wordle_pipeline.search.prices import Prices, describe, prices_of
from wordle_pipeline.wordlists.lists import WordLists, check_repeat_weight


class Clue(NamedTuple):
    letters: Sequence[str]
    pattern: str
    # As the user gave it, which may have been in capitals, digits or squares.
    typed: str = ""

    def __str__(self) -> str:
        return f"{self.guess}:{self.pattern}"

    @property
    def guess(self) -> str:
        return "".join(self.letters)


@dataclass(frozen=True)
class Question:
    reader: Reader
    clues: Sequence[Clue] = ()
    # Past answers that are ruled out.
    exclude: Sequence[str] = ()
    # Past answers that are candidates at a share of their weight, even if they are not solutions.
    repeats: Sequence[str] = ()
    repeat_weight: float = 1
    # Whether any legal guess may be the hidden word, and not only the dataset's solutions.
    all_words: bool = False
    # Whether only common words and solutions may be played.
    common: bool = False
    objective: Objective = field(default_factory=Objective)
    # The threads for any search. They change only how long the answer takes.
    workers: int | None = field(default=None, compare=False)
    # How it was read, where that is not just as it was put. Its answer passes these on.
    notes: Sequence[Note] = field(default=(), compare=False)

    def after(self, clues: Sequence[Clue]) -> "Question":
        return replace(self, clues=clues)

    def aiming(self, **changes: Any) -> "Question":
        """The same question, with some parts of its objective changed."""
        return replace(self, objective=replace(self.objective, **changes))

    def noting(self, *notes: Note) -> "Question":
        return replace(self, notes=(*self.notes, *notes))

    def over_all_words(self) -> "Question":
        wide = replace(self, all_words=True)
        return wide.aiming(weighted=self.objective.weighted and wide.has_weights)

    @property
    def text(self) -> str:
        """The clues, as the macros take them."""
        return " ".join(map(str, self.clues))

    @property
    def mode(self) -> Mode:
        return self.objective.mode

    @property
    def turns(self) -> int:
        """How many are left. Each clue has used one."""
        return self.objective.max_guesses - len(self.clues)

    @property
    def is_opening(self) -> bool:
        """Whether nothing is played or excluded yet, so that a build's stored answers apply."""
        return not (self.clues or self.exclude or self.all_words or self.repeats or self.common)

    @property
    def has_weights(self) -> bool:
        """Whether or not the objective counts them. The words that `all_words` adds have none."""
        return bool(self.repeats) or (self.reader.build.shape.is_weighted and not self.all_words)

    @property
    def information(self) -> str:
        """The measure of information that the objective goes by."""
        return information_measure(self.objective.weighted)

    @property
    def winner(self) -> str | None:
        """The guess that was all green, if one was."""
        return next((clue.guess for clue in self.clues if set(clue.pattern) == {"G"}), None)

    @cached_property
    def candidates(self) -> list[str]:
        """Raises a ColoursError if no word at all could give one of the clues."""
        query = "from candidates(?, exclude := ?)"
        try:
            solutions = self.reader.column(query, self.text, list(self.exclude))
        except InputError:
            self.check_colours()
            raise
        if not (self.all_words or self.repeats):
            return solutions
        # Strict mode allows just the words that fit every clue.
        others = set(self._legal(Mode.STRICT))
        if not self.all_words:
            others.intersection_update(self.repeats)
        return sorted(others.union(solutions).difference(self.exclude))

    @cached_property
    def lists(self) -> WordLists:
        """The legal guesses and the candidates, with their weights if the objective counts them.

        No mode ever allows a guess again, so the rest of a game is a game on these lists.
        """
        return self.weighed_lists if self.objective.weighted else self.weighed_lists.unweighted()

    @cached_property
    def weighed_lists(self) -> WordLists:
        """The same with any weights, whether or not the objective counts them."""
        whole = self.reader.lists
        if self.is_opening:
            return whole
        candidates, guesses = tuple(self.candidates), self._legal(self.mode)
        if self.common:
            guesses = sorted({*whole.solutions, *self.reader.common_words()}.intersection(guesses))
        if self.all_words:
            whole = replace(whole, solutions=(*whole.solutions, *whole.guesses), weights=None)
        if self.repeats:
            whole = whole.with_repeats(self.repeats, self.repeat_weight)
        listed = dict(zip(whole.solutions, whole.weights or (), strict=False))
        weights = tuple(listed[word] for word in candidates) if listed else None
        return WordLists(tuple(guesses), candidates, weights, whole.spelling)

    @cached_property
    def chances(self) -> dict[str, float]:
        """Each candidate's, as the objective has it."""
        return self.lists.chances()

    @cached_property
    def prices(self) -> Prices:
        return prices_of(self.objective, self.lists)

    def in_tie_order(self, words: Iterable[str]) -> list[str]:
        """The candidates first, likeliest first. Then the commoner goes first, and then by word."""
        chances, zipf = self.chances, self.reader.zipf
        return sorted(words, key=lambda word: (-chances.get(word, -1), -zipf.get(word, 0), word))

    def check_colours(self) -> None:
        if not self.clues:
            return
        try:
            self.reader.rows("from internal.clues(?)", self.text)
        except InputError as error:
            # Each clue's form and guess were checked when it was read, so its colours are at fault.
            raise ColoursError(error.cause) from None

    def check_unsolved(self) -> None:
        if self.winner:
            raise InputError(f"The game is over: {self.winner} was all green. Leave that clue out.")

    def check_turns_left(self) -> None:
        """Where no loss is allowed, the search itself finds that no move wins in time."""
        if self.turns < 1 and self.objective.allow_losses:
            raise NoTreeError(f"The game is lost {self.in_time}.", Raise("max_guesses"))

    def answer(self, rows: pa.Table, *notes: Note) -> Answer[pa.Table]:
        """Every answer says how its question was read, and what it rests on."""
        return Answer(rows, [*self.notes, self._grounds, *notes])

    @property
    def in_time(self) -> str:
        return self.objective.in_time(len(self.clues))

    @property
    def stated_objective(self) -> Note:
        """For an answer with totals, which mean nothing without it."""
        objective = self.objective
        # Only weights need the lists, and a stored answer must not wait for them.
        text = describe(objective, self.lists) if objective.weighted else objective.sentence
        return Note(text, topic=Topic.OBJECTIVE)

    @property
    def _grounds(self) -> Note:
        pool = f"one of its {counted(self.reader.build.shape.solution_count, 'solution')}"
        if self.all_words:
            pool = "any of its words"
        if self.exclude:
            pool += f", but for {len(self.exclude):,} ruled out"
        odds = "each as likely as the others"
        if self.objective.weighted:
            odds = "each as likely as its weight"
        if self.objective.weighted and self.repeats:
            past = counted(len(self.repeats), "past answer")
            odds += f", with {past} at {self.repeat_weight:g} of that"
        text = f"Dataset {self.reader.store.name}: the answer is taken to be {pool}, {odds}."
        return Note(text, topic=Topic.GROUNDS)

    def _legal(self, mode: Mode) -> Sequence[str]:
        if mode == Mode.NORMAL:
            return self.reader.lists.guesses
        return self.reader.column("from internal.legal_guesses(?, ?) order by 1", self.text, mode)


def pose(
    reader: Reader,
    clues: str | Iterable[str] = "",
    *,
    exclude: str | Iterable[str] = (),
    repeat_weight: float | None = None,
    all_words: bool = False,
    common: bool = False,
    workers: int | None = None,
    weighted: bool | None = None,
    **objective: Any,
) -> Question:
    """The keywords are those of `Dataset`'s methods, and any others are of the `Objective`."""
    past = [reader.build.shape.spelling.word(word) for word in listed(exclude)]
    blank = Question(reader, exclude=past, all_words=all_words, common=common, workers=workers)
    if repeat_weight is not None:
        check_repeat_weight(repeat_weight, has_past=True)
        # This refuses a word that the dataset lacks, as it would be if it were ruled out.
        reader.column("from candidates('', exclude := ?)", past)
        blank = replace(blank, exclude=(), repeats=past, repeat_weight=repeat_weight)
    if weighted and all_words and not blank.has_weights:
        raise InputError(
            "The words outside the solutions have no weights.",
            LeaveOut("all_words"),
            LeaveOut("weighted"),
        )
    blank = blank.aiming(weighted=counts_weights(weighted, blank.has_weights), **objective)
    return _with_game(blank, as_text(clues))


def listed(words: str | Iterable[str]) -> list[str]:
    """Wherever the API takes several words, they may be in one string."""
    return words.split() if isinstance(words, str) else list(words)


def as_text(*parts: str | Iterable[str]) -> str:
    """A share's lines are kept, since a guess belongs to the row that it stands beside."""
    return " ".join(part if isinstance(part, str) else " ".join(part) for part in parts).strip()


def read_clues(reader: Reader, typed: Sequence[str]) -> list[Clue]:
    """The macros read them, so that a clue means the same here as in SQL."""
    if not typed:
        return []
    query = "select clue, letters, digits::bigint from internal.typed_clues(?)"
    try:
        rows = reader.rows(query, " ".join(typed))
    except InputError:
        # For a guess that the dataset lacks, this can name some lists that have it.
        for guess, colon, _ in (clue.partition(":") for clue in typed):
            if guess and colon:
                reader.check_guess(guess)
        raise
    found = {
        text: Clue(letters, rules.pattern(score, len(letters)), text)
        for text, letters, score in rows
    }
    return [found[text] for text in typed]


def _with_game(blank: Question, text: str) -> Question:
    """Fill in the game so far: from clues, or a share with its guesses, or a share alone."""
    reader = blank.reader
    share = find_share(reader, text)
    if share is None:
        return blank.after(read_clues(reader, split_clues(text)))
    question = blank.noting(*share.notes)
    if share.guesses:
        return question.after(read_clues(reader, share.clues()))
    if question.all_words:
        raise InputError("A share alone is traced over the solutions only.", LeaveOut("all_words"))
    if not (possible := could_have_made(reader, share)):
        raise InputError(
            "No solution in this dataset could have made that share. "
            "Check that it is whole, and from a game with these lists."
        )
    others = {*Question(reader).candidates, *question.repeats} - possible
    return replace(question, exclude=[*question.exclude, *sorted(others)])
