"""Questions under weights and losses, against an exhaustive search."""

import math
import random
from pathlib import Path

import pytest
from support import plain
from support.words import WORDS, is_legal, marks, write_list

import wordle_pipeline as wp

pytestmark = pytest.mark.slow

FAMILY = [f"{letter}ight" for letter in "eflmnrstw"]
TRAPPED = ["light:BGGGG", "night:BGGGG", "sight:BGGGG"]
EXACT = ["--by", "avg_guesses", "--format", "json"]


def listed(weights):
    return [f"{word} {weight}" for word, weight in weights]


def ranked(clues, guesses, solutions, mode, limit, stakes):
    """Each move that the objective allows, with its losses and total, best first; the weight."""
    candidates = tuple(s for s in solutions if all(marks(g, s) == m for g, m in clues))
    legal = tuple(guess for guess in guesses if is_legal(guess, clues, mode))
    if not stakes.of(candidates):
        stakes = stakes._replace(weights=())
    turns = limit - len(clues)
    costs = {g: plain.cost_with(g, mode, candidates, legal, turns, stakes) for g in legal}

    def likelihood(guess):
        return -stakes.of([guess]) if guess in candidates else 1

    order = sorted(legal, key=lambda guess: (costs[guess], likelihood(guess), guess))
    figures = {g: divmod(costs[g], plain.LOSS) for g in order if costs[g] < math.inf}
    return figures, stakes.of(candidates)


def figures_of(table, word):
    return {row[word]: (row["losses"], row["total_guesses"]) for row in table.to_pylist()}


@pytest.mark.parametrize(
    ("weights", "allow_losses", "mode", "limit"),
    [
        ("small", False, "normal", 5),
        ("zeros", False, "hard", 6),
        ("apart", True, "strict", 4),
        ("zeros", True, "hard", 3),
        ("close", True, "normal", 2),
        ("even", True, "normal", 1),
    ],
)
def test_every_question_equals_an_exhaustive_search(build, weights, allow_losses, mode, limit):
    guesses, solutions = plain.random_lists(limit, 4, 14, 6)
    stakes = plain.Stakes(plain.random_weights(weights, solutions), allow_losses)
    flags = ["--weighted", *["--allow-losses"] * allow_losses, "--max-guesses", limit]
    steps = ["--with", "strategies,opener-costs", "--openers", guesses[0], "--prove", 2]
    build(listed(stakes.weights), *steps, "--modes", mode, *flags, guesses=guesses).ok()
    objective = {"weighted": True, "allow_losses": allow_losses, "max_guesses": limit}
    rng = random.Random(limit)
    with wp.open_dataset() as data:
        truth, weight = ranked([], guesses, solutions, mode, limit, stakes)
        order = sorted(truth.values())
        for row in data.openers(mode=mode).to_pylist():
            figures = truth.get(row["opener"], (math.inf,))
            if row["status"] == "proven":
                assert (row["losses"], row["total_guesses"]) == figures
                assert row["avg_guesses"] == pytest.approx(figures[1] / weight)
                assert row["best_rank"] <= order.index(figures) + 1 <= row["worst_rank"]
            elif row["status"] == "bounded":
                assert order[1] < (row["losses"], row["lower_bound"]) <= figures
            else:
                assert row["opener"] not in truth
        assert figures_of(data.openers(list(truth), mode, **objective), "opener") == truth

        solution = rng.choice(solutions)
        clues = []
        while len(clues) < min(limit, 3) and solution not in dict(clues):
            truth, weight = ranked(clues, guesses, solutions, mode, limit, stakes)
            typed = [":".join(clue) for clue in clues]
            moves = data.next_guesses(typed, mode, by="avg_guesses", limit=5, **objective)
            # On the last turn, only a candidate is worth advising.
            left = data.candidates(typed)
            advised = [m for m in truth.items() if m[0] in left or len(clues) < limit - 1]
            assert list(figures_of(moves, "guess").items()) == advised[:5]
            [tree] = data.strategy((), "optimal", mode, after=typed, **objective).to_pylist()
            best, least = next(iter(truth.items()))
            assert (tree["losses"], tree["total_guesses"]) == least == truth[tree["opener"]]

            played = rng.choice(list(truth))
            clues.append((played, marks(played, solution)))
            review = data.review(solution, [g for g, _ in clues], mode, exact=True, **objective)
            turn, (losses, total) = review.to_pylist()[-1], truth[played]
            assert turn["optimal_guess"] == best
            assert turn["guesses_lost"] == pytest.approx((total - least[1]) / weight)
            chances = [1 - losses / weight, 1 - least[0] / weight] * allow_losses
            assert list(turn.values())[14:-2] == pytest.approx(chances)


def test_advice_when_no_win_is_sure(built, wordle):
    built(FAMILY)
    asked = ["suggest", *TRAPPED, "--mode", "hard", *EXACT]
    sure = wordle(*asked, "--no-allow-losses")
    sure.refused("No move is sure to win", "--allow-losses", status=1)
    figures = {"total_guesses": 18, "avg_guesses": 3, "losses": 3, "win_chance": 0.5}
    assert list(wordle(*asked).json[0].items())[-4:] == list(figures.items())
    lost = wordle(*asked, "--max-guesses", 3)
    lost.refused("The game is lost", "Raise --max-guesses", status=1)


def test_each_refusal_of_a_sure_win_names_the_flag(build, wordle):
    flags = ["--with", "strategies", "--openers", "light", "--modes", "hard"]
    review = ["review", "tight", "light", "night", "tight", "--exact"]
    results = [
        build(FAMILY, *flags),
        wordle("strategy", "light", "--policy", "optimal", "--mode", "hard"),
        wordle("openers", "light", "--mode", "hard"),
        wordle(*review, "--mode", "hard", "--no-allow-losses"),
    ]
    assert ["--allow-losses" in result.err for result in results] == [True] * 4


def test_review_prices_the_turn_that_gave_up_a_sure_win(build, wordle):
    build(FAMILY, guesses=["femur"]).ok()
    game = ["review", "tight", "light", "night", "sight", "might", "tight", "--exact"]
    without = wordle(*game, "--no-allow-losses", "--format", "json").json[3]
    assert (without["optimal_guess"], without["guesses_lost"]) == ("femur", None)
    turn = wordle(*game, "--format", "json").json[3]
    assert list(turn)[-2:] == ["win_chance", "best_win_chance"]
    assert (turn["win_chance"], turn["best_win_chance"]) == (pytest.approx(5 / 6), 1)
    assert turn["guesses_lost"] == pytest.approx((17 - 13) / 6)


def test_a_lost_game_is_played_on_and_counts_one_more_than_the_turns(built, wordle):
    built(FAMILY)
    for policy in ("optimal", "information"):
        asked = ["strategy", "light", "--policy", policy, "--allow-losses", "--max-guesses", 3]
        [row] = wordle(*asked, "--export", "games.txt", "--format", "json").json
        assert (row["total_guesses"], row["max_guesses"], row["losses"]) == (1 + 2 + 3 + 24, 4, 6)
        games = [line.split(",") for line in Path("games.txt").read_text().splitlines()]
        assert [game[-1] for game in games] == FAMILY


def test_fixed_words_may_use_up_the_turns(built, wordle):
    built(FAMILY)
    fixed = ["strategy", "light", "night", "sight", "--policy", "optimal", "--max-guesses", 2]
    [row] = wordle(*fixed, "--allow-losses", "--format", "json").json
    assert (row["total_guesses"], row["losses"]) == (1 + 2 + 7 * 3, 7)


def test_equal_weights_multiply_every_total(build):
    build(listed((word, 10**6) for word in [*WORDS, *FAMILY])).ok()
    with wp.open_dataset() as data:
        for flags in ({"max_guesses": 20}, {"allow_losses": True, "max_guesses": 3}):
            even, heavy = (
                figures_of(data.openers(WORDS, weighted=weighted, **flags), "opener")
                for weighted in (False, True)
            )
            assert heavy == {word: (10**6 * a, 10**6 * b) for word, (a, b) in even.items()}


def test_of_equal_first_moves_the_one_with_the_shorter_longest_game(build):
    for seed in range(200):
        guesses, solutions = plain.random_lists(seed, 3, 7, 3)
        trees = [plain.shortest_games(guesses, solutions, g, "normal", 6) for g in guesses]
        found = [
            (sum(map(len, tree)), max(map(len, tree)), guess not in solutions, guess)
            for guess, tree in zip(guesses, trees, strict=True)
        ]
        if min(found) != min(found, key=lambda row: (row[0], *row[2:])):
            break
    else:
        pytest.fail("No list here has such a tie.")
    build(solutions, guesses=guesses).ok()
    with wp.open_dataset() as data:
        [row] = data.strategy(policy="optimal").to_pylist()
    total, longest, _, opener = min(found)
    assert (row["opener"], row["total_guesses"], row["max_guesses"]) == (opener, total, longest)


def test_weights_are_used_unless_refused_and_scaled_with_a_notice(build, wordle):
    build(["bills 0.5", "fills 0.25", "gills 2"]).ok()
    ignored = wordle("suggest", *EXACT, "--no-weighted").ok()
    assert "each as likely as the others" in ignored.err
    assert (ignored.json[0]["guess"], ignored.json[0]["total_guesses"]) == ("bills", 6)
    used = wordle("suggest", *EXACT).ok()
    assert "each as likely as its weight" in used.err
    assert "times 100, rounded" in used.err
    assert (used.json[0]["guess"], used.json[0]["total_guesses"]) == ("gills", 200 + 100 + 75)


@pytest.mark.parametrize(
    ("command", "phrase"),
    [
        (["suggest", *EXACT, "--weighted"], "--weight-by frequency"),
        (["strategy", "light", "--weighted"], "--weight-by frequency"),
        (["openers", "--weighted"], "--weight-by frequency"),
        (["add", "strategies", "--direct", "--weighted"], "--weight-by frequency"),
        (["suggest", *EXACT, "--weighted", "--all-words"], "--all-words"),
        (["top", "--weighted"], "--weight-by frequency"),
        (["suggest", "--board", "light:BGGGG", "--allow-losses"], "leave out"),
        (["solutions", "--repeat-weight", 0.1], "--exclude"),
        (["solutions", "--exclude", "words.txt", "--repeat-weight", 2], "from 0 to 1"),
        (["solutions", "--exclude", "words.txt", "--repeat-weight", "nan"], "from 0 to 1"),
        (["strategy", "light", "--common"], "wordle add frequencies"),
    ],
)
def test_a_flag_that_cannot_work_is_refused(built, wordle, command, phrase):
    built(FAMILY)
    wordle(*command).refused(phrase)


def test_a_share_for_past_answers_is_the_same_in_a_question_as_in_a_build(build, wordle):
    words = listed(zip(FAMILY, range(1, 10), strict=True))
    past = ["--exclude", write_list("past.txt", ["wight", "might"]), "--repeat-weight", 0.1]
    build(words, guesses=["femur"]).ok()
    build(words, *past, "--name", "kept", guesses=["femur"]).ok()
    for command in (
        ["solutions", "--format", "json"],
        ["suggest", "--by", "weighted_information", "--format", "json"],
        ["suggest", "--format", "json"],
    ):
        asked = wordle(*command, "light:BGGGG", *past, "--name", "custom").json
        stored = wordle(*command, "light:BGGGG", "--name", "kept").json
        assert asked == [pytest.approx(row) for row in stored]
    chances = wordle("solutions", *past, "--name", "custom", "--format", "json").json
    assert chances[-1] == {"solution": "might", "probability": pytest.approx(0.4 / 33.3)}


def test_common_words_only(build, wordle):
    rare, common = ["femes", "mneme", "swerf"], ["storm", "newer"]
    build(FAMILY, "--with", "frequencies,pairs", guesses=rare + common).ok()
    allowed = tuple(sorted(FAMILY + common))
    with wp.open_dataset() as data:
        for fixed in ("light", "mneme"):
            games = data.strategy(fixed, "optimal", common=True, games=True)["guesses"].to_pylist()
            assert {word for game in games for word in game[1:]} <= set(allowed)
            assert sum(map(len, games)) == plain.cost_with(
                fixed, "normal", tuple(FAMILY), allowed, 6
            )
        for policy in ("information", "optimal"):
            anything, usual = (
                {
                    w
                    for game in data.strategy((), policy, common=flag, games=True)[
                        "guesses"
                    ].to_pylist()
                    for w in game
                }
                for flag in (False, True)
            )
            assert anything & set(rare)
            assert not usual & set(rare)
    pairs = wordle("pairs", "--common", "--limit", 0, "--format", "json").json
    expected = [(allowed[a], allowed[b]) for a, b, *_ in plain.ranked_pairs(allowed, FAMILY)]
    assert [(row["first_guess"], row["second_guess"]) for row in pairs] == expected


@pytest.mark.parametrize(
    ("weights", "mode"), [("even", "hard"), ("small", "strict"), ("zeros", "hard")]
)
def test_a_ranking_for_sure_wins_serves_when_losses_are_allowed(build, weights, mode):
    guesses, solutions = plain.random_lists(4, 4, 14, 6)
    stakes = plain.Stakes(plain.random_weights(weights, solutions), True)
    sure = stakes._replace(allow_losses=False)
    # The tightest limit at which some opener is sure to win.
    limit = next(n for n in range(2, 9) if ranked([], guesses, solutions, mode, n, sure)[0])
    flags = ["--weighted", "--max-guesses", limit, "--prove", 1, "--modes", mode]
    build(listed(stakes.weights), "--with", "opener-costs", *flags, guesses=guesses).ok()
    truth, weight = ranked([], guesses, solutions, mode, limit, stakes)
    fewest, worst = min(truth.values())[0], list(truth)[-1]
    assert truth[worst][0] > fewest
    objective = {"weighted": True, "allow_losses": True, "max_guesses": limit}
    with wp.open_dataset() as data:
        assert figures_of(data.openers(guesses, mode, **objective), "opener") == truth
        [turn] = data.review(solutions[0], [worst], mode, exact=True, **objective).to_pylist()
    chance = None if weights == "zeros" else pytest.approx(1 - truth[worst][0] / weight)
    assert turn["win_chance"] == chance
