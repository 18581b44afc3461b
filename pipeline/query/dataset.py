"""An open build. Each method poses a question, hands it down, and returns its answer's rows."""

import copy
from collections.abc import Callable, Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from wordle_pipeline.base.errors import Choose, ColoursError, InputError, LeaveOut, Use
from wordle_pipeline.base.notes import Answer
from wordle_pipeline.base.options import too_small, typed_methods
from wordle_pipeline.base.text_files import File, read_file
from wordle_pipeline.base.urls import locate
from wordle_pipeline.base.vocabulary import EXACT, TURNS, GameRows, Policy
from wordle_pipeline.query import advice, no_fit, openers, strategy
from wordle_pipeline.query.changes import changes
from wordle_pipeline.query.costs import RANKING, as_ranked
from wordle_pipeline.query.question import as_text, listed, pose
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.shares import read_game
from wordle_pipeline.store.builds import Build, read_build
from wordle_pipeline.store.history import describe_builds, read_history
from wordle_pipeline.store.layout import Store

Clues = str | Iterable[str]


@typed_methods
class Dataset:
    """One published build, from `open_dataset`. Later builds do not change what it answers.

    Wherever the solutions have weights they count, unless a method is given `weighted=False`.
    Colours that no word could give raise an InputError. Notes on an answer, such as what it
    takes the hidden word to be, go to the logger `wordle_pipeline` at the level INFO.
    """

    def __init__(
        self,
        store: Store,
        build: Build,
        verify: Callable[[Build, int | None], None],
    ) -> None:
        # The audits belong to the steps, which sit above this package, so they are handed in.
        self._store, self._build, self._verify = store, build, verify
        self._reader = Reader(store, build)
        # A strategy's totals, games and tree are asked for apart, and come from one search.
        self._latest_games: tuple[object, Answer[pa.Table]] | None = None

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
        self._reader.check_guess(guess)
        return self._reader.column("from solutions_for(?, ?)", guess, score)

    def candidates(
        self, clues: Clues = "", *, exclude: Iterable[str] = (), all_words: bool = False
    ) -> list[str]:
        """The solutions that fit clues such as `"parse:BBYBB clint:BBYYB"`, in order.

        The clues may also be a pasted share, with or without its guesses. With `all_words`, every
        legal guess counts as a solution.
        """
        question = pose(self._reader, clues, exclude=exclude, all_words=all_words)
        return Answer(question.candidates, question.notes).told()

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
        question = pose(
            self._reader, clues, exclude=exclude, all_words=all_words, repeat_weight=repeat_weight
        )
        return advice.probabilities(question).told()

    def impossible_clue(self, clues: Clues) -> str | None:
        """The first clue after which no solution fits, if there is one."""
        clue = no_fit.impossible_clue(pose(self._reader, clues))
        return clue.typed if clue else None

    def explain_no_fit(
        self, clues: Clues, *, exclude: Iterable[str] = (), all_words: bool = False
    ) -> str | None:
        """If there is no candidate, a message that says why, and what to try."""
        try:
            question = pose(self._reader, clues, exclude=exclude, all_words=all_words)
            return None if question.candidates else str(no_fit.why_no_fit(question))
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

        They are the optimal ones if 300 candidates or fewer are left, or if the build has stored
        them. Otherwise they are the most informative, and their totals, averages, losses and
        chances of a win are NULL.
        """
        question = pose(
            self._reader,
            clues,
            exclude=exclude,
            repeat_weight=repeat_weight,
            all_words=all_words,
            workers=workers,
            mode=mode,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
        return advice.suggest(question, limit, common).told()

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
        question = pose(
            self._reader,
            clues,
            exclude=exclude,
            repeat_weight=repeat_weight,
            all_words=all_words,
            workers=workers,
            mode=mode,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
        return advice.next_guesses(question, by, limit, common).told()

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
        opening = pose(
            self._reader, exclude=exclude, repeat_weight=repeat_weight, weighted=weighted
        )
        return advice.board_guesses(opening, list(boards), limit, common).told()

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
        named = self._spelled(words)
        opening = pose(self._reader, mode=mode, weighted=weighted)
        if by == EXACT:
            opening = as_ranked(opening, RANKING, weighted=weighted, can_search=bool(named))
        return openers.top(opening, by, named, solutions_only, common).told()[: limit or None]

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
        """Rows of `opener_costs`, best first, with `estimated_rank`. A note states the objective.

        Words that are named get their exact totals, by a search if the build has not proven them.
        The objective is that of the stored ranking, but for the parts that are given, and except
        that named words must win every game unless `allow_losses` is given.
        """
        named = self._spelled(words)
        if named and allow_losses is None:
            allow_losses = False
        opening = as_ranked(
            pose(self._reader, mode=mode, weighted=weighted, workers=workers),
            RANKING,
            weighted=weighted,
            allow_losses=allow_losses,
            max_guesses=max_guesses,
            can_search=bool(named),
        )
        return openers.openers(opening, named, limit).told()

    def buckets(self, guess: str, clues: Clues = "", *, exclude: Iterable[str] = ()) -> pa.Table:
        """How one guess splits the candidates: its buckets, largest first, with their patterns."""
        return advice.buckets(pose(self._reader, clues, exclude=exclude), guess).told()

    def read_game(self, text: str) -> dict[str, Any]:
        """How `review` reads a game that is typed or pasted. Its words are not yet checked.

        Gives its `guesses`, the `patterns` of any share, and whether that share `is_hard`.
        """
        guesses, share = read_game(self._reader, text)
        patterns, is_hard = (share.patterns, share.is_hard) if share else ([], False)
        return {"guesses": guesses, "patterns": patterns, "is_hard": is_hard}

    def review(
        self,
        solution: Clues,
        guesses: Clues = (),
        mode: str = "normal",
        *,
        won: bool = False,
        exact: bool = False,
        exclude: Iterable[str] = (),
        repeat_weight: float | None = None,
        common: bool = False,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool | None = None,
        allow_losses: bool = True,
    ) -> pa.Table:
        """One row for each turn of a finished game, with its skill and its luck.

        With `won`, give just the guesses: the last is the solution. `exact` adds the optimal guess,
        the guesses that the one played loses on average, and the chances of a win. A pasted share
        among the guesses is checked against them, and its `*` means hard mode. A game whose answer
        is not among the solutions is held against all words. The notes give a reason for each turn
        in plain words, and then the game's total.
        """
        # Other questions must not wait for Numba and Dask.
        from wordle_pipeline.query.review.answers import review_game

        opening = pose(
            self._reader,
            exclude=exclude,
            repeat_weight=repeat_weight,
            all_words=all_words,
            workers=workers,
            mode=mode,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
        if won:
            return review_game(opening, None, as_text(solution, guesses), exact, common).told()
        if not (isinstance(solution, str) and (played := as_text(guesses))):
            raise InputError(
                "Give one solution, and then the guesses.", Use("won", purpose="if the last won")
            )
        return review_game(opening, solution, played, exact, common).told()

    def review_games(
        self,
        source: File,
        mode: str = "normal",
        *,
        exact: bool = False,
        summary: bool = False,
        skip_invalid: bool = False,
        rows: GameRows | None = None,
        guess_column: str | None = None,
        solution_column: str | None = None,
        exclude: Iterable[str] = (),
        repeat_weight: float | None = None,
        common: bool = False,
        max_guesses: int = TURNS,
        workers: int | None = None,
        all_words: bool = False,
        weighted: bool | None = None,
        allow_losses: bool = True,
    ) -> pa.Table:
        """The rows of `review` for each game in a file, after `game` and the file's other columns.

        `summary` gives instead a row for each opener, and one for all, whose opener is NULL. A note
        then names the costliest habit. `rows`, `guess_column` and `solution_column` say how to read
        a file that could be read in two ways.
        """
        from wordle_pipeline.query.games.entries import GamesOptions
        from wordle_pipeline.query.review.answers import review_games

        opening = pose(
            self._reader,
            exclude=exclude,
            repeat_weight=repeat_weight,
            all_words=all_words,
            workers=workers,
            mode=mode,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
        options = GamesOptions(skip_invalid, rows, guess_column, solution_column)
        return review_games(opening, source, options, exact, common, summary).told()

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
        if by in ("expected_information", "weighted_information"):
            weighted = by == "weighted_information"
        elif by not in (None, EXACT):
            raise InputError(
                "Pairs are ranked by expected_information, weighted_information or "
                f"{EXACT}, not {by!r}."
            )
        opening = pose(self._reader, common=common, workers=workers, weighted=weighted)
        if by == EXACT:
            opening = as_ranked(
                opening, openers.PAIR_COSTS, weighted=weighted, can_search=bool(named)
            )
            return openers.pairs_by_cost(opening, named).told()[: limit or None]
        return openers.pairs_by_information(opening, named).told()[: limit or None]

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
            remedy = "leave out the words" if words else LeaveOut("common" if common else "policy")
            raise InputError("A strategy's file gives every guess.", remedy, LeaveOut("source"))
        if exact and source is None:
            cause = "Only a strategy from a file is held against the optimum."
            raise InputError(cause, Choose("a file", "source"), LeaveOut("exact"))
        if games and (tree or exact):
            remedies = LeaveOut("games"), LeaveOut("tree" if tree else "exact")
            raise InputError("The games are listed alone, with no tree or prices.", *remedies)
        if depth is not None and not tree:
            raise InputError("Only a tree has a depth.", Use("tree"), LeaveOut("depth"))
        if depth == 0:
            raise too_small("depth", 1)
        question = pose(
            self._reader,
            after,
            common=common,
            workers=workers,
            mode=mode,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
        request = (
            question,
            self._spelled(words),
            policy,
            None if source is None else read_file(source),
        )
        if self._latest_games is None or self._latest_games[0] != request:
            self._latest_games = request, strategy.games_of(*request)
        played = self._latest_games[1].told()
        if games:
            return played
        if exact and tree:
            return strategy.tree_against_optimum(question, played, depth).told()
        if exact:
            return strategy.totals_against_optimum(question, played).told()
        if tree:
            return strategy.tree_of(question, played, depth)
        return strategy.totals_of(question, played)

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

        opening = pose(
            self._reader,
            workers=workers,
            mode=mode,
            max_guesses=max_guesses,
            weighted=weighted,
            allow_losses=allow_losses,
        )
        return certify(opening, self._spelled(words), best, Path(out)).told()

    def diff(
        self, since: str | None = None, *, openers: int = 10, weighted: bool = True
    ) -> pa.Table:
        """What changed from the build with this id, by default the one that this one replaced."""
        old = self._store.build(since) if since else read_history(self._store).before(self.build_id)
        if old is None:
            raise InputError(f"{self.name!r} has no earlier build to compare with. Build again.")
        return changes(self._reader, old, openers, weighted)

    def export(self, target: str | PathLike[str]) -> None:
        """Write the build as one DuckDB file that needs nothing else, to a path or a URL.

        The name must end in `.duckdb`. Only an earlier export is replaced.
        """
        # Questions must not wait for fsspec.
        from wordle_pipeline.store.export import export

        export(self._store, self._build, locate(fspath(target)))

    def _spelled(self, words: str | Iterable[str]) -> list[str]:
        return [self._build.shape.spelling.word(word) for word in listed(words)]
