"""Reviews of finished games: one that is typed or shared, or a file of them.

Games that reach a position by the same clues share the work on it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError, NoTreeError, Raise, RunCommand, Use
from wordle_pipeline.base.notes import Answer, Note, Topic, counted
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.base.vocabulary import DECIMALS, split_clues
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.query.costs import best_moves, costs_of, missing_ranking
from wordle_pipeline.query.games_file import Played, read_games
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.searches import searching
from wordle_pipeline.query.shares import Share, find_share
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.rules import Mode, check_legal
from wordle_pipeline.search.game import (
    ABSENT,
    IMPOSSIBLE,
    Game,
    Position,
    bits_of,
    legal_after,
    make_game,
    start,
)
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.playing import Decision, regrets
from wordle_pipeline.search.prices import Prices
from wordle_pipeline.search.sharing import Search, deal
from wordle_pipeline.wordlists.lists import check_playable

# Against all words, a position with more candidates can take minutes to price. That is worth it for
# one game, but not for a file of them.
MOST_TO_PRICE = 100
# Columns that a review has only where weights count, and those only where games may be lost.
WEIGHTED = ["weighted_information", "best_weighted_information"]
CHANCES = ["win_chance", "best_win_chance"]
ALLOW_LOSSES = Use("allow_losses", purpose="to price it")


class Turn(NamedTuple):
    """A row of the relation `turns`."""

    turn: int
    guess: str
    pattern: str
    candidates_before: int
    candidates_after: int
    expected_information: float
    # The most informative guess, or on the last turn the likeliest.
    best_guess: str
    best_information: float
    # The same two guesses' bits, and their chances of being the solution, by the objective.
    weighted_information: float
    best_weighted_information: float
    chance: float
    best_chance: float
    # Of the score that the guess got.
    score_chance: float
    is_last: bool


class Unpriced(Enum):
    """Why a turn has no price."""

    NO_RANKING = auto()
    PAST_THE_LIMIT = auto()
    TOO_MANY_CANDIDATES = auto()
    NO_SURE_WIN = auto()
    GAVE_UP_A_SURE_WIN = auto()


class Price(NamedTuple):
    """A move against the optimal one. All but the last field are columns of a review."""

    optimal_guess: str | None = None
    guesses_lost: float | None = None
    win_chance: float | None = None
    best_win_chance: float | None = None
    why_none: Unpriced | None = None


class Reviewed(NamedTuple):
    turn: Turn
    price: Price


def review_game(opening: Question, solution: str, text: str, exact: bool) -> Answer[pa.Table]:
    """The text holds the guesses, and perhaps the game's share."""
    hidden = opening.reader.build.shape.spelling.word(solution)
    share = find_share(opening.reader, text)
    opening = _able_to_hide(opening, hidden)
    if share:
        opening = _in_mode_of(opening.noting(*share.notes), share)
    guesses = _guesses_played(opening, hidden, text, share)
    if exact:
        check_playable(opening.lists)

    [turns] = review_turns(opening, [Played(1, (), hidden, guesses)], exact)
    notes = [*_if_not_won(opening, hidden, guesses)]
    if exact:
        notes += [opening.stated_objective, *_if_unranked(opening), *_each_unpriced(opening, turns)]
    rows = _own_columns_last(_as_rows(opening, turns, exact), opening.objective)
    return opening.answer(rows, *notes)


def review_games(
    opening: Question, file: TextFile, exact: bool, summary: bool, skip_invalid: bool
) -> Answer[pa.Table]:
    wide = opening.over_all_words()
    names, games = read_games(file, opening.lists, opening.mode, skip_invalid)
    if exact:
        check_playable(opening.lists)
    solutions = set() if opening.all_words else set(opening.lists.solutions)
    usual = [game for game in games if game.solution in solutions]
    outside = [game for game in games if game.solution not in solutions]

    by_game: dict[int, list[Reviewed]] = {}
    notes: list[Note] = []
    for question, some, most in (opening, usual, None), (wide, outside, MOST_TO_PRICE):
        if not some:
            continue
        reviews = review_turns(question, some, exact, most)
        by_game.update(zip((game.number for game in some), reviews, strict=True))
        if exact:
            notes += _if_unranked(question)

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

    if exact:
        notes = [opening.stated_objective, *notes, *_all_unpriced(turns)]
    return opening.answer(rows, *_unusual_games(opening, games, len(outside)), *notes)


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


def _guesses_played(opening: Question, hidden: str, text: str, share: Share | None) -> list[str]:
    """They must be legal, and agree with any share."""
    spelling = opening.lists.spelling
    guesses = [spelling.word(word) for word in (share.guesses if share else split_clues(text))]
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
        text = (
            f"This game did not end in a win: the solution, which comes first, is {hidden}. If "
            f"{last} won it, put {last} before the guesses."
        )
        yield Note(text, topic=Topic.NOT_WON)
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
        text = "Turn 1 has no price: openers are ranked over the solutions only."
        yield Note(text, topic=Topic.NO_PRICE)
    elif command := missing_ranking(opening):
        add = RunCommand("Add it with", command)
        yield Note("Turn 1 needs the ranking of openers.", [add], Topic.NO_PRICE)


def _each_unpriced(opening: Question, turns: Sequence[Reviewed]) -> Iterator[Note]:
    for turn, price in turns:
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
    def how_many(*reasons: Unpriced) -> str:
        count = sum(price.why_none in reasons for _, price in turns)
        return f"{counted(count, 'turn')} with no price" if count else ""

    if some := how_many(Unpriced.PAST_THE_LIMIT):
        yield Note(f"{some}: past the limit.", [Raise("max_guesses")], Topic.NO_PRICE)
    if some := how_many(Unpriced.NO_SURE_WIN, Unpriced.GAVE_UP_A_SURE_WIN):
        allow = Use("allow_losses", purpose="to price such turns")
        yield Note(f"{some}: no win was sure.", [allow], Topic.NO_PRICE)
    if some := how_many(Unpriced.TOO_MANY_CANDIDATES):
        yield Note(f"{some}: over {MOST_TO_PRICE} of all words were left.", topic=Topic.NO_PRICE)


def _as_rows(opening: Question, reviewed: Sequence[Reviewed], exact: bool) -> pa.Table:
    turns, prices = zip(*reviewed, strict=True)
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


# The turns: what each guess was worth, and what it cost against optimal play.


def review_turns(
    opening: Question, games: Sequence[Played], exact: bool, most_to_price: int | None = None
) -> list[list[Reviewed]]:
    """Each game's turns. `exact` prices them, up to any limit on a later turn's candidates."""
    # The search gives a tie to the earlier of two guesses that are equally likely.
    zipf = opening.reader.zipf
    commonest_first = sorted(opening.lists.guesses, key=lambda word: -zipf.get(word, 0))
    lists = replace(opening.lists, guesses=tuple(commonest_first))
    with searching(opening, lists) as search:
        words = search.words
        # The search's own game waits for the whole solver to compile, which only prices need.
        unpriced = partial(make_game, words.guess_letters, words.solution_letters, words.weights)
        scored = search.game if exact else Shared(unpriced)
        paths = _paths(opening, search, scored.get(), games)
        decisions = {
            (position, lists.guess_numbers[guess])
            for game, path in zip(games, paths, strict=True)
            for position, guess in zip(path, game.guesses, strict=False)
        }
        best = _most_informative(search, scored, {position for position, _ in decisions})
        prices = _prices(opening, search, decisions, most_to_price) if exact else {}

    def reviewed(solution: str, guess: str, before: Position, after: Position) -> Reviewed:
        game, move = scored.get(), lists.guess_numbers[guess]
        bits, weighted_bits, chance = _worth(game, before, move)
        best_bits, best_weighted_bits, best_chance = _worth(game, before, best[before])
        are_left = before.candidates.searchsorted(after.candidates)
        turn = Turn(
            turn=opening.turns - after.turns,
            guess=guess,
            pattern=rules.marks(lists.spelling.split(guess), lists.spelling.split(solution)),
            candidates_before=len(before.candidates),
            candidates_after=len(after.candidates),
            expected_information=bits,
            best_guess=lists.guesses[best[before]],
            best_information=best_bits,
            weighted_information=weighted_bits,
            best_weighted_information=best_weighted_bits,
            chance=chance,
            best_chance=best_chance,
            score_chance=float(game.chances(before.candidates)[are_left].sum()),
            is_last=before.turns == 1,
        )
        return Reviewed(turn, prices.get((before, move), Price()))

    return [
        [
            reviewed(game.solution, guess, before, after)
            for guess, (before, after) in zip(game.guesses, pairwise(path), strict=True)
        ]
        for game, path in zip(games, paths, strict=True)
    ]


def _paths(
    opening: Question, search: Search, scored: Game, games: Sequence[Played]
) -> list[list[Position]]:
    """For each game, the position before each guess, and the one after the last.

    Games that reach a position by the same clues get the very same object.
    """
    guess_numbers = {word: number for number, word in enumerate(search.words.guesses)}
    solution_numbers = {word: number for number, word in enumerate(search.words.solutions)}
    first = start(scored, opening.turns)
    known: dict[tuple[Position, int, int], Position] = {}
    paths = []
    for game in games:
        solution, path = solution_numbers[game.solution], [first]
        for word in game.guesses:
            now, guess = path[-1], guess_numbers[word]
            labels = scored.labels[guess]
            clue = now, guess, int(labels[solution])
            if clue not in known:
                left = now.candidates[labels[now.candidates] == labels[solution]]
                legal = legal_after(scored, now.legal, guess, solution, opening.mode)
                known[clue] = Position(left, legal, now.turns - 1)
            path.append(known[clue])
        paths.append(path)
    return paths


def _most_informative(
    search: Search, scored: Shared[Game], positions: set[Position]
) -> dict[Position, int]:
    # Dealt out like cards, largest first, so that the tasks are about the same size.
    by_size = sorted(positions, key=lambda position: -len(position.candidates))
    hands = deal(by_size, 4 * search.pool.slots())
    found = search.spread("", _best_guesses, scored, [(hand,) for hand in hands])
    return dict(zip(chain(*hands), chain(*found), strict=True))


def _best_guesses(game: Game, positions: Sequence[Position], stop: Stop) -> list[int]:
    return [_best_guess(game, position, stop) for position in positions]


def _best_guess(game: Game, position: Position, stop: Stop) -> int:
    """On the last turn, it is the most informative of the likeliest candidates."""
    candidates = position.candidates
    words = game.guess_of[candidates]
    if position.turns != 1 or (words == ABSENT).all():
        return best_guess(game, candidates, position.legal, "information", stop)
    chances = np.where(words == ABSENT, -1, game.chances(candidates))
    likeliest = np.sort(words[chances == chances.max()]).tolist()
    return int(max(likeliest, key=lambda w: round(bits_of(game, w, candidates)[1], DECIMALS)))


def _worth(game: Game, position: Position, move: int) -> tuple[float, float, float]:
    """A move's bits, its weighted bits, and its chance of winning at once."""
    candidates = position.candidates
    chance = game.chances(candidates)[game.guess_of[candidates] == move].sum()
    return *bits_of(game, move, candidates), float(chance)


def _prices(
    opening: Question, search: Search, decisions: set[Decision], most: int | None
) -> dict[Decision, Price]:
    prices: dict[Decision, Price] = {}
    openers, weighty, weightless = [], [], []
    for decision in decisions:
        position, _ = decision
        if position.turns == opening.turns:
            openers.append(decision)
        elif position.turns < 1:
            prices[decision] = Price(why_none=Unpriced.PAST_THE_LIMIT)
        elif most is not None and len(position.candidates) > most:
            prices[decision] = Price(why_none=Unpriced.TOO_MANY_CANDIDATES)
        elif opening.prices.weights[position.candidates].any():
            weighty.append(decision)
        else:
            weightless.append(decision)
    prices |= _opener_prices(opening, search, openers)
    prices |= _later_prices(opening, search, weighty)
    # Candidates that all weigh nothing count the same, as they do in any question about them.
    prices |= _later_prices(opening.aiming(weighted=False), search, weightless)
    return prices


def _opener_prices(
    opening: Question, search: Search, decisions: Sequence[Decision]
) -> dict[Decision, Price]:
    """The best opener can take minutes to find, so it must be stored."""
    if not opening.is_opening or missing_ranking(opening):
        return dict.fromkeys(decisions, Price(why_none=Unpriced.NO_RANKING))
    words, weight = search.words.guesses, int(opening.prices.whole_weights.sum())
    with suppress(NoTreeError):
        best, least = next(iter(best_moves(opening, words, 1).items()))
        costs = costs_of(opening, [words[move] for _, move in decisions])
        return {
            (position, move): _price(best, least, costs[words[move]], opening.prices, weight)
            for position, move in decisions
        }
    return dict.fromkeys(decisions, Price(why_none=Unpriced.NO_SURE_WIN))


def _later_prices(
    opening: Question, search: Search, decisions: Sequence[Decision]
) -> dict[Decision, Price]:
    if not decisions:
        return {}
    found, whole_weights = {}, opening.prices.whole_weights
    for decision, regret in zip(
        decisions, regrets(search, opening.objective, decisions), strict=True
    ):
        position, _ = decision
        best = search.words.guesses[regret.best]
        weight = int(whole_weights[position.candidates].sum())
        found[decision] = _price(best, regret.least, regret.cost, opening.prices, weight)
    return found


def _price(best: str, least: int, cost: int, prices: Prices, weight: int) -> Price:
    """From the costs of the best move and the one played, where the candidates have this weight."""
    if least >= IMPOSSIBLE:
        return Price(why_none=Unpriced.NO_SURE_WIN)
    if cost >= IMPOSSIBLE:
        return Price(best, why_none=Unpriced.GAVE_UP_A_SURE_WIN)
    fewest_losses, least_total = prices.figures(least)
    losses, total = prices.figures(cost)
    return Price(
        optimal_guess=best,
        guesses_lost=(total - least_total) / weight,
        win_chance=(weight - losses) / weight,
        best_win_chance=(weight - fewest_losses) / weight,
    )
