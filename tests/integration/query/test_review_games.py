"""`wordle review --games`: a player's own file of games."""

import random
from pathlib import Path
from statistics import mean

import pytest
from support import plain
from support.ranking import GUESSES, SOLUTIONS
from support.words import WORDS, write_list

import wordle_pipeline as wp
from wordle_pipeline.base.notes import Topic, heard

pytestmark = pytest.mark.slow

JSON = ["--format", "json"]
GAMES = [("awake", ["sissy", "evade", "awake"]), ("humph", ["cigar", "humph"])]


def random_games(mode, count=7):
    """Some end outside the solutions, and some are never won."""
    rng, games = random.Random(str(mode)), []
    for number in range(count):
        hidden = rng.choice(SOLUTIONS if number else sorted(set(GUESSES) - set(SOLUTIONS)))
        played, legal = [rng.choice(GUESSES[:3])], GUESSES
        while played[-1] != hidden and len(played) < 4:
            legal = plain.narrow(mode, played[-1], plain.score(played[-1], hidden), legal)
            played.append(rng.choice([*legal, *[hidden] * (len(legal) // 2)]))
        games.append((hidden, played))
    return games


def saved(games):
    return write_list("games.csv", ["guesses,solution", *(f"{' '.join(g)},{s}" for s, g in games)])


@pytest.mark.parametrize(
    ("mode", "kind", "objective"),
    [
        ("normal", "small", {"weighted": False}),
        ("normal", "zeros", {"allow_losses": True, "max_guesses": 3}),
        ("hard", "small", {}),
        ("strict", "zeros", {"allow_losses": False, "max_guesses": 3}),
    ],
)
def test_each_game_gets_the_rows_of_its_own_review(build, mode, kind, objective):
    weights = [f"{word},{weight}" for word, weight in plain.random_weights(kind, SOLUTIONS)]
    build(weights, guesses=GUESSES).ok()
    games, lists = random_games(mode), {"solutions": "words.txt", "guesses": "guesses.txt"}
    with wp.build(**lists, extras=["opener-costs"], prove=1, modes=[mode], **objective) as data:
        rows = data.review_games(saved(games), mode, exact=True, **objective).to_pylist()
        expected = []
        for number, (hidden, played) in enumerate(games, start=1):
            is_wide = hidden not in SOLUTIONS
            turns = data.review(hidden, played, mode, exact=True, **objective)
            if is_wide and objective.get("weighted", True):
                # No weights count against all words, so there these columns are the plain ones.
                turns = turns.append_column("weighted_information", turns["expected_information"])
                turns = turns.append_column("best_weighted_information", turns["best_information"])
            marks = {
                "is_won": hidden in played[: objective.get("max_guesses")],
                "all_words": is_wide,
            }
            expected += [
                {"game": number, "solution": hidden, **t, **marks} for t in turns.to_pylist()
            ]
    assert rows == [pytest.approx(row) for row in expected]
    assert list(rows[0])[:18] == ["game", "solution", *turns.column_names[:14], *marks]
    assert any(row["guesses_lost"] for row in rows) or mode == "strict"


def test_the_summary(built, wordle):
    built(SOLUTIONS, guesses=GUESSES)
    flags = ["--games", saved(games := random_games("normal", 20)), "--exact"]
    turns, summary = (wordle("review", *flags, *more, *JSON).json for more in ([], ["--summary"]))
    assert {row["opener"] for row in summary[:-1]} == {played[0] for _, played in games}
    for row in summary:
        own = {n: g for n, g in enumerate(games, start=1) if row["opener"] in (None, g[1][0])}
        rows = [turn for turn in turns if turn["game"] in own]
        lost = [
            sum(r["guesses_lost"] for r in rows if r["turn"] == n) / len(own) for n in (2, 3, 4)
        ]
        assert list(row.values())[1:] == pytest.approx(
            [
                len(own),
                sum(hidden in played for hidden, played in own.values()),
                mean(len(played) if hidden in played else 7 for hidden, played in own.values()),
                *(mean(turn[name] for turn in rows) for name in ("skill", "luck")),
                # With no ranking of openers, the first turn has no price, so nor has the game.
                *(None, None, *lost, len(own)),
                *(None, None, 0, 0, 0),
            ]
        )
    assert summary[-1]["wins"] < 20
    assert wordle("review", *flags, "--summary").ok().out.splitlines()[-1].startswith("(all)")


@pytest.mark.parametrize(
    "text",
    [
        "sissy,evade,awake\n\nCIGAR HUMPH  # lucky\n",
        "sissy,evade,awake,,,\r\ncigar,humph,,,,\r\n",
        'Guesses\n"sissy, evade, awake"\ncigar humph\n',
        "Guess 1;Guess 2;Guess 3;Correct answer\nsissy;evade;awake;awake\ncigar;humph;;\n;;;\n",
        "My year\n\nanswer\tg3\tg2\tg1\nawake\tawake\tevade\tsissy\nhumph\t\thumph\tcigar\n",
        "Opener,2nd guess,Third\nsissy,evade,awake\nOpener,2nd guess,Third\ncigar,humph",
    ],
)
def test_forms(data, text):
    Path("other.csv").write_text(text, "utf-16")
    assert data.review_games("other.csv") == data.review_games(saved(GAMES))


def test_other_columns_come_through_as_text(data, wordle):
    rows = ['007,3,"=1+1, \x1b[2J",2,cigar,humph', "008,,,,,", "009,-1,'x',1,sissy,"]
    write_list("games.csv", ["date,Score,note,guesses,g1,g2", *rows])
    result = wordle("review", "--games", "games.csv", *JSON)
    first = {"game": 1, "date": "007", "Score_": "3", "note": "=1+1, \x1b[2J", "guesses": "2"}
    assert list(result.json[0].items())[:6] == [*first.items(), ("solution", "humph")]
    assert "passed over 1 row" in result.err
    assert "last guess is its solution" in result.err
    printed = wordle("review", "--games", "games.csv", "--format", "csv").csv
    assert (printed[0]["note"][:5], printed[2]["Score_"]) == ("'=1+1", "-1")
    assert "\x1b" not in wordle("review", "--games", "games.csv").ok().out


@pytest.mark.parametrize(
    ("row", "flags", "phrase"),
    [
        ("cigar,zzzzz,,", [], "'zzzzz' is not a guess"),
        ("cigar,,,zzzzz", [], "'zzzzz' is not a guess"),
        ("cigar,3/6,,", [], "'3/6' is not a word"),
        ("cigar,,humph,humph", [], "a guess is missing"),
        ("cigar,humph,,cigar", [], "the game goes on after cigar"),
        ("cigar,humph,,humph,x", [], "it has more cells than the header"),
        ("focal,humph,cigar,", ["--mode", "hard"], "humph is illegal in hard mode"),
    ],
)
def test_a_bad_row_is_named_and_can_be_skipped(data, wordle, row, flags, phrase):
    write_list("games.csv", ["g1,g2,g3,solution", "", row, "awake,,,"])
    review = ["review", "--games", "games.csv", *flags, *JSON]
    wordle(*review).refused(f"games.csv, line 3: {phrase}", "--skip-invalid")
    result = wordle(*review, "--skip-invalid")
    assert (result.column("game"), phrase in result.err) == ([2], True)


@pytest.mark.parametrize(
    ("lines", "flags", "phrase"),
    [
        ([], [], "no games"),
        (["g1,g2"], [], "no games"),
        (["when and what", "1/1 c1gar"], [], "a header that names"),
        (["g1,g2,g4", "cigar,humph"], [], "not one for each turn"),
        (["g1,g2", 'cigar,"humph'], [], "line 2: not valid CSV"),
        (WORDS, ["cigar", "cigar"], "or else --games"),
        (WORDS, ["--weighted"], "--weight-by frequency"),
    ],
)
def test_mistakes(data, wordle, lines, flags, phrase):
    wordle("review", "--games", write_list("games.csv", lines), *flags).refused(phrase)


def test_one_review_says_when_the_game_was_not_won(data, wordle):
    assert "Add --won if cigar was" in wordle("review", "cigar", "sissy", "humph").ok().err
    assert (
        "did not end in a win" in wordle("review", "cigar", *WORDS[3:], "blush", "cigar").ok().err
    )
    assert "a win" not in wordle("review", "cigar", "sissy", "cigar").ok().err


def test_candidates_that_weigh_nothing_are_priced_as_in_one_review(build):
    build(["cigar 5", "bills 0", "fills 0", "gills 0"], guesses=["bfgzz"]).ok()
    played = ["cigar", "cigar", "fills"]
    with wp.open_dataset() as data:
        one = data.review("fills", played, exact=True)["guesses_lost"]
        many = data.review_games(saved([("fills", played)]), exact=True)["guesses_lost"]
    assert one.to_pylist() == many.to_pylist() == [None, 1, 0]


def test_a_note_on_first_turns_names_only_the_games_that_have_no_price(build):
    build(["cigar", "rebut", "sissy"], "--with", "opener-costs", guesses=["humph"]).ok()
    games = saved([("rebut", ["cigar", "rebut"]), ("humph", ["cigar", "humph"])])
    with wp.open_dataset() as data, heard({Topic.NO_PRICE}) as notes:
        *_, in_all = data.review_games(games, exact=True, summary=True).to_pylist()
    assert in_all["guesses_lost_1"] is not None
    assert [note.text for note in notes] == [
        "Turn 1 is priced in every game but the 1 against all words."
    ]


def test_the_summary_shows_a_thrown_game_and_counts_no_unpriced_turn_as_free(build):
    family = [f"{letter}ight" for letter in "eflmnrstw"]
    build(family, "--with", "opener-costs", guesses=["femur", "aight"]).ok()
    thrown = ("tight", ["light", "night", "sight", "might", "tight"])
    # Its answer is outside the solutions, so its first turn has no price.
    outside = ("aight", ["light", "aight"])
    with wp.open_dataset() as data:

        def summary(*games, **flags):
            return data.review_games(saved(games), exact=True, summary=True, **flags).to_pylist()[0]

        alone, both = summary(thrown), summary(thrown, outside)
        sure = summary(thrown, allow_losses=False)
    assert alone["chance_lost_4"] == pytest.approx(1 / 6)
    assert alone["chance_lost"] == pytest.approx(1 / 6 + alone["chance_lost_5"])
    assert (alone["unpriced_turns"], both["unpriced_turns"]) == (0, 1)
    assert both["guesses_lost_1"] == alone["guesses_lost_1"] > 0
    assert (sure["guesses_lost_4"], sure["guesses_lost"]) == (None, None)
