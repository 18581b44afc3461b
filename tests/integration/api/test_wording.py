"""The library says what to do as data, and each front end puts that in its own words."""

import ast
import logging
import pickle

import pytest
from support.advice import FLAG
from support.files import ROOT

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard.messages import Controls
from wordle_pipeline.base.errors import FLAGS, DamagedError, NoTreeError, Raise, Use
from wordle_pipeline.base.notes import Note, Topic, heard

FAMILY = [f"{letter}ight" for letter in "eflmnrstw"]
NO_WIN = "No move is sure to win in the 2 of 3 turns left, in normal mode."


@pytest.mark.parametrize("package", ["query", "search", "store", "scoring", "execution"])
def test_the_lower_layers_name_no_flag(package):
    files = sorted((ROOT / "pipeline" / package).rglob("*.py"))
    named = {
        (file.name, flag)
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for flag in FLAG.findall(node.value)
    }
    assert files
    # An old manifest tells of this option only by the arguments that it was built with.
    assert named <= {("old_formats.py", "--weight-by")}


def test_one_error_in_the_words_of_each_front_end(built, wordle):
    built(FAMILY)
    flags = ["--max-guesses", 3, "--no-allow-losses"]
    wordle("suggest", "light:BGGGG", *flags).refused(
        f"{NO_WIN} Raise --max-guesses, or add --allow-losses for the best chance", status=1
    )
    with wp.open_dataset() as data, pytest.raises(NoTreeError) as raised:
        data.suggest("light:BGGGG", max_guesses=3, allow_losses=False)
    error = raised.value
    assert str(error).startswith(f"{NO_WIN} Raise `max_guesses`, or pass `allow_losses=True` for")
    # No page has either control.
    assert error.worded(Controls()) == NO_WIN


def test_notes_are_typed_and_otherwise_logged(built, caplog):
    built(FAMILY, guesses=["aight", "wrong"])
    caplog.set_level(logging.INFO, "wordle_pipeline")
    logging.getLogger("wordle_pipeline").addHandler(caplog.handler)
    with wp.open_dataset() as data:
        with heard() as notes:
            data.probabilities("wrong:GGGGG")
        assert not caplog.messages
        data.probabilities("wrong:GGGGG")
    assert [note.topic for note in notes] == [Topic.GROUNDS, Topic.CANDIDATES]
    assert set(caplog.messages) == set(map(str, notes))
    assert "Pass `all_words=True` to count" in str(notes[1])
    assert "Add --all-words to count" in notes[1].worded(FLAGS)
    assert "to count" not in notes[1].worded(Controls())
    other = Note("It is not here.", [Use("name", "nyt", "for its words")])
    assert other.worded(Controls()) == "It is not here. Choose the dataset nyt for its words."


@pytest.mark.parametrize(
    "error", [NoTreeError("None.", Raise("max_guesses"), Use("by", "x")), DamagedError("Cut.")]
)
def test_an_error_from_another_process_is_whole(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.worded(FLAGS)) == (type(error), error.worded(FLAGS))
