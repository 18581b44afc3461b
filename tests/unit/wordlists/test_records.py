"""The reader that lists, past answers and games share."""

import time

import pytest

from wordle_pipeline import InputError
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.wordlists.records import read_table, script_arrays


def rows_in(text, **hints):
    return [tuple(row) for row in read_table(TextFile("a.csv", text), **hints).rows()]


def has_guesses(names):
    return "guesses" in names


@pytest.mark.parametrize("is_header", [None, has_guesses])
def test_a_row_has_the_line_on_which_it_starts(is_header):
    text = 'note,guesses\n\n"two\nlines",cigar\n,\nlast,humph\n'
    expected = [(3, ["two\nlines", "cigar"]), (6, ["last", "humph"])]
    assert rows_in(text, is_header=is_header)[-2:] == expected


@pytest.mark.parametrize("is_header", [None, has_guesses])
def test_a_quote_that_is_never_closed_is_named_by_its_line(is_header):
    text = 'note,guesses\na,cigar\nb,"humph\nc,awake\n'
    with pytest.raises(InputError, match=r"a\.csv, line 3: not valid CSV"):
        rows_in(text, is_header=is_header)


def test_a_known_header_shows_the_delimiter_whatever_the_rows_hold():
    text = '"My year\nday,guesses\n1,cigar;humph\nday,guesses\n2,awake;blush\n'
    expected = [(3, ["1", "cigar;humph"]), (5, ["2", "awake;blush"])]
    assert rows_in(text, is_header=has_guesses) == expected


def test_below_a_known_header_a_hash_starts_no_comment():
    text = "guesses,note\ncigar,my # one\n"
    assert rows_in(text, is_header=has_guesses) == [(2, ["cigar", "my # one"])]
    assert rows_in(text)[-1] == (2, ["cigar", "my"])


@pytest.mark.parametrize(
    "read",
    [
        lambda: rows_in(("cigar" + "\t" * 5000 + "\n") * 200),
        lambda: rows_in(("cigar" + " #" * 2400 + '"\n') * 200),
        lambda: script_arrays(TextFile("a.js", ('a=["cigar"];' + "\n" * 20) * 30_000)),
    ],
    ids=["padded rows", "hashes before a quote", "many arrays"],
)
def test_no_text_is_searched_again_for_each_of_its_parts(read):
    start = time.process_time()
    assert read()
    assert time.process_time() - start < 3
