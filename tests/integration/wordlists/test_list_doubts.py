"""Real kinds of file that invite a misreading. Each is read rightly, or refused with a remedy that
is then followed here."""

import unicodedata
from pathlib import Path

import pytest

from wordle_pipeline.wordlists.read import ListOptions, load_lists

HEADS = ["flour", "house", "plumb", "rhyme", "spoon"]
MEANINGS = ["milled wheat", "a place to live", "sound the depth", "words that end alike", "a tool"]


@pytest.fixture
def rank(wordle):
    def call(name, content, *flags):
        Path(name).write_text(content, "utf-8")
        return wordle("rank", "--solutions", name, *flags, "--limit", 0, "--format", "json")

    return call


def words(result):
    return sorted(result.column("guess"))


@pytest.mark.parametrize("form", ["{} {}", "{}\t{}", "{}: {}", "{} - {}", "{}, {}"])
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_a_dictionary_gives_its_head_words_or_a_refusal(rank, form, case):
    content = "\n".join(map(form.format, map(case, HEADS), MEANINGS))
    rank("a.txt", content, "--length", 5).refused("--column 1", "--column all")
    assert words(rank("a.txt", content, "--column", 1)) == HEADS
    assert words(rank("a.txt", content, "--column", 1, "--length", 5)) == HEADS


def test_every_word_of_such_a_file_can_be_asked_for(rank):
    content = "\n".join(map("{} {}".format, HEADS, MEANINGS))
    found = words(rank("a.txt", content, "--column", "all", "--length", 5))
    assert found == sorted([*HEADS, "alike", "depth", "place", "sound", "wheat", "words"])


def test_nothing_is_in_doubt_if_length_drops_all_but_the_head_words(rank):
    assert words(rank("a.txt", "flour noun\nhouse n\nplumb verb\n", "--length", 5)) == HEADS[:3]


def test_decomposed_korean_gets_a_notice(rank):
    jamo = [unicodedata.normalize("NFD", word) for word in ("가을", "소금", "여름")]
    assert "--letters codepoint" in rank("a.txt", "\n".join(jamo)).ok().err
    result = rank("a.txt", "\n".join(jamo), "--letters", "codepoint")
    assert (words(result), result.err) == (jamo, "")
    assert rank("a.txt", "가을\n소금\n여름\n").ok().err == ""


def test_words_of_one_length_in_code_points_are_not_told_to_drop_some(rank):
    content = "किताब\nपरिवर\nहिमाल\n"
    assert "--length" not in rank("a.txt", content).refused("--letters codepoint").err
    assert len(words(rank("a.txt", content, "--letters", "codepoint"))) == 3


@pytest.mark.parametrize("name", ["en.dic", "en.txt"])
def test_a_hunspell_dictionary_gives_its_stems(rank, name):
    content = "5\nflour/MDG\nhouse/MS po:noun\nplumb\nrhyme/Z\nspoon/SM\t1\n"
    assert words(rank(name, content)) == HEADS


def test_skipping_is_not_advised_where_it_would_lose_most_words(rank):
    result = rank("a.txt", "flour/M\nhouse/S\nplumb/S\nrhyme\n").refused("3 invalid entries")
    assert "--skip-invalid" not in result.err


@pytest.mark.parametrize("key", ['"{}"', "'{}'", "{}"])
def test_records_in_a_script(rank, key):
    record = f"{{{{ {key.format('word')}: '{{}}', {key.format('notes')}: '', n: 1 }}}}"
    content = f"const days = [\n{','.join(map(record.format, HEADS))},\n];"
    assert words(rank("a.js", content, "--column", "word")) == HEADS
    assert words(rank("a.js", content)) == HEADS


@pytest.mark.parametrize("comment", ["// counts\n", "/* my\ncounts */ ", "# counts\n"])
def test_json_after_a_comment(rank, comment):
    assert words(rank("a.json", comment + '{"flour": 3, "house": 9}')) == HEADS[:2]


def test_a_fault_in_a_word_that_is_dropped_stops_nothing(rank):
    content = "flour 9\nhouse 4\nİzmirli 2\ncat -1\nox many\n"
    assert words(rank("a.txt", content, "--length", 5)) == HEADS[:2]
    rank("a.txt", "SINIR\nİzmirli\n", "--length", 5).refused("--locale tr")


@pytest.mark.parametrize("weight", ["-1", "nan", "1,234"])
def test_the_weights_of_guesses_are_never_used(rank, weight):
    Path("g.txt").write_text(f"plumb 0.5\nrhyme {weight}\nspoon 7\n")
    assert words(rank("a.txt", "flour 1\nhouse 2\n", "--guesses", "g.txt")) == HEADS


def test_a_repeated_fault_names_each_of_its_lines(rank):
    content = '["flour",\n"12345",\n"house",\n"12345",\n"plumb"]'
    rank("a.json", content).refused("a.json, line 2: '12345'", "a.json, line 4: '12345'")


@pytest.mark.parametrize(
    ("content", "options", "weights"),
    [
        ('{"flour":"1,500","house":"2"}', {"decimal": "comma"}, (1.5, 2)),
        ('{"flour":"1,500","house":"2"}', {"decimal": "point"}, (1500, 2)),
        ('{"flour":1.500,"house":"2,5"}', {"decimal": "comma"}, (1.5, 2.5)),
        ('[["flour","1,500"],["house","2"]]', {"decimal": "comma"}, (1.5, 2)),
        ('[["plumb",3],["flour",1],["house",2]]', {"header": True, "weight_column": "2"}, (1, 2)),
    ],
)
def test_flags_apply_to_json_too(content, options, weights):
    Path("a.json").write_text(content)
    lists = load_lists(ListOptions(solutions=Path("a.json"), **options))
    assert (lists.solutions, lists.weights) == (("flour", "house"), weights)


def test_no_header_applies_to_json_rows(rank):
    content = '[["words"],["flour"],["house"]]'
    assert words(rank("a.json", content, "--header")) == HEADS[:2]
    assert words(rank("a.json", content, "--no-header")) == [*HEADS[:2], "words"]


def test_a_hash_in_a_quoted_cell_is_no_comment(rank):
    rows = [f'{word},{n + 5},"Wordle #{n}"' for n, word in enumerate(HEADS)]
    assert words(rank("a.csv", "\n".join(rows))) == HEADS


@pytest.mark.parametrize(
    "form",
    [
        "Mar 0{n} 2024 Day 98{n} {word}",
        "2024-03-0{n},{word}",
        "Wordle #98{n} {word}",
        "{n}. {word}",
        "{word} #98{n} 03/0{n}/24",
        "March {n}, 2024\t98{n}\t{word}",
    ],
)
@pytest.mark.parametrize("count", [1, 3])
def test_dated_past_answers(built, wordle, form, count):
    built(HEADS)
    past = [form.format(n=n + 1, word=word.upper()) for n, word in enumerate(HEADS[:count])]
    Path("past.txt").write_text("\n".join(past))
    left = wordle("solutions", "--exclude", "past.txt", "--format", "json").column("solution")
    assert left == HEADS[count:]


@pytest.mark.parametrize("content", [b"caf\xe9s\n", b"flour\n12345\n", b'{"a1":["x"],"b1":["y"]}'])
def test_a_bad_file_of_past_answers_is_not_told_of_flags(built, wordle, content):
    built(HEADS)
    Path("past.txt").write_bytes(content)
    result = wordle("solutions", "--exclude", "past.txt").refused("past.txt", "one a line")
    assert "--" not in result.err


@pytest.mark.parametrize("content", ["date\nwhat\n", '{"monday": "flour"}', '{"a": {"date": 1}}'])
def test_a_file_of_past_answers_with_no_word_of_the_dataset(built, build, wordle, content):
    built(HEADS)
    Path("past.txt").write_text(content)
    wordle("solutions", "--exclude", "past.txt").refused("past.txt", "no word of this dataset")
    build(HEADS, "--exclude", "past.txt").refused("no word of this dataset")


@pytest.mark.parametrize("content", ["", "# none yet\n", "date,word\n", "[]", "{}", "spoon\n"])
def test_a_file_of_past_answers_may_rule_nothing_out(built, wordle, content):
    built(HEADS[:-1], guesses=HEADS)
    Path("past.txt").write_text(content)
    left = wordle("solutions", "--exclude", "past.txt", "--format", "json").column("solution")
    assert left == HEADS[:-1]
