"""Every game of a strategy, which is some fixed words and then a policy, and its moves' costs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from wordle_pipeline.base.errors import Check, InputError, NoTreeError
from wordle_pipeline.base.vocabulary import GreedyPolicy, Policy, Row
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.kernel import Lexicon
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Game, Plays, Position, after, start
from wordle_pipeline.search.greedy import best_guess, play_greedy
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.sharing import Search, SolverShelf
from wordle_pipeline.search.trees import longest, pieces, shortest_trees


class Strategy(NamedTuple):
    # The fixed words, with spaces between them. Each is played unless the game is won by then.
    opener: str
    policy: Policy
    mode: Mode


def greedy_opener(search: Search, policy: GreedyPolicy) -> str:
    first = start(search.words, 1)
    guess = best_guess(search.game.get(), first.candidates, first.legal, policy, Stop())
    return search.words.guesses[guess]


def play_optimal(
    search: Search, opener: str, objective: Objective, first: Position | None = None
) -> dict[Strategy, Plays]:
    """Raises NoTreeError if none fits. Legal guesses bind every guess but the fixed words."""
    first = first or start(search.words, objective.max_guesses)
    (*earlier, last), won, positions = _before_last(search, opener, objective.mode, first)
    # A game that a fixed word wins meets no search, and so no limit.
    if longest(won) > first.turns and not objective.allow_losses:
        raise NoTreeError("The fixed words take too many turns.")
    parts = [part for position in positions for part in pieces(search.words, position, last)]
    trees = shortest_trees(search, objective, parts, last, f"Optimal {opener}, {objective.mode}")
    return {Strategy(opener, "optimal", objective.mode): won | _joined(earlier, trees)}


def play_greedily(
    search: Search, strategies: Sequence[Strategy], first: Position
) -> dict[Strategy, Plays]:
    starts = {each: _before_last(search, each.opener, each.mode, first) for each in strategies}
    opener, policy, mode = strategies[0]
    label = f"{policy.capitalize()} {opener}, {mode}" if len(strategies) == 1 else "Strategies"
    calls = [
        (position, fixed[-1], each.policy, each.mode)
        for each, (fixed, _, positions) in starts.items()
        for position in positions
    ]
    found = iter(search.spread(label, play_greedy, search.game, calls))
    return {
        each: won | _joined(fixed[:-1], islice(found, len(positions)))
        for each, (fixed, won, positions) in starts.items()
    }


def game_rows(words: Lexicon, played: Mapping[Strategy, Plays]) -> list[Row]:
    """The rows of `strategy_games`."""
    return [
        (*strategy, words.solutions[solution], [words.guesses[guess] for guess in game])
        for strategy in sorted(played)
        for solution, game in sorted(played[strategy].items())
    ]


def _joined(earlier: Sequence[int], trees: Iterable[Plays]) -> Plays:
    return {solution: (*earlier, *rest) for tree in trees for solution, rest in tree.items()}


def _before_last(
    search: Search, opener: str, mode: Mode, first: Position
) -> tuple[list[int], Plays, list[Position]]:
    """The fixed words, the games that all but the last win, and the positions that they leave."""
    fixed, won = [search.words.guesses.index(word) for word in opener.split()], Plays()
    positions = [start(search.words, first.turns)]
    for turn, guess in enumerate(fixed[:-1], start=1):
        game = search.game.get()
        left = (solution for p in positions for solution in p.candidates.tolist())
        won |= {s: tuple(fixed[:turn]) for s in left if game.guess_of[s] == guess}
        positions = [later for p in positions for later in after(game, p, guess, mode)]
        if barred := [p for p in positions if not p.legal[fixed[turn]]]:
            clues = " ".join(_clue(search.words, word, barred[0]) for word in fixed[:turn])
            raise InputError(
                f"{search.words.guesses[fixed[turn]]!r} is illegal in {mode} mode after {clues}, "
                "so it cannot be a fixed word.",
                "choose another",
                Check("mode"),
            )
    positions.sort(key=lambda position: -len(position.candidates))
    return fixed, won, [replace(p, legal=p.legal & first.legal) for p in positions]


def _clue(words: Lexicon, guess: int, position: Position) -> str:
    word, hidden = words.guesses[guess], words.split(words.solutions[position.candidates[0]])
    return f"{word}:{rules.marks(words.split(word), hidden)}"


# What the moves that someone played cost, against the best moves in their positions.

# Positions are dealt out in tasks of about this many candidates.
TASK_CANDIDATES = 300

# A position with a turn left, and the move played in it.
Decision = tuple[Position, int]


class Regret(NamedTuple):
    """The best move and its cost, and that of the move played if the best play follows."""

    best: int
    least: int
    cost: int


def regrets(
    search: Search,
    objective: Objective,
    decisions: Sequence[Decision],
    label: str = "Pricing the moves",
) -> list[Regret]:
    """Decisions that share their `Position` share the search for its best move."""
    moves: dict[Position, set[int]] = {}
    for position, move in decisions:
        moves.setdefault(position, set()).add(move)
    tasks, size = list[list[tuple[Position, set[int]]]](), TASK_CANDIDATES
    for position in sorted(moves, key=lambda position: -len(position.candidates)):
        if size >= TASK_CANDIDATES:
            tasks, size = [*tasks, []], 0
        tasks[-1].append((position, moves[position]))
        size += len(position.candidates)
    calls = [(objective, task) for task in tasks]
    found = chain(*search.spread(label, _price, search.shelf, calls))
    by_position = dict(zip((position for position, _ in chain(*tasks)), found, strict=True))
    return [by_position[position][move] for position, move in decisions]


def _price(
    shelf: SolverShelf, objective: Objective, task: list[tuple[Position, set[int]]], stop: Stop
) -> list[dict[int, Regret]]:
    found = []
    with shelf.lent(objective) as solver:
        for position, moves in task:
            best = solver.best(position, stop)
            judged = () if best == ABSENT else [best, *moves - {best}]
            costs = {move: solver.judge(position, move, IMPOSSIBLE, stop).cost for move in judged}
            stop.check()
            least = costs.get(best, IMPOSSIBLE)
            found.append({move: Regret(best, least, costs.get(move, least)) for move in moves})
    return found


def decisions_in(game: Game, objective: Objective, first: Position, tree: Plays) -> list[Decision]:
    """All of a tree's after the first, as far as there are turns."""
    decisions = [(first, tree[0][0])]
    for position, move in decisions:
        for later in after(game, position, move, objective.mode) if position.turns > 1 else ():
            decisions.append((later, tree[int(later.candidates[0])][first.turns - later.turns]))
    return decisions[1:]
