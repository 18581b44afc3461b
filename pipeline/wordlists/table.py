"""The layout of rows with columns: the header, the words and the weights."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from wordle_pipeline.base.errors import InputError, excerpt, first_few
from wordle_pipeline.base.progress import counted
from wordle_pipeline.wordlists.names import named_for, names_weights, names_words, plain
from wordle_pipeline.wordlists.source import Layout, Row, Source
from wordle_pipeline.wordlists.weights import ends_in_total, is_figure, is_number, with_weights

# A title may take this many rows above the header.
TITLE_ROWS = 10
# This many rows are enough to tell what a column holds.
SAMPLE_ROWS = 200
# Rows wider than this are bare words, not records.
MAX_COLUMNS = 100


def is_table(rows: Sequence[Row], source: Source) -> bool:
    """Whether the columns mean different things, or are all just words."""
    sample = rows[:SAMPLE_ROWS]
    wide = [row for row in sample if len(row.filled) > 1]
    if not wide or len(wide[0].cells) > MAX_COLUMNS:
        return False
    if 3 * len(wide) >= len(sample) or source.column == "1":
        figures = Counter(at for r in wide for at, cell in enumerate(r.cells) if is_figure(cell))
        if 2 * max(figures.values(), default=0) > len(wide):
            return len(wide) > 1 or len(wide[0].filled) == 2 or source.known is not None
        if source.column or source.header:
            return True
    cells = [cell for row in sample for cell in row.filled]
    if source.header is False:
        return False
    if len(set(map(source.tiles, cells))) == 1 and all(map(source.is_word, cells)):
        if names_words(cells[0]) and len(wide) == len(sample) > 1:
            raise header_in_doubt(sample[0], source)
        return False
    # In a run of words of many lengths `answer` is just one more, so ask for a second sign.
    at = _named_header(sample, source)
    return at is not None and (
        any(map(names_weights, sample[at].filled))
        or {len(row.cells) for row in sample[at + 1 :]} == {len(sample[at].cells)}
    )


def table_layout(
    rows: Sequence[Row], source: Source, point: str = ".", names: Sequence[str] = ()
) -> Layout:
    """`point` is the format's usual decimal mark. Records come with the `names` of their cells."""
    notes = []
    if not names and (at := _find_header(rows, source)) is not None:
        names, title = rows[at].cells, f", below {counted(at, 'title row')}" if at else ""
        choice = f"read {excerpt(', '.join(rows[at].filled))} as a header{title}"
        notes.append(source.note(choice, "--no-header reads it as data"))
        rows = [row for row in rows[at + 1 :] if row.cells != names]
    elif titles := list(takewhile(_is_title, () if names else rows[:TITLE_ROWS])):
        notes.append(source.note(f"read {excerpt(titles[0].filled[0])} as a title"))
        rows = rows[len(titles) :]
    if not any(row.filled for row in rows):
        return Layout([], notes=notes)

    words = _word_column(names, rows, source)
    listed = [row for row in rows if row.cell(words)]
    if len(listed) < len(rows):
        notes.append(
            source.note(f"passed over {counted(len(rows) - len(listed), 'row')} with no word")
        )
    if ends_in_total(listed, words):
        notes.append(source.note("read the last row as the sum of the others"))
        listed.pop()
    weights = _weight_column(names, listed, words, source)
    # An unquoted comma would otherwise cut a weight short, or move a word along, unnoticed.
    for row in rows if names and (words or weights) else ():
        if any(row.cells[len(names) :]):
            cause = f"{excerpt(', '.join(row.filled))} has more cells than the header"
            raise source.error(
                cause, "Put quotes round any cell that holds the separator.", row.line
            )
    is_by_role = sum(map(names_words, names)) > 1
    layout = Layout(listed, words, notes=notes, is_by_role=is_by_role)
    found = f"words are in column {_label(names, words)}"
    if not source.is_weighed:
        notes.append(
            source.note(found, "only the solutions' weights count" * (weights is not None))
        )
    elif weights is None or not any(row.cell(weights) for row in listed):
        notes.append(source.note(f"{found}, with no weights", "--weight-column can name some"))
    else:
        notes.append(source.note(f"{found}, and weights in column {_label(names, weights)}"))
        return with_weights(layout, weights, source, point)
    return layout


def header_in_doubt(row: Row, source: Source) -> InputError:
    cause = f"{excerpt(', '.join(row.filled))} may be a header or playable words"
    return source.error(cause, "Say which with --header or --no-header.", row.line)


def usual_length(words: Sequence[str], source: Source) -> int | None:
    return Counter(map(source.tiles, words)).most_common(1)[0][0] if words else None


def _find_header(rows: Sequence[Row], source: Source) -> int | None:
    """From the surest sign to the least."""
    if source.header is False:
        return None
    top, sample = rows[: TITLE_ROWS + 1], rows[:SAMPLE_ROWS]
    chosen = {plain(name) for name in (source.column, source.weight_column) if name}
    known = [
        sum(
            plain(n) in chosen or names_words(n) or names_weights(n)
            for n in row.filled
            if not is_number(n)
        )
        for row in top
    ]
    # A figure here and there, as in a definition, says nothing of where the data start.
    lower = sample[len(sample) // 2 :]
    figures = Counter(at for row in lower for at, cell in enumerate(row.cells) if is_figure(cell))
    columns = [column for column, count in figures.items() if 2 * count >= len(lower)]
    wide = [at for at, row in enumerate(top) if len(row.filled) > 1]
    filled = [at for at in wide if any(is_figure(top[at].cell(column)) for column in columns)]
    if not filled:
        at = _named_header(sample, source)
        return 0 if at is None and source.header else at
    if sure := [at for at in wide if known[at] > 1 and at not in filled]:
        return sure[0]
    data = filled[0]
    # Above the first figure, the last wide row is a header in any language.
    if above := wide[: wide.index(data)]:
        if named := [at for at in above if known[at]]:
            return named[-1]
        # Unknown names may as well be a word whose weight is missing, as in `cigar,n/a`.
        for name, cell in zip(top[above[-1]].cells, top[data].cells, strict=False):
            is_alike = source.is_word(name) and source.is_word(cell) and len(name) == len(cell)
            if is_alike and not source.header:
                raise header_in_doubt(top[above[-1]], source)
        return above[-1]
    # A data frame's export leaves its index column unnamed.
    is_index = data == 1 and len(top[0].cells) > 1 and not top[0].cells[0]
    return 0 if source.header or (is_index and not is_figure(top[0].filled[0])) else None


def _named_header(sample: Sequence[Row], source: Source) -> int | None:
    """With no figures to go by, a header must name the words' column and come before any word.

    So neither `rhyme two words that end alike` nor a later `lexis,words` is one.
    """
    is_numbered = (source.column or "").isdecimal()
    column = max(int(source.column or 1) - 1, 0) if is_numbered else 0
    usual = usual_length([row.cell(column) for row in sample[1:]], source)
    is_among_words = False
    for at, row in enumerate(sample[: TITLE_ROWS + 1]):
        if len(row.filled) > 1:
            names = [row.cell(column)] if is_numbered else row.filled
            is_chosen = source.column and plain(source.column) in map(plain, names)
            if is_chosen or (any(map(names_words, names)) and not is_among_words):
                return at
            cell = row.cell(column)
            is_among_words |= source.is_word(cell) and source.tiles(cell) == usual
    return None


def _is_title(row: Row) -> bool:
    return len(row.filled) == 1 and " " in row.filled[0]


def _word_column(names: Sequence[str], rows: Sequence[Row], source: Source) -> int:
    if source.column:
        return _chosen_column(source.column, "--column", names, rows, source)
    named = [name for name in names if names_words(name)]
    if name := named[0] if len(named) == 1 else named_for(source.role, named):
        return names.index(name)
    wordy = _columns_of(source.is_word, rows)
    if source.known is not None:
        # Beside `Mar 01 2024 Day 986`, the answers are the column with the most known words.
        found = [{source.spelling.normalise(row.cell(c)) for row in rows} for c in wordy]
        counts = [sum(word in source.known for word in words) for words in found]
        wordy = [c for c, count in zip(wordy, counts, strict=True) if count == max(counts)]
    if len(wordy) != 1:
        choices = first_few([_label(names, column) for column in wordy])
        doubt = f"columns {choices} could each hold the words" if wordy else "no column holds words"
        raise source.error(doubt, "Choose one with --column, by name or number, or --column all.")
    return wordy[0]


def _weight_column(
    names: Sequence[str], rows: Sequence[Row], words: int, source: Source
) -> int | None:
    if source.weight_column == "none" or not rows:
        return None
    if source.weight_column and source.is_weighed:
        return _chosen_column(source.weight_column, "--weight-column", names, rows, source)
    if names:
        columns = [column for column, name in enumerate(names) if names_weights(name)]
    else:
        columns = [c for c in _columns_of(is_number, rows) if c > words or not _counts_up(c, rows)]
    columns = [column for column in columns if column != words]
    if len(columns) > 1 and source.is_weighed:
        choices = first_few([_label(names, column) for column in columns])
        remedy = "Choose one with --weight-column, or pass --weight-column none."
        raise source.error(f"columns {choices} could each hold the weights", remedy)
    return columns[0] if columns else None


def _chosen_column(
    choice: str, flag: str, names: Sequence[str], rows: Sequence[Row], source: Source
) -> int:
    if (plain_names := list(map(plain, names))).count(plain(choice)) == 1:
        return plain_names.index(plain(choice))
    numbers = [str(column + 1) for column in range(max(len(row.cells) for row in rows))]
    if choice in numbers:
        return numbers.index(choice)
    choices = first_few([excerpt(name) for name in names if name] or numbers, limit=20)
    raise source.error(f"{flag} {choice!r} names no single column", f"Choose from {choices}.")


def _columns_of(kind: Callable[[str], bool], rows: Sequence[Row]) -> list[int]:
    """The columns in which most of the filled cells are of this kind."""
    sample = rows[:SAMPLE_ROWS]
    columns = (
        [cell for row in sample if (cell := row.cell(column))]
        for column in range(min(MAX_COLUMNS, max(len(row.cells) for row in sample)))
    )
    return [at for at, cells in enumerate(columns) if len(cells) < 2 * sum(map(kind, cells))]


def _counts_up(column: int, rows: Sequence[Row]) -> bool:
    """Whether a column merely numbers the rows, in whatever order they now stand."""
    cells = {row.cell(column).rstrip(".") for row in rows}
    return any(cells == set(map(str, range(start, start + len(rows)))) for start in (0, 1))


def _label(names: Sequence[str], column: int) -> str:
    return excerpt(names[column]) if any(names[column : column + 1]) else str(column + 1)
