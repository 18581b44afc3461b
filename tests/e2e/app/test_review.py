"""The page Review."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import (
    column,
    enter,
    field,
    has_address,
    play,
    saved,
    shows,
    table,
    visit,
)
from support.words import marks

import wordle_pipeline as wp
from wordle_pipeline.base.notes import Topic, heard

pytestmark = pytest.mark.xdist_group("browser")

GUESSES = "Your guesses, in order"


def share_of(answer, guesses, count):
    rows = [marks(word, answer).translate(str.maketrans("BYG", "⬛🟨🟩")) for word in guesses]
    return f"Wordle 1,234 {count}\n\n" + "\n".join(rows)


def test_review_prices_the_game_on_the_board(site, original):
    page = site.open("play?dataset=original")
    guesses = ["essay", "sease", "fuzzy", "asset"]
    for row, guess in enumerate(guesses, start=1):
        play(page, row, f"{guess}:{marks(guess, 'asset')}")
    shows(page, "Solved in 4")
    visit(page, "Review")
    expect(field(page, GUESSES)).to_have_value(" ".join(guesses))
    shows(page, "Turn 1 needs the ranking", "wordle add opener-costs", "That cost 1.00 guesses")
    prices = original.review("asset", guesses, exact=True)["guesses_lost"].to_pylist()
    assert column(page, "review", "guesses_lost") == ["", *map(str, prices[1:])]
    expect(page.get_by_text("On the board")).to_have_count(0)
    enter(page, "The answer", "robin")
    shows(page, "On the board, essay has colours that robin would not give it")
    enter(page, "The answer", "guano")
    shows(page, "guano is not among the solutions, so this is a review against all words")


def test_each_turn_has_its_reason(site, datasets):
    lost = "crane moist pound hound found bound"
    page = site.open(f"review?dataset=original&guesses={lost}&answer=wound")
    with wp.open_dataset("original", datasets) as data, heard() as notes:
        turns = data.review("wound", lost, exact=True).to_pylist()
    reasons = [note.text for note in notes if note.topic == Topic.REASON]
    [verdict] = [note.text for note in notes if note.topic == Topic.VERDICT]
    shows(page, f"This game was lost. The answer was wound. {verdict}")
    expect(page.locator(".turn p")).to_contain_text(reasons)
    assert column(page, "review", "win_chance")[1:] == [str(t["win_chance"]) for t in turns[1:]]
    worst = turns[int(re.search(r"Turn (\d) cost most", verdict)[1]) - 1]
    marked = page.locator(".turn", has=page.locator("mark")).locator(".tile")
    expect(marked).to_have_text(list(worst["guess"]))
    # An optimal move may well not be the most informative.
    expect(page.locator(".turn", has_text=re.compile("[Ss]kill"))).to_have_count(0)
    assert "skill" not in table(page, "review")[0]
    expect(page.locator("p", has_text=re.compile(r"\d\.\d{3}"))).to_have_count(0)


def test_a_corrected_guess_keeps_the_answer(site):
    guesses = "LIGHT NIGHT SIGHT MIGHT FIGHT"
    page = site.open(f"review?dataset=original&guesses={guesses} RIGTH&answer=TIGHT")
    shows(page, "is not a guess")
    enter(page, GUESSES, f"{guesses} RIGHT")
    shows(page, "This game was lost. The answer was tight.")
    has_address(page, answer="TIGHT")

    enter(page, GUESSES, "crane → moist->wound")
    shows(page, "This game is not finished. The answer was tight. If wound won, clear the answer.")
    enter(page, "The answer", "")
    shows(page, "This takes wound for the answer", "Won in 3")
    # The sixth guess may have won or lost.
    enter(page, GUESSES, f"{guesses} RIGHT")
    shows(page, "Give the answer.")
    expect(page.locator(".turn")).to_have_count(0)
    enter(page, GUESSES, f"{guesses} RIGHT TIGHT")
    shows(page, "does not count TIGHT", "This game was lost. The answer was tight.")


def test_against_common_words(site, datasets):
    page = site.open("review?dataset=original&guesses=salet fuzzy crony&common=yes")
    with wp.open_dataset("original", datasets) as data:
        best = data.review("crony", "salet fuzzy crony", exact=True, common=True)["optimal_guess"]
    assert column(page, "review", "optimal_guess")[1] == best[1].as_py() != "courd"


def test_a_weighted_game_that_no_move_is_sure_to_win(site):
    guesses = "tills pills mills kills hills gills"
    page = site.open(f"review?dataset=weighted&guesses={guesses}&answer=bills")
    shows(page, "every solution counts by its weight")
    assert column(page, "review", "win_chance")[1] == str(25 / 28)
    page.get_by_text("Count answers by their weights").click()
    shows(page, "Turn 1, tills, left no sure win", "is 75.0%, and with these colours 71.4%")


def test_a_hard_share_is_reviewed_in_hard_mode_throughout(site, datasets):
    words = ["bills", "fills", "tills"]
    page = site.open("review?dataset=family")
    enter(page, GUESSES, f"{share_of('tills', words, '3/6*')} {' '.join(words)}")
    with wp.open_dataset("family", datasets) as data:
        losses = [
            data.openers("bills", mode, allow_losses=True)["losses"][0].as_py()
            for mode in ("normal", "hard")
        ]
    assert losses == [0, 2]
    shows(page, "The share has a *", "left no sure win. With perfect play its chance is 77.8%")


def test_the_last_answers_are_hidden_during_a_search(site):
    page = site.open("review?dataset=original&clues=qajaq:GGBBB&answer=robin")
    shows(page, "On the board, qajaq has colours", "wordle add opener-costs")
    enter(page, "The answer", "vozhd")
    enter(page, GUESSES, "qajaq immix vozhd")
    shows(page, "Turn 2, IMMIX", "Searching.")
    assert not page.get_by_text("On the board").is_visible()
    assert not page.get_by_text("wordle add opener-costs").is_visible()


def test_a_pasted_share(site):
    words = ["focal", "cigar", "awake"]
    page, share = site.open("review?dataset=small"), share_of("awake", words, "3/6")
    enter(page, GUESSES, share)
    shows(page, "Beside the share, give each row's guess.")
    enter(page, GUESSES, f"{share} {' → '.join(words)}")
    shows(page, "Won in 3", "Cost most")
    assert column(page, "review", "guess") == words
    enter(page, GUESSES, f"{share} blush focal awake")
    shows(page, "No solution fits", "Check the colours")


def test_a_lost_share_with_its_guesses_lacks_only_the_answer(site):
    words = [f"{first}ills" for first in "bfghkm"]
    page = site.open("review?dataset=weighted")
    enter(page, GUESSES, f"{share_of('tills', words, 'X/6')} {' '.join(words)}")
    expect(page.get_by_test_id("stAlert")).to_have_text("Give the answer.")


def test_a_file_of_games(site, datasets, tmp_path):
    file = tmp_path / "my games.csv"
    file.write_text("day,guesses\n1,focal awake\n2,cigar\n3,focal zzzzz\n4,focal sissy\n", "utf-16")
    page = site.open("review?dataset=small&file=yes&prices=yes&turns=yes")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stAlert").first).to_contain_text("The costliest habit is ")
    shows(
        page,
        "Skipped 1 bad row",
        re.compile("^my games.csv, line 4: 'zzzzz' is not"),
        "Guesses lost is",
    )
    with wp.open_dataset("small", datasets) as data:
        summary = data.review_games(file, summary=True, exact=True, skip_invalid=True)
    *by_opener, in_all = map(str, summary["guesses_lost"])
    assert column(page, "summary", "opener") == ["(all)", "focal", "cigar"]
    assert column(page, "summary", "guesses_lost") == [in_all, *by_opener]
    assert column(page, "turns", "day") == ["1", "1", "2", "4", "4"]


@pytest.mark.parametrize("dataset", ["original", "hebrew"])
def test_the_example_file_is_in_the_words_of_the_dataset(site, dataset):
    page = site.open(f"review?dataset={dataset}&file=yes&mode=strict")
    example = saved(page, page.get_by_role("button", name="Save an example file"))
    upload = {"name": "games.csv", "mimeType": "text/csv", "buffer": example}
    page.locator("input[type=file]").set_input_files(upload)
    shows(page, "A row for each opener")
    in_all, *_ = table(page, "summary")
    assert (in_all["games"], in_all["wins"]) == ("5", "5")


def test_messages_keep_their_paragraphs_and_show_tiles(site):
    page = site.open("review?dataset=original&mode=hard&guesses=raise mould shrew")
    shows(page, "mould is illegal in hard mode", "raise 🟨⬜⬜🟨🟨")
    page = site.open("review?dataset=original&guesses=tarse raise")
    parts = page.locator("[data-testid=stAlert] p, [data-testid=stCode]")
    starts = ["'tarse' is not a guess", "The bundled lists", "wordle build"]
    expect(parts).to_have_text([re.compile(f"^{start}") for start in starts])
