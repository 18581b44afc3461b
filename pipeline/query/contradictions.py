"""Clues that no word could give together, whatever the lists.

The macro `internal.clues` has already refused any clue that is impossible by itself.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Clue(NamedTuple):
    letters: Sequence[str]
    pattern: str

    def __str__(self) -> str:
        return f"{''.join(self.letters)}:{self.pattern}"


def explain_contradiction(clues: Sequence[Clue]) -> str | None:
    """A sentence that names as few of the clues as contradict each other, if any do."""
    if contradiction(clues) is None:
        return None
    suspects = list(clues)
    for clue in clues:
        others = [other for other in suspects if other is not clue]
        if contradiction(others):
            suspects = others
    named = " and ".join(map(str, suspects))
    return f"No word at all gives {named} together: {contradiction(suspects)}."


def contradiction(clues: Sequence[Clue]) -> str | None:
    """Why no word gives all these clues, if none does.

    >>> contradiction([Clue("crane", "GBBBB"), Clue("slick", "BBBBB")])
    'they disagree on how often c occurs'
    """
    greens: dict[int, str] = {}
    barred: set[tuple[int, str]] = set()
    # How often each letter must occur, and how often it may.
    least, most = Counter[str](), dict[str, int]()
    for letters, pattern in clues:
        tiles = list(zip(letters, pattern, strict=True))
        shown = Counter(letter for letter, colour in tiles if colour != "B")
        least |= shown
        for place, (letter, colour) in enumerate(tiles):
            if colour != "G":
                barred.add((place, letter))
            elif greens.setdefault(place, letter) != letter:
                return f"tile {place + 1} is green for both {greens[place]} and {letter}"
            if colour == "B":
                most[letter] = min(shown[letter], most.get(letter, len(tiles)))

    for place, letter in greens.items():
        if (place, letter) in barred:
            return f"{letter} is green in tile {place + 1} in one row, and not in another"
    placed = Counter(greens.values())
    for letter, count in (least | placed).items():
        if count > most.get(letter, count):
            return f"they disagree on how often {letter} occurs"

    open_places = [p for p in range(len(clues[0].letters)) if p not in greens] if clues else []
    if homeless := _unplaceable(list((least - placed).elements()), open_places, barred):
        return f"they leave no place for the yellow {homeless}"
    return None


def _unplaceable(letters: list[str], places: list[int], barred: set[tuple[int, str]]) -> str | None:
    """A letter that is left over, however the letters are matched to the places."""
    holders: dict[int, str] = {}

    def seat(letter: str, tried: set[int]) -> bool:
        """Take an empty place, or one whose holder can move."""
        for place in places:
            if place not in tried and (place, letter) not in barred:
                tried.add(place)
                if place not in holders or seat(holders[place], tried):
                    holders[place] = letter
                    return True
        return False

    return next((letter for letter in letters if not seat(letter, set())), None)
