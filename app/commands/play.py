"""Commands for a game in progress, or just finished."""

from typing import Annotated

from typer import Argument, Option

from wordle_pipeline import Dataset, open_dataset
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_arrow, print_ranking
from wordle_pipeline.errors import first_few
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.urls import locate
from wordle_pipeline.vocabulary import TURNS, split_clues
from wordle_pipeline.wordlists.read import read_past_answers
from wordle_pipeline.wordlists.spelling import Spelling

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
}


def solutions(
    clues: flags.Clues = None,
    exclude: flags.Exclude = None,
    limit: flags.Limit = 0,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """A score is B, Y and G, or 0, 1 and 2, or pasted squares. Weighted lists give probabilities.

    \b
    Example:
      wordle solutions parse:BBYBB clint:BBYYB
    """
    with open_dataset(name, artifacts) as data:
        given, excluded = " ".join(clues or []), _excluded(data, exclude)
        _report(data, given, excluded)
        rows = data.probabilities(given, exclude=excluded).slice(0, limit or None)
        print_arrow(
            rows if data.manifest["inputs"]["weighted"] else rows.select(["solution"]), style
        )


def suggest(
    clues: flags.Clues = None,
    mode: flags.Mode = "normal",
    by: flags.ByOrExact = "expected_information",
    limit: flags.Limit = 10,
    common: flags.Common = False,
    exclude: flags.Exclude = None,
    max_guesses: flags.MaxGuesses = TURNS,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """--by avg_guesses finds the moves that need the fewest guesses, and proves their totals.

    \b
    Example:
      wordle suggest raise:YBBYY --mode hard
    """
    with open_dataset(name, artifacts) as data:
        given, excluded = " ".join(clues or []), _excluded(data, exclude)
        _report(data, given, excluded)
        if by != "avg_guesses" and len(split_clues(given)) == max_guesses - 1:
            notice("This is the last turn, so only a candidate can win, whatever the others tell.")
        best = data.next_guesses(
            given,
            mode,
            exclude=excluded,
            by=by,
            common=common,
            limit=limit,
            max_guesses=max_guesses,
            workers=workers,
        )
        print_ranking(best, style)


def review(
    solution: Annotated[str, Argument(help="The hidden word.")],
    guesses: Annotated[list[str], Argument(metavar="GUESS...", help="The words played, in order.")],
    mode: flags.Mode = "normal",
    exact: Annotated[
        bool, Option("--exact", help="Add the optimal guess, and the average guesses lost.")
    ] = False,
    max_guesses: flags.MaxGuesses = TURNS,
    workers: flags.Workers = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """Skill is the guess's expected bits as a share of the best legal guess's. Luck is the bits
    gained less those expected. Bits miss the chance of winning at once, which --exact counts.

    \b
    Example:
      wordle review robin parse clint robin
    """
    with open_dataset(name, artifacts) as data:
        turns = data.review(
            solution, guesses, mode, exact=exact, max_guesses=max_guesses, workers=workers
        )
    if style == "table":
        turns = turns.drop_columns("score")
        turns = turns.rename_columns([_SHORT_NAMES.get(n, n) for n in turns.column_names])
    print_arrow(turns, style)


def _excluded(data: Dataset, given: str | None) -> list[str]:
    if given is None:
        return []
    spelling = Spelling(**data.manifest["inputs"]["spelling"])
    return sorted(read_past_answers(locate(given), spelling, set(data.candidates())))


def _report(data: Dataset, clues: str, excluded: list[str]) -> None:
    if found := data.candidates(clues, exclude=excluded):
        notice(f"{counted(len(found), 'candidate')}: {first_few(found, limit=8)}.")
    elif culprit := data.impossible_clue(clues):
        notice(
            f"No solution fits: the clue {culprit} rules out the last of them. Check its colours."
        )
    else:
        notice("No solution is left: --exclude rules out every one that fits.")
