"""The ways in which people write a score's colours. The macro `to_score` reads the same ways."""

import re

# Every coloured square or circle that a game might share, known here or not.
ANY_SQUARE = "⬛⬜🟥🟧🟨🟩🟦🟪🟫⚫⚪🔴🟠🟡🟢🔵🟣🟤"
# Pasting adds these to a square, unseen.
_INVISIBLE = "\ufe0f\ufe0e"
# Dark, light and high contrast, and Nerdle's purple.
_USUAL = str.maketrans("⬛🟨🟩⬜🟦🟧🟪", "BYGBYGY", _INVISIBLE)
_SUTOM = str.maketrans("🟦🟡🟥", "BYG", _INVISIBLE)
_TYPED = str.maketrans("012.-_X", "BYGBBBB")


def squares_of(text: str) -> dict[int, int | None]:
    """What each square means in a text, for `str.translate`.

    Blue is yellow in high contrast, but grey in Sutom, which is known by its other two colours.
    """
    found = set(ANY_SQUARE).intersection(text)
    is_sutom = found - {"🟦"} and found <= set("🟦🟡🟥")
    return _SUTOM if is_sutom else _USUAL


def as_pattern(text: str, squares: dict[int, int | None] | None = None) -> str:
    """The colours as B, Y and G, or nothing if the text is not all tiles.

    >>> [as_pattern(text) for text in ("..y-G", "00102", "⬛🟦🟧", "🟥🟡🟦", "🟥🟨🟩", "crane")]
    ['BBYBG', 'BBYBG', 'BYG', 'GYB', '', '']
    """
    pattern = text.strip().upper().translate(squares or squares_of(text)).translate(_TYPED)
    return pattern if re.fullmatch("[BYG]+", pattern) else ""
