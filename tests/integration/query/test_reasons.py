"""What a review says in plain words, and the options that set the scene for it."""

import sys

import pytest
from support.words import write_list

import wordle_pipeline as wp
from wordle_pipeline.base.notes import Habit, Topic, heard

pytestmark = pytest.mark.slow

TRAP = ["light", "night", "sight", "might", "fight", "right"]


def told(ask, *arguments, **keywords):
    with heard({Topic.REASON, Topic.VERDICT}) as notes:
        ask(*arguments, **keywords)
    return notes


@pytest.mark.parametrize("exact", [False, True])
def test_a_trap_is_explained_turn_by_turn(original, exact):
    *reasons, total = told(original.review, "tight", TRAP, exact=exact)
    assert [reason.turn for reason in reasons] == [1, 2, 3, 4, 5, 6]
    assert [reason.habit for reason in reasons] == [Habit.OPENER, *[Habit.ONE_AT_A_TIME] * 4, None]
    assert reasons[4].text == (
        "Turn 5, FIGHT. Five words fitted with two turns left: EIGHT, FIGHT, RIGHT, TIGHT and "
        "WIGHT. FEWER tells them all apart, and FIGHT tests only one."
        + " That cut the chance of a win from 100% to 40%."
        * exact
    )
    assert total.text.startswith("Not won in 6")
    assert total.text.endswith("Turn 5 cost most.")
    assert ("lost 0.60 wins and 2.11 guesses in all" in total.text) == exact
    # FERMS does as well as either, and sorts first.
    assert "FERNS splits" in reasons[1].text
    assert "TERMS splits" in reasons[2].text


@pytest.mark.parametrize(
    ("game", "habit", "phrase"),
    [
        ("adieu house robin", Habit.RULED_OUT, "U and E were already ruled out."),
        ("parse curio robin", Habit.RULED_OUT, "R was already ruled out as letter 3."),
        ("parse mummy robin", Habit.DOUBLE_LETTER, "MUMMY repeats M."),
        ("sease fuzzy essay", Habit.NO_TRY, "ASSET could have won, and FUZZY could not."),
        ("sease fuzzy essay", Habit.NO_TRY, "The answer was known to have S, E and A."),
        ("raise jumpy pound", Habit.WEAK_SPLIT, "groups, and JUMPY into"),
        ("parse clint robin", None, "GROIN, MINOR and ROBIN. No guess would have told more."),
    ],
)
def test_each_kind_of_slip(original, game, habit, phrase):
    reasons = told(original.review, game, won=True)
    reason = reasons[1 if habit else 2]
    assert (reason.habit, phrase in reason.text) == (habit, True), reason.text


def test_past_answers_count_in_a_review_but_never_its_own(original, wordle, original_folder):
    game = ["parse", "clint", "groin", "robin"]
    how = {"won": True, "exact": True, "exclude": ["groin", "minor", "robin"]}
    turns = original.review(game, **how)
    assert turns["candidates_before"].to_pylist() == [2313, 107, 1, 1]
    assert "GROIN fits the clues, but is not among" in told(original.review, game, **how)[2].text
    reason = told(original.review, game, **how, repeat_weight=0.1)[2]
    assert reason.habit == Habit.LESS_LIKELY
    assert "ROBIN was likelier than GROIN: 83% against 8%." in reason.text

    past = ["--exclude", write_list("past.txt", how["exclude"]), "--artifacts", original_folder]
    result = wordle(
        "review", "--games", write_list("g.txt", [" ".join(game)]), *past, "--format", "json"
    )
    assert result.column("candidates_before") == [2313, 107, 1, 1]
    assert "not counted as a past one: robin" in result.err


def test_the_words_come_after_the_rows(original_folder, wordle, monkeypatch):
    monkeypatch.setattr("sys.stderr", sys.stdout)
    printed = wordle("review", "--won", "parse", "robin", "--artifacts", original_folder).ok().out
    starts = [line.split()[0] for line in printed.splitlines()]
    assert starts == ["Dataset", "turn", "1", "2", "Turn", "Turn", "Won"]


def test_common_holds_a_game_against_common_words(build):
    family = [f"{letter}ight" for letter in "efmnrst"]
    build(family, "--with", "frequencies", guesses=["ferms", "femur", "house"]).ok()
    with wp.open_dataset() as data:
        free = data.review("tight", "night ferms tight", exact=True).to_pylist()[1]
        held = data.review("tight", "night ferms tight", exact=True, common=True).to_pylist()[1]
    assert free["optimal_guess"] == free["best_guess"] == "ferms"
    assert "ferms" not in (held["optimal_guess"], held["best_guess"])
    assert (held["skill"], held["guesses_lost"]) == (1, 0)


@pytest.mark.parametrize("exact", [False, True])
def test_the_costliest_habit_counts_lost_chances_as_well_as_guesses(built, exact):
    built([f"{letter}ight" for letter in "efnrtw"], guesses=["fewer"])

    def verdict(*games):
        file = write_list("games.csv", ["guesses,solution", *games])
        with wp.open_dataset() as data:
            [note] = told(data.review_games, file, summary=True, exact=exact, max_guesses=3)
        return note.text

    # The first wastes a whole guess. The second costs less than that, but gives up a sure win.
    wasteful, gamble = "fewer fewer fight,", "night fight tight,"
    assert verdict(wasteful, wasteful).startswith(f"The costliest habit is {Habit.RULED_OUT.value}")
    text = verdict(wasteful, gamble)
    assert text.startswith(f"The costliest habit is {Habit.ONE_AT_A_TIME.value}. In 1 turn of 2")
    assert ("it cost 0.60 wins" if exact else "it cost an estimated 0.60 wins") in text
    assert "The worst was in game 2. Turn 2, FIGHT." in text
    assert verdict("fewer fight,") == "No habit cost anything in these games."


def test_the_costliest_turn_is_marked(original):
    with heard({Topic.REASON, Topic.VERDICT}) as notes:
        original.review("adieu house robin", won=True)
    *reasons, verdict = notes
    assert [reason.is_costliest for reason in reasons] == [False, True, False]
    assert "Turn 2 cost most" in verdict.text
