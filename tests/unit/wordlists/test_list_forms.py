"""Each ordinary form of a word list gives the same lists as the clean file."""

import gzip
import json
import logging
from pathlib import Path

import pytest
from support.words import WORDS

import wordle_pipeline as wp
from wordle_pipeline.wordlists.read import ListOptions, load_lists

CLEAN = "".join(f"{word}\n" for word in WORDS)
WEIGHTS = dict(zip(WORDS, [1.5, 20, 0.25, 4000, 5, 0, 7.75, 8], strict=True))


def read(content, name="list.txt", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_lists(ListOptions(solutions=Path(name), **options))


def rows(form, header="", point="."):
    lines = [
        form.format(w, str(n).replace(".", point), i) for i, (w, n) in enumerate(WEIGHTS.items())
    ]
    return header + "\n".join(lines) + "\n"


def joined(separator, quote=""):
    return separator.join(f"{quote}{word}{quote}" for word in WORDS)


PLAIN = {
    "no extension": ("list", CLEAN),
    "crlf": ("a.txt", CLEAN.replace("\n", "\r\n")),
    "cr": ("a.txt", CLEAN.replace("\n", "\r")),
    "no final newline": ("a.txt", CLEAN.strip()),
    "blank lines and spaces": ("a.txt", "\n \n" + CLEAN.replace("\n", " \t\n\n\u00a0 ")),
    "comments": ("a.txt", "# my \"list, it's\n" + CLEAN.replace("cigar", "cigar  # first, ever")),
    "upper case": ("a.txt", CLEAN.upper()),
    "mixed case": ("a.txt", CLEAN.title()),
    "reversed with duplicates": ("a.txt", "\n".join(WORDS[::-1] + WORDS[:3])),
    "utf-8 bom": ("a.txt", CLEAN.encode("utf-8-sig")),
    "utf-16": ("a.txt", CLEAN.encode("utf-16")),
    "utf-16 big-endian": ("a.txt", ("\ufeff" + CLEAN).encode("utf-16-be")),
    "utf-16 without bom": ("a.txt", CLEAN.encode("utf-16-le")),
    "gzip": ("a.txt.gz", gzip.compress(CLEAN.encode())),
    "gzip by content": ("a", gzip.compress(CLEAN.encode("utf-16"))),
    "commas": ("a.csv", joined(",")),
    "spaces": ("a.txt", joined(" ")),
    "quoted": ("a.txt", joined(", ", '"') + ","),
    "single quotes": ("a.txt", joined(" ", "'")),
    "quoted a line": ("a.txt", joined(",\n", '"')),
    "a grid": ("a.csv", "awake,blush,cigar\nevade,focal,humph\nrebut,sissy,\n"),
    "ragged": ("a.txt", CLEAN.replace("awake\n", "awake ")),
    "json array": ("a.json", json.dumps(WORDS, indent=1)),
    "json in a txt": ("a.txt", json.dumps(WORDS)),
    "json object of one array": ("a.json", json.dumps({"version": 2, "data": {"list": WORDS}})),
    "json by letter": ("a.json", json.dumps({word[0]: [word] for word in WORDS})),
    "json records": ("a.json", json.dumps([{"id": 7, "word": word} for word in WORDS])),
    "json after a comment": ("a.json", "// Saved today\n" + json.dumps(WORDS)),
    "python list": ("a.txt", repr(WORDS)),
    "javascript": ("a.js", f"// ['other']\nexport const W = [\n{joined(',', chr(39))},\n];\n"),
    "javascript by content": ("a.txt", f"/* x */ module.exports = {json.dumps(WORDS)}"),
    "javascript with code": ("a.js", f"var n=[1,2],w={json.dumps(WORDS)};f(w[n[0]])"),
    "typescript": ("a.ts", f"export const W: string[] = [{joined(',', '`')}] as const"),
    "csv with a header": ("a.csv", "word\n" + CLEAN),
    "csv with a title": ("a.csv", "My list of words,\n,\nWord,\n" + CLEAN.replace("\n", ",\n")),
    "csv with other columns": ("a.csv", rows('{2},{0},"a, b"', "id,word,note\n")),
    "csv with text columns": ("a.csv", rows("{0},noun", "word,kind\n")),
    "csv with dates": ("a.csv", rows("2021-06-1{2},{0}")),
    "numbered": ("a.txt", rows("{2}. {0}")),
    "a data frame's export": ("a.csv", rows("{2},{0}", ",word\n")),
    "numbered from the midst": ("a.txt", rows("70{2}. {0}")),
    "dated and numbered": ("a.txt", rows("2021-06-1{2} 36{2} {0}")),
    "numbered and dated": ("a.csv", rows("{0},36{2},06/1{2}/21")),
    "a hash in the header": ("a.tsv", rows("2023-05-2{2}\t70{2}\t{0}", "Date\tGame #\tWord\n")),
    "json by number": ("a.json", json.dumps({f"70{n}": w for n, w in enumerate(WORDS)})),
    "json by date": ("a.json", json.dumps({f"May {n}, 2023": w for n, w in enumerate(WORDS)})),
    "json arrays by date": (
        "a.json",
        json.dumps({f"2023-05-2{n}": [w] for n, w in enumerate(WORDS)}),
    ),
    "json records by number": (
        "a.json",
        json.dumps({f"70{n}": {"date": "2023-05-21", "w": w} for n, w in enumerate(WORDS)}),
    ),
    "json records with a gap": (
        "a.json",
        json.dumps({str(n): {"date": "1/2", "w": w} for n, w in enumerate([None, *WORDS])}),
    ),
    "json lines": ("a.jsonl", rows('{{"id": 41{2}, "solution": "{0}", "editor": "Ed"}}')),
    "json lines of words": ("a.jsonl", rows('"{0}"')),
    "json with stray commas": ("a.json", json.dumps(WORDS).replace(",", "", 1).replace("]", ",]")),
    "an empty weight column": ("a.csv", rows("{0},", "word,weight\n")),
}
WEIGHTED = {
    "comma": ("a.csv", rows("{0},{1}", "word,frequency\n")),
    "no header": ("a.csv", rows("{0},{1}")),
    "tab": ("a.tsv", rows("{0}\t{1}", "Word\tCount\n")),
    "semicolon and decimal commas": ("a.csv", rows("{0};{1}", "word;weight\n", ",")),
    "tab and decimal commas": ("a.tsv", rows("{0}\t{1}", "", ",")),
    "quoted decimal commas": ("a.csv", rows('"{0}","{1}"', '"word","freq"\n', ",")),
    "thousands": ("a.csv", rows('{0},"{1}"').replace("4000", "4,000")),
    "word count": ("a.txt", rows("{0} {1}")),
    "count word": ("a.txt", rows("   {1} {0}")),
    "title": ("a.csv", rows("{0};{1}", "Words, by use\nSaved;2026-01-31\n;\nword;count\n")),
    "title and no header": ("a.tsv", rows("{0}\t{1}", "Words by use\n\n")),
    "excel's sep line": ("a.csv", rows("{0};{1}", "sep=;\nword;count\n")),
    "empty rows and cells": ("a.csv", rows(",{0},,{1},\n,,,,", ",word,,count,\n") + ",,,3,\n"),
    "rank and count": ("a.csv", rows("{2},{1},{0}", "rank,Word Count,word\n")),
    "another language's header": ("a.csv", rows("{0};{1}", "vocable;fréquence\n")),
    "a repeated header": ("a.csv", rows("{0},{1}", "word,count\n") * 2),
    "a total": ("a.csv", rows("{0},{1}", "word,count\n") + "Total,4042.5\n"),
    "a hash ends a name": ("a.csv", rows("{0},{2},{1}", "Word,Game #,Count\n")),
    "a hash starts a name": ("a.csv", rows("{0}, {2}, {1}", "Word, # of games, Count\n")),
    "a hash is a name": ("a.tsv", rows("9{2}\t{0}\t{1}", "#\tWord\tCount\n")),
    "comments in a table": ("a.csv", rows("{0},{1} # or so, I think", "# from,me\n#brisk,3\n")),
    "a rank and no header": ("a.csv", rows("{2},{0},{1}")),
    "json lines": ("a.jsonl", rows('{{"word": "{0}", "count": {1}}}')),
    "json records by number": (
        "a.json",
        json.dumps({str(n): {"word": w, "count": n} for w, n in WEIGHTS.items()}),
    ),
    "json object": ("a.json", json.dumps(WEIGHTS)),
    "json pairs": ("a.json", json.dumps(list(WEIGHTS.items()))),
    "json records": ("a.json", json.dumps([{"word": w, "freq": n} for w, n in WEIGHTS.items()])),
}


@pytest.mark.parametrize("form", PLAIN)
def test_plain_forms(form):
    name, content = PLAIN[form]
    assert read(content, name) == read(CLEAN)
    assert read(CLEAN).solutions == tuple(WORDS)


@pytest.mark.parametrize("form", WEIGHTED)
def test_weighted_forms(form):
    lists = read(WEIGHTED[form][1], WEIGHTED[form][0])
    assert dict(zip(lists.solutions, lists.weights, strict=True)) == WEIGHTS


@pytest.mark.parametrize(
    "form", ["{}\n{}\n", '["{}", "{}"]', "word,count\n{},1\n{},2\n", "{} 1\n{} 2"]
)
@pytest.mark.parametrize(
    "words", [("false", "words"), ("null", "true"), ("inf", "nan"), ("const", "count")]
)
def test_words_stay_words(form, words):
    assert read(form.format(*words)).solutions == words


@pytest.mark.parametrize(
    ("name", "header", "is_word", "said"),
    [
        ("a.txt", None, True, "read 'words' as a word. Pass `header=True`"),
        ("a.csv", None, False, "read 'words' as a header. Pass `header=False`"),
        ("a.txt", True, False, "as a header"),
        ("a.csv", False, True, ""),
    ],
)
def test_a_playable_header(caplog, name, header, is_word, said):
    caplog.set_level(logging.INFO)
    assert ("words" in read("words\n" + CLEAN, name, header=header).solutions) == is_word
    assert said in caplog.text


def test_flags_settle_a_playable_row_of_headers():
    content = "guess,notes\ncigar,smoke\nrebut,argue\n"
    assert read(content, header=True).solutions == ("cigar", "rebut")
    assert len(read(content, header=False).solutions) == 6


def test_flags_choose_columns():
    content = rows("noun,{0},{2},{1}", "kind,entry,a,b\n")
    for column, weights, header in [("entry", "B", None), ("2", "4", True)]:
        lists = read(content, column=column, weight_column=weights, header=header)
        assert dict(zip(lists.solutions, lists.weights, strict=True)) == WEIGHTS
    assert read(rows("{0},{1}"), weight_column="none").weights is None


def test_a_flag_settles_the_decimal_mark():
    assert read("ab 12\ncd 3.500\n", decimal="comma").weights == (12, 3500)
    assert read("ab 12\ncd 3.500\n", decimal="point").weights == (12, 3.5)
    assert read('{"ab": 12, "cd": 3.125}').weights == (12, 3.125)


def test_one_file_holds_both_lists():
    named = read(json.dumps({"solutions": WORDS[:2], "guesses": WORDS[2:]}), exact_guesses=True)
    script = f"var La={json.dumps(WORDS[:2])},Ta={json.dumps(WORDS[2:])};"
    chosen = read(script, "main.js", column="Ta,La", exact_guesses=True)
    assert named == chosen
    assert (named.solutions, named.guesses) == (tuple(WORDS[:2]), tuple(WORDS[2:]))


@pytest.mark.parametrize("more", [{}, {"guesses": ["parse", "groin"]}])
def test_one_daily_record(more):
    record = {"id": 412, "solution": "minor", "print_date": "2023-05-21", "editor": "Ed", **more}
    lists = read(json.dumps(record), "a.json")
    assert (lists.solutions, lists.weights) == (("minor",), None)


def test_a_script_may_have_code_in_its_other_arrays():
    code = '[{key:"x",value:function(e){return e?/[{]/:1}}]'
    assert read(f"var f={code},La={json.dumps(WORDS)};", "main.js", column="La") == read(CLEAN)


def test_another_encoding():
    assert read("pöytä\ngröße\n".encode("cp1252"), encoding="cp1252").solutions == (
        "größe",
        "pöytä",
    )
    assert read("pöytä\n", encoding="cp1252").solutions == ("pöytä",)


def test_notices_count_what_was_dropped(wordle):
    Path("a.txt").write_text(CLEAN + 'CIGAR\ncigar\nshave"\nice cream\nox\nelephant\n')
    result = wordle(
        "rank", "--guesses", "a.txt", "--length", 5, "--skip-invalid", "--format", "json"
    )
    assert sorted(result.column("guess")) == WORDS
    for phrase in ("dropped 2 duplicates", "skipped 2 invalid entries", "left out 2 words"):
        assert result.err.count(phrase) == 1


def test_order_never_matters_even_for_conflicting_weights():
    assert read("ab 1\nAB 5\ncd 2\n") == read("cd 2\nAB 5\nab 1\n")
    assert read("ab 1\nAB 5\ncd 2\n").weights == (5, 2)


@pytest.mark.parametrize("unit", [1, 2.0**-900, 2.0**900])
def test_weights_feed_weighted_information(build, unit):
    build(["word,count", f"ab,{3 * unit}", f"cd,{unit}", "ba,0"]).ok()
    with wp.open_dataset() as data:
        assert data.sql("select weight from words order by word")[0].to_pylist() == [
            3 * unit,
            0,
            unit,
        ]
        [row] = data.sql("from guess_stats where guess = 'ab'").to_pylist()
    assert row["weighted_information"] == pytest.approx(0.811278, abs=1e-6)
    assert row["expected_information"] == pytest.approx(1.584963, abs=1e-6)
