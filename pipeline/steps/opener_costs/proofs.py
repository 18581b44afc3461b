"""Proving openers' costs, across as many builds as it takes."""

import math
import time
from collections.abc import Sequence

import pyarrow as pa

from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.search.best_moves import BestMoves
from wordle_pipeline.search.findings import Findings
from wordle_pipeline.search.judging import play_best
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import start
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.relations import findings_table
from wordle_pipeline.search.search import Search
from wordle_pipeline.search.strategies import Strategy, game_rows
from wordle_pipeline.steps.opener_costs.journal import ModeJournal, Tree
from wordle_pipeline.steps.searching import REPLAYED, Modes, open_search
from wordle_pipeline.steps.step import Work


class ModeProofs:
    """The work of settling the best `count` openers in one mode, and the `named` ones' ranks."""

    def __init__(
        self,
        search: Search,
        objective: Objective,
        journal: ModeJournal,
        count: int,
        named: list[int],
    ) -> None:
        self.search, self.objective, self.journal = search, objective, journal
        self.findings, self.count, self.named = journal.findings, count, named
        self.position = start(search.words, objective.max_guesses)

    def open(self) -> set[int]:
        rivals = self.findings.open(self.count, self.findings.dearest(self.named))
        return {*rivals, *Findings(self.named, self.findings.of).open(0)}

    def is_finished(self) -> bool:
        return not (self.open() or self._unplayed())

    def advance(self, deadline: float) -> None:
        # A tree cannot be resumed, so a slow one gets a single, limited try until the rest is done.
        patience, tried = (deadline - time.monotonic()) / 4, set[int]()

        def play_new_leaders() -> None:
            if moves := [move for move in self._unplayed() if move not in tried]:
                tried.update(moves)
                self._play(moves, min(patience, deadline - time.monotonic()))

        known = self.search, self.objective, self.position, self.findings
        label = f"Openers in {self.objective.mode} mode"
        notice(f"{label}: {len(self.open()):,} to settle")
        best = BestMoves(*known, self.journal.record, play_new_leaders, deadline)
        best.settle_ranks(self.named, label)
        best.settle(self.count, label)
        self._play(self._unplayed(), deadline - time.monotonic())
        self.journal.compact(self.open(), self.replayed())

    def replayed(self) -> dict[int, Tree]:
        trees = self.journal.trees
        return {move: trees[move] for move in self.findings.best(REPLAYED) if move in trees}

    def _unplayed(self) -> list[int]:
        return [move for move in self.findings.best(REPLAYED) if move not in self.journal.trees]

    def _play(self, moves: list[int], seconds: float) -> None:
        def take(place: int, games: Tree | None) -> None:
            if games is not None:
                self.journal.record_tree(moves[place], games)

        # Trees that queue for one worker share its time. A small list needs under a second.
        each = max(seconds / math.ceil(max(1, len(moves)) / self.search.pool.slots()), 0.5)
        calls = [(self.objective, self.position, move, each) for move in moves]
        self.search.pool.run(play_best, self.search.shelf, calls, take)


def prove(work: Work[Modes], count: int, named: Sequence[str]) -> tuple[pa.Table, list[Row]]:
    """Go on from what the journals hold, in each mode, until done or out of time.

    Returns the relation `findings`, and the rows of `opener_games`.
    """
    search, moves = open_search(work), list(map(work.lists.guesses.index, named))
    by_mode = [
        ModeProofs(search, objective, ModeJournal(work, objective), count, moves)
        for objective in work.options.objectives
    ]
    waiting = [proofs for proofs in by_mode if not proofs.is_finished()]
    for done, proofs in enumerate(waiting):
        # Each mode gets an equal share of the time that is left.
        now = time.monotonic()
        proofs.advance(now + (work.deadline - now) / (len(waiting) - done))
        if not proofs.is_finished():
            work.leave_unfinished()
            left = counted(len(proofs.open()), "opener")
            notice(
                f"The budget is spent, with {left} still open in {proofs.objective.mode} "
                "mode. What is known is published, and the next build carries on."
            )
    names = search.words.guesses
    rows = [(names[m], p.objective.mode, f) for p in by_mode for m, f in p.findings.of.items()]
    played = {
        Strategy(names[move], "optimal", proofs.objective.mode): dict(enumerate(tree))
        for proofs in by_mode
        for move, tree in proofs.replayed().items()
    }
    return findings_table(rows, prices_of(work.options, work.lists)), game_rows(
        search.words, played
    )
