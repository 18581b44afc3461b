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
    ],
)
def test_a_share_goes_with_its_guesses(data, pasted):
    assert data.candidates(f"sissy evade {pasted}") == ["awake"]
    assert data.candidates([pasted, "sissy", "evade", "awake"]) == ["awake"]
    assert data.review("awake", ["sissy", "evade", pasted])["pattern"].to_pylist() == GAME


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
    wordle("review", "cigar", "focal", "humph", game).refused("'humph' is illegal in hard mode")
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
        (["solutions", share(["GGGGY"])], "could have made"),
        (["solutions", share(GAME), "--all-words"], "Leave out --all-words"),
        (["review", "awake", "evade", "sissy", share(GAME)], "Row 1 of the share is BBBBB"),
        (["review", "awake", share(GAME)], "one guess for each row"),
    ],
)
def test_a_share_that_does_not_add_up(wordle, arguments, phrase):
    wordle(*arguments).refused(phrase)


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
            found = data.candidates(share(rows, "Wordle 1 {}/6" + "*" * (mode == "hard")))
            assert found == [word for word in guesses[::2] if can_make(word, rows)]
            counts.add(len(found))
    assert len(counts) > 5
