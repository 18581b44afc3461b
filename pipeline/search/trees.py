"""The tasks that play one guess and then a policy, and the way to the shortest optimal tree."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.vocabulary import Policy
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import Game
from wordle_pipeline.search.greedy import play_greedy
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Plays, Position
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search


def play_from(
    game: Game, position: Position, guess: int, policy: Policy, objective: Objective, stop: Stop
) -> Plays:
    if policy != "optimal":
        return play_greedy(game, position, guess, policy, objective.mode, stop)
    solver = Solver(game, objective.mode, prices_of(objective, game), len(position.candidates))
    return _required(solver.games(position, guess, stop))


def win_within(
    game: Game, position: Position, guess: int, objective: Objective, cost: int, stop: Stop
) -> Plays:
    """A tree that loses no game, even one of no weight, and costs no more than this."""
    prices = replace(prices_of(objective, game), loss=0)
    solver = Solver(game, objective.mode, prices, len(position.candidates))
    return _required(solver.games(position, guess, stop, cost + 1))


def shortened(
    search: Search,
    pieces: Sequence[Position],
    guess: int,
    objective: Objective,
    trees: list[Plays],
) -> list[Plays]:
    """The pieces' optimal trees again, under the lowest limit of turns that costs no more."""
    weights = prices_of(objective, search.words).weights.tolist()
    costs = [sum(weights[s] * len(game) for s, game in tree.items()) for tree in trees]
    lengths = (len(game) for tree in trees for s, game in tree.items() if weights[s])
    # A loss that counts is in every optimal tree, and no game is longer than a lost one.
    if not trees or max(lengths, default=0) > pieces[0].turns:
        return trees
    with suppress(NoTreeError):
        while True:
            turns = min(max(map(longest, trees)) - 1, pieces[0].turns)
            long = [place for place, tree in enumerate(trees) if longest(tree) > turns]
            calls = [(replace(pieces[p], turns=turns), guess, objective, costs[p]) for p in long]
            found = search.spread("Trying for a shorter tree", win_within, search.game, calls)
            shorter = dict(zip(long, found, strict=True))
            trees = [shorter.get(place, tree) for place, tree in enumerate(trees)]
    return trees


def longest(games: Plays) -> int:
    return max(map(len, games.values()), default=0)


def _required(games: Plays | None) -> Plays:
    if games is None:
        raise NoTreeError("One position without a tree ends the other tasks.")
    return games
