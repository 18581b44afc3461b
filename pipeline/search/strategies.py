"""Every game of a strategy: some fixed words, and then a policy."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.base.schema import Row
from wordle_pipeline.base.vocabulary import GreedyPolicy, Policy
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.kernel import score_codes
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Plays, Position, after, start
from wordle_pipeline.search.search import Search
from wordle_pipeline.search.trees import longest, play_from, shortened

# A smaller bucket is solved in about the time that it takes to set a solver up.
LARGE_BUCKET = 100


class Strategy(NamedTuple):
    # The fixed words, with spaces between them. Each is played unless the game is won by then.
    opener: str
    policy: Policy
    mode: Mode


def greedy_opener(search: Search, policy: GreedyPolicy) -> str:
    first = start(search.words, 1)
    guess, _ = best_guess(search.game.get(), first.candidates, first.legal, policy, Stop())
    return search.words.guesses[guess]


def play(
    search: Search,
    strategies: Sequence[Strategy],
    objective: Objective,
    first: Position | None = None,
) -> dict[Strategy, Plays]:
    """Play strategies of the objective's mode. Raises NoTreeError if one is optimal, and none fits.

    The first position's legal guesses bind every guess but the fixed words.
    """
    first = first or start(search.words, objective.max_guesses)
    played, fixed = dict[Strategy, Plays](), dict[Strategy, list[int]]()
    pieces_of: dict[Strategy, list[Position]] = {}
    for each in strategies:
        fixed[each] = words = [search.words.guesses.index(word) for word in each.opener.split()]
        played[each], positions = _before_last(search, words, objective.mode, first.turns)
        positions = [replace(p, legal=p.legal & first.legal) for p in positions]
        if each.policy == "optimal":
            # A game that a fixed word wins meets no search, and so no limit.
            if longest(played[each]) > first.turns and not objective.allow_losses:
                raise NoTreeError("The fixed words take too many turns.")
            positions = [some for p in positions for some in pieces(search.words, p, words[-1])]
        pieces_of[each] = positions

    opener, policy, mode = strategies[0]
    label = f"{policy.capitalize()} {opener}, {mode}" if len(strategies) == 1 else "Strategies"
    calls = [(p, fixed[s][-1], s.policy, objective) for s in pieces_of for p in pieces_of[s]]
    found = iter(search.spread(label, play_from, search.game, calls))
    for each, positions in pieces_of.items():
        trees, (*earlier, last) = list(islice(found, len(positions))), fixed[each]
        if each.policy == "optimal":
            trees = shortened(search, positions, last, objective, trees)
        played[each] |= {s: (*earlier, *rest) for tree in trees for s, rest in tree.items()}
    return played


def game_rows(words: Lexicon, played: Mapping[Strategy, Plays]) -> list[Row]:
    """The rows of `strategy_games`."""
    return [
        (*strategy, words.solutions[solution], [words.guesses[guess] for guess in game])
        for strategy in sorted(played)
        for solution, game in sorted(played[strategy].items())
    ]


def pieces(words: Lexicon, position: Position, guess: int) -> list[Position]:
    """A guess's buckets are independent. The large ones each get a task, and the rest share one."""
    candidates = position.candidates
    [codes] = score_codes(words.guess_letters[guess, None], words.solution_letters[candidates])
    distinct, sizes = np.unique_counts(codes)
    large = distinct[np.argsort(-sizes, kind="stable")][: (sizes >= LARGE_BUCKET).sum()]
    members = [*(codes == code for code in large), ~np.isin(codes, large)]
    return [replace(position, candidates=candidates[some]) for some in members if some.any()]


def _before_last(
    search: Search, fixed: list[int], mode: Mode, turns: int
) -> tuple[Plays, list[Position]]:
    """The games that the earlier words win, and the positions in which the last is played."""
    won: Plays = {}
    positions = [start(search.words, turns)]
    for turn, guess in enumerate(fixed[:-1], start=1):
        game = search.game.get()
        left = (solution for p in positions for solution in p.candidates.tolist())
        won |= {s: tuple(fixed[:turn]) for s in left if game.guess_of[s] == guess}
        positions = [later for p in positions for later in after(game, p, guess, mode)]
        if barred := [p for p in positions if not p.legal[fixed[turn]]]:
            clues = " ".join(_clue(search.words, word, barred[0]) for word in fixed[:turn])
            raise InputError(
                f"{search.words.guesses[fixed[turn]]!r} is illegal in {mode} mode after {clues}, "
                "so it cannot be a fixed word. Choose another, or check --mode."
            )
    return won, sorted(positions, key=lambda position: -len(position.candidates))


def _clue(words: Lexicon, guess: int, position: Position) -> str:
    word, hidden = words.guesses[guess], words.split(words.solutions[position.candidates[0]])
    return f"{word}:{reference.pattern(reference.score(words.split(word), hidden), len(hidden))}"
