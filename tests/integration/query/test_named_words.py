"""`top` and `pairs`, asked about particular words."""

import pytest
from support import plain
from support.ranking import COSTS, GUESSES, SOLUTIONS, exhaustive

JSON = ["--format", "json"]


@pytest.mark.parametrize("flags", [[], ["--by", "max_bucket"], ["--solutions-only"]])
def test_top_gives_their_rows_and_ranks(built, wordle, flags):
    built(SOLUTIONS, guesses=GUESSES)
    every = wordle("top", "--limit", 0, *flags, *JSON).json
    by = "max_bucket" if "--by" in flags else "expected_information"
    figures = [round(row[by], 9) for row in every]
    ranked = [row | {"rank": figures.index(round(row[by], 9)) + 1} for row in every[1::2]]
    assert wordle("top", *(r["guess"].upper() for r in ranked[::-1]), *flags, *JSON).json == ranked


def test_mistakes(built, wordle):
    built(SOLUTIONS, guesses=GUESSES)
    wordle("top", "zzzzz").refused("'zzzzz' is not a guess")
    wordle("top", min({*GUESSES} - {*SOLUTIONS}), "--solutions-only").refused("rules out")
    wordle("top", "--mode", "hard").refused("--by avg_guesses")
    wordle("pairs", GUESSES[0]).refused("two different words")
    wordle("pairs", GUESSES[0], "zzzzz").refused("'zzzzz'")


@pytest.mark.slow
def test_top_by_cost_takes_a_mode(built, wordle):
    built(SOLUTIONS, *COSTS, "--prove", 2, "--modes", "hard", guesses=GUESSES)
    truth, flags = exhaustive("hard"), ["--by", "avg_guesses", "--mode", "hard", *JSON]
    assert wordle("top", "--limit", 2, *flags).column("total_guesses") == [r[4] for r in truth[:2]]
    [row] = wordle("top", truth[5][0], *flags).json
    assert row["total_guesses"] == truth[5][4]
    assert row["best_rank"] <= truth[5][6] <= row["worst_rank"]


@pytest.mark.slow
@pytest.mark.parametrize("extras", [[], ["--with", "pairs"]])
def test_a_pairs_rank_is_among_all_pairs(built, wordle, extras):
    built(SOLUTIONS, *extras, guesses=GUESSES)
    pairs = plain.ranked_pairs(GUESSES, SOLUTIONS)
    bits = [round(plain.bits(sizes), 9) for *_, sizes, _ in pairs]
    for place in (0, 60, 200, len(pairs) - 1):
        first, second, sizes, _ = pairs[place]
        [row] = wordle("pairs", GUESSES[second], GUESSES[first], *JSON).json
        assert (row["first_guess"], row["bucket_count"]) == (GUESSES[first], len(sizes))
        assert row["rank"] == bits.index(bits[place]) + 1


@pytest.mark.slow
def test_a_pairs_cost_is_stored_or_searched(built, wordle):
    built(SOLUTIONS, "--with", "pair-costs", "--prove", 1, guesses=GUESSES)
    flags = ["--by", "avg_guesses", *JSON]
    stored = wordle("pairs", *flags).json
    best = stored[0]
    assert wordle("pairs", best["second_guess"], best["first_guess"], *flags).json == [best]
    words = [min({*GUESSES} - {*SOLUTIONS}), SOLUTIONS[-1]]
    [row] = wordle("pairs", *words, *flags).json
    assert list(row) == list(best)
    assert (row["first_guess"], row["rank"]) == (words[1], None)
    assert row["total_guesses"] == plain.pair_cost(*words[::-1], tuple(SOLUTIONS), GUESSES, 6)
