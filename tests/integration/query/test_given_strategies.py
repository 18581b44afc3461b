"""`wordle strategy --from`: other people's strategies."""

import math
from itertools import takewhile
from pathlib import Path

import pytest
from support import plain
from support.ranking import GUESSES, SOLUTIONS
from support.words import marks, write_list

import wordle_pipeline as wp

FAMILY = ["fight", "light", "might", "night", "sight"]
PLAYED = ["flams,fight", "flams,light", "flams,might", "flams,night", "flams,sight"]
WALK = [",".join(FAMILY[: n + 1]) for n in range(5)]
JSON = ["--format", "json"]


def indented(games):
    """Each line leaves out what it shares with the one before."""
    lines, last = [], []
    for game in sorted(games, key=lambda game: [marks(word, game[-1]) for word in game]):
        items = [x for n, w in enumerate(game, 1) for x in (w, f"{marks(w, game[-1])}{n}")]
        same = len([*takewhile(lambda pair: pair[0] == pair[1], zip(items, last, strict=False))])
        lines.append(" ".join([*(" " * len(item) for item in items[:same]), *items[same:]]))
        last = items
    return lines


@pytest.fixture
def given(built, wordle):
    built(FAMILY, guesses=["flams", "crane"])
    return lambda lines, *flags: wordle("strategy", "--from", write_list("s.txt", lines), *flags)


@pytest.mark.slow
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(
    "after", [[], ["--after", f"{GUESSES[3]}:{marks(GUESSES[3], SOLUTIONS[9])}"]]
)
def test_every_form_gives_the_rows_of_the_strategy_it_came_from(built, wordle, mode, after):
    built(SOLUTIONS, guesses=GUESSES)
    flags = ["--mode", mode, *after, *JSON]
    games = wordle("strategy", *flags, "--games", "--export", "s.txt").column("guesses")
    whole = [[GUESSES[3]] * bool(after) + game for game in games]
    write_list("spaced.txt", ["# A comment", "", *(" ".join(game).upper() for game in whole[::-1])])
    write_list("s.tree", indented(whole))
    for view in ([], ["--games"], ["--tree"], ["--tree", "--depth", 2]):
        expected = wordle("strategy", *flags, *view).json
        for file in ("s.txt", "spaced.txt", "s.tree"):
            rows = wordle("strategy", "--from", file, *flags, *view).json
            assert rows == [
                row | {"policy": "file"} if "policy" in row else row for row in expected
            ]


@pytest.mark.parametrize(
    ("joint", "tiles", "has_last"),
    [(" ", "BYG", True), (",", "012", True), (":", "⬛🟨🟩", True), ("\t", ".yg", False)],
)
def test_lines_with_each_guesss_colours_after_it(given, joint, tiles, has_last):
    def line(game):
        clues = [
            w + joint + marks(w, game[-1]).translate(str.maketrans("BYG", tiles)) for w in game
        ]
        return " ".join(clues if has_last else [*clues[:-1], game[-1]])

    games = [game.split(",") for game in PLAYED]
    assert given(map(line, games), "--games", *JSON).column("guesses") == games


def test_after_takes_its_part_of_a_whole_tree(given):
    result = given(WALK, "--after", "fight:BGGGG light:BGGGG", "--games", *JSON)
    assert result.column("guesses") == [FAMILY[2:3], FAMILY[2:4], FAMILY[2:]]
    assert "passed over 2 games" in result.err


@pytest.mark.parametrize(
    ("lines", "flags", "phrase"),
    [
        ([], [], "has no games"),
        (PLAYED[:-1], [], "no game for 1 solution: sight"),
        ([*PLAYED, "crane,sight"], [], "line 6: it plays crane first, where line 1 plays flams"),
        ([*WALK[:-1], "fight,sight"], [], "line 5: it plays sight after fight:BGGGG, where line 2"),
        ([*PLAYED, "flams,sight,sight"], [], "line 6: the game goes on after sight"),
        (["", "flams,zzzzz,fight"], [], "line 2: 'zzzzz' is not a guess"),
        (["flams BBBBB fight GGGGG"], [], "flams against fight gives GBBBB, not BBBBB"),
        (["flams fight GBBBB GGGGG"], [], "not clear which guess got GBBBB"),
        (["flams GBBBB"], [], "does not end all green"),
        (["flams,f1ght"], [], "line 1: 'f1ght' is not a word"),
        (["flams,crane"], [], "line 1: the game ends in 'crane', which is not a solution"),
        (["fight,flams,light"], ["--mode", "hard"], "line 1: flams is illegal in hard mode after"),
        (["flams,light"], ["--mode", "hard", "--after", "fight:BGGGG"], "line 1: flams is illegal"),
        (PLAYED, ["--after", "fight:BGGGG"], "line 1: 'fight' does not fit"),
        (WALK, ["--after", "fight:BGGGG might:BGGGG"], "line 2: the game must start with fight m"),
        (["flams BBBBB1 fight GGGGG2"], [], "line 1: flams against fight gives GBBBB, not BBBBB"),
        (["flams GBBBB1 fight"], [], "line 1: the game does not end all green"),
        (["   BGBBB1 light GGGGG2"], [], "line 1: BGBBB1 follows no guess"),
        (["flams GBBBB1 fight GGGGG3"], [], "line 1: GGGGG3 follows no guess"),
        (PLAYED, ["flams"], "Leave out the words, or leave out --from."),
        (PLAYED, ["--exact", "--games"], "Leave out --games, or leave out --exact."),
    ],
)
def test_a_fault_is_named_with_its_line(given, lines, flags, phrase):
    given(lines, *flags).refused(phrase)


def test_a_file_that_changes_is_read_again(given):
    with wp.open_dataset() as data:
        for lines, total in [(PLAYED, 10), (WALK, 15)]:
            rows = data.strategy(source=Path(write_list("s.txt", lines)))
            assert rows["total_guesses"].to_pylist() == [total]


@pytest.mark.slow
@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize(("turns", "allow_losses"), [(20, False), (4, True)])
def test_exact_says_where_the_guesses_are_lost(built, mode, turns, allow_losses):
    stakes = plain.Stakes(plain.random_weights("small", SOLUTIONS), allow_losses)
    built([f"{word},{weight}" for word, weight in stakes.weights], guesses=GUESSES)
    games = plain.play(GUESSES, SOLUTIONS, GUESSES[0], mode, lambda left, *_: left[0])
    write_list("s.txt", [" ".join(GUESSES[guess] for guess in game) for game in games])
    objective = {"max_guesses": turns, "weighted": True, "allow_losses": allow_losses}
    with wp.open_dataset() as data:
        [totals], tree = (
            data.strategy(source="s.txt", mode=mode, exact=True, tree=tree, **objective).to_pylist()
            for tree in (False, True)
        )
    best = plain.cost_with(GUESSES[0], mode, tuple(SOLUTIONS), tuple(GUESSES), turns, stakes)
    assert (totals.get("optimal_losses", 0), totals["optimal_total"]) == divmod(best, plain.LOSS)
    lost = sum(row.get("games_lost", 0) * plain.LOSS + row["guesses_lost"] for row in tree)
    assert best + lost == totals["losses"] * plain.LOSS + totals["total_guesses"] > best
    for row in tree[1:]:
        left, legal = tuple(SOLUTIONS), tuple(GUESSES)
        for word in (clue.partition(":") for clue in row["clues"].split()):
            left = tuple(each for each in left if marks(word[0], each) == word[2])
            legal = plain.narrow(mode, word[0], plain.score(word[0], left[0]), legal)
        if (position := (mode, left, legal, turns - row["turn"] + 1, stakes))[3] > 0:
            least = plain.least_cost(*position)
            assert (
                plain.cost_with(row["optimal_guess"] or row["guess"], *position) == least < math.inf
            )


@pytest.mark.slow
def test_exact_beside_a_strategy_that_takes_too_long(given):
    result = given(WALK, "--exact", "--max-guesses", 3, *JSON)
    assert (result.column("losses"), result.column("optimal_total")) == ([2], [13])
    assert "does not win 2 games" in result.err
    second = given(WALK, "--exact", "--max-guesses", 3, "--tree", *JSON).json[1]
    assert (second["optimal_guess"], second["guesses_lost"]) == ("flams", None)
    result = given(WALK, "--exact", "--max-guesses", 3, "--mode", "hard", *JSON)
    assert (result.column("optimal_total"), "no optimum" in result.err) == ([None], True)
