"""An open build. Each question is a call to the macros and queries in `sql/`."""

import copy
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.arguments import typed_methods
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.schema import Schema
from wordle_pipeline.base.text_files import File, read_file
from wordle_pipeline.base.vocabulary import HAS_NO_WEIGHTS, TURNS, Policy, split_clues
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.listing import describe_builds
from wordle_pipeline.query.no_fit import explain_no_fit, impossible_clue
from wordle_pipeline.query.pairs import best_pairs, one_pair, pairs_by_cost
from wordle_pipeline.query.question import Question, read_question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.review import replay, review_game, with_prices
from wordle_pipeline.query.shortfall import with_optimum, with_regrets
from wordle_pipeline.query.strategies import games_of, totals_of, tree_of
from wordle_pipeline.query.top import top_by_cost, top_by_measure
from wordle_pipeline.scoring.measures import known_measure
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.sql import parquet
from wordle_pipeline.store.builds import Build, read_build
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.wordlists.lists import check_repeat_weight

# The one ranking that comes from the exact search, and not from `guess_stats`.
EXACT = "avg_guesses"

Clues = str | Iterable[str]


@typed_methods
class Dataset:
    """One published build, from `open_dataset`. Later builds do not change what it answers."""

    def __init__(
        self,
        store: Store,
        build: Build,
        schema: Schema,
        verify: Callable[[Build, int | None], None],
    ) -> None:
        # Tables and audits belong to the steps, which sit above this package and are handed in.
        self._store, self._build, self._verify = store, build, verify
        self._reader = Reader(store, build, schema)
        # A strategy's totals, games and tree are asked for apart, and come from one search.
        self._latest: tuple[object, pa.Table] = None, None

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
        return list(self._reader.tables)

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
        self, query: str, parameters: Iterable[Any] | Mapping[str, Any] | None = None, **frames: Any
    ) -> pa.Table:
        """Run DuckDB SQL over every table and macro. Pass words as `?` or `$name` parameters.

        Each further keyword names a pandas, Polars or Arrow data frame for the query to read.
        """
        return self._reader.table(query, parameters, **self._reader.as_tables(frames))

    def solutions_for(self, guess: str, score: int | str) -> list[str]:
        """The solutions that give this guess this score, in order."""
        return self._reader.column("from solutions_for(?, ?)", guess, score)

    def candidates(
        self, clues: Clues = "", *, exclude: Iterable[str] = (), all_words: bool = False
    ) -> list[str]:
        """The solutions that fit clues such as `"parse:BBYBB clint:BBYYB"`, in order.

        The clues may also be a pasted share, with or without its guesses. With `all_words`, every
        legal guess counts as a solution.
        """
        return self._question(clues, exclude, all_words).candidates()

    def probabilities(
        self,
        clues: Clues = "",
        *,
        exclude: Iterable[str] = (),
        all_words: bool = False,
        repeat_weight: float | None = None,
    ) -> pa.Table:
        """Each candidate with its probability, likeliest first.

        With `repeat_weight`, the words of `exclude` stay, at that share of their weight.
        """
        return self._question(clues, exclude, all_words, None, repeat_weight).probabilities()

    def impossible_clue(self, clues: Clues) -> str | None:
        """The first clue after which no solution fits, if there is one."""
        return impossible_clue(self._question(clues))

    def explain_no_fit(
        self, clues: Clues, *, exclude: Iterable[str] = (), all_words: bool = False
    ) -> str | None:
        """If there is no candidate, a message that says why, and what to try."""
        question = self._question(clues, exclude, all_words)
        return None if question.candidates() else explain_no_fit(question)

    def next_guesses(
        self,
        clues: Clues = "",
        mode: str = "normal",
        *,
        exclude: Iterable[str] = (),
        by: str = "expected_information",
        common: bool = False,
        limit: int | None = None,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool = False,
        allow_losses: bool = False,
        repeat_weight: float | None = None,
    ) -> pa.Table:
        """Each legal guess with its measures over the candidates, best first.

        Weighted lists add the probability that the guess is the solution. `by="avg_guesses"`
        searches for the best `limit` moves that are sure to win within `max_guesses`, the clues
        included, and adds their proven totals. There, `weighted` counts each candidate by its
        weight, and `allow_losses` plays for the fewest losses first.
        """
        objective = _objective(mode, max_guesses, weighted, allow_losses)
        question = self._question(clues, exclude, all_words, objective, repeat_weight)
        where = f"where {self._common(common)}"
        if by != EXACT:
            _refuse_idle(objective, f"--by {EXACT}")
            if question.turns == 1:
                notice("This is the last turn, so only a candidate can win, whatever others tell.")
            order = f"order by {self._best_first(by)}, is_candidate desc, guess"
            return question.moves(f"{where} {order} limit {limit or 'all'}")

        question.check_unsolved()
        return self._costs(workers).priced(question, question.moves(where), limit or 0)

    def board_guesses(
        self,
        boards: Iterable[str],
        *,
        exclude: Iterable[str] = (),
        common: bool = False,
        limit: int | None = None,
    ) -> pa.Table:
        """Each guess for a game of several boards, best first. Give each board's clues as text."""
        if isinstance(boards, str):
            raise InputError("The boards must be a list, with one text of clues for each.")
        query = (
            f"from board_guesses(?::varchar[], exclude := ?) where {self._common(common)} limit ?"
        )
        return self.sql(query, [list(boards), _listed(exclude), limit or None])

    def top(
        self,
        by: str = "expected_information",
        *,
        solutions_only: bool = False,
        common: bool = False,
        limit: int | None = None,
        words: str | Iterable[str] = (),
        mode: str = "normal",
    ) -> pa.Table:
        """`guess_stats`, best first. `by="avg_guesses"` adds that mode's `opener_costs`.

        With `words`, just their rows, with their ranks.
        """
        where = f"(is_solution or not {solutions_only}) and {self._common(common)}"
        if by == EXACT:
            rows = top_by_cost(self._reader, mode, where, self._spelled(words))
        elif Mode(mode) == Mode.NORMAL:
            rows = top_by_measure(self._reader, self._best_first(by), where, self._spelled(words))
        else:
            raise InputError(f"An opener's measures are the same in every mode. Add --by {EXACT}.")
        return rows[: limit or None]

    def openers(
        self,
        words: str | Iterable[str] = (),
        mode: str = "normal",
        *,
        limit: int | None = None,
        workers: int | None = None,
        max_guesses: int | None = None,
        weighted: bool = False,
        allow_losses: bool = False,
    ) -> pa.Table:
        """Rows of `opener_costs`, best first, with `estimated_rank`. A notice states the objective.

        Words that are named get their exact totals, by a search if the build has not proven them.
        With no words and neither flag, this is the stored ranking, whatever its objective.
        """
        costs, named = self._costs(workers), self._spelled(words)
        objective = stored = costs.stored_objective(mode)
        flags = weighted, allow_losses
        if (named or any(flags)) and flags != (stored.weighted, stored.allow_losses):
            objective = _objective(mode, TURNS, *flags)
        if max_guesses is not None:
            objective = replace(objective, max_guesses=max_guesses)
        return costs.openers(named, Question(self._reader, objective=objective), limit)

    def buckets(self, guess: str, clues: Clues = "", *, exclude: Iterable[str] = ()) -> pa.Table:
        """How one guess splits the candidates: its buckets, largest first, with their patterns."""
        question = self._question(clues, exclude)
        query = "from buckets(?, clues := ?, exclude := ?)"
        return self.sql(query, [guess, question.text, question.exclude])

    def review(
        self,
        solution: str,
        guesses: Clues,
        mode: str = "normal",
        *,
        exact: bool = False,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool = False,
        allow_losses: bool = False,
    ) -> pa.Table:
        """One row for each turn of a finished game, with its skill and its luck.

        `exact` adds the optimal guess, and the guesses that the one played loses on average;
        with `allow_losses`, the chances of a win too. A pasted share among the guesses is checked
        against them, and its `*` means hard mode.
        """
        objective = _objective(mode, max_guesses, weighted, allow_losses)
        if not exact:
            _refuse_idle(objective, "--exact")
        game = replay(self._question("", (), all_words, objective), solution, _text(guesses))
        turns = review_game(game)
        return with_prices(turns, game, self._costs(workers)) if exact else turns

    def review_games(
        self,
        source: File,
        mode: str = "normal",
        *,
        exact: bool = False,
        summary: bool = False,
        skip_invalid: bool = False,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool = False,
        allow_losses: bool = False,
    ) -> pa.Table:
        """The rows of `review` for each game in a file, after `game` and the file's other columns.

        `summary` gives instead a row for each opener, and one for all, whose opener is NULL.
        """
        # Other questions must not wait for Numba and Dask.
        from wordle_pipeline.query.review_games import review_games

        objective = _objective(mode, max_guesses, weighted, allow_losses)
        if not exact:
            _refuse_idle(objective, "--exact")
        start = self._question("", (), all_words, objective)
        return review_games(start, read_file(source), exact, summary, skip_invalid, workers)

    def pairs(
        self,
        *,
        limit: int | None = None,
        workers: int | None = None,
        common: bool = False,
        by: str = "expected_information",
        words: str | Iterable[str] = (),
    ) -> pa.Table:
        """The best fixed pairs of openers, up to 100. If they are not stored, this searches.

        With `common`, both words are common ones or solutions. `by="avg_guesses"` gives the rows of
        `pair_costs` instead, which must be stored. Two `words` give just their row, with its rank.
        """
        question = Question(self._reader, common=common)
        if by not in (EXACT, "expected_information"):
            raise InputError(f"Pairs are ranked by expected_information or {EXACT}, not {by!r}.")
        if named := self._spelled(words):
            return one_pair(question, named, by == EXACT, workers)
        rows = pairs_by_cost(question) if by == EXACT else best_pairs(question, workers)
        return rows[: limit or None]

    def strategy(
        self,
        words: str | Iterable[str] = (),
        policy: Policy = "information",
        mode: str = "normal",
        *,
        after: Clues = "",
        max_guesses: int = TURNS,
        games: bool = False,
        tree: bool = False,
        depth: int | None = None,
        workers: int | None = None,
        weighted: bool = False,
        allow_losses: bool = False,
        common: bool = False,
        source: File | None = None,
        exact: bool = False,
    ) -> pa.Table:
        """Play every solution that fits the clues `after`: the fixed words, and then the policy.

        Gives a row of `strategies`; with `games`, every game; with `tree`, the decisions of the
        first `depth` turns. If the build has not stored the strategy, this searches. With `common`,
        the policy plays only common words and solutions.

        With a `source`, the strategy is the one in that file. `exact` then adds the optimum from
        the same opener, or with `tree`, what each decision loses.
        """
        if source is not None and (words or common or policy != "information"):
            raise InputError("--from gives every guess. Leave out words, --policy and --common.")
        if exact and (source is None or games):
            raise InputError("--exact prices the totals or --tree of a strategy given by --from.")
        if (games and tree) or (depth is not None and not tree):
            raise InputError("Ask for --games or --tree, not both, and give --depth with --tree.")
        if depth == 0:
            raise InputError("--depth must be at least 1.")
        objective = _objective(mode, max_guesses, weighted, allow_losses)
        clues = split_clues(_text(after))
        question = Question(self._reader, clues, objective=objective, common=common)
        file = None if source is None else read_file(source)
        request = question, self._spelled(words), policy, file
        if (latest := self._latest)[0] != request:
            latest = self._latest = request, games_of(*request, workers)
        if games:
            return latest[1]
        rows = tree_of(question, latest[1], depth) if tree else totals_of(question, latest[1])
        compared = with_regrets if tree else with_optimum
        return compared(question, latest[1], rows, workers) if exact else rows

    def certify(
        self,
        words: str | Iterable[str] = (),
        *,
        out: str | PathLike[str],
        best: int | None = None,
        mode: str = "normal",
        max_guesses: int = TURNS,
        weighted: bool = False,
        allow_losses: bool = False,
        workers: int | None = None,
    ) -> pa.Table:
        """Write a proof of these openers' totals to a new folder, for `check`. Returns the totals.

        `best` adds the best so many, and a proof that no other opener beats the last of them.
        """
        # Other questions must not wait for Numba and Dask.
        from wordle_pipeline.query.certifying import certify

        objective = _objective(mode, max_guesses, weighted, allow_losses)
        start = Question(self._reader, objective=objective)
        return certify(start, self._spelled(words), best, Path(out), workers)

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

    def _question(
        self,
        clues: Clues,
        exclude: Iterable[str] = (),
        all_words: bool = False,
        objective: Objective | None = None,
        repeat_weight: float | None = None,
    ) -> Question:
        blank = Question(self._reader, (), _listed(exclude), all_words, objective or Objective())
        if repeat_weight is not None:
            check_repeat_weight(repeat_weight, has_past=True)
            blank.candidates()  # Refuses a word that the dataset lacks.
            blank = replace(blank, exclude=(), repeats=blank.exclude, repeat_weight=repeat_weight)
        return read_question(blank, _text(clues))

    def _costs(self, workers: int | None = None) -> Costs:
        return Costs(self._reader, workers)

    def _spelled(self, words: str | Iterable[str]) -> list[str]:
        return [self._build.shape.spelling.word(word) for word in _listed(words)]

    def _common(self, wanted: bool) -> str:
        return self._reader.common() if wanted else "true"

    def _best_first(self, by: str) -> str:
        measure = known_measure(by, EXACT)
        if by == "weighted_information" and not self._build.shape.is_weighted:
            notice(HAS_NO_WEIGHTS)
        return f"internal.rounded({by}) {'desc' if measure.best == 'highest' else 'asc'}"


def _objective(mode: str, max_guesses: int, weighted: bool, allow_losses: bool) -> Objective:
    return Objective(
        mode=Mode(mode), max_guesses=max_guesses, weighted=weighted, allow_losses=allow_losses
    )


def _refuse_idle(objective: Objective, remedy: str) -> None:
    if objective.weighted or objective.allow_losses:
        raise InputError(f"--weighted and --allow-losses are for the exact search. Add {remedy}.")


def _listed(words: Clues) -> list[str]:
    return words.split() if isinstance(words, str) else list(words)


def _text(clues: Clues) -> str:
    return " ".join(_listed(clues))
