"""A list that cannot be read for certain gets a message with the cause and the remedy."""

import gzip
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.advice import FLAG

from wordle_pipeline import InputError, rank
from wordle_pipeline.wordlists import forms
from wordle_pipeline.wordlists.read import ListOptions, load_lists

ERRORS = {
    "empty": ("", ["a.txt", "empty"]),
    "only comments": ("# none\n\n", ["empty"]),
    "only a header": ("word,count\n", ["empty"]),
    "empty json": ("[]", ["empty"]),
    "cp1252": ("cigar\npöytä\n".encode("cp1252"), ["line 2", "--encoding"]),
    "binary": (b"\x7fELF\x00\x00\x01", ["--encoding"]),
    "workbook": (b"PK\x03\x04....", ["CSV"]),
    "cut gzip": (gzip.compress(b"cigar\n" * 99)[:-9], ["gzip"]),
    "mixed lengths": ("cigar\nrebut\nox\n", ["1 word of 2 letters", "2 words of 5", "--length"]),
    "one letter": ("a\nb\n", ["2 to 15"]),
    "sixteen letters": ("a" * 16, ["2 to 15"]),
    "a stray quote": ('cigar\nshave"\n', ["a.txt, line 2", "'shave\"'", "--skip-invalid"]),
    "script leftovers": ('"cigar","shave"],Ta=["aahed","aalii"', ["line 1", "Ta=["]),
    "many invalid": ("cigar\n" + "b4d\n" * 9, ["line 6", "9 invalid entries"]),
    "a rule of dashes": ("-----\ncigar\nrebut\n", ["line 1", "'-----'"]),
    "outer apostrophe": ("'twas\ncigar\n", ["line 1", "inner apostrophe"]),
    "invisible": ("cigar\nre\u200bbut\n", ["line 2", "\\u200b"]),
    "a phrase": ("cigar\nrebut\nice cream\n", ["line 3", "'ice cream'"]),
    "invalid in json": ('[\n"cigar",\n"b4d"]', ["line 3", "'b4d'"]),
    "not text in json": ('["cigar", false]', ["'false' is not a quoted word"]),
    "cut json": ('["cigar",\n"rebut"', ["line 2", "not valid JSON"]),
    "json then more": ('["cigar"],Ta=["aahed"]', ["not valid JSON", "'Ta'"]),
    "deep json": ("[" * 100_000, ["nested"]),
    "several arrays": ('{"easy": ["cigar"], "hard": ["rebut"]}', ["'easy', 'hard'", "--column"]),
    "several script arrays": ('var La=["cigar"],Ta=["rebut"]', ["'La', 'Ta'", "--column"]),
    "invalid in a script": ('\nvar n = [1];\nvar a = ["cigar",\n"b4d"]', ["line 4", "'b4d'"]),
    "cut json in a script": ('\nvar a = ["cigar",\n{"a"]', ["line 3", "not valid JSON"]),
    "a spread in a script": ('const a = [...b, "cigar"]', ["'...b' is not a quoted word"]),
    "a script without words": ("const a = 1", ["no array"]),
    "two word columns": ("cigar,smoke,1\nrebut,argue,2\n", ["columns 1, 2", "--column"]),
    "two weight columns": ("word,count,freq\ncigar,1,2\n", ["--weight-column"]),
    "a playable row of headers": ("guess,notes\ncigar,smoke\n", ["--header", "--no-header"]),
    "negative weight": ("cigar,1\nrebut,-2\n", ["line 2", "negative"]),
    "nan weight": ("cigar,nan\nrebut,2\n", ["line 1", "not finite"]),
    "infinite weight": ('{"cigar": Infinity}', ["not finite"]),
    "overflowing weights": ("cigar,1e308\nrebut,1e308\n", ["below 1e300"]),
    "zero weights": ("cigar,0\nrebut,0\n", ["all zero"]),
    "missing weight": ("word,count\ncigar,1\nrebut,\n", ["line 3", "no weight"]),
    "text for a weight": ("word,count\ncigar,1\nrebut,lots\n", ["line 3", "'lots'"]),
    "ambiguous weight": ("cigar\t1,234\nrebut\t5\n", ["line 1", "1,234 is ambiguous"]),
    "points that may group thousands": ("cigar\t12\nrebut\t3.500\n", ["3.500", "--decimal"]),
    "a bad first row": ("cigar,n/a\nrebut,2\nsissy,3\n", ["line 1", "--no-header"]),
    "mixed decimals": ("cigar;1,5\nrebut;2.5\n", ["decimal points and commas"]),
    "unquoted decimal comma": ("word,count\ncigar,1,5\n", ["line 2", "more cells"]),
    "a header cut at a hash": ("Word Game # Count\ncigar 1 30\nrebut 2 10\n", ["more cells"]),
    "two numbers and no header": ("cigar,7,30\nrebut,9,10\n", ["columns 2, 3", "--weight-column"]),
    "a short row": ("5 1/2 cigar\n7 2/2 rebut\n8 sissy\n", ["line 3", "a cell is missing"]),
    "unclosed quote": (
        'word,count\ncigar,1\nsissy,2\nawake,3\n"rebut,2\nhumph,3\n',
        ["line 5", "quote"],
    ),
    "turkish capitals": ("SİNİR\nSINIR\n", ["line 1", "--locale tr"]),
}


def save(content):
    Path("a.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("a.txt")


@pytest.mark.parametrize("case", ERRORS)
def test_bad_lists(wordle, case):
    content, phrases = ERRORS[case]
    wordle("rank", "--solutions", save(content)).refused(*phrases)
    with pytest.raises(InputError) as in_python:
        load_lists(ListOptions(solutions=Path("a.txt")))
    assert not FLAG.search(str(in_python.value))


def test_a_bad_weight_gets_advice_about_weights(wordle):
    command = "rank", "--solutions", save("word,count\ncigar,1\nrebut,lots\n")
    assert "A word may hold" not in wordle(*command).refused("--weight-column none").err
    wordle(*command, "--weight-column", "none").ok()


def test_an_alphabet_that_looks_like_a_flag_can_be_given_as_advised(wordle):
    command = "rank", "--solutions", save("1-2\n2-1\n")
    wordle(*command).refused("use --alphabet -12 if")
    wordle(*command, "--alphabet", "-12").ok()


def test_words_given_in_python_are_not_told_of_options_for_files():
    with pytest.raises(InputError, match=r"mixed word lengths: .*\)\. Give words of one length\.$"):
        rank(["cigar", "ox"], ["cigar"])


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (
            ["--encoding", "klingon"],
            "Unknown encoding 'klingon'. Choose one such as cp1252 with --encoding",
        ),
        (["--column", "term"], "'word', 'count'"),
        (["--weight-column", "9"], "names no single column"),
        (["--length", "6"], "no word has 6 letters"),
        (["--length", "16"], "2 to 15"),
        (["--locale", "turkish!"], "language code"),
        (["--fold", "ab=c"], "one letter on each side"),
        (["--fold", "a=b,a=c"], "two meanings"),
        (["--fold", "a=b,b=a"], "back to itself"),
        (["--lists", "original", "--solutions", "a.txt", "--guesses", "a.txt"], "not both"),
        (["--by", "luck"], "expected_information"),
    ],
)
def test_bad_flags(wordle, flags, phrase):
    wordle("rank", "--solutions", save("word,count\ncigar,1\n"), *flags).refused(phrase)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "phrase"),
    [
        (lambda: b" " * (64 * 2**20 + 1), "64 MB"),
        (lambda: gzip.compress(b" " * (64 * 2**20 + 1), 1), "64 MB"),
        (lambda: b"ab," * 1_000_001, "million"),
    ],
)
def test_limits(wordle, make, phrase):
    wordle("rank", "--solutions", save(make())).refused(phrase)


@pytest.mark.parametrize(
    ("start", "word", "end"),
    [("", "ab\n", ""), ("", "ab,", ""), ("[", '"ab",', "]"), ("word,count\n", "ab,1\n", "")],
)
def test_each_form_is_read_up_to_the_limit_on_words(wordle, monkeypatch, start, word, end):
    monkeypatch.setattr(forms, "MAX_WORDS", 300)
    wordle("rank", "--solutions", save(start + word * 300 + end)).ok()
    wordle("rank", "--solutions", save(start + word * 301 + end)).refused("million")


PIECES = [
    *'\n\n\n\r\t ,,;|""\'[]{}:#=.-0',
    *["ab", "cd", "é", "e\u0301", "İ", "word", "count", "12", "1,5", "1e9", "nan", "%", "²", "٣"],
    *["null", "const a =", "/*", "\\", "\ufeff", "\0", '"ab"', "\\ud800", "total"],
]
JSON = st.recursive(
    st.sampled_from(["ab", "cd", "word", "count", "", 1, -1, 0.5, None, True]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["ab", "word", "count", "5", ""]), inner, max_size=3)
    ),
)


@pytest.mark.slow
@settings(max_examples=1000)
@given(
    content=st.binary()
    | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
    | JSON.map(json.dumps)
    | st.builds(bytes.__add__, st.sampled_from([b"\xff\xfe", b"\x1f\x8b\x08"]), st.binary()),
    flags=st.fixed_dictionaries(
        {"skip_invalid": st.booleans(), "header": st.sampled_from([None, True, False])},
        optional={"column": st.sampled_from(["1", "word"]), "weight_column": st.just("2")},
    ),
)
def test_any_bytes_give_a_list_or_a_clear_error(content, flags):
    with suppress(InputError):
        lists = load_lists(ListOptions(solutions=save(content), **flags))
        assert list(lists.solutions) == sorted(set(lists.solutions))
        assert all(map(lists.spelling.is_word, lists.solutions))
        assert {len(lists.spelling.split(word)) for word in lists.solutions} == {lists.word_length}
