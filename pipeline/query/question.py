"""A question: a game so far, as the user gives it, and the objective to play on for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pyarrow as pa

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.shares import could_have_made, find_share
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.store.words import stored_lists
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

    def after(self, clues: Sequence[str]) -> "Question":
        return replace(self, clues=clues)

    def candidates(self) -> list[str]:
        column, exclude = self.reader.column, list(self.exclude)
        solutions = column("from candidates(?, exclude := ?)", self.text, exclude)
        if not self.all_words:
            return solutions
        excluded = map(self.reader.build.shape.spelling.word, exclude)
        # Strict mode allows just the words that fit every clue.
        return sorted({*solutions, *self.legal(Mode.STRICT)}.difference(excluded))

    def legal(self, mode: Mode) -> list[str]:
        return self.reader.column("from internal.legal_guesses(?, ?) order by 1", self.text, mode)

    @cached_property
    def lists(self) -> WordLists:
        """The legal guesses and the candidates.

        No mode ever allows a guess again, so the rest of a game is a game on these lists.
        """
        build = self.reader.build
        if self.is_opening:
            return stored_lists(build.folder, build.shape.spelling)
        guesses, candidates, weights = self.legal(self.mode), self.candidates(), None
        if self.common:
            query = f"select word as guess from words where is_solution or {self.reader.common()}"
            guesses = sorted(set(self.reader.column(query)).intersection(guesses))
        if build.shape.is_weighted and not self.all_words:
            listed = self.reader.table("select word, weight from words").to_pydict().values()
            weights = tuple(map(dict(zip(*listed, strict=True)).__getitem__, candidates))
        lists = WordLists(tuple(guesses), tuple(candidates), weights, build.shape.spelling)
        if not self.repeats:
            return lists
        return lists.with_repeats(set(map(lists.spelling.word, self.repeats)), self.repeat_weight)

    @property
    def is_weighted(self) -> bool:
        return bool(self.repeats) or (self.reader.build.shape.is_weighted and not self.all_words)

    def check_unsolved(self) -> None:
        winners = "select guess from internal.clues(?) where score = ?"
        all_green = int("2" * self.reader.build.shape.word_length)
        if self.clues and (won := self.reader.column(winners, self.text, all_green)):
            raise InputError(f"The game is over: {won[0]} was all green. Leave that clue out.")

    def probabilities(self) -> pa.Table:
        if not (self.all_words or self.repeats):
            query = "from probabilities(?, exclude := ?)"
            return self.reader.table(query, [self.text, list(self.exclude)])
        words, weights = self.lists.solutions, self.lists.weights or ()
        weights = weights if any(weights) else (1,) * len(words)
        query = (
            "select solution, weight / sum(weight) over () as probability from "
            "(select unnest($1::varchar[]) as solution, unnest($2::double[]) as weight) "
            "order by probability desc, solution"
        )
        return self.reader.table(query, [list(words), list(weights)])

    def moves(self, ending: str = "") -> pa.Table:
        """Each legal guess with its measures. `ending` is SQL that filters and orders them."""
        given = {"chances": self.probabilities()} if self.is_weighted else {}
        source = "next_guesses(?, mode := ?, exclude := ?)"
        values = [self.text, self.mode, list(self.exclude)]
        if self.all_words or self.repeats:
            source, values, given["moves"] = "moves", [], self._measured_now()
        if self.is_weighted:
            source = (
                "(select * exclude (solution) replace (coalesce(probability, 0) as probability) "
                f"from {source} left join chances on solution = guess)"
            )
        return self.reader.table(f"from {source} {ending}", values, **given)

    def _measured_now(self) -> pa.Table:
        """For candidates that `scores` has no rows for, or weights that `words` does not hold."""
        # Other questions must not wait for NumPy.
        from wordle_pipeline.query.ranking import rank_lists

        lists = self.lists
        if not any(lists.weights or ()):
            lists = replace(lists, weights=None)
        ranked = rank_lists(lists) if lists.solutions else self.reader.table("from guess_stats")[:0]
        return ranked.rename_columns({"is_solution": "is_candidate"})


def read_question(blank: Question, text: str) -> Question:
    """Fill in the game so far: from clues, or a share with its guesses, or a share alone."""
    reader = blank.reader
    if blank.all_words:
        reader.say_weights_are_ignored()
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
    others = set(Question(reader).candidates()) - possible
    return replace(blank, exclude=[*blank.exclude, *sorted(others)])
