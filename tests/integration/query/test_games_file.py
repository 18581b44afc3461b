"""Reading a file of games, apart from reviewing them."""

import json
from datetime import datetime

import pytest
from support.files import write_workbook

from wordle_pipeline import InputError
from wordle_pipeline.base.errors import Check, Choose, Use
from wordle_pipeline.base.notes import heard
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.query.games.entries import GamesOptions
from wordle_pipeline.query.games.read import Played, read_games
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.wordlists.read import ListOptions, load_lists

LISTS = load_lists(ListOptions())
TWO_ILLEGAL_GAMES = "focal humph cigar\n" * 2 + "awake\n"

FAMILY = ["light", "night", "sight", "might", "fight", "right"]
ROBIN, ESSAY = ("robin", ["parse", "clint", "robin"]), ("essay", ["adieu", "essay"])
TIGHT = "tight", FAMILY
SIX = " ".join(FAMILY)


def read(source, mode=Mode.NORMAL, **options):
    file = TextFile("games.csv", source) if isinstance(source, str) else source
    return read_games(file, LISTS, Objective(mode=mode), GamesOptions(**options))


def games_in(source, **options):
    return [(game.solution, game.guesses) for game in read(source, **options)[1]]


def lines(text):
    return text.replace(" | ", "\n").replace(" || ", "\n\n") + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\ncigar;humph\n",
        "\u00a0\ncigar humph\n",
        "cigar humph #12\n",
        "cigar humph#lucky\n",
        "cigar,humph # my guesses\n",
        "# Mine, and nobody else's\ncigar,humph\n",
        '["cigar", "humph"]\n',
        "My guesses\ncigar,humph\n",
        "Words\ncigar > humph\n",
        "cigar→humph\n",
        "cigar -> humph 2/6\n",
        "cigar-humph\n",
        "cigar/humph,-,-,n/a\n",
        "cigar:BBBBB humph:GGGGG\n",
    ],
)
def test_only_the_guesses_count_in_a_file_with_no_header(text):
    assert read(text) == ([], [Played(1, [], "humph", ["cigar", "humph"])])


@pytest.mark.parametrize(
    "text",
    [
        "date,turn,guess | 1/5,1,parse | 1/5,2,clint | 1/5,3,robin | 2/5,1,adieu | 2/5,2,essay",
        # Newest first, and sorted by turn.
        "day,try,word | 8,2,essay | 8,1,adieu | 7,3,robin | 7,2,clint | 7,1,parse",
        "game_id,Guess #,Guess | a,1,parse | b,1,adieu | a,2,clint | b,2,essay | a,3,robin",
        "id,row,guess | 1,0,parse | 2,1,clint | 3,2,robin | 4,0,adieu | 5,1,essay",
        "Datum;Versuch;Wort | 1.5.24;1;parse | ;2;clint | ;3;robin | 2.5.24;1;adieu | ;2;essay",
        "date,guess | 1 May,parse | 1 May,clint | 1 May,robin | 2 May,adieu | 2 May,essay",
        "date,guess | 1 May,parse | ,clint | ,robin | 2 May,adieu | ,essay",
        "at,guess | 2024-05-01T08:00,parse | 2024-05-01T08:02,clint | 2024-05-01T08:03,robin"
        " | 2024-05-02T07:00,adieu | 2024-05-02T07:01,essay",
        "at,guess | 2024-05-02 07:01,essay | 2024-05-02 07:00,adieu | 2024-05-01 08:03,robin"
        " | 2024-05-01 08:02,clint | 2024-05-01 08:00,parse",
        "id,guess | 1,parse | 1,clint | 1,robin | 2,adieu | 2,essay",
        "day turn guess | 1/5/24 1 parse | 1/5/24 2 clint | 1/5/24 3 robin | 2/5/24 1 adieu"
        " | 2/5/24 2 essay",
        "My Wordle games || Monday | parse | clint | robin || Tuesday | adieu | essay",
        "guess,answer | parse,robin | clint,robin | robin,robin | adieu,essay | essay,essay",
        "guess,colours | parse,bbybb | clint,..yy. | robin,ggggg | adieu,10010 | essay,22222",
        "guess,note | parse, | clint,hm | robin, | , | adieu, | essay,",
        "parse | clint | robin || adieu | essay",
        "guess | parse | clint | robin || adieu | essay",
        "PARSE | CLINT | ROBIN | ----- | ADIEU | ESSAY",
        "# Monday | parse | clint | robin | # Tuesday | adieu | essay",
        "Game 1 | parse | clint | robin | Game 2 | adieu | essay",
        "1 March 2024: | parse | clint | robin || March 2 | adieu | essay",
        "1. parse | 2. clint | 3. robin | 1. adieu | 2. essay",
        "Guess 1: parse | Guess 2: clint | Guess 3: robin || Guess 1: adieu | Guess 2: essay",
        "2024-05-01 parse | 2024-05-01 clint | 2024-05-01 robin | 5/2/24 adieu | 5/2/24 essay",
        "May 1 parse | May 1 clint | May 1 robin | May 2 adieu | May 2 essay",
        "1,1,parse | 1,2,clint | 1,3,robin | 2,1,adieu | 2,2,essay",
        "parse BBYBB | clint BBYYB | robin GGGGG | adieu YBBYB | essay GGGGG",
        "Wordle 1,234 3/6 || ⬛⬛🟨⬛⬛ ||`PARSE`|| | ⬛⬛🟨🟨⬛ ||`CLINT`||"
        " | 🟩🟩🟩🟩🟩 ||`ROBIN`||"
        " || Wordle 1,235 2/6* || 🟨⬜⬜🟨⬜ >!ADIEU!< | 🟩🟩🟩🟩🟩 >!ESSAY!<",
    ],
)
def test_a_row_for_each_guess(text):
    assert sorted(games_in(lines(text))) == [ESSAY, ROBIN]


@pytest.mark.parametrize(
    ("label", "second"),
    [
        ("2024-05-01", "2024-05-02,"),
        ("5/1/2024", "5/2/2024\t"),
        ("1 March", "2 March,"),
        ("Wed, May 1, 2024", "Thu, May 2, 2024: "),
        ("Wordle 1,234 3/6", "Wordle 1,235 2/6 - "),
        ("#986", "#987 "),
        ("[2024-05-01]", "[2024-05-02] "),
        ("1.", "2. "),
    ],
)
def test_dates_with_no_header_come_through_as_labels(label, second):
    names, games = read(f"{label} parse clint robin\n{second}adieu,essay\n")
    assert (names, games[0].others) == (["label"], [label])
    assert [(game.solution, game.guesses) for game in games] == [ROBIN, ESSAY]


def test_march_is_a_guess_where_the_lines_are_numbered():
    assert games_in("1 march robin\n2 adieu essay\n") == [("robin", ["march", "robin"]), ESSAY]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"Date,Guesses,{name} | 1 May,parse clint robin,robin | 2 May,{SIX},tight"
            for name in ("Correct Word", "Word of the day", "Wordle", "Today's", "Lösung", "x")
        ),
        *(
            f"My guesses,Answer | parse clint robin,{nothing} | {SIX},tight"
            for nothing in ("-", "n/a", "N/A", "—", "#N/A", "null")
        ),
        f"Wordle,Words,Correct,Word | 7,parse clint robin,TRUE,robin | 8,{SIX},FALSE,tight",
        f"Guesses,Words,Answer | 3,parse clint robin,robin | X,{SIX},tight",
        f"Words,Score,Today | parse clint robin,3,robin | {SIX},X,tight",
        f"Jour;Mes essais;Le mot | 1/5;parse clint robin;robin | 2/5;{SIX};tight",
        f"Player,Played,Mood,Was | james,parse clint robin,happy,robin | sarah,{SIX},angry,tight",
        "Starting word,Word 2,Word 3,Word 4,Word 5,Word 6,Wordle"
        f" | parse,clint,robin,-,-,n/a,robin | {','.join(FAMILY)},tight",
        "Essai 1,Essai 2,Essai 3,Essai 4,Essai 5,Essai 6,Mot"
        f" | parse,clint,robin,,,,robin | {','.join(FAMILY)},tight",
        f"|Guesses|Answer| | |---|---| | |parse clint robin|| | |{SIX}|tight|",
        f"parse | clint | robin || {' | '.join(FAMILY)} | Answer: TIGHT",
        f"parse clint robin | {SIX} (answer: tight)",
        f"2024-05-01,parse clint robin,robin | 2024-05-02,{SIX},tight",
    ],
)
def test_a_lost_game_is_never_taken_for_a_win(text):
    assert games_in(lines(text)) == [ROBIN, TIGHT]


def state(solution, guesses, **more):
    return {"boardState": [*guesses, *[""] * (6 - len(guesses))], "solution": solution, **more}


@pytest.mark.parametrize(
    "value",
    [
        [state(*ROBIN, hardMode=False), state("cigar", []), state(*TIGHT, gameStatus="FAIL")],
        [state(*ROBIN, evaluations=[["absent"] * 5, None]), state(*TIGHT, rowIndex=6)],
        {"games": [{"attempts": ROBIN[1]}, {"attempts": FAMILY, "target": "tight"}], "v": 2},
        {"2024-05-01": ROBIN[1], "2024-05-02": {"guesses": SIX, "answer": "tight"}},
        {
            "states": [
                {"puzzle": {"solution": word}, "data": {"boardState": guesses}}
                for word, guesses in (ROBIN, TIGHT)
            ]
        },
        [
            {"word": word, "guesses": [{"word": guess, "time": 3} for guess in guesses]}
            for word, guesses in (ROBIN, TIGHT)
        ],
        [
            {"turn": turn, "guess": guess, "answer": word}
            for word, guesses in (ROBIN, TIGHT)
            for turn, guess in enumerate(guesses, start=1)
        ],
    ],
)
def test_json(value):
    assert games_in(json.dumps(value, indent=1)) == games_in(json.dumps(value)) == [ROBIN, TIGHT]
    if isinstance(value, list):
        assert games_in("\n".join(map(json.dumps, value))) == [ROBIN, TIGHT]


def test_json_of_one_game_or_of_bare_arrays():
    assert games_in(json.dumps(state(*TIGHT))) == [TIGHT]
    assert games_in(json.dumps({"game": {"boardState": ROBIN[1]}, "stats": {"n": 4}})) == [ROBIN]
    assert games_in(json.dumps([ROBIN[1], ESSAY[1]])) == [ROBIN, ESSAY]
    assert games_in(json.dumps(["parse clint robin", "adieu essay"])) == [ROBIN, ESSAY]


def test_a_workbook_gives_the_sheet_that_has_games():
    rows = [["My year"], [], ["Date", "Guesses", "Word"], [datetime(2024, 5, 1), SIX, "tight"]]
    notes = [["Average", 3.9], ["Best opener", "crane"], ["Keep it up"]]
    book = write_workbook("games.xlsx", Stats=notes, Games=rows, Empty=[])
    assert read(book) == (["Date"], [Played(1, ["2024-05-01"], *TIGHT)])


def test_a_workbook_with_two_sheets_of_games_needs_one_named():
    book = write_workbook("games.xlsx", Old=[ROBIN[1]], New=[ESSAY[1], ["zzzzz"]])
    with pytest.raises(InputError, match=r"sheets 'Old', 'New'.* as in 'games.xlsx#Old'"):
        read(book)
    assert games_in(book.with_name("games.xlsx#old")) == [ROBIN]
    with pytest.raises(InputError, match="#New, line 2: 'zzzzz' is not a guess"):
        read(book.with_name("games.xlsx#New"))


@pytest.mark.parametrize(
    ("text", "remedy", "choice", "games"),
    [
        (
            "parse | clint | robin",
            Use("rows", "guesses", "if they are all one game"),
            None,
            [ROBIN],
        ),
        (
            "date,word | 1 May,robin | 2 May,essay",
            Use("rows", "games", "if each is a game won in one"),
            None,
            [("robin", ["robin"]), ("essay", ["essay"])],
        ),
        (
            f"guesses,missed | parse clint robin, | {SIX},tight",
            Choose("the column that does", "solution_column"),
            "missed",
            [ROBIN, TIGHT],
        ),
        (
            f"guesses,note | {SIX},close",
            Use("solution_column", "none", "if each game's last guess won it"),
            None,
            [("right", FAMILY)],
        ),
        (
            "n,mine,a bot's | 1,adieu essay,salet essay",
            Choose("the right ones", "guess_column"),
            "mine",
            [ESSAY],
        ),
    ],
)
def test_a_file_in_doubt_names_the_option_that_settles_it(text, remedy, choice, games):
    with pytest.raises(InputError) as caught:
        read(lines(text))
    assert remedy in caught.value.remedies
    assert games_in(lines(text), **{remedy.option: choice or remedy.value}) == games


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (f"guesses,result | {SIX},X/6", "line 2: the game was not won, and its solution is not"),
        (f"guesses,won | {SIX},no", "was not won"),
        (f"2024-05-01 {SIX} X/6", "was not won"),
        ("parse BBYBB | clint BBYYB", "was not won"),
        (f"guesses,last,result | {SIX},right,lost", "marked as lost, but ends in its solution"),
        ("date,guess,answer | 1 May,essay,essay | 1 May,adieu,essay", "goes on after essay"),
        ("guesses,it | parse robin,robin | adieu stork,essay", "'it' may hold the solutions"),
        (json.dumps({"boardState": FAMILY, "status": "FAIL"}), "was not won"),
        (json.dumps({"boardState": ["parse"], "gameStatus": "IN_PROGRESS"}), "was not won"),
        ("parse BBBBB | robin GGGGG", "parse against robin gives BBYBB, not BBBBB"),
        ("⬛⬛🟨⬛⬛ parse | ⬛⬛🟨🟨⬛ | 🟩🟩🟩🟩🟩 robin", "a row of colours has no guess"),
        ("turn,guess | 1,parse | 3,robin", "line 2: its turns do not count up"),
        ("n,turn,guess,answer | 1,1,parse,robin | 1,2,robin,minor", "robin and minor"),
        (f"parse || {' | '.join(FAMILY * 2)}", "line 3: 12 rows are more than one game has"),
        ("parse | lucky guess | robin || adieu | essay", "line 2 has several words"),
        ("parse c1int robin", "'c1int' is not a word"),
        ("pasre,clnit,robin | adieu,essay", "line 1: 'pasre' is not a guess"),
        ("date,answer,guesses | 1 May,robin,3", "none of the columns"),
        ('{"played": 12, "wins": 11}', "found no games in its JSON"),
    ],
)
def test_what_would_be_misread_is_refused(text, phrase):
    with pytest.raises(InputError, match=phrase):
        read(lines(text))


def test_a_remedy_that_rows_share_is_offered_once():
    with pytest.raises(InputError, match="line 2: humph is illegal in hard mode") as caught:
        read(TWO_ILLEGAL_GAMES, Mode.HARD)
    assert caught.value.remedies == ("fix the file", Check("mode"), Use("skip_invalid"))


def test_skipped_rows_keep_their_remedy():
    with heard() as notes:
        _, [game] = read(TWO_ILLEGAL_GAMES, Mode.HARD, skip_invalid=True)
    assert game.number == 3
    assert [note.remedies for note in notes] == [[Check("mode")]]
