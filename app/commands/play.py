"""Commands for a game in progress, or just finished."""

from dataclasses import asdict
from typing import Annotated

import pyarrow as pa
from typer import Argument, Option

from wordle_pipeline import Dataset, InputError
from wordle_pipeline.api.basics import Objective, counted, first_few, notice
from wordle_pipeline.api.opening import past_answers
from wordle_pipeline.api.places import Place
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import inert, print_arrow, print_ranking

# Under its full names, a review is too wide for a terminal.
_SHORT_NAMES = {
    "candidates_before": "before",
    "candidates_after": "after",
    "expected_information": "bits",
    "best_guess": "best",
    "best_information": "best_bits",
    "gained_information": "gained",
    "optimal_guess": "optimal",
    "guesses_lost": "lost",
    "win_chance": "win",
    "best_win_chance": "best_win",
}


def solutions(
    place: Place,
    clues: flags.Clues = None,
    exclude: flags.Exclude = None,
    repeat_weight: flags.RepeatWeight = None,
    all_words: flags.AllWords = False,
    limit: flags.Limit = 0,
    style: flags.Format = "table",
) -> None:
    """A score is B, Y and G, or 0, 1 and 2, or pasted squares. A whole pasted share goes with its
    guesses, or alone gives the solutions that could have made it. Weighted lists add probabilities.

    Example: wordle solutions parse:BBYBB clint:BBYYB
    """
    with place.open() as data:
        given = " ".join(clues or [])
        excluded = past_answers(data, exclude, all_words, repeat_weight)
        rows = _candidates(data, given, excluded, all_words, repeat_weight).slice(0, limit or None)
        is_weighted = data.manifest["inputs"]["weighted"] or repeat_weight is not None
        print_arrow(rows if is_weighted else rows.select(["solution"]), style)


def suggest(
    place: Place,
    objective: Objective,
    clues: flags.Clues = None,
    by: flags.ByOrExact = "expected_information",
    limit: flags.Limit = 10,
    common: flags.Common = False,
    exclude: flags.Exclude = None,
    repeat_weight: flags.RepeatWeight = None,
    all_words: flags.AllWords = False,
    boards: Annotated[
        list[str] | None,
        Option("--board", metavar="CLUES", help="One board of Dordle or Quordle. Repeat for each."),
    ] = None,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """--by avg_guesses finds the moves that need the fewest guesses, and proves their totals.

    Example: wordle suggest raise:YBBYY --mode hard
    """
    with place.open() as data:
        given = " ".join(clues or [])
        excluded = past_answers(data, exclude, all_words, repeat_weight)
        if boards:
            is_weighed = objective.weighted or objective.allow_losses or repeat_weight is not None
            is_usual = (objective.mode, by) == ("normal", "expected_information")
            if given or all_words or is_weighed or not is_usual:
                raise InputError(
                    "With --board, put every clue inside its board's quotes, and leave out --mode, "
                    "--by, --all-words, --weighted, --allow-losses and --repeat-weight."
                )
            _report_boards(data, boards, excluded)
            best = data.board_guesses(boards, exclude=excluded, common=common, limit=limit)
            return print_arrow(best, style)
        _candidates(data, given, excluded, all_words, repeat_weight)
        best = data.next_guesses(
            given,
            exclude=excluded,
            by=by,
            common=common,
            limit=limit,
            **asdict(objective),
            workers=workers,
            all_words=all_words,
            repeat_weight=repeat_weight,
        )
        return print_ranking(best, style)


def review(
    place: Place,
    objective: Objective,
    solution: Annotated[str | None, Argument(help="The hidden word.")] = None,
    guesses: Annotated[
        list[str] | None,
        Argument(metavar="GUESS...", help="The words played, in order. The share may follow."),
    ] = None,
    games: Annotated[
        str | None, Option(metavar="FILE", help="Review every game in a file.")
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="With --games: a row for each opener, and one for all.")
    ] = False,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="With --games: drop bad rows.")
    ] = False,
    exact: Annotated[
        bool, Option("--exact", help="Add the optimal guess, and the average guesses lost.")
    ] = False,
    all_words: flags.AllWords = False,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """Skill is the guess's expected bits as a share of the best legal guess's. Luck is the bits
    gained less those expected. Bits miss the chance of winning at once, which --exact counts.

    Example: wordle review robin parse clint robin
    """
    how = {"exact": exact, "all_words": all_words, "workers": workers, **asdict(objective)}
    with place.open() as data:
        if games is not None and solution is None:
            turns = data.review_games(games, summary=summary, skip_invalid=skip_invalid, **how)
        elif solution is not None and guesses and not (games or summary or skip_invalid):
            turns = data.review(solution, guesses, **how)
        else:
            raise InputError(
                "Give the solution and then the guesses, or else --games FILE. --summary and "
                "--skip-invalid go with --games."
            )
    if style == "table" and summary:
        turns = turns.set_column(0, "opener", turns["opener"].fill_null("(all)"))
        turns = turns.rename_columns(
            [n.replace("guesses_lost", "lost") for n in turns.column_names]
        )
    elif style == "table":
        turns = turns.drop_columns("score")
        turns = turns.rename_columns([_SHORT_NAMES.get(n, n) for n in turns.column_names])
    print_arrow(inert(turns) if style == "csv" else turns, style)


def _candidates(
    data: Dataset, clues: str, excluded: list[str], all_words: bool, share: float | None
) -> pa.Table:
    """The candidates with their probabilities. Say how many there are, or why there are none."""
    rows = data.probabilities(clues, exclude=excluded, all_words=all_words, repeat_weight=share)
    if found := sorted(rows["solution"].to_pylist()):
        notice(_summary(found))
    else:
        notice(data.explain_no_fit(clues, exclude=excluded, all_words=all_words) or "")
    return rows


def _report_boards(data: Dataset, boards: list[str], excluded: list[str]) -> None:
    for number, clues in enumerate(boards, start=1):
        if found := data.candidates(clues, exclude=excluded):
            notice(f"Board {number}: {_summary(found)}")
        elif culprit := data.impossible_clue(clues):
            notice(f"Board {number}: the clue {culprit} rules out the last solution.")


def _summary(candidates: list[str]) -> str:
    return f"{counted(len(candidates), 'candidate')}: {first_few(candidates, limit=8)}."
