"""Optimal play from any position, against an exhaustive search and published totals."""

import math
import random
import re

import duckdb
import pytest
from support import plain
from support.processes import on_a_terminal
from support.words import WORDS, bundled, is_legal, marks, write_list

import wordle_pipeline as wp

pytestmark = pytest.mark.slow

FAMILY = [f"{letter}ight" for letter in "eflmnrstw"]
EXACT = ["--by", "avg_guesses", "--format", "json"]


def typed(clues):
    return [":".join(clue) for clue in clues]


def costs_after(clues, guesses, solutions, mode, limit):
    """Each legal move's total by brute force, best first, and the candidates."""
    candidates = tuple(s for s in solutions if all(marks(g, s) == m for g, m in clues))
    legal = tuple(guess for guess in guesses if is_legal(guess, clues, mode))
    turns = limit - len(clues)
    costs = {
        g: plain.cost_with(g, mode, candidates, legal, turns) if turns > 0 else math.inf
        for g in legal
    }
    order = sorted(legal, key=lambda guess: (costs[guess], guess not in candidates, guess))
    return {guess: costs[guess] for guess in order}, candidates


def random_game(generator, guesses, solutions, mode):
    solution, clues = generator.choice(solutions), []
    while len(clues) < 3:
        guess = generator.choice([g for g in guesses if is_legal(g, clues, mode)])
        clues.append((guess, marks(guess, solution)))
        if guess == solution:
            break
    return solution, clues


def replay(decisions, clues, candidates, mode):
    """Follow a printed tree for every candidate. Return the games, and the rows that were used."""
    by_clues, games, reached = {row["clues"]: row for row in decisions}, [], {}
    for solution in candidates:
        played = list(clues)
        while len(played) == len(clues) or played[-1][0] != solution:
            row = by_clues[" ".join(typed(played))]
            assert row["turn"] == len(played) + 1
            assert is_legal(row["guess"], played, mode)
            reached[row["clues"]] = reached.get(row["clues"], 0) + 1
            played.append((row["guess"], marks(row["guess"], solution)))
        games.append([guess for guess, _ in played[len(clues) :]])
    assert reached == {row["clues"]: row["candidates"] for row in decisions}
    return games


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(("seed", "length", "limit"), [(0, 3, 4), (1, 5, 6)])
def test_random_games_equal_an_exhaustive_search(build, seed, length, limit, mode):
    guesses, solutions = plain.random_lists(seed, length, 16, 10)
    ranked = ["--with", "opener-costs", "--prove", 2, "--modes", mode, "--max-guesses", limit]
    build(solutions, *ranked, guesses=guesses).ok()
    generator = random.Random(mode)
    with wp.open_dataset() as data:
        for _ in range(3):
            solution, clues = random_game(generator, guesses, solutions, mode)
            played = [guess for guess, _ in clues]
            sure = {"max_guesses": limit, "allow_losses": False}
            review = data.review(solution, played, mode, exact=True, **sure).to_pylist()
            for turn, row in enumerate(review):
                costs, candidates = costs_after(clues[:turn], guesses, solutions, mode, limit)
                winning = [(guess, cost) for guess, cost in costs.items() if cost < math.inf]

                def suggested(count, given=clues[:turn], sure=sure):
                    rules = {"by": "avg_guesses", "limit": count, **sure}
                    return data.next_guesses(typed(given), mode, **rules).to_pylist()

                if not winning:
                    with pytest.raises(wp.WordleError, match="No move is sure to win"):
                        suggested(3)
                    assert (row["optimal_guess"], row["guesses_lost"]) == (None, None)
                    continue
                for count in (None, 3):
                    assert [
                        (r["guess"], r["total_guesses"], r["avg_guesses"]) for r in suggested(count)
                    ] == [(guess, cost, cost / len(candidates)) for guess, cost in winning[:count]]
                lost = (costs[row["guess"]] - winning[0][1]) / len(candidates)
                assert row["optimal_guess"] == winning[0][0]
                assert row["guesses_lost"] == (lost if lost < math.inf else None)


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("policy", ["minimax", "optimal"])
def test_trees_replay_from_clues_and_fixed_words(built, wordle, mode, policy):
    guesses, solutions = plain.random_lists(1, 5, 16, 10)
    built(solutions, guesses=guesses)
    weak = min(guesses, key=lambda guess: len(plain.split(guess, solutions)))
    largest = max(plain.split(weak, solutions).values(), key=len)
    for clues in ([], [(weak, marks(weak, largest[0]))]):
        costs, candidates = costs_after(clues, guesses, solutions, mode, 9)
        for words in ([], [list(costs)[-1]]):
            command = ["strategy", *words, "--after", " ".join(typed(clues)), "--policy", policy]
            command += ["--mode", mode, "--max-guesses", 9, "--format", "json"]
            decisions = wordle(*command, "--tree").json
            games = replay(decisions, clues, candidates, mode)
            assert wordle(*command, "--games").column("guesses") == games
            [totals] = wordle(*command).json
            assert (totals["opener"], totals["total_guesses"]) == (
                games[0][0],
                sum(map(len, games)),
            )
            if policy == "optimal":
                opener = words[0] if words else next(iter(costs))
                assert (totals["opener"], totals["total_guesses"]) == (opener, costs[opener])


@pytest.mark.parametrize("count", [2, 3])
def test_fixed_words_are_played_unless_the_game_is_won(build, wordle, count):
    guesses, solutions = plain.random_lists(3, 4, 16, 10)
    build(solutions, guesses=guesses).ok()
    fixed, groups, total = solutions[:count], {}, 0
    for solution in solutions:
        if solution in fixed:
            total += 1 + fixed.index(solution)
        else:
            groups.setdefault(tuple(marks(word, solution) for word in fixed), []).append(solution)
    for group in groups.values():
        total += count * len(group) + plain.least_cost("normal", tuple(group), tuple(guesses), 5)
    command = ["strategy", *fixed, "--max-guesses", count + 5, "--format", "json"]
    [row] = wordle(*command, "--policy", "optimal").json
    assert (row["opener"], row["total_guesses"]) == (" ".join(fixed), total)
    games = replay(wordle(*command, "--tree").json, [], solutions, "normal")
    assert all(game[:count] == fixed[: len(game)] for game in games)


def test_the_limit_holds_even_when_the_fixed_words_win(built, wordle):
    built(WORDS[:3])
    command = ["strategy", *WORDS[:3], "--policy", "optimal", "--format", "json", "--max-guesses"]
    assert wordle(*command, 3).column("total_guesses") == [6]
    wordle(*command, 2).refused("No tree", status=1)


def test_the_macro_gives_the_commands_tree(build, wordle, current):
    build(FAMILY + WORDS, "--with", "strategies", "--openers", "cigar", "--max-guesses", 12).ok()
    command = ["strategy", "cigar", "--policy", "optimal", "--max-guesses", 12, "--tree"]
    with duckdb.connect(current / "wordle.duckdb", read_only=True) as database:
        for depth in (2, 99):
            rows = database.execute("from decision_tree('CIGAR', depth := ?)", [depth]).fetchall()
            printed = wordle(*command, "--depth", depth, "--format", "json").json
            assert rows == [tuple(row.values()) for row in printed]
            assert (max(row[0] for row in rows) == 2) == (depth == 2)
        with pytest.raises(duckdb.InvalidInputException, match="No strategy is stored for rebut"):
            database.execute("select count(*) from decision_tree('rebut')").fetchall()
    replay(printed, [], sorted(FAMILY + WORDS), "normal")

    outline = on_a_terminal(*map(str, command))
    assert "\x1b[1;30;42mG" in outline
    lines = re.sub(r"\x1b\[[\d;]*m", "", outline).splitlines()[2:]
    assert lines[0] == "cigar  17"
    assert [line.split()[-2] for line in lines] == [row["guess"] for row in printed]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    assert indents[1:] == [2 + 6 * (row["turn"] - 2) for row in printed[1:]]


def test_exclude_applies_throughout_and_common_to_this_move_only(build, wordle):
    guesses = sorted([*FAMILY, "fermi", "swelt"])
    build(FAMILY, "--with", "frequencies", guesses=guesses).ok()
    costs, _ = costs_after([], guesses, FAMILY[1:], "normal", 6)
    flags = ["--exclude", write_list("past.txt", FAMILY[:1]), "--limit", 0, *EXACT]
    common = set(wordle("top", "--common", "--limit", 0, "--format", "json").column("guess"))
    assert "swelt" not in common
    rows = wordle("suggest", "--common", *flags).json
    assert {row["guess"]: row["total_guesses"] for row in rows} == {
        guess: cost for guess, cost in costs.items() if guess in common
    }


def test_plain_messages(build, wordle):
    build([f"{word} {weight}" for weight, word in enumerate([*FAMILY, "cigar"])]).ok()
    clues = [f"{word}:BGGGG" for word in FAMILY[:5]]
    assert "only a candidate can win" in wordle("suggest", *clues).ok().err
    assert "only a candidate" not in wordle("suggest", *clues[:4]).ok().err
    sure = ["suggest", *clues, *EXACT, "--no-allow-losses", "--no-weighted"]
    wordle(*sure).refused("No move is sure to win in the 1 of 6", status=1)
    wordle(*sure, "--max-guesses", 3).refused("the 0 of 3 turns", status=1)
    assert wordle(*sure, "--max-guesses", 9).column("total_guesses")[0] == 10
    assert wordle("suggest", "cigar:GGGGB", *EXACT).json == []
    for command in (["suggest", "cigar:GGGGG", *EXACT], ["strategy", "--after", "cigar:GGGGG"]):
        wordle(*command).refused("The game is over")

    wordle("strategy", "--after", "cigar:GGGGB").refused("No solution fits")
    wordle("strategy", "light", "cigar", "--mode", "hard").refused("'cigar' is illegal", "light:")
    wordle("strategy", "cigar", "--after", clues[0], "--mode", "hard").refused("'cigar' is illegal")
    wordle("strategy", "light", "--depth", 2).refused("--tree")
    wordle("strategy", "--after", clues[0], "--policy", "optimal").refused("No move", status=1)
    [row] = wordle("strategy", "--after", " ".join(clues), "--no-weighted", "--format", "json").json
    assert (row["total_guesses"], row["max_guesses"], row["failures"]) == (10, 4, 3)

    review = ["review", "light", "cigar", "light", "--exact", "--max-guesses", 12]
    assert "wordle add opener-costs --max-guesses 12 " in wordle(*review).ok().err
    searches = [["pairs"], ["strategy", "light"], ["openers", "cigar"], review]
    for command in [*searches, ["top"], ["solutions"], ["suggest"]]:
        assert "Dataset custom: the answer is taken to be one of its 10 solutions, each as " in (
            said := wordle(*command).ok().err
        )
        assert "as likely as its weight" in said


@pytest.mark.parametrize(
    ("clues", "mode", "candidates", "totals"),
    [
        ("salet:BBBBB", "normal", 221, {"courd": 609}),
        ("parse:BBYBB clint:BBYYB", "normal", 3, {"groin": 5, "minor": 6}),
        ("raise:YBBYY", "normal", 18, {"sheep": 41}),
        ("raise:YBBYY", "hard", 18, {"sheer": 43}),
        ("light:BGGGG night:BGGGG sight:BGGGG", "normal", 6, {"femur": 13}),
    ],
)
def test_published_positions(original, clues, mode, candidates, totals):
    """The totals are from Alex Selby's solver."""
    rows = original.next_guesses(clues, mode, by="avg_guesses", limit=3).to_pylist()
    assert rows[0]["avg_guesses"] == min(totals.values()) / candidates
    assert totals.items() <= {row["guess"]: row["total_guesses"] for row in rows}.items()


def test_the_most_informative_reply_is_not_the_best(original):
    [row] = original.strategy("cornu", "optimal", after="salet:BBBBB").to_pylist()
    assert row["total_guesses"] == 619


def test_a_guess_that_cannot_win_loses_half_a_guess(original):
    turns = original.review("essay", ["sease", "fuzzy", "essay"], exact=True)
    assert turns["skill"].to_pylist()[1] == 1
    assert turns["optimal_guess"].to_pylist() == [None, "asset", "essay"]
    assert turns["guesses_lost"].to_pylist() == [None, 0.5, 0]


def test_published_pairs(build, wordle):
    """Alex Selby's, for the original guesses and the solutions of `nyt-2022`."""
    build(bundled("nyt-2022-solutions"), guesses=bundled("original-guesses")).ok()
    for pair, total in [(["parse", "clint"], 8302), (["crane", "spilt"], 8313)]:
        result = wordle("strategy", *pair, "--policy", "optimal", "--format", "json")
        assert result.column("total_guesses") == [total]
