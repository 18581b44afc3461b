"""Reading a file of games, apart from reviewing them."""

import pytest
from support.words import WORDS

from wordle_pipeline import InputError
from wordle_pipeline.base.errors import Check, Use
from wordle_pipeline.base.notes import heard
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.query.games_file import Played, read_games
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling

LISTS = WordLists(tuple(WORDS), tuple(WORDS), None, Spelling())
TWO_ILLEGAL_GAMES = "focal humph cigar\n" * 2 + "awake\n"


def games_in(text, mode=Mode.NORMAL, skip_invalid=False):
    return read_games(TextFile("games.csv", text), LISTS, mode, skip_invalid)[1]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\ncigar;humph\n",
        "\u00a0\ncigar humph\n",
        "cigar humph #12\n",
        "cigar humph#lucky\n",
        '["cigar", "humph"]\n',
    ],
)
def test_only_the_guesses_count_in_a_file_with_no_header(text):
    assert games_in(text) == [Played(1, [], "humph", ["cigar", "humph"])]


def test_a_remedy_that_rows_share_is_offered_once():
    with pytest.raises(InputError, match="line 2: humph is illegal in hard mode") as caught:
        games_in(TWO_ILLEGAL_GAMES, Mode.HARD)
    assert caught.value.remedies == ("fix the file", Check("mode"), Use("skip_invalid"))


def test_skipped_rows_keep_their_remedy():
    with heard() as notes:
        [game] = games_in(TWO_ILLEGAL_GAMES, Mode.HARD, skip_invalid=True)
    assert game.number == 3
    assert [note.remedies for note in notes] == [[Check("mode")]]
