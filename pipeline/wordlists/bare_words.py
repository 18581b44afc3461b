"""The layout of rows in which every cell is a word."""

from collections import Counter
from collections.abc import Sequence

from wordle_pipeline.base.errors import excerpt
from wordle_pipeline.wordlists.names import names_words, plain
from wordle_pipeline.wordlists.source import Layout, Row, Source
from wordle_pipeline.wordlists.table import SAMPLE_ROWS, TITLE_ROWS, header_in_doubt, usual_length


def bare_layout(rows: Sequence[Row], source: Source) -> Layout:
    """All that is left to find is a title or a header."""
    if source.header is False or not rows:
        return Layout(rows)
    below = [row.cells[0] for row in rows[1:SAMPLE_ROWS]]
    usual = usual_length(below, source)
    for at, row in enumerate(rows[: TITLE_ROWS + 1]):
        text = " ".join(row.cells)
        playable = source.is_word(row.cells[0]) and source.tiles(row.cells[0]) == usual
        chosen = source.column and plain(text) == plain(source.column)
        if chosen or names_words(text):
            # Spreadsheets have headers and text files seldom do.
            expected = chosen or at > 0 or source.header or source.has_suffix(".csv", ".tsv")
            if playable and not expected:
                note = source.note(
                    f"read {excerpt(text)} as a word", "--header reads it as a header"
                )
                return Layout(rows, notes=[note])
            note = source.note(
                f"read {excerpt(text)} as a header", "--no-header reads it as a word"
            )
            return Layout(rows[at + 1 :], notes=[note])
        if playable:
            break
    if source.header:
        text = " ".join(rows[0].cells)
        return Layout(rows[1:], notes=[source.note(f"read {excerpt(text)} as a header")])
    # In a game of numbers, `prime` would pass for one more word.
    has_no_letters = below and not any(map(str.isalpha, "".join(below)))
    if source.spelling.alphabet and rows[0].cells[0].isalpha() and has_no_letters:
        raise header_in_doubt(rows[0], source)
    return Layout(rows)


def refuse_head_words(rows: Sequence[Row], is_set_off: bool, source: Source) -> None:
    """A dictionary has many words a line too, but only the first of each belongs to its list.

    `is_set_off` says that a tab, a colon or the like follows the first word of most lines.
    """
    wide = [row.cells for row in rows[:SAMPLE_ROWS] if len(row.cells) > 1]
    heads, rest = [cells[0] for cells in wide], [word for cells in wide for word in cells[1:]]
    usual = usual_length(heads, source)
    if len(wide) < 2 or 3 * sum(source.tiles(word) != usual for word in rest) <= len(rest):
        return
    # Where --length drops all the rest, as with `flour noun`, both readings agree.
    if not any(source.keeps(word) for row in rows for word in row.cells[1:]):
        return
    if (
        is_set_off
        or len(set(map(source.tiles, heads))) == 1
        or (all(map(str.isupper, heads)) and not all(map(str.isupper, rest)))
        # Prose repeats its small words, and a list has no reason to.
        or max(Counter(rest).values()) > 2
    ):
        raise source.error(
            f"each line's first word, such as {excerpt(heads[0])}, is unlike the rest of the line",
            "Pass --column 1 for just the first words, or --column all for every word.",
        )
