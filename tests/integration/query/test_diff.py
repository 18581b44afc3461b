"""What `diff` says of the true rankings, the weights, the tables and the options."""

import pytest
from support import ranking
from support.ranking import EVERY, GUESSES, SOLUTIONS
from support.words import WORDS

import wordle_pipeline as wp
from wordle_pipeline.base.options import options_of
from wordle_pipeline.query.changes import FACTS
from wordle_pipeline.steps import EXTRAS, STEPS


@pytest.fixture
def changes(wordle):
    def call(*columns, flags=(), **wanted):
        rows = wordle("diff", *flags, "--format", "json").json
        return [tuple(map(row.get, columns)) for row in rows if wanted.items() <= row.items()]

    return call


@pytest.mark.slow
def test_the_true_ranking_shows_what_information_does_not(built, wordle, changes):
    built(SOLUTIONS, *EVERY, "--modes", "normal,hard", guesses=GUESSES)
    wordle("add", "opener-costs", "--modes", "strict", "--max-guesses", 4, "--direct").ok()
    figures = "word", "old_rank", "new_rank", "old_avg_guesses", "new_avg_guesses"
    old, new = ({row[0]: row for row in ranking.exhaustive("hard", limit)} for limit in (6, 4))
    assert old != new
    assert set(changes(*figures, change="top opener", mode="hard")) == {
        (word, old[word][9], new[word][9], old[word][5], new[word][5])
        for word in GUESSES
        if min(old[word][9] or 99, new[word][9] or 99) <= 10
    }
    assert changes("change", "subject", mode="strict") == [("mode added", "opener-costs")]
    assert changes("subject", "option", "old_value", "new_value", change="option changed") == [
        ("opener-costs", "max_guesses", "6", "4")
    ]
    assert not changes("word", change="top opener", mode=None)


@pytest.mark.slow
def test_information_stands_in_where_the_true_rankings_cannot_be_compared(build, changes):
    weighted = [f"{word} {weight}" for weight, word in enumerate(WORDS, 1)]
    build(weighted).ok()
    build(weighted, *EVERY).ok()
    assert set(changes("mode", change="top opener")) == {(None,)}
    build(weighted, "--force").ok()
    assert set(changes("mode", change="top opener")) == {("normal",)}
    assert set(changes("mode", change="top opener", flags=["--no-weighted"])) == {(None,)}


def test_weights_tables_and_options(build, wordle, changes):
    build(["cigar 1", "rebut 2.5", "sissy 3"], "--with", "frequencies").ok()
    build(["cigar 1", "rebut 4", "sissy 3", "humph 7"], "--language", "de", "--fold", "é=e").ok()
    assert changes("change", "word", "old_weight", "new_weight", subject=None, new_rank=None) == [
        ("guess added", "humph", None, None),
        ("solution added", "humph", None, 7),
        ("weight changed", "rebut", 2.5, 4),
    ]
    assert changes("subject", "option", "old_value", "new_value", change="option changed") == [
        ("frequencies", "language", "en", "de"),
        ("lists", "fold", "", "é=e"),
    ]
    build(["cigar 1", "rebut 4", "sissy 3", "humph 7"], "--without", "all", "--fold", "é=e").ok()
    assert changes("change", "subject", word=None) == [("table removed", "word_frequencies")]
    header = wordle("diff").ok().out.splitlines()[0].split()
    assert ("subject" in header, "old_weight" in header) == (True, False)


@pytest.mark.slow
def test_only_options_are_reported_as_options(built):
    weighted = [f"{word} {weight}" for weight, word in enumerate(WORDS, 1)]
    built(weighted, "--with", ",".join(EXTRAS), "--openers", "cigar", "--prove", 2)
    with wp.open_dataset() as data:
        for step, parameters in data.manifest["parameters"].items():
            assert parameters.keys() - FACTS == options_of(STEPS[step].options).keys()
