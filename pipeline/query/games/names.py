"""The names that players give to columns, and so which row of a table is its header."""

import re
from collections import defaultdict
from collections.abc import Sequence

from wordle_pipeline.query.games.entries import Words
from wordle_pipeline.wordlists.columns import named_for, plain
from wordle_pipeline.wordlists.records import is_date, is_figure

# Each turn with the number of its column, in order of turn.
TurnColumns = list[tuple[int, int]]

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
_OPENER = re.compile(r"opener|starter|(?:opening|start|starting) (?:word|guess)")
_NUMBERED = re.compile(r"(\D*?) ?(\d\d?)(?:st|nd|rd|th)?(?: guess| word| try)?")
_USUAL_STEMS = ("", "guess", "g", "try", "turn", "word", "attempt", "row")
_GUESSES = re.compile(
    r"(?:(?:my|all|the|player|guessed|played) ?)?"
    r"(?:guess(?:es)?|words|attempts|tries|board ?state)"
    r"(?: ?(?:played|used|guessed|made|tried|list|in order))?"
)
_PERHAPS_SOLUTION = re.compile(
    r"^(?:word|wordle)$|correct|of the day|wotd|today|hidden|mystery|actual|daily"
    r"|(?:wordle|puzzle) word"
)
_TURN = re.compile(r"(?:guess|try|turn|attempt|row|move|step) ?(?:n|no|nr|num|number|index|order)?")
_GAME = re.compile(r"\b(?:date|day|game|puzzle|wordle|player|user|name)(?:id)?\b")
_RESULT = re.compile(r"result|status|outcome|score|^guesses$|^tries$|^attempts$")
_WON = re.compile(r"(?:is |has |did )?(?:won|win|solved|success|correct)")
# Names that are words too.
_ALSO_WORDS = {"guess", "words", "tries", "score", "notes", "round", "board", "today", "index"}


def names_guesses(name: str) -> bool:
    return _GUESSES.fullmatch(plain(name)) is not None


def names_solution(name: str) -> bool:
    return named_for("solutions", [name]) is not None


def may_name_solution(name: str) -> bool:
    """Such a name may as well head a puzzle's number, or a yes or a no."""
    return _PERHAPS_SOLUTION.search(plain(name)) is not None


def names_turn(name: str) -> bool:
    return _TURN.fullmatch(plain(name)) is not None


def names_game(name: str) -> bool:
    """Whether such a column would tell one game from another."""
    return _GAME.search(plain(name)) is not None and not names_result(name)


def names_result(name: str) -> bool:
    return _RESULT.search(plain(name)) is not None


def names_win(name: str) -> bool:
    return _WON.fullmatch(plain(name)) is not None


def numbered_columns(names: Sequence[str]) -> dict[str, TurnColumns]:
    """The runs of names that count from 1, by their stems. The usual stems share an empty one."""
    by_stem = defaultdict(list)
    for column, name in enumerate(names):
        if numbered := _stem_and_turn(name):
            stem, turn = numbered
            by_stem["" if stem in _USUAL_STEMS else stem].append((turn, column))
    ordered = {stem: sorted(columns) for stem, columns in by_stem.items()}
    return {stem: run for stem, run in ordered.items() if [turn for turn, _ in run[:2]] == [1, 2]}


def usual_turn_columns(names: Sequence[str]) -> TurnColumns:
    run = numbered_columns(names).get("", [])
    # In `1,2,clint` the numbers are a game's and a turn's.
    is_data = len(run) == 2 and all(names[column].isdecimal() for _, column in run)
    return [] if is_data and not any(map(names_solution, names)) else run


def _stem_and_turn(name: str) -> tuple[str, int] | None:
    """
    >>> [_stem_and_turn(name) for name in ("Opener", "Second guess", "g3", "Versuch 4", "Date")]
    [('', 1), ('', 2), ('g', 3), ('versuch', 4), None]
    """
    parts = plain(name).split()
    if _OPENER.fullmatch(" ".join(parts)):
        return "", 1
    if parts and parts[0] in _ORDINALS:
        parts[0] = str(_ORDINALS.index(parts[0]) + 1)
    match = _NUMBERED.fullmatch(" ".join(parts))
    return (match[1], int(match[2])) if match else None


# The header


def has_known_names(cells: Sequence[str], words: Words) -> bool:
    """Whether a row is a header, by what it calls the guesses."""
    names = [cell for cell in cells if cell]
    # `guess` and `first` are words too, so a row of nothing but words is most likely a game.
    if all(map(words.is_guess, names)) and not set(map(plain, names)) <= _ALSO_WORDS:
        return False
    if usual_turn_columns(cells):
        return True
    return _could_be_header(names) and any(map(names_guesses, names))


def has_other_names(cells: Sequence[str], words: Words) -> bool:
    """Whether a row is a header in any language: few of its cells could be words of a game."""
    names = [cell for cell in cells if cell]
    if not _could_be_header(names) or names[0].startswith("#"):
        return False
    split = [words.in_cell(name)[0] for name in names]
    wordlike = [items for items in split if all(map(words.could_be_word, items))]
    return 2 * len(wordlike) < len(names) and all(len(items) <= 1 for items in wordlike)


def _could_be_header(names: Sequence[str]) -> bool:
    return len(names) > 1 and not any(is_figure(name) or is_date(name) for name in names)
