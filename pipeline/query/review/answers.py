"""Reviews of finished games: one that is typed or shared, or a file of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import (
    InputError,
    LeaveOut,
    Raise,
    RunCommand,
    Use,
    first_few,
)
from wordle_pipeline.base.notes import Answer, Note, Topic, counted
from wordle_pipeline.base.text_files import File
from wordle_pipeline.query.costs import missing_ranking
from wordle_pipeline.query.games.entries import GamesOptions
from wordle_pipeline.query.games.read import Played, read_games
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.review import reasons
from wordle_pipeline.query.review.turns import Reviewed, Turn, Unpriced, review_turns
from wordle_pipeline.query.shares import Share, read_game
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.rules import Mode, check_legal
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.wordlists.lists import check_playable

# Against all words, a position with more candidates can take minutes to price. That is worth it for
# one game, but not for a file of them.
MOST_TO_PRICE = 100
# Columns that a review has only where weights count, and those only where games may be lost.
WEIGHTED = ["weighted_information", "best_weighted_information"]
CHANCES = ["win_chance", "best_win_chance"]
ALLOW_LOSSES = Use("allow_losses", purpose="to price it")


def review_game(
    opening: Question, solution: str | None, text: str, exact: bool, common: bool
) -> Answer[pa.Table]:
    """The text holds the guesses, and perhaps the game's share. With no solution, the last won."""
    played, share = read_game(opening.reader, text)
    typed = _winner(played, share) if solution is None else solution
    hidden = opening.reader.build.shape.spelling.word(typed)
    opening = _able_to_hide(_before(opening, {hidden}), hidden)
    if share:
        opening = _in_mode_of(opening.noting(*share.notes), share)
    guesses = _guesses_played(opening, hidden, played, share)
    if exact:
        check_playable(opening.lists)

    [turns] = review_turns(opening, [Played(1, (), hidden, guesses)], exact, common)
    notes = [*_if_not_won(opening, hidden, guesses)]
    if exact:
        notes += [opening.stated_objective, *_if_unranked(opening), *_each_unpriced(opening, turns)]
    rows = _as_rows(opening, turns, exact)
    notes += reasons.for_game(opening, hidden, turns, rows)
    return opening.answer(_own_columns_last(rows, opening.objective), *notes)


def review_games(
    opening: Question, source: File, options: GamesOptions, exact: bool, common: bool, summary: bool
) -> Answer[pa.Table]:
    names, games = read_games(source, opening.reader.lists, opening.objective, options)
    opening = _before(opening, {game.solution for game in games})
    wide = opening.over_all_words()
    if exact:
        check_playable(opening.lists)
    solutions = set() if opening.all_words else set(opening.lists.solutions)
    usual = [game for game in games if game.solution in solutions]
    outside = [game for game in games if game.solution not in solutions]

    by_game: dict[int, list[Reviewed]] = {}
    for question, some, most in (opening, usual, None), (wide, outside, MOST_TO_PRICE):
        if not some:
            continue
        reviews = review_turns(question, some, exact, common, most)
        by_game.update(zip((game.number for game in some), reviews, strict=True))

    turns = list(chain(*(by_game[game.number] for game in games)))
    owners = [game for game in games for _ in game.guesses]
    rows = _as_rows(opening, turns, exact)
    rows = rows.add_column(0, "solution", [[game.solution for game in owners]])
    rows = rows.add_column(0, "game", [[game.number for game in owners]])
    rows = rows.append_column("is_won", [[_is_won(opening, game) for game in owners]])
    rows = rows.append_column("all_words", [[game.solution not in solutions for game in owners]])
    if summary:
        rows = _summary(opening, rows)
    else:
        rows = _with_others(_own_columns_last(rows, opening.objective), names, owners)

    notes = []
    if exact:
        unranked = _first_turns_unpriced(opening if usual else wide, len(outside))
        notes += [opening.stated_objective, *unranked, *_all_unpriced(turns)]
    if summary:
        notes.append(reasons.costliest_habit(opening, by_game))
    return opening.answer(rows, *_unusual_games(opening, games, len(outside)), *notes)


def _winner(guesses: Sequence[str], share: Share | None) -> str:
    if share and set(share.patterns[-1]) != {"G"}:
        cause = "The share is of a game that was not won."
        raise InputError(cause, LeaveOut("won", "and give the solution before the guesses"))
    if not guesses or (share and len(guesses) < len(share.patterns)):
        raise InputError("Give every guess, up to the one that won.")
    return guesses[-1]


def _before(opening: Question, answers: set[str]) -> Question:
    """The question as it stood when some games were played, whose answers were not yet past.

    A file of past answers is most often newer than the games, and so has their answers too.
    """
    listed = sorted(answers.intersection([*opening.exclude, *opening.repeats]))
    if not listed:
        return opening
    earlier = replace(
        opening,
        exclude=[word for word in opening.exclude if word not in answers],
        repeats=[word for word in opening.repeats if word not in answers],
    )
    text = f"An answer under review is not counted as a past one: {first_few(listed)}."
    is_weighted = opening.objective.weighted and earlier.has_weights
    return earlier.aiming(weighted=is_weighted).noting(Note(text, topic=Topic.READING))


def _able_to_hide(opening: Question, hidden: str) -> Question:
    """The question over all words, if the game's answer is not among the solutions."""
    if hidden in opening.lists.solutions:
        return opening
    wide, other_lists = opening.over_all_words(), opening.reader.other_lists([hidden], "solutions")
    if hidden not in wide.candidates:
        cause = f"{hidden!r} is not a word in this dataset."
        raise InputError(cause, "check its spelling", *other_lists)
    text = f"{hidden} is not among the solutions, so this is a review against all words."
    return wide.noting(Note(text, other_lists, Topic.READING))


def _in_mode_of(opening: Question, share: Share) -> Question:
    if not share.is_hard or opening.mode != Mode.NORMAL:
        return opening
    note = Note("The share has a *, so this is a review of hard mode.", topic=Topic.READING)
    return opening.aiming(mode=Mode.HARD).noting(note)


def _guesses_played(
    opening: Question, hidden: str, typed: Sequence[str], share: Share | None
) -> list[str]:
    """They must be legal, and agree with any share."""
    spelling = opening.lists.spelling
    guesses = [spelling.word(word) for word in typed]
    if share and len(share.clues()) < len(share.patterns):
        guesses.append(hidden)
    if not guesses or hidden in guesses[:-1]:
        raise InputError(f"Give the guesses as they were played, with none after {hidden!r}.")
    for turn, guess in enumerate(guesses):
        pattern = rules.marks(*spelling.same_length(guess, hidden))
        if guess not in opening.lists.guess_numbers:
            opening.reader.check_guess(guess)
        if share and share.patterns[turn] != pattern:
            raise InputError(
                f"Row {turn + 1} of the share is {share.patterns[turn]}, but {guess} against "
                f"{hidden} gives {pattern}. Check the words and their order."
            )
    check_legal(guesses, hidden, 0, opening.mode, spelling.split)
    return guesses


def _is_won(opening: Question, game: Played) -> bool:
    return game.solution in game.guesses[: opening.turns]


def _if_not_won(opening: Question, hidden: str, guesses: Sequence[str]) -> Iterator[Note]:
    last = guesses[-1]
    if last != hidden:
        text = f"This game did not end in a win: the solution, which comes first, is {hidden}."
        won = Use("won", purpose=f"if {hidden} was the first guess and {last} won it")
        yield Note(text, [won], Topic.NOT_WON)
    elif len(guesses) > opening.turns:
        yield Note(f"This game did not end in a win {opening.in_time}.", topic=Topic.NOT_WON)


def _unusual_games(opening: Question, games: Sequence[Played], outside: int) -> Iterator[Note]:
    if lost := sum(not _is_won(opening, game) for game in games):
        text = f"{counted(lost, 'game')} of {len(games):,} did not end in a win."
        yield Note(text, topic=Topic.NOT_WON)
    if outside and not opening.all_words:
        text = f"{counted(outside, 'answer')} outside the solutions: reviewed against all words."
        yield Note(text, topic=Topic.READING)


def _if_unranked(opening: Question) -> Iterator[Note]:
    if not opening.is_opening:
        text = "Turn 1 has no price: openers are ranked over the dataset's own solutions only."
        yield Note(text, topic=Topic.NO_PRICE)
    elif command := missing_ranking(opening):
        add = RunCommand("Add it with", command)
        yield Note("Turn 1 needs the ranking of openers.", [add], Topic.NO_PRICE)


def _first_turns_unpriced(opening: Question, outside: int) -> list[Note]:
    """For a file in which so many games have answers outside the solutions."""
    if (every := list(_if_unranked(opening))) or not outside:
        return every
    text = f"Turn 1 is priced in every game but the {outside:,} against all words."
    return [Note(text, topic=Topic.NO_PRICE)]


def _each_unpriced(opening: Question, turns: Sequence[Reviewed]) -> Iterator[Note]:
    for turn, price, *_ in turns:
        lead = f"Turn {turn.turn} has no price"
        in_time = opening.objective.in_time(turn.turn - 1)
        match price.why_none:
            case Unpriced.PAST_THE_LIMIT:
                yield Note(f"{lead}: it is past the limit.", [Raise("max_guesses")], Topic.NO_PRICE)
            case Unpriced.NO_SURE_WIN:
                text = f"{lead}: no move was sure to win {in_time}."
                yield Note(text, [ALLOW_LOSSES], Topic.NO_PRICE)
            case Unpriced.GAVE_UP_A_SURE_WIN:
                text = f"{lead}: {turn.guess} gave up a sure win {in_time}."
                yield Note(text, [ALLOW_LOSSES], Topic.NO_PRICE)


def _all_unpriced(turns: Sequence[Reviewed]) -> Iterator[Note]:
    def how_many(*causes: Unpriced) -> str:
        count = sum(each.price.why_none in causes for each in turns)
        return f"{counted(count, 'turn')} with no price" if count else ""

    if some := how_many(Unpriced.PAST_THE_LIMIT):
        yield Note(f"{some}: past the limit.", [Raise("max_guesses")], Topic.NO_PRICE)
    if some := how_many(Unpriced.NO_SURE_WIN, Unpriced.GAVE_UP_A_SURE_WIN):
        allow = Use("allow_losses", purpose="to price such turns")
        yield Note(f"{some}: no win was sure.", [allow], Topic.NO_PRICE)
    if some := how_many(Unpriced.TOO_MANY_CANDIDATES):
        yield Note(f"{some}: over {MOST_TO_PRICE} of all words were left.", topic=Topic.NO_PRICE)


def _as_rows(opening: Question, reviewed: Sequence[Reviewed], exact: bool) -> pa.Table:
    turns, prices = [each.turn for each in reviewed], [each.price for each in reviewed]
    given = pa.table([*zip(*turns, strict=True)], names=Turn._fields)
    rows = opening.reader.derive(sql.load("queries/review_turns"), turns=given)
    if exact:
        best = [price.optimal_guess for price in prices]
        rows = rows.append_column("optimal_guess", pa.array(best, pa.string()))
        for name in ["guesses_lost", *CHANCES]:
            figures = [getattr(price, name) for price in prices]
            rows = rows.append_column(name, pa.array(figures, pa.float64()))
    return rows


def _own_columns_last(rows: pa.Table, objective: Objective) -> pa.Table:
    """Keep those of the optional columns that the objective calls for, after all the others."""
    names = [name for name in rows.column_names if name not in (*CHANCES, *WEIGHTED)]
    if objective.allow_losses and "win_chance" in rows.column_names:
        names += CHANCES
    if objective.weighted:
        names += WEIGHTED
    return rows.select(names)


def _with_others(rows: pa.Table, names: Sequence[str], owners: Sequence[Played]) -> pa.Table:
    """The file's other columns go after `game`."""
    for place, name in enumerate(names):
        # SQL would take `Score` for our `score`.
        while name.lower() in map(str.lower, rows.column_names):
            name += "_"
        rows = rows.add_column(place + 1, name, [[game.others[place] for game in owners]])
    return rows


def _summary(opening: Question, turns: pa.Table) -> pa.Table:
    reader, values = opening.reader, {"limit": opening.turns}
    rows = reader.derive(sql.load("queries/review_summary"), values, turns=turns)
    if "guesses_lost" not in turns.column_names:
        return rows
    by_turn = reader.derive(sql.load("queries/review_prices"), values, turns=turns).to_pylist()
    known = {(row["opener"], row["turn"]): row for row in by_turn}
    numbers = sorted({turn for _, turn in known})

    def figures(name: str) -> list[list[Any]]:
        """For each opener, its figure in each turn. One that no game reached costs nothing."""
        return [
            [known.get((opener, turn), {name: 0})[name] for turn in numbers]
            for opener in rows["opener"].to_pylist()
        ]

    def with_losses(table: pa.Table, name: str) -> pa.Table:
        each = figures(name)
        totals = [None if None in lost else sum(lost) for lost in each]
        table = table.append_column(name, pa.array(totals, pa.float64()))
        for turn, lost in zip(numbers, zip(*each, strict=True), strict=True):
            table = table.append_column(f"{name}_{turn}", pa.array(lost, pa.float64()))
        return table

    rows = with_losses(rows, "guesses_lost")
    rows = rows.append_column("unpriced_turns", [list(map(sum, figures("unpriced")))])
    return with_losses(rows, "chance_lost") if opening.objective.allow_losses else rows
