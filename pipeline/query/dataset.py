"""An open build. Each question is a call to the macros and queries in `sql/`."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from wordle_pipeline import schema, sql
from wordle_pipeline.errors import InputError
from wordle_pipeline.query.ahead import Lookahead
from wordle_pipeline.query.listing import describe_builds
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.scoring import reference
from wordle_pipeline.store.builds import Build, read_build
from wordle_pipeline.store.connection import parquet
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.vocabulary import TURNS, Mode, Policy, checked

# A word is common if it is used about once in a million words, or more.
COMMON_ZIPF = 3

Clues = str | Iterable[str]


class Dataset:
    """One published build, from `open_dataset`. Later builds do not change what it answers."""

    def __init__(
        self, store: Store, build: Build, verify: Callable[[Build, int | None], None]
    ) -> None:
        # The audits belong to the steps, which sit above this package, so `verify` is handed in.
        self._store, self._build, self._verify = store, build, verify
        self._reader = Reader(store, build)
        self._lookahead = Lookahead(self._reader)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._reader.close()

    @property
    def name(self) -> str:
        return self._store.name

    @property
    def build_id(self) -> str:
        return self._build.id

    @property
    def path(self) -> Path:
        """The build's own folder, for reading its Parquet with other tools."""
        return self._build.folder

    @property
    def manifest(self) -> dict[str, Any]:
        return copy.deepcopy(self._build.document)

    @property
    def tables(self) -> list[str]:
        return self._build.tables

    def require(self, table: str) -> None:
        """If this build lacks the table, raise an error that gives the command to add it."""
        self._reader.require(table)

    def verify(self, *, workers: int | None = None) -> None:
        """Check every hash and run every audit. Raise a WordleError that names any fault."""
        self._verify(read_build(self.path), workers)

    def builds(self) -> list[dict[str, Any]]:
        """The rows of `wordle builds`: the builds that this dataset keeps, newest first."""
        return describe_builds(self._store)

    def spell(self, text: str) -> str:
        """Text as this dataset spells words: in lower case, with its locale and its folds."""
        return self._build.shape.spelling.normalise(text)

    def sql(
        self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None
    ) -> pa.Table:
        """Run DuckDB SQL over every table and macro. Pass words as `?` or `$name` parameters."""
        return self._reader.table(query, parameters)

    def solutions_for(self, guess: str, score: int | str) -> list[str]:
        """The solutions that give this guess this score, in order."""
        return self._reader.column("from solutions_for(?, ?)", guess, score)

    def candidates(self, clues: Clues = "", *, exclude: Iterable[str] = ()) -> list[str]:
        """The solutions that fit clues such as `"parse:BBYBB clint:BBYYB"`, in order."""
        return self._reader.column(
            "from candidates(?, exclude := ?)", _text(clues), _listed(exclude)
        )

    def probabilities(self, clues: Clues = "", *, exclude: Iterable[str] = ()) -> pa.Table:
        """Each candidate with its probability, likeliest first."""
        return self.sql("from probabilities(?, exclude := ?)", [_text(clues), _listed(exclude)])

    def impossible_clue(self, clues: Clues) -> str | None:
        """The first clue after which no solution fits, if there is one."""
        given = re.findall(r"[^\s,;]+", _text(clues))
        return next(
            (clue for n, clue in enumerate(given) if not self.candidates(given[: n + 1])), None
        )

    def next_guesses(
        self,
        clues: Clues = "",
        mode: Mode = "normal",
        *,
        exclude: Iterable[str] = (),
        by: str = "expected_information",
        common: bool = False,
        limit: int | None = None,
    ) -> pa.Table:
        """Each legal guess with its measures over the candidates, best first.

        Weighted lists add the probability that the guess is the solution.
        """
        source = "next_guesses($1, mode := $2, exclude := $3)"
        if self._build.shape.is_weighted:
            source = (
                "(select * exclude (solution) replace (coalesce(probability, 0) as probability) "
                f"from {source} left join probabilities($1, exclude := $3) on solution = guess)"
            )
        query = (
            f"from {source} where {self._common(common)} "
            f"order by {_best_first(by)}, is_candidate desc, guess limit $4"
        )
        mode = checked(mode, Mode, "mode")
        return self.sql(query, [_text(clues), mode, _listed(exclude), limit or None])

    def top(
        self,
        by: str = "expected_information",
        *,
        solutions_only: bool = False,
        common: bool = False,
        limit: int | None = None,
    ) -> pa.Table:
        """`guess_stats`, best first."""
        query = (
            f"from guess_stats where (is_solution or not ?) and {self._common(common)} "
            f"order by {_best_first(by)}, guess limit ?"
        )
        return self.sql(query, [solutions_only, limit or None])

    def buckets(self, guess: str) -> pa.Table:
        """One guess's buckets, largest first, each with its pattern."""
        self._check_guess(guess)
        return self.sql(sql.load("queries/buckets"), {"guess": guess})

    def review(self, solution: str, guesses: Sequence[str], mode: Mode = "normal") -> pa.Table:
        """One row for each turn of a finished game, with its skill and its luck."""
        spelling, mode = self._build.shape.spelling, checked(mode, Mode, "mode")
        hidden, played = spelling.word(solution), [spelling.word(word) for word in _listed(guesses)]
        if not self._reader.column("select word from words where is_solution and word = ?", hidden):
            raise InputError(f"{solution!r} is not a solution in this dataset. Check its spelling.")
        if not played or hidden in played[:-1]:
            raise InputError(f"Give the guesses as they were played, with none after {hidden!r}.")
        clues, turns = "", []
        for turn, guess in enumerate(played, start=1):
            score = reference.score(*spelling.same_length(guess, hidden))
            pattern = reference.pattern(score, self._build.shape.word_length)
            before, clues = clues, f"{clues} {guess}:{pattern}"
            facts = {"turn": turn, "guess": guess, "pattern": pattern, "mode": mode}
            facts |= {"clues_before": before, "clues_after": clues}
            self._check_guess(guess)
            turns.append(self.sql(sql.load("queries/review_turn"), facts))
            if not turns[-1].num_rows:
                raise InputError(
                    f"{guess!r} is illegal in {mode} mode after{before}. Check --mode."
                )
        return pa.concat_tables(turns)

    def pairs(self, *, limit: int | None = None, workers: int | None = None) -> pa.Table:
        """The best fixed pairs of openers, up to 100. If they are not stored, this searches."""
        return self._lookahead.pairs(workers).slice(0, limit or None)

    def strategy(
        self,
        opener: str,
        policy: Policy = "information",
        mode: Mode = "normal",
        *,
        max_guesses: int = TURNS,
        games: bool = False,
        workers: int | None = None,
    ) -> pa.Table:
        """Play every solution from one opener: a row of `strategies`, or with `games` every game.

        The rows are the stored ones if the build has them, and are otherwise searched for.
        """
        chosen = (
            self._build.shape.spelling.word(opener),
            checked(policy, Policy, "policy"),
            checked(mode, Mode, "mode"),
        )
        return self._lookahead.strategy(chosen, max_guesses, workers)[games]

    def diff(self, since: str | None = None, *, openers: int = 10) -> pa.Table:
        """What changed from the build with this id, by default the one that this one replaced."""
        old = self._store.build(since) if since else read_history(self._store).before(self.build_id)
        if old is None:
            raise InputError(f"{self.name!r} has no earlier build to compare with. Build again.")
        old.check("words", "guess_stats")
        earlier = ", ".join(
            f"old_{table} as (from {parquet([old.folder / f'{table}.parquet'])})"
            for table in ("words", "guess_stats")
        )
        query = f"with {earlier} from (\n{sql.load('queries/changes')})"
        return self.sql(query, {"openers": openers})

    def _check_guess(self, guess: str) -> None:
        self._reader.column("select internal.known_guess(?)", guess)

    def _common(self, wanted: bool) -> str:
        if not wanted:
            return "true"
        self.require("word_frequencies")
        return f"guess in (select word from word_frequencies where zipf >= {COMMON_ZIPF})"


def _best_first(by: str) -> str:
    return f"internal.rounded({by}) {'desc' if schema.measure(by).best == 'highest' else 'asc'}"


def _listed(words: Clues) -> list[str]:
    return words.split() if isinstance(words, str) else list(words)


def _text(clues: Clues) -> str:
    return " ".join(_listed(clues))
