"""Files of past answers: which of their words have been used."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from support.files import write_workbook

from wordle_pipeline import InputError
from wordle_pipeline.base.errors import Use
from wordle_pipeline.base.notes import heard
from wordle_pipeline.wordlists.past_answers import PastAnswers
from wordle_pipeline.wordlists.read import ListOptions, load_lists

LISTS = load_lists(ListOptions())
USED = {"minor", "robin"}


def saved(text):
    Path("past.csv").write_text(
        text.replace(" | ", "\n") if isinstance(text, str) else json.dumps(text)
    )
    return Path("past.csv")


def used_in(text, **options):
    return PastAnswers(saved(text), **options).read(LISTS)


@pytest.mark.parametrize(
    "text",
    [
        "word,is_used,checked | groin,false,5/3/24 | minor,true,5/3/24 | robin,TRUE,5/3/24",
        "word,added,Used? | groin,2024-05-01,no | minor,2024-05-02,yes | robin,2024-05-03,Y",
        "Word;Used | groin; | minor;x | robin;✓",
        "word,times_used | groin,0 | minor,1 | robin,2",
        "word,lastUsed | groin,never | minor,2024-05-01 | robin,2 May 2024",
        "word,unused | groin,1 | minor,0 | robin,0",
        "word,still available | groin,yes | minor,no | robin,no",
        "word,status | groin,unused | minor,used | robin,used",
        "word,used | groin,0.0 | minor,1.0 | robin,1.0",
        "word,date | groin,TBD | minor,2024-05-01 | robin,May 2024",
        "word,played | groin,0 | minor,1 | robin,1",
        "word,date | groin, | minor,5/1/2024 | robin,5/2/2024",
        "word,date,game | minor,2024-05-01,0 | groin,-,n/a | robin,2024-05-02,1",
        "Date,Word | ,groin | 2024-05-01,minor | 2024-05-02,robin",
        "word,plural,date | groin,no, | minor,no,2024-05-01 | robin,yes,2024-05-02",
        "groin,false | minor,true | robin,true",
        "groin | cigar | rebut | sissy | humph | awake | minor,2024-05-01 | robin,2024-05-02",
        # Its turn is still to come.
        "date,word | 2024-05-01,minor | 2024-05-02,robin | 2999-01-01,groin",
        # These are diaries of answers, whose flags tell of the player.
        "date,word,solved | 2024-05-01,minor,yes | 2024-05-02,robin,no",
        "date,word,played,score | 2024-05-01,minor,yes,4 | 2024-05-02,robin,no,",
        "0,minor | 1,robin",
        "word,note | minor,hard one | robin,",
        [{"word": word, "used": word in USED} for word in ("groin", "minor", "robin")],
        {"minor": {"date": "2024-05-01", "game": 9}, "robin": {"date": "2024-05-02", "game": 10}},
        {"MINOR": {"date": "2024-05-01"}, "ROBIN": {"date": "2024-05-02"}, "GROIN": {"date": None}},
        {"answers": {word: {"used": word in USED, "index": 4} for word in ("groin", *USED)}},
        {"minor": ["2021-07-01", "2026-05-01"], "robin": ["2024-05-02"], "groin": []},
        {"minor": "2024-05-01", "robin": "2024-05-02", "groin": None},
        {"minor": True, "robin": True, "groin": False},
        {"minor": 0, "robin": 986},
        {"words": ["minor", "robin"]},
    ],
)
def test_only_the_used_words_are_past_answers(text):
    assert used_in(text) == USED


def test_one_word_as_a_key_and_a_table_with_nothing_used():
    assert used_in({"robin": {"date": "2024-05-02"}}) == {"robin"}
    assert used_in("word,used | groin,false | minor,false") == set()
    assert used_in("robin,false | robin,true") == {"robin"}
    assert used_in("robin | false") == {"robin", "false"}


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("word,hard | groin,no | minor,yes | robin,yes", "hard"),
        ("word,added,day | groin,1/1/24, | minor,1/2/24,5/1/24 | robin,1/3/24,5/2/24", "day"),
        ("word,game | groin, | minor,12 | robin,13", "game"),
        ("word,used by us,used by them | groin,0,1 | minor,1,1 | robin,1,0", "used by us"),
    ],
)
def test_a_column_in_doubt_is_settled_by_an_option(text, column):
    with pytest.raises(InputError, match=f"'{column}'.* may say which") as caught:
        used_in(text)
    assert Use("used_column", "none", "if every word is a past answer") in caught.value.remedies
    assert used_in(text, used_column=column) == USED
    assert used_in(text, used_column="none") == {"groin", *USED}


@pytest.mark.parametrize(
    "text",
    [
        "word,used | groin,maybe | minor,yes",
        "word,käytetty | groin,ei | minor,kyllä | robin,kyllä",
        "word,date | groin,later | minor,2024-05-01",
    ],
)
def test_marks_in_unknown_words_are_not_passed_over(text):
    with pytest.raises(InputError, match="is not a yes, a no or a date"):
        used_in(text)
    assert "groin" in used_in(text, used_column="none")


def test_one_missing_date_does_not_drop_its_word_in_silence():
    rows = [f"{word},2024-05-{day:02}" for day, word in enumerate(LISTS.solutions[:20], start=1)]
    with pytest.raises(InputError, match="'date' may say which"):
        used_in(" | ".join(["word,date", *rows, "robin,"]))


def test_a_workbook():
    rows = [["Word", "Used on"], ["groin"], *([word, datetime(2024, 5, 1)] for word in USED)]
    book = write_workbook("past.xlsx", About=[["Kept since 2022"]], Words=rows)
    assert PastAnswers(book).read(LISTS) == USED
    weighted = write_workbook("list.xlsx", List=[["word", "count"], ["minor", 1.5], ["robin", 3]])
    assert load_lists(ListOptions(solutions=weighted)).weights == (1.5, 3)


@pytest.mark.parametrize(("size", "phrase"), [(9, "not a sound .xlsx"), (2**26 + 1, "64 MB")])
def test_another_archive_is_refused(size, phrase):
    with zipfile.ZipFile("past.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("words.txt", " " * size)
    with pytest.raises(InputError, match=f"past.xlsx: .*{phrase}"):
        PastAnswers(Path("past.xlsx")).read(LISTS)


@pytest.mark.parametrize(("lists", "weight"), [("original", 0.1), ("nyt", 10)])
def test_with_a_repeat_weight_a_past_guess_becomes_a_solution(lists, weight):
    options = {"lists": lists, "exclude": saved("robin | kefir | zzzzz")}
    with heard() as notes:
        learnt = load_lists(ListOptions(**options, repeat_weight=0.1))
    weights = dict(zip(learnt.solutions, learnt.weights, strict=True))
    assert weights["kefir"] == weights["robin"] == weight == weights["groin"] / 10
    assert "added 1 past answer to the solutions: kefir" in str(notes[0])
    assert "ignored: zzzzz" in str(notes[1])
    assert "kefir" not in load_lists(ListOptions(**options)).solutions
