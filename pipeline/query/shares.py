"""A game as players share it: a heading such as `Wordle 1,234 4/6*`, and rows of squares."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import counted
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.reader import Reader

# The puzzle's number has whatever separator the player's phone prefers.
_HEADING = re.compile(r"(?i)#?\bwordle[\s#\d.,'’🎉]*\s(\d+|X)/(\d+)(\*?)")
_LINKS = re.compile(r"(?<!\S)(?:https?://|#)\S+")
_MARKS = str.maketrans("⬛🟨🟩⬜🟦🟧", "BYGBYG", "\ufe0f\ufe0e")
_ROW = re.compile(r"[⬛🟨🟩⬜🟦🟧\ufe0f\ufe0e]+")


@dataclass(frozen=True)
class Share:
    patterns: list[str]
    is_hard: bool
    # The words that were typed beside it.
    guesses: list[str]

    def clues(self) -> list[str]:
        """The guesses with their rows. The word that won need not be among them."""
        rows, is_won = len(self.patterns), set(self.patterns[-1]) == {"G"}
        if len(self.guesses) not in (rows, rows - is_won):
            raise InputError(
                f"The share has {counted(rows, 'row')}, but beside it is "
                f"{' '.join(self.guesses)!r}. Give one guess for each row, and nothing else."
            )
        return [f"{g}:{pattern}" for g, pattern in zip(self.guesses, self.patterns, strict=False)]


def find_share(text: str, word_length: int) -> Share | None:
    """
    >>> find_share("parse\\nWordle 1,234 2/6*\\n\\n⬛🟨⬛⬛⬛\\n🟩🟩🟩🟩🟩", 5)
    Share(patterns=['BYBBB', 'GGGGG'], is_hard=True, guesses=['parse'])
    """
    headings = _HEADING.findall(text)
    items = split_clues(_LINKS.sub(" ", _HEADING.sub(" ", text)))
    patterns = [item.translate(_MARKS) for item in items if _ROW.fullmatch(item)]
    if not (headings or patterns):
        return None
    if len(headings) > 1 or "G" * word_length in patterns[:-1]:
        raise InputError("That is more than one share. Give one at a time.")
    if wrong := [pattern for pattern in patterns if len(pattern) != word_length]:
        raise InputError(
            f"A row of the share has {len(wrong[0])} squares, and this dataset's words have "
            f"{word_length} letters. Paste it again, with each row on its own line."
        )
    used, allowed, star = headings[0] if headings else (str(len(patterns)), "", "")
    if not patterns or len(patterns) != int(used if used.isdigit() else allowed):
        raise InputError(
            f"The share says {used}/{allowed} but has {counted(len(patterns), 'row')}. "
            "Paste all of it, between quotes."
        )
    return Share(patterns, bool(star), [item for item in items if not _ROW.fullmatch(item)])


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
