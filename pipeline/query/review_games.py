"""Many finished games, turn by turn, with the work shared between them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.games_file import Played, read_games
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.review import (
    Price,
    Turn,
    can_price_openers,
    price_of,
    reviewed,
    with_own_columns_last,
)
from wordle_pipeline.query.searches import searching
from wordle_pipeline.scoring.reference import marks
from wordle_pipeline.search.game import Game, Position, bits_of
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.regrets import Decision, regrets
from wordle_pipeline.search.replaying import most_informative, positions_in
from wordle_pipeline.search.search import Search
from wordle_pipeline.wordlists.lists import check_playable

# Against all words, a position with more candidates can take minutes to price.
MOST_TO_PRICE = 100


def review_games(
    start: Question, file: TextFile, exact: bool, summary: bool, skip: bool, workers: int | None
) -> pa.Table:
    names, games = read_games(file, start.lists, start.mode, skip)
    solutions, limit = set(Question(start.reader).lists.solutions), start.objective.max_guesses
    is_wide = {game.number: start.all_words or game.solution not in solutions for game in games}
    is_won = {game.number: game.solution in game.guesses[:limit] for game in games}
    start.state_grounds()
    if lost := len(games) - sum(is_won.values()):
        notice(f"{counted(lost, 'game')} of {len(games):,} did not end in a win.")
    if (outside := sum(is_wide.values())) and not start.all_words:
        notice(f"{counted(outside, 'answer')} outside the solutions: reviewed against all words.")
    if exact:
        check_playable(start.lists)
        state_objective(start)

    found: dict[int, list[tuple[Turn, Price]]] = {}
    for question, side in (start, False), (start.over_all_words(), True):
        if some := [game for game in games if is_wide[game.number] == side]:
            found |= _review(question, some, exact, workers)
    turns, prices = zip(*chain(*(found[game.number] for game in games)), strict=True)
    rows = reviewed(start, turns, prices if exact else None)
    owners = [game for game in games for _ in game.guesses]
    if exact:
        _report_unpriced(start, turns, prices)
    rows = rows.add_column(0, "solution", [[game.solution for game in owners]])
    rows = rows.add_column(0, "game", [[game.number for game in owners]])
    for name, facts in {"is_won": is_won, "all_words": is_wide}.items():
        rows = rows.append_column(name, [[facts[game.number] for game in owners]])
    if summary:
        return _summary(start, rows)
    return _with_others(with_own_columns_last(rows, start.objective), names, owners)


def _report_unpriced(start: Question, turns: Sequence[Turn], prices: Sequence[Price]) -> None:
    later = (price for turn, price in zip(turns, prices, strict=True) if turn.turn > 1)
    if count := sum("guesses_lost" not in price for price in later):
        unsure = "" if start.objective.allow_losses else " with no sure win (see --allow-losses),"
        notice(
            f"{counted(count, 'later turn')} with no price: past the limit,{unsure} or with over "
            f"{MOST_TO_PRICE} of all words left."
        )


def _review(
    start: Question, games: Sequence[Played], exact: bool, workers: int | None
) -> dict[int, list[tuple[Turn, Price]]]:
    # The search gives a tie to the earlier of two guesses that are equally likely.
    zipf = start.reader.zipf
    commonest_first = sorted(start.lists.guesses, key=lambda word: -zipf.get(word, 0))
    lists = replace(start.lists, guesses=tuple(commonest_first))
    numbers, hidden = lists.guess_numbers, {word: n for n, word in enumerate(lists.solutions)}
    plays = [(hidden[game.solution], [numbers[word] for word in game.guesses]) for game in games]
    with searching(lists, start.turns, workers) as search:
        scored = search.game.get()
        paths = positions_in(scored, start.objective, plays)
        played = [
            [*zip(path, moves, strict=False)] for path, (_, moves) in zip(paths, plays, strict=True)
        ]
        best = most_informative(search, [position for position, _ in chain(*played)])
        prices = _prices(start, search, {*chain(*played)}, workers) if exact else {}

    def row(game: Played, before: Position, move: int, after: Position) -> tuple[Turn, Price]:
        word, chances = lists.guesses[move], scored.chances(before.candidates)
        bits, weighted_bits, chance = _worth(scored, before, move)
        best_bits, best_weighted_bits, best_chance = _worth(scored, before, best[before])
        turn = Turn(
            turn=start.turns - after.turns,
            guess=word,
            pattern=marks(*map(lists.spelling.split, (word, game.solution))),
            candidates_before=len(before.candidates),
            candidates_after=len(after.candidates),
            expected_information=bits,
            best_guess=lists.guesses[best[before]],
            best_information=best_bits,
            weighted_information=weighted_bits,
            best_weighted_information=best_weighted_bits,
            chance=chance,
            best_chance=best_chance,
            score_chance=float(chances[before.candidates.searchsorted(after.candidates)].sum()),
            is_last=before.turns == 1,
        )
        return turn, prices.get((before, move), {})

    return {
        game.number: [row(game, *move, after) for move, after in zip(moves, path[1:], strict=True)]
        for game, moves, path in zip(games, played, paths, strict=True)
    }


def _worth(game: Game, position: Position, move: int) -> tuple[float, float, float]:
    """A move's bits, its weighted bits, and its chance of winning at once."""
    candidates = position.candidates
    chance = game.chances(candidates)[game.guess_of[candidates] == move].sum()
    return *bits_of(game, move, candidates), float(chance)


def _prices(
    start: Question, search: Search, played: set[Decision], workers: int | None
) -> dict[Decision, Price]:
    most = MOST_TO_PRICE if start.all_words else len(start.lists.solutions)
    later = [(p, m) for p, m in played if 0 < p.turns < start.turns and len(p.candidates) <= most]
    weights = prices_of(start.objective, start.lists).weights
    weighty = [(p, move) for p, move in later if weights[p.candidates].any()]
    # Candidates that all weigh nothing count the same, as they do in any question about them.
    weightless = [(p, move) for p, move in later if not weights[p.candidates].any()]
    return (
        _opener_prices(start, search, [d for d in played if d[0].turns == start.turns], workers)
        | _later_prices(start, search, weighty)
        | _later_prices(start.aiming(weighted=False), search, weightless)
    )


def _later_prices(start: Question, search: Search, played: list[Decision]) -> dict[Decision, Price]:
    prices, found = prices_of(start.objective, start.lists), {}
    for (position, move), regret in zip(
        played, regrets(search, start.objective, played), strict=True
    ):
        best = search.words.guesses[regret.best]
        weight = int(prices.whole_weights[position.candidates].sum())
        found[position, move] = price_of(best, regret.least, regret.cost, prices, weight)
    return found


def _opener_prices(
    start: Question, search: Search, played: list[Decision], workers: int | None
) -> dict[Decision, Price]:
    words, stored = search.words.guesses, Costs(start.reader, workers)
    if not can_price_openers(start, stored):
        return {}
    prices = prices_of(start.objective, start.lists)
    weight = int(prices.whole_weights.sum())
    with suppress(NoTreeError):
        (best, least), *_ = stored.best_moves(start, words, 1).items()
        known = stored.costs(start, [words[move] for _, move in played])
        return {(p, m): price_of(best, least, known[words[m]], prices, weight) for p, m in played}
    return {}


def _with_others(rows: pa.Table, names: Sequence[str], owners: Sequence[Played]) -> pa.Table:
    for place, name in enumerate(names):
        # SQL would take `Score` for our `score`.
        while name.lower() in map(str.lower, rows.column_names):
            name += "_"
        rows = rows.add_column(place + 1, name, [[game.others[place] for game in owners]])
    return rows


def _summary(start: Question, turns: pa.Table) -> pa.Table:
    reader, values = start.reader, {"limit": start.turns}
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
    return with_losses(rows, "chance_lost") if start.objective.allow_losses else rows
