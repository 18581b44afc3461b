"""A game pasted as players share it."""

import random

import pytest
from support.words import is_legal, marks, random_words

import wordle_pipeline as wp

DARK = str.maketrans("BYG", "⬛🟨🟩")


def share(patterns, heading="Wordle 1,234 {}/6", colours=DARK):
    return "\n".join([heading.format(len(patterns)), "", *patterns]).translate(colours)


def played(hidden, *guesses):
    return [marks(guess, hidden) for guess in guesses]


GAME = played("awake", "sissy", "evade", "awake")


@pytest.mark.parametrize(
    "pasted",
    [
        share(GAME),
        share(GAME, "Wordle 1.234 {}/6*"),
        share(GAME, "Wordle 1\u202f234 {}/6"),
        share(GAME, "Wordle 1,000 🎉 {}/6"),
        share(GAME, "#Wordle 196 {}/6") + "\nhttps://example.org/games",
        share(GAME, ""),
        share(GAME, colours=str.maketrans({"B": "⬜\ufe0f", "Y": "🟦", "G": "🟧"})),
        share(GAME).replace("\n", "\r\n"),
        share(GAME).replace("\n", " "),
        share(GAME, colours=str.maketrans("BYG", "⬛🟪🟩")),
        share(GAME, "#SUTOM #123 {}/6", colours=str.maketrans("BYG", "🟦🟡🟥")),
        share(GAME) + "\n🟡 at last",
        share(GAME, "[14/02/2026, 08:12:05] Player One: Wordle 1,234 {}/6"),
        share(GAME, "blush #412 {}/6") + "\nexample.org/play",
        share(GAME) + "\n\nWordleBot\nHumph 80/99\nLuck 52/99",
        share(GAME) + "\nhumph 80/99",
        share(GAME) + "\nWhat a focal point, 3/6 again",
        share([f"{row} {n},315" for n, row in enumerate(GAME)], "Wordle 1 {}/6\n\n2,315"),
        share([f"{row}{n}" for n, row in enumerate(GAME)]),
    ],
)
def test_a_share_goes_with_its_guesses(data, pasted):
    assert data.candidates(f"sissy evade {pasted}") == ["awake"]
    assert data.candidates([pasted, "sissy", "evade", "awake"]) == ["awake"]
    assert data.review("awake", ["sissy", "evade", pasted])["pattern"].to_pylist() == GAME


def test_guesses_beside_their_rows_and_text_that_is_ignored(data, wordle):
    beside = [
        f"{row} ||{word}||" for row, word in zip(GAME, ["sissy", "evade", "awake"], strict=True)
    ]
    assert data.candidates(share(beside)) == ["awake"]
    two_rows = share(played("awake", "sissy", "awake"))
    result = wordle("solutions", f"{two_rows}\nHumph 80/99", "--format", "json")
    assert (
        result.column("solution")
        == data.candidates(two_rows)
        != data.candidates(f"humph {two_rows}")
    )
    assert "found no guesses, and ignored 'Humph 80/99'" in result.err


@pytest.mark.parametrize(
    "form",
    [
        "{} ||`{}`||",
        "{}||{}||",
        "{} || {} ||",
        "{} >!{}!<  ",
        "{} \\>!{}!< 12",
        "{} [spoiler]{}[/spoiler]",
        "{} <tg-spoiler>{}</tg-spoiler>",
        "{} **{}**",
        "{} - ({})",
        "{} ||{} (focal and 3 more left)||",
        "||{1}|| {0}",
    ],
)
def test_guesses_that_are_hidden_as_spoilers(data, form):
    rows = map(form.format, (row.translate(DARK) for row in GAME), ["sissy", "EVADE", "Awake"])
    pasted = "\n".join(["Wordle 1,234 3/6", "", *rows])
    assert data.review(pasted, won=True)["guess"].to_pylist() == ["sissy", "evade", "awake"]


@pytest.mark.parametrize("tiles", [".YG", "-yg", "_YG", "xyg", "XYG", "🟦🟡🟥"])
def test_other_ways_to_write_the_colours(data, tiles):
    rows = [row.translate(str.maketrans("BYG", tiles)) for row in GAME]
    clues = f"sissy:{rows[0]} evade:{rows[1]}"
    assert data.candidates(clues) == data.solutions_for("evade", rows[1]) == ["awake"]
    assert data.sql("select guess from best_move(?)", [clues])[0].to_pylist() == ["awake"]
    assert wp.pattern(rows[1]) == GAME[1]


def test_nerdles_purple_is_yellow(build):
    build(["48-32=16", "12+35=47", "10+10=20"], "--alphabet", "0123456789+-=").ok()
    with wp.open_dataset() as data:
        assert data.candidates("48-32=16:🟪⬛⬛🟩🟪🟩🟪⬛") == ["12+35=47"]
        pasted = "48-32=16 nerdlegame 728 2/6\n\n🟪⬛⬛🟩🟪🟩🟪⬛\n" + "🟩" * 8
        assert data.candidates(pasted) == ["12+35=47"]
    assert wp.pattern("🟪⬛🟩") == "YBG"


@pytest.mark.usefixtures("data")
def test_on_the_command_line(wordle):
    as_json, lost = ["--format", "json"], share(["BBBBB"] * 2, "Wordle 5 X/2")
    assert wordle("solutions", "cigar", "evade", lost, *as_json).column("solution") == [
        "blush",
        "humph",
    ]
    result = wordle("review", "awake", "sissy", "evade", share(GAME), *as_json)
    assert result.column("guess") == ["sissy", "evade", "awake"]


@pytest.mark.usefixtures("data")
def test_a_star_means_hard_mode(wordle):
    game = share(played("cigar", "focal", "humph", "cigar"), "Wordle 1 {}/6*")
    wordle("review", "cigar", "focal", "humph", game).refused("humph is illegal in hard mode")
    wordle("review", "cigar", "focal", "humph", game.replace("*", "")).ok()


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["solutions", "sissy", share(GAME)], "one guess for each row"),
        (["solutions", share(GAME, "Wordle 1 4/6")], "says 4/6 but has 3 rows"),
        (["solutions", "Wordle 1,234 4/6"], "has 0 rows"),
        (["solutions", share(GAME), share(GAME)], "more than one share"),
        (["solutions", share(["BBBB"])], "4 squares"),
        (["solutions", share(["GGGGY", "GGGGG"])], "No word gives the colours of row 1"),
        (["solutions", share(["GGGYY", "GGGGG"])], "could have made"),
        (["solutions", share(GAME, colours=str.maketrans("BYG", "⬛🟨🟦"))], "reads as YYYYY"),
        (["solutions", share(GAME, "Wordle 1 X/3")], "reads as GGGGG"),
        (["solutions", share(GAME, "Other 12 4/6")], "says 4/6 but has 3 rows"),
        (["solutions", share(GAME, colours=str.maketrans("BYG", "🟥🟨🟩"))], "or in Sutom's"),
        (["solutions", "evade:🟥🟥🟩🟥🟩"], "is not a clue"),
        (["review", "--won", "sissy", "evade", share(GAME)], "up to the one that won"),
        (["review", "--won", "sissy", share(GAME[:1], "Wordle 1 X/1")], "Leave out --won"),
        (["solutions", "sissy:BBBBB", share(GAME)], "not both"),
        (["solutions", "sissy", "evede", share(GAME)], "'evede' is not a guess"),
        (["solutions", "sissy evade or humph blush", share(GAME)], "sissy evade or humph blush"),
        (["solutions", share(GAME), "--all-words"], "Leave out --all-words"),
        (["review", "awake", "evade", "sissy", share(GAME)], "Row 1 of the share is BBBBB"),
        (["review", "awake", share(GAME)], "one guess for each row"),
    ],
)
def test_a_share_that_does_not_add_up(wordle, arguments, phrase):
    wordle(*arguments).refused(phrase)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["normal", "hard"])
def test_a_share_alone_gives_the_solutions_that_could_have_made_it(build, mode):
    guesses, generator = random_words(3, 70, 4, "abcdef"), random.Random(mode)
    build(guesses[::2], guesses=guesses).ok()

    def can_make(hidden, rows, clues=()):
        return not rows or any(
            can_make(hidden, rows[1:], [*clues, (guess, rows[0])])
            for guess in guesses
            if marks(guess, hidden) == rows[0] and is_legal(guess, clues, mode)
        )

    counts = set()
    with wp.open_dataset() as data:
        for _ in range(25):
            hidden, clues = generator.choice(guesses[::2]), []
            while len(clues) < 4 and hidden not in dict(clues):
                guess = generator.choice([g for g in guesses if is_legal(g, clues, mode)])
                clues.append((guess, marks(guess, hidden)))
            rows = [row for _, row in clues]
            heading = "Wordle 1 {}/6" if hidden in dict(clues) else "Wordle 1 X/{}"
            found = data.candidates(share(rows, heading + "*" * (mode == "hard")))
            assert found == [word for word in guesses[::2] if can_make(word, rows)]
            counts.add(len(found))
    assert len(counts) > 5


@pytest.mark.parametrize("arrow", [" → ", "→", "->", " --> ", " => ", " > ", " ➡️ ", ", "])
def test_arrows_between_guesses_are_no_guesses(original, arrow):
    words, rows = ["parse", "clint", "robin"], "⬛⬛🟨⬛⬛\n⬛⬛🟨🟨⬛\n🟩🟩🟩🟩🟩"
    typed = arrow.join(words)
    assert original.read_game(typed) == {"guesses": words, "patterns": [], "is_hard": False}
    assert original.read_game(f"Wordle 1 3/6*\n{rows} {typed}") == {
        "guesses": words,
        "patterns": ["BBYBB", "BBYYB", "GGGGG"],
        "is_hard": True,
    }
    assert original.review(typed, won=True)["guess"].to_pylist() == words
