from collections import Counter

from spylls.hunspell import Dictionary

from wordle_pipeline.wordlists.bundles import bundled_list, in_dictionary
from wordle_pipeline.wordlists.read import ListOptions, load_lists


def test_nyt_has_the_solutions_of_both_years_with_weights():
    nyt, earlier, later = (
        load_lists(ListOptions(lists=n)) for n in ("nyt", "nyt-2022", "nyt-2023")
    )
    weights = dict(zip(nyt.solutions, nyt.weights, strict=True))
    assert nyt.guesses == later.guesses
    assert weights.keys() == {*earlier.solutions, *later.solutions}
    assert Counter(weights.values()) == {100: 2309, 6: 857}
    assert (weights["pansy"], weights["guano"]) == (100, 6)
    assert load_lists(ListOptions(lists="nyt", weight_column="none")) == nyt.unweighted()


def test_the_words_in_a_dictionary_are_those_that_it_would_suggest():
    knows = Dictionary.from_files("en_US").lookuper
    guesses = bundled_list("nyt", "guesses") | bundled_list("original", "guesses")
    assert in_dictionary() == {word for word in guesses if knows(word, allow_nosuggest=False)}
