"""A question: a game so far, as the user gives it, and the objective to play on for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.vocabulary import DECIMALS, split_clues
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.shares import could_have_made, find_share
from wordle_pipeline.scoring.measures import information_measure, known_measure
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.store.tables import stored_lists
from wordle_pipeline.wordlists.lists import WordLists


@dataclass(frozen=True)
class Question:
    reader: Reader
    clues: Sequence[str] = ()
    exclude: Sequence[str] = ()
    # Whether any legal guess may be the hidden word, and not only the dataset's solutions.
    all_words: bool = False
    objective: Objective = field(default_factory=Objective)
    # Past answers that stay as candidates, at a share of their weight.
    repeats: Sequence[str] = ()
    repeat_weight: float = 1
    # Whether only common words and solutions may be played.
    common: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.clues)

    @property
    def mode(self) -> Mode:
        return self.objective.mode

    @property
    def turns(self) -> int:
        """How many are left. Each clue has used one."""
        return self.objective.max_guesses - len(self.clues)

    @property
    def in_time(self) -> str:
        """The turns left, in words, to end a sentence."""
        limit = self.objective.max_guesses
        if not self.clues:
            return f"within {limit} guesses in {self.mode} mode"
        return f"in the {max(self.turns, 0)} of {limit} turns left, in {self.mode} mode"

    @property
    def is_opening(self) -> bool:
        """Whether nothing is played or excluded yet, so that a build's stored answers apply."""
        return not (self.clues or self.exclude or self.all_words or self.repeats or self.common)

    @property
    def has_weights(self) -> bool:
        """Whether or not the objective counts them. The words that `all_words` adds have none."""
        return bool(self.repeats) or (self.reader.build.shape.is_weighted and not self.all_words)

    def after(self, clues: Sequence[str]) -> "Question":
        return replace(self, clues=clues)

    def aiming(self, **changes: Any) -> "Question":
        """The same question, with some parts of its objective changed."""
        return replace(self, objective=replace(self.objective, **changes))

    def over_all_words(self) -> "Question":
        wide = replace(self, all_words=True)
        return wide.aiming(weighted=self.objective.weighted and wide.has_weights)

    def state_grounds(self) -> None:
        """Say which dataset the answer rests on, and what it takes the hidden word to be."""
        inputs = self.reader.build.manifest.inputs
        pool = f"one of its {counted(inputs.solutions.count, 'solution')}"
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
        notice(f"Dataset {self.reader.store.name}: the answer is taken to be {pool}, {odds}.")

    @cached_property
    def candidates(self) -> list[str]:
        """Raises a ColoursError if no word at all could give one of the clues."""
        exclude = list(self.exclude)
        solutions = self.reader.column("from candidates(?, exclude := ?)", self.text, exclude)
        if not self.all_words:
            return solutions
        excluded = map(self.reader.build.shape.spelling.word, exclude)
        # Strict mode allows just the words that fit every clue.
        return sorted({*solutions, *self.legal(Mode.STRICT)}.difference(excluded))

    def check_words(self) -> None:
        """Refuse an excluded word that the dataset lacks."""
        self.reader.column("from candidates('', exclude := ?)", list(self.exclude))

    def legal(self, mode: Mode) -> list[str]:
        return self.reader.column("from internal.legal_guesses(?, ?) order by 1", self.text, mode)

    @cached_property
    def lists(self) -> WordLists:
        """The legal guesses and the candidates, with their weights if the objective counts them.

        No mode ever allows a guess again, so the rest of a game is a game on these lists.
        """
        return self._weighed_lists if self.objective.weighted else self._weighed_lists.unweighted()

    @cached_property
    def _weighed_lists(self) -> WordLists:
        build = self.reader.build
        if self.is_opening:
            return stored_lists(build.folder, build.shape.spelling)
        guesses, weights = self.legal(self.mode), None
        if self.common:
            query = f"select word as guess from words where is_solution or {self.reader.common()}"
            guesses = sorted(set(self.reader.column(query)).intersection(guesses))
        if build.shape.is_weighted and not self.all_words:
            rows = self.reader.rows("select word, weight from words where is_solution")
            listed: dict[str, float] = dict(rows)
            weights = tuple(listed[word] for word in self.candidates)
        lists = WordLists(tuple(guesses), tuple(self.candidates), weights, build.shape.spelling)
        if not self.repeats:
            return lists
        return lists.with_repeats(set(map(lists.spelling.word, self.repeats)), self.repeat_weight)

    @cached_property
    def chances(self) -> dict[str, float]:
        """Each candidate's, as the objective has it."""
        return self.lists.chances()

    def in_tie_order(self, words: Iterable[str]) -> list[str]:
        """The candidates first, likeliest first. Then the commoner goes first, and then by word."""
        zipf = self.reader.zipf
        return sorted(words, key=lambda w: (-self.chances.get(w, -1), -zipf.get(w, 0), w))

    def check_unsolved(self) -> None:
        if self.winner:
            raise InputError(f"The game is over: {self.winner} was all green. Leave that clue out.")

    @cached_property
    def winner(self) -> str | None:
        """The guess that was all green, if one was."""
        if not self.clues:
            return None
        query = "select guess from internal.clues(?) where score = ?"
        all_green = int("2" * self.reader.build.shape.word_length)
        return next(iter(self.reader.column(query, self.text, all_green)), None)

    def probabilities(self) -> pa.Table:
        """By any weights, whether or not the objective counts them."""
        chances = self._weighed_lists.chances()
        words = sorted(chances, key=lambda word: (-chances[word], word))
        columns = words, [chances[word] for word in words]
        return pa.table(columns, pa.schema({"solution": pa.string(), "probability": pa.float64()}))

    @property
    def information(self) -> str:
        """The measure of information that the objective goes by."""
        return information_measure(self.objective.weighted)

    def moves(self, by: str) -> pa.Table:
        """Each legal guess with its measures, best first by one of them.

        On the last turn the likeliest comes first, since nothing that a guess tells is of use.
        """
        if self.all_words or self.repeats:
            rows = self._measured_now()
        else:
            query = "from next_guesses(?, mode := ?, exclude := ?, max_guesses := null)"
            rows = self.reader.table(query, [self.text, self.mode, list(self.exclude)])
        guesses = rows["guess"].to_pylist()
        if self.has_weights:
            chances = self._weighed_lists.chances()
            column = pa.array([chances.get(guess, 0) for guess in guesses], pa.float64())
            rows = rows.append_column("probability", column)

        sign = -1 if known_measure(by).best == "highest" else 1
        figures = dict(zip(guesses, rows[by].to_pylist(), strict=True))
        order = self.in_tie_order(guesses)
        order.sort(key=lambda guess: sign * round(figures[guess], DECIMALS))
        if self.turns == 1:
            order.sort(key=lambda guess: -self.chances.get(guess, -1))
        places = {guess: place for place, guess in enumerate(guesses)}
        return rows.take(pa.array([places[guess] for guess in order], pa.int64()))

    def _measured_now(self) -> pa.Table:
        """For candidates that `scores` has no rows for, or weights that `words` does not hold."""
        # Other questions must not wait for this import.
        from wordle_pipeline.query.ranking import rank_lists

        lists = self._weighed_lists
        if not any(lists.weights or ()):
            lists = lists.unweighted()
        ranked = rank_lists(lists) if lists.solutions else self.reader.table("from guess_stats")[:0]
        return ranked.rename_columns({"is_solution": "is_candidate"})


def read_question(blank: Question, text: str) -> Question:
    """Fill in the game so far: from clues, or a share with its guesses, or a share alone."""
    reader = blank.reader
    share = find_share(reader, text)
    if share is None or share.guesses:
        return blank.after(share.clues() if share else split_clues(text))
    if blank.all_words:
        raise InputError("A share alone is traced over the solutions only. Leave out --all-words.")
    if not (possible := could_have_made(reader, share)):
        raise InputError(
            "No solution in this dataset could have made that share. "
            "Check that it is whole, and from a game with these lists."
        )
    others = set(Question(reader).candidates) - possible
    return replace(blank, exclude=[*blank.exclude, *sorted(others)])
