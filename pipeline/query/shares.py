"""A game as players share it: a heading such as `Wordle 1,234 4/6*`, and rows of squares."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from wordle_pipeline import sql
from wordle_pipeline.base.errors import ColoursError, InputError, excerpt
from wordle_pipeline.base.notes import Note, Topic, counted
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.scoring.colours import ANY_SQUARE, as_pattern, squares_of
from wordle_pipeline.wordlists.spelling import Spelling

_TILE = f"[{ANY_SQUARE}][\ufe0f\ufe0e]*"
# No word has one letter, so a square by itself is an ornament.
_ROW = re.compile(f"((?:{_TILE}){{2,}})")
_COUNT = r"(?<![\w/])(?P<used>\d\d?|X|-)/(?P<allowed>\d\d?)(?![\w/])(?P<star>\*?)"
# A game's name and the puzzle's number, with whatever separator the player's phone prefers.
_HEADING = re.compile(
    rf"(?i)(?:(?:#?wordle|(?<!\S)\S{{1,30}}\s+#?\d)[\s#\d.,'’🎉]{{0,20}}\s)?{_COUNT}"
)
# Such as a bot's `Skill 80/99`, whose first word may well be a guess.
_RATING = re.compile(r"(?<!\S)\S+\s+\d+/\d+")
_CLUE = re.compile(rf"(?i)(?<![^\s,;])[^\s,;:]+:(?:[BYG012._x-]{{3,}}|{_ROW.pattern})(?![^\s,;])")


@dataclass(frozen=True)
class Share:
    patterns: list[str]
    is_hard: bool
    # The words that were typed beside it.
    guesses: list[str]
    # What else was beside it, and was ignored.
    notes: list[Note]

    def clues(self) -> list[str]:
        """The guesses with their rows. The word that won need not be among them."""
        rows = len(self.patterns)
        if len(self.guesses) not in _guess_counts(self.patterns):
            raise InputError(
                f"The share has {counted(rows, 'row')}, but beside it is "
                f"{' '.join(self.guesses)!r}. Give one guess for each row."
            )
        return [f"{g}:{pattern}" for g, pattern in zip(self.guesses, self.patterns, strict=False)]


def read_game(reader: Reader, text: str) -> tuple[list[str], Share | None]:
    """The guesses of a game as it was typed or pasted, and its share if it has one."""
    share = find_share(reader, text)
    return share.guesses if share else reader.build.shape.spelling.guesses_in(text), share


def find_share(reader: Reader, text: str) -> Share | None:
    """Rows of squares are the share, and the last count before them is its heading."""
    pieces = _ROW.split(_CLUE.sub("", text))
    patterns = _patterns(pieces[1::2])
    named = [found for found in _HEADING.finditer(text) if "wordle" in found[0].lower()]
    if not (patterns or named):
        return None
    won, others = "G" * reader.build.shape.word_length, pieces[::2]
    if clue := _CLUE.search(text):
        raise InputError(f"Give clues or a share, not both. Leave out {clue[0]}, or its colours.")
    if len(named) > 1 or won in patterns[:-1]:
        raise InputError("That is more than one share. Give one at a time.")
    if wrong := [pattern for pattern in patterns if len(pattern) != len(won)]:
        raise InputError(
            f"A row of the share has {len(wrong[0])} squares, and this dataset's words have "
            f"{len(won)} letters. Paste it again, with each row on its own line."
        )
    for row, pattern in enumerate(patterns, start=1):
        if pattern.replace("G", "") == "Y":
            raise ColoursError(
                f"No word gives the colours of row {row} of the share, {pattern}: one letter "
                "cannot be misplaced alone. Paste it again, as the game gave it."
            )
    headings = named or list(_HEADING.finditer(others[0]))
    if heading := headings[-1] if headings else None:
        _check_count(heading["used"].upper().replace("-", "X"), heading["allowed"], patterns, won)
        others = [piece.replace(heading[0], " ") for piece in others]
    is_hard = bool(heading and heading["star"])
    return Share(patterns, is_hard, *_guesses(reader, others, _guess_counts(patterns)))


def _patterns(rows: list[str]) -> list[str]:
    squares = squares_of("".join(rows))
    patterns = [as_pattern(row, squares) for row in rows]
    if "" in patterns:
        raise InputError(
            f"The share's row {rows[patterns.index('')]} is not in Wordle's colours or in Sutom's. "
            "Give clues such as crane:BYBBG, with B for absent, Y for misplaced and G for right."
        )
    return patterns


def _guess_counts(patterns: list[str]) -> set[int]:
    """There is a guess for each row, except that the one that won may be left out."""
    if set(patterns[-1]) == {"G"}:
        return {len(patterns), len(patterns) - 1}
    return {len(patterns)}


def _check_count(used: str, allowed: str, patterns: list[str], won: str) -> None:
    says = f"The share says {used}/{allowed}"
    if not patterns or len(patterns) != int(allowed if used == "X" else used):
        rows = counted(len(patterns), "row")
        raise InputError(f"{says} but has {rows}. Paste all of it, between quotes.")
    if (patterns[-1] == won) == (used == "X"):
        raise InputError(
            f"{says}, but its last row reads as {patterns[-1]}, with 🟩 or 🟧 for green and 🟨, 🟦 "
            "or 🟪 for yellow. If the game has other colours, give clues such as crane:BYBBG."
        )


def _guesses(reader: Reader, texts: list[str], counts: set[int]) -> tuple[list[str], list[Note]]:
    """The run of guesses that matches the rows in number, in the text around and between them."""
    shape, ratings = reader.build.shape, _RATING.findall(texts[-1])
    items = shape.spelling.guesses_in(" ".join([*texts[:-1], _RATING.sub(" ", texts[-1])]))
    known = set(reader.column("select word from words where is_guess"))
    items = [item for item in items if shape.spelling.unmarked(item)]
    spelt = [shape.spelling.normalise(shape.spelling.unmarked(item)) for item in items]
    # Counts and dashes beside the rows, links and tags part no guesses.
    words = [w for w in spelt if w in known or not re.fullmatch(r"[\d\W]*|#.*|\w+://.*", w)]
    runs = [[*run] for is_known, run in groupby(words, known.__contains__) if is_known]
    fitting = [run for run in runs if len(run) in counts]
    if len(fitting) != 1 and (beside := _one_after_each_row(texts[1:], shape.spelling, known)):
        fitting = [beside]
    if len(fitting) > 1:
        choices = " or ".join(map(" ".join, fitting))
        raise InputError(f"The share's guesses could be {choices}. Leave out the other words.")
    # Where nothing but words was typed, they were meant as guesses, so a slip must be reported.
    if all(
        shape.spelling.is_word(w) and len(shape.spelling.split(w)) == shape.word_length
        for w in words
    ):
        fitting = [words]
    [guesses] = fitting or [[]]
    ignored = [item for item, word in zip(items, spelt, strict=True) if word not in guesses]
    if not (ignored or ratings):
        return guesses, []
    took = f"took {' '.join(guesses)} for its guesses" if guesses else "found no guesses"
    text = f"Beside the share, {took}, and ignored {excerpt(' '.join(ignored + ratings))}."
    return guesses, [Note(text, topic=Topic.READING)]


def _one_after_each_row(texts: list[str], spelling: Spelling, known: set[str]) -> list[str]:
    """Some helpers write more after each guess, as in `PARSE (87 words left)`."""
    lines = [split_clues(text.partition("\n")[0]) for text in texts]
    firsts = [next(filter(None, map(spelling.unmarked, items)), "") for items in lines]
    words = list(map(spelling.normalise, firsts))
    return words if len(words) > 1 and known.issuperset(words) else []


def could_have_made(reader: Reader, share: Share) -> set[str]:
    """The solutions for which some guesses, legal in the share's mode, give these rows."""
    if not share.is_hard:
        return set(reader.column(sql.load("queries/share_solutions"), share.patterns))
    # A guess holds the letters that were shown before just if its own row shows them again.
    greens = [{at for at, mark in enumerate(row) if mark == "G"} for row in share.patterns]
    if not all(earlier <= later for earlier, later in pairwise(greens)):
        return set()
    shown: dict[str, dict[str, list[Counter[str]]]] = defaultdict(lambda: defaultdict(list))
    for row in reader.table(sql.load("queries/share_letters"), [share.patterns]).to_pylist():
        shown[row["solution"]][row["pattern"]].append(Counter(row["shown"]))

    def can_be_played(rows: dict[str, list[Counter[str]]]) -> bool:
        reached: list[Counter[str]] = [Counter()]
        for pattern in share.patterns:
            reached = [now for now in rows[pattern] if any(before <= now for before in reached)]
        return bool(reached)

    return {solution for solution, rows in shown.items() if can_be_played(rows)}
