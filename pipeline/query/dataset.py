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
from wordle_pipeline.base.errors import ColoursError, InputError
from wordle_pipeline.base.text_files import File, read_file
from wordle_pipeline.base.vocabulary import EXACT, TURNS, Policy, split_clues
from wordle_pipeline.query import advice
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.listing import describe_builds
from wordle_pipeline.query.no_fit import explain_no_fit, impossible_clue
from wordle_pipeline.query.pairs import best_pairs, one_pair, pairs_by_cost
from wordle_pipeline.query.question import Question, read_question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.review import replay, review_game
from wordle_pipeline.query.shortfall import with_optimum, with_regrets
from wordle_pipeline.query.strategies import games_of, totals_of, tree_of
from wordle_pipeline.query.top import top_by_cost, top_by_measure
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.objective import Objective, counts_weights, objective_in
from wordle_pipeline.sql import parquet
from wordle_pipeline.store.builds import Build, read_build
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import Store
from wordle_pipeline.wordlists.lists import check_repeat_weight

Clues = str | Iterable[str]


@typed_methods
class Dataset:
    """One published build, from `open_dataset`. Later builds do not change what it answers.

    Wherever the solutions have weights they count, unless a method is given `weighted=False`.
    Colours that no word could give raise an InputError.
    """

    def __init__(
        self,
        store: Store,
        build: Build,
        verify: Callable[[Build, int | None], None],
    ) -> None:
        # Tables and audits belong to the steps, which sit above this package and are handed in.
        self._store, self._build, self._verify = store, build, verify
        self._reader = Reader(store, build)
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
        return self._question(clues, exclude, all_words).candidates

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
        question = self._question(clues, exclude, all_words, repeat_weight)
        rows = question.probabilities()
        question.state_grounds()
        return rows

    def impossible_clue(self, clues: Clues) -> str | None:
        """The first clue after which no solution fits, if there is one."""
        return impossible_clue(self._question(clues))

    def explain_no_fit(
        self, clues: Clues, *, exclude: Iterable[str] = (), all_words: bool = False
    ) -> str | None:
        """If there is no candidate, a message that says why, and what to try."""
        try:
            question = self._question(clues, exclude, all_words)
            return None if question.candidates else explain_no_fit(question)
        except ColoursError as error:
            return str(error)

    def suggest(
        self,
        clues: Clues = "",
        mode: str = "normal",
        *,
        exclude: Iterable[str] = (),
        common: bool = False,
        limit: int | None = 10,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool | None = None,
        allow_losses: bool = True,
        repeat_weight: float | None = None,
    ) -> pa.Table:
        """The best moves, with the columns of `next_guesses(by="avg_guesses")`.

        They are the optimal ones if 300 candidates or fewer are left. Otherwise they are the most
        informative, and their totals, averages, losses and chances of a win are NULL.
        """
        question = self._question(clues, exclude, all_words, repeat_weight, weighted)
        question = question.aiming(mode=mode, max_guesses=max_guesses, allow_losses=allow_losses)
        return advice.suggest(question, limit, common, self._costs(workers))

    def next_guesses(
        self,
        clues: Clues = "",
        mode: str = "normal",
        *,
        exclude: Iterable[str] = (),
        by: str | None = None,
        common: bool = False,
        limit: int | None = None,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool | None = None,
        allow_losses: bool = True,
        repeat_weight: float | None = None,
    ) -> pa.Table:
        """Each legal guess with its measures over the candidates, best first: by information,
        unless `by` names another measure. On the last turn, just the candidates, likeliest first.

        Weighted lists add the probability that the guess is the solution. `by="avg_guesses"`
        searches for the best `limit` moves, and adds their proven totals and chances of a win.
        The clues count towards `max_guesses`. If only words outside the solutions fit the clues,
        they are the candidates.
        """
        question = self._question(clues, exclude, all_words, repeat_weight, weighted)
        question = question.aiming(mode=mode, max_guesses=max_guesses, allow_losses=allow_losses)
        return advice.next_guesses(question, by, limit, common, self._costs(workers))

    def board_guesses(
        self,
        boards: Iterable[str],
        *,
        exclude: Iterable[str] = (),
        common: bool = False,
        limit: int | None = None,
        weighted: bool | None = None,
        repeat_weight: float | None = None,
    ) -> pa.Table:
        """Each guess for a game of several boards, best first. Give each board's clues as text."""
        if isinstance(boards, str):
            raise InputError("The boards must be a list, with one text of clues for each.")
        start = self._question("", exclude, False, repeat_weight, weighted)
        return advice.board_guesses(start, list(boards), limit, common)

    def top(
        self,
        by: str | None = None,
        *,
        solutions_only: bool = False,
        common: bool = False,
        limit: int | None = None,
        words: str | Iterable[str] = (),
        mode: str = "normal",
        weighted: bool | None = None,
    ) -> pa.Table:
        """`guess_stats`, best first: by information, unless `by` names another measure.

        `by="avg_guesses"` adds that mode's `opener_costs`. With `words`, just their rows, with
        their ranks.
        """
        is_common = self._reader.common() if common else "true"
        where = f"(is_solution or not {solutions_only}) and {is_common}"
        named = self._spelled(words)
        if by == EXACT:
            start = self._ranked_for("opener-costs", bool(named), weighted).aiming(mode=mode)
            rows = top_by_cost(start, where, named)
        elif Mode(mode) == Mode.NORMAL:
            start = self._question(weighted=weighted)
            start.state_grounds()
            rows = top_by_measure(start, by or start.information, where, named)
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
        weighted: bool | None = None,
        allow_losses: bool | None = None,
    ) -> pa.Table:
        """Rows of `opener_costs`, best first, with `estimated_rank`. A notice states the objective.

        Words that are named get their exact totals, by a search if the build has not proven them.
        The objective is that of the stored ranking, but for the parts that are given, and except
        that named words must win every game unless `allow_losses` is given.
        """
        named = self._spelled(words)
        if named and allow_losses is None:
            allow_losses = False
        start = self._ranked_for("opener-costs", bool(named), weighted, allow_losses, max_guesses)
        return self._costs(workers).openers(named, start.aiming(mode=mode), limit)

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
        weighted: bool | None = None,
        allow_losses: bool = True,
    ) -> pa.Table:
        """One row for each turn of a finished game, with its skill and its luck.

        `exact` adds the optimal guess, the guesses that the one played loses on average, and the
        chances of a win. A pasted share among the guesses is checked against them, and its `*`
        means hard mode. A game whose answer is not among the solutions is held against all words.
        """
        start = self._question(all_words=all_words, weighted=weighted)
        start = start.aiming(mode=mode, max_guesses=max_guesses, allow_losses=allow_losses)
        game = replay(start, solution, _text(guesses))
        return review_game(game, self._costs(workers) if exact else None)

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
        weighted: bool | None = None,
        allow_losses: bool = True,
    ) -> pa.Table:
        """The rows of `review` for each game in a file, after `game` and the file's other columns.

        `summary` gives instead a row for each opener, and one for all, whose opener is NULL.
        """
        # Other questions must not wait for Numba and Dask.
        from wordle_pipeline.query.review_games import review_games

        start = self._question(all_words=all_words, weighted=weighted)
        start = start.aiming(mode=mode, max_guesses=max_guesses, allow_losses=allow_losses)
        return review_games(start, read_file(source), exact, summary, skip_invalid, workers)

    def pairs(
        self,
        *,
        limit: int | None = None,
        workers: int | None = None,
        common: bool = False,
        by: str | None = None,
        words: str | Iterable[str] = (),
        weighted: bool | None = None,
    ) -> pa.Table:
        """The best fixed pairs of openers, up to 100. If they are not stored, this searches.

        With `common`, both words are common ones or solutions. `by="avg_guesses"` gives the rows of
        `pair_costs` instead, which must be stored. Two `words` give just their row, with its rank.
        """
        named = self._spelled(words)
        if by == EXACT:
            start = self._ranked_for("pair-costs", bool(named), weighted)
        elif by in (None, "weighted_information"):
            start = self._question(weighted=weighted if by is None else True)
        elif by == "expected_information":
            start = self._question(weighted=False)
        else:
            raise InputError(
                "Pairs are ranked by expected_information, weighted_information or "
                f"{EXACT}, not {by!r}."
            )
        question = replace(start, common=common)
        if by != EXACT:
            question.state_grounds()
        if named:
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
        weighted: bool | None = None,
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
        start = self._question(weighted=weighted)
        start = start.aiming(mode=mode, max_guesses=max_guesses, allow_losses=allow_losses)
        question = replace(start, clues=split_clues(_text(after)), common=common)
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
        weighted: bool | None = None,
        allow_losses: bool = False,
        workers: int | None = None,
    ) -> pa.Table:
        """Write a proof of these openers' totals to a new folder, for `check`. Returns the totals.

        `best` adds the best so many, and a proof that no other opener beats the last of them.
        """
        # Other questions must not wait for Numba and Dask.
        from wordle_pipeline.query.certifying import certify

        start = self._question(weighted=weighted)
        start = start.aiming(mode=mode, max_guesses=max_guesses, allow_losses=allow_losses)
        return certify(start, self._spelled(words), best, Path(out), workers)

    def diff(
        self, since: str | None = None, *, openers: int = 10, weighted: bool = True
    ) -> pa.Table:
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
        return self.sql(query, {"openers": openers, "weighted": weighted})

    def _question(
        self,
        clues: Clues = "",
        exclude: Iterable[str] = (),
        all_words: bool = False,
        repeat_weight: float | None = None,
        weighted: bool | None = None,
    ) -> Question:
        blank = Question(self._reader, (), _listed(exclude), all_words)
        if repeat_weight is not None:
            check_repeat_weight(repeat_weight, has_past=True)
            blank.check_words()
            blank = replace(blank, exclude=(), repeats=blank.exclude, repeat_weight=repeat_weight)
        if weighted and all_words and not blank.has_weights:
            raise InputError(
                "The words that --all-words adds have no weights. Leave it out, or --weighted."
            )
        blank = blank.aiming(weighted=counts_weights(weighted, blank.has_weights))
        return read_question(blank, _text(clues))

    def _ranked_for(
        self,
        step: str,
        can_search: bool,
        weighted: bool | None,
        allow_losses: bool | None = None,
        max_guesses: int | None = None,
    ) -> Question:
        """The opening, under a stored ranking's objective but for the parts that are given."""
        manifest, start = self._build.manifest, self._question(weighted=weighted)
        stored = objective_in(manifest.parameters.get(step, {}))
        if weighted is None and step in manifest.parameters:
            # An earlier release ranked without the weights. A listing has nothing better to show.
            start = start.aiming(
                weighted=manifest.inputs.counts_weights if can_search else stored.weighted
            )
        if allow_losses is not None and allow_losses != stored.allow_losses:
            stored = Objective(allow_losses=allow_losses)
        limit = stored.max_guesses if max_guesses is None else max_guesses
        return start.aiming(allow_losses=stored.allow_losses, max_guesses=limit)

    def _costs(self, workers: int | None = None) -> Costs:
        return Costs(self._reader, workers)

    def _spelled(self, words: str | Iterable[str]) -> list[str]:
        return [self._build.shape.spelling.word(word) for word in _listed(words)]


def _listed(words: Clues) -> list[str]:
    return words.split() if isinstance(words, str) else list(words)


def _text(clues: Clues) -> str:
    return " ".join(_listed(clues))
