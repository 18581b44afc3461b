"""Reading the book: the macro `best_move`, and the questions that use it."""

from collections import Counter
from itertools import product

import pytest
from support import plain, ranking
from support.book import BOOK, WHOLE, listed
from support.ranking import GUESSES, SOLUTIONS
from support.words import marks

import wordle_pipeline as wp
from wordle_pipeline.query import advice, costs, searches

pytestmark = pytest.mark.slow

WEIGHTS = plain.random_weights("small", SOLUTIONS)
# Each objective's limit of turns, its stakes and its flags.
OBJECTIVES = {
    "plain": (6, plain.EVEN, []),
    "weighted": (4, plain.Stakes(WEIGHTS), ["--max-guesses", 4]),
    "losses": (3, plain.Stakes(WEIGHTS, True), ["--max-guesses", 3, "--allow-losses"]),
}
EACH_OF = "select best.* from given left join best_move(given.clues, mode := ?) as best on true"


@pytest.fixture
def booked(built):
    """Opens a dataset whose book has the best opener and the first two, in normal and hard mode."""

    def call(objective="plain"):
        _, stakes, flags = OBJECTIVES[objective]
        named = ["--prove", 1, "--openers", ",".join(GUESSES[:2]), "--modes", "normal,hard"]
        built(listed(SOLUTIONS, stakes), *BOOK, *named, *flags, guesses=GUESSES)
        return wp.open_dataset()

    return call


@pytest.fixture
def no_search(monkeypatch):
    def refuse(*_):
        raise AssertionError("A search was started.")

    def start():
        monkeypatch.setattr(costs, "_search", refuse)
        monkeypatch.setattr(searches, "searching", refuse)

    return start


def rows(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def clues_for(solution, *guesses):
    return " ".join(f"{guess}:{marks(guess, solution)}" for guess in guesses)


@pytest.mark.parametrize(("objective", "mode"), [*product(OBJECTIVES, ["normal", "hard"])])
def test_every_answer_is_optimal_and_none_is_missing(booked, objective, mode):
    limit, stakes, _ = OBJECTIVES[objective]
    with booked(objective) as data:
        book = rows(data.sql("select clues, guess from book where mode = ? and turn > 1", [mode]))
        games = product(SOLUTIONS, [(), *product(GUESSES[:4]), *product(GUESSES[:2], GUESSES[:6])])
        asked = sorted({*dict(book), *(clues_for(word, *game) for word, game in games)})
        query = f"with given as (select unnest(?::varchar[]) as clues) {EACH_OF} order by clues"
        answers = rows(data.sql(query, [asked, mode]))
    sources = Counter()
    for clues, (guess, count, total, average, losses) in zip(asked, answers, strict=True):
        played = [clue.split(":") for clue in clues.split()]
        candidates = tuple(s for s in SOLUTIONS if all(marks(g, s) == p for g, p in played))
        is_over = any(pattern == "GGGGG" for _, pattern in played) or len(played) >= limit
        is_known = clues in ("", *dict(book)) or (len(candidates) <= 2 and not is_over)
        sources[is_known, clues in dict(book)] += 1
        assert (guess is not None) == is_known, clues
        if is_known:
            legal = tuple(GUESSES)
            for word, _ in played:
                legal = plain.narrow(mode, word, plain.score(word, candidates[0]), legal)
            position = mode, candidates, legal, limit - len(played), stakes
            assert losses * plain.LOSS + total == plain.least_cost(*position), clues
            assert plain.cost_with(guess, *position) == plain.least_cost(*position)
            assert (count, average) == (len(candidates), total / stakes.of(candidates))
            assert guess == dict(book).get(clues, guess)
    assert len(sources) == 3


def test_clues_in_every_spelling(booked):
    with booked() as data:
        query = "from book where turn = 3 and mode = 'normal' order by candidate_count desc limit 1"
        [row] = data.sql(query).to_pylist()
        assert row["candidate_count"] > 2
        clues, colours = row["clues"], str.maketrans("BYG", "⬜🟨🟩")
        digits, swapped = clues.translate(str.maketrans("BYG", "012")), clues.swapcase()
        spellings = [digits, swapped, clues.translate(colours), clues.split()]
        for spelling in [*spellings, f" {clues.replace(' ', ', ')};"]:
            [found] = data.sql("from best_move(?)", [spelling]).to_pylist()
            assert found.items() <= row.items()
        assert not data.sql("from best_move(?, mode := 'strict')", [clues])
        for call, phrase in {
            f"'{clues}:x'": "is not a clue",
            f"'{clues}', mode := 'easy'": "Unknown mode 'easy'",
            "'zzzzz:BBBBB'": "'zzzzz' is not a guess",
            "null": "The clues are NULL",
            f"'{GUESSES[0]}:GGGGY'": "No word gives the colours",
        }.items():
            with pytest.raises(wp.InputError, match=phrase):
                data.sql(f"from best_move({call})")


def test_a_build_with_no_book_knows_the_last_two_candidates(built):
    built(["bills 1", "fills 2.5", "hills 1", "mound 1"], "--max-guesses", 3, guesses=["hxxxx"])
    with wp.open_dataset() as data:

        def move(*guesses, solution="bills"):
            return rows(data.sql("from best_move(?)", [clues_for(solution, *guesses)]))

        assert move() == move("mound") == move("bills") == move(*["hills"] * 3) == []
        assert move("hills") == [("fills", 2, 45, 45 / 35, 0)]
        assert move("mound", "hills") == [("fills", 2, 45, 45 / 35, 10)]
        assert move("hxxxx", solution="hills") == [("hills", 1, 10, 1, 0)]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_questions_start_no_search_and_give_a_search_s_answers(
    booked, wordle, no_search, objective
):
    limit, stakes, _ = OBJECTIVES[objective]
    how = {"max_guesses": limit, "allow_losses": stakes.allow_losses}
    with booked(objective) as data:
        trees = rows(data.sql("select distinct opener, mode from book"))
        positions = rows(data.sql("select clues, mode, guess from book where turn > 1"))[::5]

    def answers():
        with wp.open_dataset() as data:
            forms = product([*trees, ((), "normal")], [{}, {"games": True}, {"tree": True}])
            played = [data.strategy(w, "optimal", m, **how, **form) for (w, m), form in forms]
            moves = [data.suggest(c, m, limit=1, max_guesses=limit) for c, m, _ in positions]
            later = [data.strategy((), "optimal", m, after=c, **how) for c, m, _ in positions]
        figures = [rows(each.select(["total_guesses", "losses"])) for each in [*moves, *later]]
        return played, figures, [rows(each)[0][0] for each in [*moves, *later]]

    flags = ["--solutions", "words.txt", "--guesses", "guesses.txt", "--without", "book"]
    wordle("build", "--direct", *flags).ok()
    searched = answers()
    wordle("rollback").ok()
    no_search()
    played, figures, moves = answers()
    assert (played, figures) == searched[:2]
    assert moves == [guess for *_, guess in positions] * 2


def test_the_book_s_move_comes_first_at_any_limit_and_any_size(booked, monkeypatch):
    with booked() as data:
        positions = rows(
            data.sql("select clues, guess from book where turn > 1 and mode = 'normal'")
        )
        for clues, guess in positions[:4]:
            assert data.suggest(clues)[:1] == data.suggest(clues, limit=1)
            assert data.suggest(clues)["guess"][0].as_py() == guess
        monkeypatch.setattr(advice, "FEW_CANDIDATES", 1)
        assert data.suggest(limit=1)["total_guesses"].to_pylist() == [ranking.exhaustive()[0][4]]
        assert data.suggest(limit=2)["total_guesses"].null_count == 2


@pytest.mark.parametrize(
    "other",
    [{"max_guesses": 3}, {"weighted": False}, {"mode": "strict"}, {"exclude": SOLUTIONS[:1]}],
)
def test_it_answers_no_other_question(booked, no_search, other):
    with booked("weighted") as data:
        [[clues]] = rows(
            data.sql("select arg_max(clues, candidate_count) from book where turn = 2")
        )
        no_search()
        data.suggest(clues, limit=1, max_guesses=4)
        with pytest.raises(AssertionError, match="A search was started"):
            data.suggest(clues, limit=1, **{"max_guesses": 4} | other)


def test_weights_that_the_book_rounded_away_are_searched_with(built):
    """Beside the heavy word, the other three all round to 1."""
    built(["bills 1", "fills 1.2", "hills 1.4", "mound 1000000"], *WHOLE, "--openers", "mound")
    with wp.open_dataset() as data:
        assert rows(data.sql("select guess from best_move('mound:BBBBB')")) == [("bills",)]
        assert data.suggest("mound:BBBBB", limit=1)["guess"].to_pylist() == ["hills"]


def test_known_answers_from_the_book_of_the_original_lists(book_folder):
    with wp.open_dataset("original", book_folder) as data:
        [crane] = rows(data.sql("from best_move('crane:BBBBB')"))
        assert crane == ("sloth", 263, 735, 735 / 263, 0)
        assert rows(data.sql("select guess, total_guesses from best_move('')")) == [("salet", 7920)]
        # The step `strategies` shares each tree among the workers, and the book does not.
        moves = "select clues, guess from {} order by clues"
        searched = data.sql(moves.format("decision_tree('salet') where candidates > 1"))
        assert data.sql(moves.format("book where opener = 'salet'")) == searched
