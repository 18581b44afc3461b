"""An open build. Each question is a call to the macros and queries in `sql/`."""

from __future__ import annotations

import copy
import re
import shlex
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wordle_pipeline import schema, sql
from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.query.summaries import describe_builds
from wordle_pipeline.scoring import reference
from wordle_pipeline.store.layout import Store
from wordle_pipeline.store.manifest import Build, DamagedError, by_table
from wordle_pipeline.vocabulary import Mode, checked

if TYPE_CHECKING:
    import pyarrow as pa

# A word is common if it is used about once in a million words, or more.
COMMON_ZIPF = 3

Clues = str | Iterable[str]


class Dataset:
    """One published build, from `open_dataset`. Later builds do not change what it answers."""

    def __init__(self, store: Store, build: Build) -> None:
        from wordle_pipeline.store import catalog

        self._store, self._build = store, build
        self._lock = threading.RLock()
        self._spill = tempfile.TemporaryDirectory(prefix="wordle-")
        # A catalog of its own, not `wordle.duckdb`: that holds absolute paths, which a move
        # breaks, and a writable shell can hold its lock.
        self._connection = catalog.connect(build.shape, temp_directory=self._spill.name)
        try:
            with self._explained():
                self._connection.execute("set parquet_metadata_cache = true")
                catalog.fill(self._connection, build.folder, build.files, build.shape.spelling)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        self._spill.cleanup()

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
        return copy.deepcopy(self._build.manifest)

    @property
    def tables(self) -> list[str]:
        return list(by_table(self._build.files))

    def require(self, table: str) -> None:
        """If this build lacks the table, raise an error that gives the command to add it."""
        if table in self.tables:
            return
        if table not in schema.TABLES:
            raise InputError(f"Unknown table {table!r}. Choose from {', '.join(schema.TABLES)}.")
        inputs = self._build.manifest["inputs"]
        extras = ",".join([*inputs["with"], str(schema.TABLES[table].extra)])
        place = ["--name", self.name, "--artifacts", str(self._store.folder.parent)]
        command = shlex.join(["wordle", "build", "--with", extras, *inputs["arguments"], *place])
        raise InputError(f"This build has no {table} table. Add it with:\n{command}")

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
        import pyarrow as pa

        with self._explained():
            result = self._connection.sql(query, params=parameters)
            return pa.table({}) if result is None else result.to_arrow_table()

    def solutions_for(self, guess: str, score: int | str) -> list[str]:
        """The solutions that give this guess this score, in order."""
        return self._words("from solutions_for(?, ?)", guess, score)

    def candidates(self, clues: Clues = "", *, exclude: Iterable[str] = ()) -> list[str]:
        """The solutions that fit clues such as `"parse:BBYBB clint:BBYYB"`, in order."""
        return self._words("from candidates(?, exclude := ?)", _text(clues), _listed(exclude))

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
        import pyarrow as pa

        spelling, mode = self._build.shape.spelling, checked(mode, Mode, "mode")
        hidden, played = spelling.word(solution), [spelling.word(word) for word in _listed(guesses)]
        if not self._words("select word from words where is_solution and word = ?", hidden):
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

    def diff(self, since: str | None = None, *, openers: int = 10) -> pa.Table:
        """What changed from the build with this id, by default the one before, to this one."""
        from wordle_pipeline.store.catalog import parquet

        old = self._store.build(since) if since else self._store.before(self._build)
        if old is None:
            raise InputError(f"{self.name!r} has no earlier build to compare with. Build again.")
        earlier = ", ".join(
            f"old_{table} as (from {parquet([old.folder / f'{table}.parquet'])})"
            for table in ("words", "guess_stats")
        )
        query = f"with {earlier} from (\n{sql.load('queries/changes')})"
        return self.sql(query, {"openers": openers})

    def _words(self, query: str, *parameters: object) -> list[str]:
        with self._explained():
            return [row[0] for row in self._connection.execute(query, parameters).fetchall()]

    def _check_guess(self, guess: str) -> None:
        self._words("select internal.known_guess(?)", guess)

    def _common(self, wanted: bool) -> str:
        if not wanted:
            return "true"
        self.require("word_frequencies")
        return f"guess in (select word from word_frequencies where zipf >= {COMMON_ZIPF})"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Use the connection, and turn DuckDB's errors into ours."""
        import duckdb

        try:
            with self._lock:
                yield
        except duckdb.ConnectionException:
            raise WordleError("This dataset is closed. Open it again.") from None
        except (duckdb.Error, OSError) as error:
            message = str(error).removeprefix("Invalid Input Error: ")
            if missing := re.match(r'Catalog Error: Table with name "?(\w+)', message):
                if missing[1] in schema.TABLES:
                    self.require(missing[1])
            elif damage := self._build.damage():
                raise DamagedError("\n".join(damage)) from None
            kind = WordleError if isinstance(error, duckdb.OperationalError) else InputError
            raise kind(message) from None


def _best_first(by: str) -> str:
    return f"internal.rounded({by}) {'desc' if schema.measure(by).best == 'highest' else 'asc'}"


def _listed(words: Clues) -> list[str]:
    return words.split() if isinstance(words, str) else list(words)


def _text(clues: Clues) -> str:
    return " ".join(_listed(clues))
