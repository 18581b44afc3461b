"""Commands for one guess, a game in progress, a finished one, or a strategy for every game."""

import sys
from collections import Counter
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wordle_pipeline import InputError
from wordle_pipeline.app import flags
from wordle_pipeline.app.export import check_target, write_export
from wordle_pipeline.app.output import (
    Format,
    bars,
    inert,
    print_arrow,
    print_ranking,
    print_records,
    print_rows,
    print_tree,
)
from wordle_pipeline.base.notes import Topic, heard, tell
from wordle_pipeline.base.options import option
from wordle_pipeline.base.text_files import read_file
from wordle_pipeline.base.vocabulary import GameRows, Policy
from wordle_pipeline.scoring import rules
from wordle_pipeline.wordlists.spelling import make_spelling

if TYPE_CHECKING:
    import pyarrow as pa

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
    "weighted_information": "weighted_bits",
    "best_weighted_information": "best_weighted_bits",
}
_UNWEIGHTED = ["expected_information", "best_information", "gained_information"]


def solutions(
    place: flags.Place,
    past: flags.Past,
    clues: flags.Clues = None,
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
        rows = data.probabilities(given, all_words=all_words, **past.keywords(data, all_words))
        rows = rows.slice(0, limit or None)
        is_weighted = data.manifest["inputs"]["weighted"] or past.repeat_weight is not None
        print_arrow(rows if is_weighted else rows.select(["solution"]), style)


def suggest(
    place: flags.Place,
    objective: flags.Objective,
    past: flags.Past,
    clues: flags.Clues = None,
    by: flags.ByOrExact = None,
    limit: flags.Limit = 10,
    common: flags.Common = False,
    all_words: flags.AllWords = False,
    boards: Annotated[
        list[str] | None,
        Option("--board", metavar="CLUES", help="One board of Dordle or Quordle. Repeat for each."),
    ] = None,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """With 300 candidates or fewer, these are the optimal moves: the best chance of a win, and then
    the fewest guesses. With more they are the most informative, unless you give --by avg_guesses.

    Example: wordle suggest raise:YBBYY --mode hard
    """
    with place.open() as data:
        given = " ".join(clues or [])
        how = {"common": common, "limit": limit, **past.keywords(data, all_words)}
        if boards:
            is_usual = objective.mode == "normal" and by in (None, "expected_information")
            if given or all_words or objective.allow_losses or not is_usual:
                raise InputError(
                    "With --board, put every clue inside its board's quotes, and leave out --mode, "
                    "--by, --all-words and --allow-losses."
                )
            weighted = False if by else objective.weighted
            print_arrow(data.board_guesses(boards, weighted=weighted, **how), style)
            return
        how |= {"all_words": all_words, "workers": workers, **objective.keywords}
        if by:
            print_ranking(data.next_guesses(given, by=by, **how), style)
        else:
            moves = data.suggest(given, **how)
            is_weighted = objective.weighted is not False
            print_arrow(_for_a_player(moves, is_weighted) if style == "table" else moves, style)


def _for_a_player(moves: "pa.Table", counts_weights: bool) -> "pa.Table":
    """Just the figures that put the moves in their order."""
    has_weights = counts_weights and "probability" in moves.column_names
    shown = ["guess", "is_candidate", "probability"] if has_weights else ["guess", "is_candidate"]
    if not moves["avg_guesses"].null_count:
        return moves.select([*shown, "avg_guesses", "win_chance"])
    bits = "weighted_information" if has_weights else "expected_information"
    return moves.select([*shown, bits, "expected_remaining"])


@dataclass(frozen=True, kw_only=True)
class GamesFile:
    """The flags that go with `--games`."""

    summary: bool = option(False, "With --games: a row for each opener, and the costliest habit.")
    skip_invalid: bool = option(False, "With --games: drop bad rows.")
    rows: GameRows | None = option(None, "With --games: what its rows are, if that is in doubt.")
    guess_column: str | None = option(
        None, "With --games: the column or columns of guesses.", "A,B"
    )
    solution_column: str | None = option(None, "With --games: the solutions, or 'none'.", "NAME")


def review(
    place: flags.Place,
    objective: flags.Objective,
    past: flags.Past,
    file: GamesFile,
    solution: Annotated[
        str | None, Argument(help="The hidden word. Leave it out with --won.")
    ] = None,
    guesses: Annotated[
        list[str] | None,
        Argument(metavar="GUESS...", help="The words played, in order. The share may follow."),
    ] = None,
    won: Annotated[bool, Option("--won", help="The last guess is the solution.")] = False,
    games: Annotated[
        str | None, Option(metavar="FILE", help="Review every game in a file.")
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Add the optimal guess, and the average guesses lost.")
    ] = False,
    common: flags.Common = False,
    all_words: flags.AllWords = False,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """Skill is the guess's expected bits as a share of the best legal guess's. Luck is the bits
    gained less those expected. Bits miss the chance of winning at once, which --exact counts. Each
    turn gets a reason in plain words.

    Example: wordle review --won parse clint robin
    """
    how = {"exact": exact, "common": common, "all_words": all_words, "workers": workers}
    with place.open() as data, heard({Topic.REASON, Topic.VERDICT}) as closing:
        keywords = {**how, **objective.keywords, **past.keywords(data, all_words)}
        if games is not None and solution is None and not won:
            turns = data.review_games(games, **asdict(file), **keywords)
        elif solution is not None and games is None and file == GamesFile():
            turns = data.review(solution, guesses or [], won=won, **keywords)
        else:
            raise InputError(
                "Give the solution and then the guesses, or --won and the guesses, or else --games "
                "FILE. Flags such as --summary and --skip-invalid go with --games."
            )
    _print_review(turns, file.summary, style)
    # Where both streams go to one place, the words must come after the rows that they explain.
    sys.stdout.flush()
    for note in closing:
        tell(note)


def _print_review(turns: "pa.Table", summary: bool, style: Format) -> None:
    if style == "table" and summary:
        turns = turns.set_column(0, "opener", turns["opener"].fill_null("(all)"))
        safe = [
            n for n in turns.column_names if n.startswith("chance_lost_") and _is_free(turns[n])
        ]
        turns = turns.drop_columns(safe)
        turns = turns.rename_columns(
            [n.replace("guesses_lost", "lost") for n in turns.column_names]
        )
    elif style == "table":
        turns = turns.drop_columns("score")
        if "weighted_information" in turns.column_names:
            # Skill and luck go by the weighted figures.
            turns = turns.drop_columns(_UNWEIGHTED)
        turns = turns.rename_columns([_SHORT_NAMES.get(n, n) for n in turns.column_names])
    print_arrow(inert(turns) if style == "csv" else turns, style)


def _is_free(losses: "pa.ChunkedArray") -> bool:
    return not any(losses.to_pylist())


def strategy(
    place: flags.Place,
    objective: flags.Objective,
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="Fixed words to play first.")
    ] = None,
    policy: Annotated[Policy, Option(help="How to choose each later guess.")] = "information",
    common: flags.Common = False,
    after: Annotated[
        list[str] | None, Option(metavar="CLUES", help="Start from these clues, in quotes.")
    ] = None,
    source: Annotated[
        str | None, Option("--from", metavar="FILE", help="Check and total this strategy.")
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="With --from: compare it with the optimum.")
    ] = False,
    games: Annotated[bool, Option("--games", help="Print every game, not the totals.")] = False,
    tree: Annotated[bool, Option("--tree", help="Print the decision tree.")] = False,
    depth: Annotated[
        int | None, Option(metavar="N", min=1, help="The tree's first N turns.")
    ] = None,
    export: Annotated[Path | None, Option(metavar="FILE", help="Write one game a line.")] = None,
    workers: flags.Workers = None,
    style: flags.Format = "table",
) -> None:
    """The policy `optimal` gives the proven minimum of total guesses.

    Example: wordle strategy salet --policy optimal
    """
    if export:
        check_target(export, source)
    with place.open() as data:
        play = partial(
            data.strategy,
            words or [],
            policy,
            after=after or [],
            **objective.keywords,
            common=common,
            source=None if source is None else read_file(source),
            workers=workers,
        )
        rows = play(games=games, tree=tree, depth=depth, exact=exact)
        # This comes from the same search, whose notes have just been told.
        with heard():
            lines = play(games=True)["guesses"].to_pylist()
    if export:
        write_export(export, "".join(",".join(game) + "\n" for game in lines))
    is_for_reading = style == "table" and sys.stdout.isatty()
    if tree and is_for_reading:
        print_tree(rows.to_pylist())
        return
    print_arrow(rows, style)
    if is_for_reading and not games:
        lengths = Counter(map(len, lines))
        turns = range(1, max(lengths) + 1)
        counts = [lengths[turn] for turn in turns]
        print()
        print_rows(["guesses", "games", ""], zip(turns, counts, bars(counts), strict=True), style)


def score(
    place: flags.Place,
    guess: Annotated[str, Argument(help="The word played.")],
    solution: Annotated[str, Argument(help="The hidden word.")],
    letters: flags.Letters = None,
    locale: flags.Locale = None,
    fold: flags.Fold = None,
    alphabet: flags.Alphabet = None,
    style: flags.Format = "table",
) -> None:
    """Any two words will do. They are spelled by the dataset's rules, if there is a dataset and no
    flag gives other rules.

    Example: wordle score berth frail
    """
    spelling = make_spelling(letters or "grapheme", locale, fold, alphabet)
    if not (letters or locale or fold or alphabet):
        place = place.for_reading
        with nullcontext() if place.name else suppress(InputError):
            spelling = place.store.current().shape.spelling
    played, hidden = spelling.same_length(guess, solution)
    row = {
        "guess": "".join(played),
        "solution": "".join(hidden),
        "score": rules.score(played, hidden),
        "pattern": rules.marks(played, hidden),
    }
    print_records([row], style)
