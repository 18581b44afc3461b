"""Whether rows have columns, and which row names them."""

from collections.abc import Callable, Sequence

from wordle_pipeline.base.errors import InputError, excerpt
from wordle_pipeline.wordlists.names import names_weights, names_words, plain
from wordle_pipeline.wordlists.source import MAX_COLUMNS, SAMPLE_ROWS, TITLE_ROWS, Row, Source
from wordle_pipeline.wordlists.weights import is_figure, is_number


def columns_of(kind: Callable[[str], bool], rows: Sequence[Row], share: float = 0.5) -> list[int]:
    """The columns in which over this share of the filled cells are of some kind."""
    sample = rows[:SAMPLE_ROWS]
    width = min(MAX_COLUMNS, max((len(row.cells) for row in sample), default=0))
    columns = ([cell for row in sample if (cell := row.cell(at))] for at in range(width))
    return [at for at, cells in enumerate(columns) if sum(map(kind, cells)) > share * len(cells)]


def has_columns(sample: Sequence[Row], source: Source) -> bool:
    """Whether the columns mean different things, or are all just words."""
    wide = [row for row in sample if len(row.filled) > 1]
    if not wide or len(wide[0].cells) > MAX_COLUMNS:
        return False
    if 3 * len(wide) >= len(sample) or source.column == "1":
        if _figures(wide):
            return len(wide) > 1 or len(wide[0].filled) == 2 or bool(source.known)
        if source.column or source.header:
            return True
    cells = [cell for row in sample for cell in row.filled]
    if len(set(map(source.tiles, cells))) == 1 and all(map(source.is_word, cells)):
        if source.header is None and names_words(cells[0]) and len(wide) == len(sample) > 1:
            raise _in_doubt(sample[0], source)
        return False
    # In a run of words of many lengths `answer` is just one more, so ask for a second sign.
    if source.header is False or (at := _named(sample, source, True)) is None:
        return False
    widths = {len(row.cells) for row in sample[at + 1 :]}
    return any(map(names_weights, sample[at].cells)) or widths == {len(sample[at].cells)}


def find_header(rows: Sequence[Row], source: Source, has_columns: bool) -> int | None:
    if source.header is False or not rows:
        return None
    top, sample = rows[: TITLE_ROWS + 1], rows[:SAMPLE_ROWS]
    # A figure here and there, as in a definition, says nothing of where the data start.
    figures = _figures(sample[len(sample) // 2 :]) if has_columns else []
    wide = [at for at, row in enumerate(top) if len(row.filled) > 1]
    data = [at for at in wide if any(is_figure(top[at].cell(column)) for column in figures)]
    if not data:
        at = _named(sample, source, has_columns)
        first, below = top[0].cells[0], [row.cells[0] for row in sample[1:]]
        if has_columns or source.header:
            return at or 0 if source.header else at
        # In a game of numbers, `prime` would pass for one more word.
        if at is None and first.isalpha() and below and not any(map(str.isalpha, "".join(below))):
            raise _in_doubt(top[0], source)
        # Spreadsheets have headers, and text files seldom do.
        is_playable = source.is_word(first) and source.tiles(first) == source.usual_length(below)
        if at == 0 and is_playable and not (source.column or source.has_suffix(".csv", ".tsv")):
            source.tell(f"read {excerpt(first)} as a word", "--header reads it as a header")
            return None
        return at
    chosen = {plain(name) for name in (source.column, source.weight_column) if name}
    known = [
        sum(plain(n) in chosen or names_words(n) or names_weights(n) for n in names)
        for names in ([n for n in row.filled if not is_number(n)] for row in top)
    ]
    above = wide[: wide.index(data[0])]
    sure = [at for at in wide if known[at] > 1 and at not in data]
    if named := sure or [at for at in reversed(above) if known[at]]:
        return named[0]
    if not above:
        # A data frame's export leaves its index column unnamed.
        is_index = data[0] == 1 and top[0].cells[1:] and not top[0].cells[0]
        return 0 if source.header or (is_index and not is_figure(top[0].filled[0])) else None
    # Above the first figure, the last wide row is a header in any language. But unknown names may
    # as well be a word whose weight is missing, as in `cigar,n/a`.
    for name, cell in zip(top[above[-1]].cells, top[data[0]].cells, strict=False):
        if len(name) == len(cell) and all(map(source.is_word, (name, cell))) and not source.header:
            raise _in_doubt(top[above[-1]], source)
    return above[-1]


def _figures(rows: Sequence[Row]) -> list[int]:
    columns = columns_of(is_figure, rows, 0)
    return [at for at in columns if 2 * sum(is_figure(row.cell(at)) for row in rows) >= len(rows)]


def _named(sample: Sequence[Row], source: Source, has_columns: bool) -> int | None:
    """With no figures to go by, a header must name the words' column and come before any word.

    So neither `rhyme two words that end alike` nor a later `lexis,words` is one.
    """
    is_numbered = has_columns and (source.column or "").isdecimal()
    column = max(int(source.column or 1) - 1, 0) if is_numbered else 0
    usual = source.usual_length(row.cell(column) for row in sample[1:])
    for at, row in enumerate(sample[: TITLE_ROWS + 1]):
        if len(row.filled) > has_columns:
            names = [row.cell(column)] if is_numbered else row.filled
            for name in names if has_columns else [" ".join(names)]:
                if names_words(name) or (source.column and plain(source.column) == plain(name)):
                    return at
            if source.is_word(row.cell(column)) and source.tiles(row.cell(column)) == usual:
                break
    return None


def _in_doubt(row: Row, source: Source) -> InputError:
    cause = f"{excerpt(', '.join(row.filled))} may be a header or playable words"
    return source.error(cause, "Say which with --header or --no-header.", row.line)
