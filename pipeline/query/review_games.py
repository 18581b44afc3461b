"""Many finished games, turn by turn, with the work shared between them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.games_file import Played, read_games
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.review import Price, Turn, can_price_openers, price_of, priced, reviewed
from wordle_pipeline.query.searches import searching
from wordle_pipeline.scoring.reference import marks
from wordle_pipeline.search.position import Position
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.regrets import regrets
from wordle_pipeline.search.replaying import bits_of, most_informative, positions_in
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
    if lost := len(games) - sum(is_won.values()):
        notice(f"{counted(lost, 'game')} of {len(games):,} did not end in a win.")
    if (outside := sum(is_wide.values())) and not start.all_words:
        notice(f"{counted(outside, 'answer')} outside the solutions: reviewed against all words.")
    if exact:
        check_playable(start.lists)
        state_objective(start)

    # Only the solutions have weights.
    wide = replace(start, all_words=True, objective=replace(start.objective, weighted=False))
    found: dict[int, list[tuple[Turn, Price]]] = {}
    for question, side in (start, False), (wide, True):
        if some := [game for game in games if is_wide[game.number] == side]:
            found |= _review(question, some, exact, workers)
    turns, prices = zip(*chain(*(found[game.number] for game in games)), strict=True)
    rows, owners = reviewed(start.reader, turns), [g for g in games for _ in g.guesses]
    if exact:
        rows = priced(rows, prices, start.objective)
        if count := sum(
            t.turn > 1 and "guesses_lost" not in p for t, p in zip(turns, prices, strict=True)
        ):
            notice(
                f"{counted(count, 'later turn')} with no price: past the limit, with no sure win "
                f"(see --allow-losses), or with over {MOST_TO_PRICE} of all words left."
            )
    rows = rows.add_column(0, "solution", [[game.solution for game in owners]])
    rows = rows.add_column(0, "game", [[game.number for game in owners]])
    for name, facts in {"is_won": is_won, "all_words": is_wide}.items():
        rows = rows.append_column(name, [[facts[game.number] for game in owners]])
    return _summary(start, rows) if summary else _with_others(rows, names, owners)


def _review(
    start: Question, games: Sequence[Played], exact: bool, workers: int | None
) -> dict[int, list[tuple[Turn, Price]]]:
    lists, numbers = start.lists, start.lists.guess_numbers
    hidden = {word: number for number, word in enumerate(lists.solutions)}
    plays = [(hidden[game.solution], [numbers[word] for word in game.guesses]) for game in games]
    with searching(lists, start.turns, workers) as search:
        paths = positions_in(scores := search.game.get(), start.objective, plays)
        played = [
            [*zip(path, moves, strict=False)] for path, (_, moves) in zip(paths, plays, strict=True)
        ]
        best = most_informative(search, [position for position, _ in chain(*played)])
        prices = _prices(start, search, {*chain(*played)}, workers) if exact else {}

    def row(game: Played, before: Position, move: int, after: Position) -> tuple[Turn, Price]:
        word, bits = lists.guesses[move], partial(bits_of, scores, before)
        pattern = marks(*map(lists.spelling.split, (word, game.solution)))
        facts = (
            start.turns - after.turns,
            word,
            pattern,
            len(before.candidates),
            len(after.candidates),
        )
        is_candidate = hidden.get(word, -1) in before.candidates
        figures = is_candidate, bits(move), lists.guesses[best[before]], bits(best[before])
        return Turn(*facts, *figures), prices.get((before, move), {})

    return {
        game.number: [row(game, *move, after) for move, after in zip(moves, path[1:], strict=True)]
        for game, moves, path in zip(games, played, paths, strict=True)
    }


def _prices(
    start: Question, search: Search, played: set[tuple[Position, int]], workers: int | None
) -> dict[tuple[Position, int], Price]:
    words, prices = start.lists.guesses, prices_of(start.objective, start.lists)
    most = MOST_TO_PRICE if start.all_words else len(start.lists.solutions)
    later = [(p, m) for p, m in played if 0 < p.turns < start.turns and len(p.candidates) <= most]
    costs = dict(zip(later, regrets(search, start.objective, later), strict=True))
    found = {each: (words[regret.best], *regret[1:]) for each, regret in costs.items()}

    stored, openers = (
        Costs(start.reader, workers),
        [(p, m) for p, m in played if p.turns == start.turns],
    )
    if can_price_openers(start, stored):
        with suppress(NoTreeError):
            (best, least), *_ = stored.best_moves(start, words, 1).items()
            known = stored.costs(start, [words[move] for _, move in openers])
            found |= {(p, move): (best, least, known[words[move]]) for p, move in openers}
    weights = prices.whole_weights
    return {
        (p, move): price_of(*figures, prices, int(weights[p.candidates].sum()))
        for (p, move), figures in found.items()
    }


def _with_others(rows: pa.Table, names: Sequence[str], owners: Sequence[Played]) -> pa.Table:
    for place, name in enumerate(names):
        # SQL would take `Score` for our `score`.
        while name.lower() in map(str.lower, rows.column_names):
            name += "_"
        rows = rows.add_column(place + 1, name, [[game.others[place] for game in owners]])
    return rows


def _summary(start: Question, rows: pa.Table) -> pa.Table:
    losses = ""
    if "guesses_lost" in rows.column_names:
        turns = range(1, min(max(rows["turn"].to_pylist()), start.turns) + 1)
        each = {"": "true"} | {f"_{turn}": f"turn = {turn}" for turn in turns}
        form = ", sum(marked.guesses_lost) filter ({1}) / games as guesses_lost{0}"
        losses = "".join(form.format(*column) for column in each.items())
    query = sql.load("queries/review_summary").format(losses=losses)
    return start.reader.derive(query, {"limit": start.turns}, turns=rows)
