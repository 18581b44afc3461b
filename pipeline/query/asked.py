"""A game as the user gives it, and the candidates and moves that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from wordle_pipeline.errors import InputError
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.shares import could_have_made, find_share
from wordle_pipeline.vocabulary import Mode, split_clues
from wordle_pipeline.wordlists.lists import WordLists


@dataclass(frozen=True)
class Asked:
    reader: Reader
    clues: Sequence[str] = ()
    exclude: Sequence[str] = ()
    # Whether any legal guess may be the hidden word, and not only the dataset's solutions.
    all_words: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.clues)

    @property
    def is_opening(self) -> bool:
        return not (self.clues or self.exclude or self.all_words)

    def after(self, clues: Sequence[str]) -> "Asked":
        return replace(self, clues=clues)

    def candidates(self) -> list[str]:
        column, exclude = self.reader.column, list(self.exclude)
        solutions = column("from candidates(?, exclude := ?)", self.text, exclude)
        if not self.all_words:
            return solutions
        excluded = map(self.reader.build.shape.spelling.word, exclude)
        # Strict mode allows just the words that fit every clue.
        return sorted({*solutions, *self.legal("strict")}.difference(excluded))

    def legal(self, mode: Mode) -> list[str]:
        return self.reader.column("from internal.legal_guesses(?, ?) order by 1", self.text, mode)

    def lists(self, mode: Mode) -> WordLists:
        """The legal guesses and the candidates, without weights."""
        spelling = self.reader.build.shape.spelling
        return WordLists(tuple(self.legal(mode)), tuple(self.candidates()), None, spelling)

    def probabilities(self) -> pa.Table:
        if not self.all_words:
            query = "from probabilities(?, exclude := ?)"
            return self.reader.table(query, [self.text, list(self.exclude)])
        query = "select unnest($1::varchar[]) as solution, (1 / len($1))::double as probability"
        return self.reader.table(query, [self.candidates()])

    def moves(self, mode: Mode, ending: str = "") -> pa.Table:
        """Each legal guess with its measures. `ending` is SQL that filters and orders them."""
        if self.all_words:
            return self._moves_over_all_words(mode, ending)
        source = "next_guesses($1, mode := $2, exclude := $3)"
        if self.reader.build.shape.is_weighted:
            source = (
                "(select * exclude (solution) replace (coalesce(probability, 0) as probability) "
                f"from {source} left join probabilities($1, exclude := $3) on solution = guess)"
            )
        return self.reader.table(f"from {source} {ending}", [self.text, mode, list(self.exclude)])

    def _moves_over_all_words(self, mode: Mode, ending: str) -> pa.Table:
        """`scores` has no rows for these words, so they are scored now."""
        # Other questions must not wait for NumPy.
        from wordle_pipeline.query.ranking import rank_lists

        lists = self.lists(mode)
        ranked = rank_lists(lists) if lists.solutions else self.reader.table("from guess_stats")[:0]
        moves = ranked.rename_columns({"is_solution": "is_candidate"})
        return self.reader.table(f"from moves {ending}", moves=moves)


def read_game(
    reader: Reader, text: str, exclude: Sequence[str] = (), all_words: bool = False
) -> Asked:
    """From clues, or a share with its guesses, or a share alone."""
    if all_words:
        reader.say_weights_are_ignored()
    share = find_share(text, reader.build.shape.word_length)
    if share is None or share.guesses:
        return Asked(reader, share.clues() if share else split_clues(text), exclude, all_words)
    if all_words:
        raise InputError("A share alone is traced over the solutions only. Leave out --all-words.")
    if not (possible := could_have_made(reader, share)):
        raise InputError(
            "No solution in this dataset could have made that share. "
            "Check that it is whole, and from a game with these lists."
        )
    others = set(Asked(reader).candidates()) - possible
    return Asked(reader, (), [*exclude, *sorted(others)])
