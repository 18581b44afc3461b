"""The exact search, as its callers see it."""

import numpy as np

from wordle_pipeline.search.bounds import UNPROVEN, merit_bound, size_bound
from wordle_pipeline.search.branching import best_column, least_cost
from wordle_pipeline.search.game import IMPOSSIBLE, Game, Indices, Mask, Stop
from wordle_pipeline.search.grid import make_grid
from wordle_pipeline.search.memo import make_memo
from wordle_pipeline.search.narrowing import RULES
from wordle_pipeline.search.position import Position, Verdict, after
from wordle_pipeline.search.tree import Plays, play_out, require_winnable
from wordle_pipeline.vocabulary import Mode


class Solver:
    """Searches one game in one mode, on one thread. What it learns serves its later calls."""

    def __init__(self, game: Game, mode: Mode) -> None:
        require_winnable(game)
        self._game, self._mode = game, mode
        rows, columns = np.arange(len(game.solutions)), np.arange(len(game.guesses))
        self._grid = make_grid(game, rows, columns, RULES[mode], Stop())
        self._memo = make_memo(len(rows), len(columns))

    def bound(self, position: Position, guess: int) -> int:
        """A quick lower bound on the cost with this first guess, from its buckets' sizes."""
        if position.turns < 1:
            return IMPOSSIBLE
        game, candidates = self._game, position.candidates
        sizes = np.bincount(game.labels[guess, candidates[game.guess_of[candidates] != guess]])
        turns = min(position.turns - 1, len(candidates))
        bounds = (size_bound(size, game.label_count, turns) for size in sizes[sizes > 0].tolist())
        return min(len(candidates) + sum(bounds), IMPOSSIBLE)

    def judge(
        self,
        position: Position,
        guess: int,
        limit: int,
        stop: Stop,
        checkpoint: tuple[int, ...] = (),
    ) -> Verdict:
        """The exact cost with this first guess if it is below `limit`, else a lower bound.

        A stop makes it return early, with a checkpoint from which any solver can carry on.
        """
        if self.bound(position, guess) == IMPOSSIBLE:
            return Verdict(IMPOSSIBLE, True)
        grid, memo = self._grid._replace(stopped=stop.flag), self._memo
        parts = after(self._game, position, guess, self._mode)
        parts.sort(key=lambda part: len(part.candidates))
        sizes = [len(part.candidates) for part in parts]
        turns = min(position.turns - 1, len(position.candidates))
        settled, *bounds = checkpoint or (0, *(2 * size - 1 for size in sizes))

        def total() -> int:
            return min(len(position.candidates) + sum(bounds), IMPOSSIBLE)

        for number in reversed(range(settled, len(parts))):
            if total() < limit:
                part = parts[number]
                bound = merit_bound(grid, memo, part.candidates, part.legal, turns)[0]
                if not stop.flag[0]:
                    bounds[number] = max(bounds[number], bound)
        while settled < len(parts) and total() < limit:
            part = parts[settled]
            room = min(limit - total() + bounds[settled], sizes[settled] * turns + 1)
            cost = least_cost(grid, memo, part.candidates, part.legal, turns, room)
            if stop.flag[0]:
                break
            bounds[settled] = cost if cost <= sizes[settled] * turns else IMPOSSIBLE
            settled += cost < room
        if settled == len(parts) or total() == IMPOSSIBLE:
            return Verdict(total(), True)
        return Verdict(total(), False, (settled, *bounds))

    def games(self, position: Position, guess: int, stop: Stop) -> Plays | None:
        """The best tree with this first guess, played out, or None if no tree fits.

        Ties go to a candidate, then by word. A stop raises `Stopped`.
        """
        verdict = self.judge(position, guess, IMPOSSIBLE, stop)
        stop.check()
        if verdict.cost == IMPOSSIBLE:
            return None
        grid = self._grid._replace(stopped=stop.flag)

        def choose(candidates: Indices, legal: Mask, turn: int) -> int:
            turns = min(position.turns - turn, len(candidates))
            column = best_column(grid, self._memo, candidates, legal, turns)
            stop.check()
            assert column != UNPROVEN
            return column

        return play_out(self._game, position, guess, self._mode, choose, stop)
