"""Proving openers' costs across as many builds as it takes, with a journal for each mode."""

import math
import time
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.files import code_hash
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.search.best_moves import BestMoves, play_best
from wordle_pipeline.search.findings import (
    STORED_FINDINGS,
    Finding,
    Findings,
    findings_table,
    stored_findings,
)
from wordle_pipeline.search.game import IMPOSSIBLE, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.playing import Strategy, game_rows
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.sharing import Search
from wordle_pipeline.steps.searching import (
    REPLAYED,
    Modes,
    open_search,
    proof_journal,
    refuse_to_learn,
)
from wordle_pipeline.steps.step import View, Work
from wordle_pipeline.store.old_formats import PLAIN_IMPOSSIBLE

FINDINGS_PER_LINE = 200

Tree = list[tuple[int, ...]]


class ModeJournal:
    """The findings and trees of one mode's openers, as its journal has them."""

    def __init__(self, view: View[Modes], objective: Objective) -> None:
        self._file = proof_journal(view, objective)
        # Totals and bounds hold for any release, but a checkpoint only for the code that made it.
        self._code = code_hash("search")
        self.findings = Findings(range(len(view.lists.guesses)))
        self.trees: dict[int, Tree] = {}
        impossible = PLAIN_IMPOSSIBLE if prices_of(objective, view.lists).is_plain else IMPOSSIBLE
        for entry in self._file.read():
            self.trees |= {move: list(map(tuple, games)) for move, games in entry.get("trees", [])}
            for move, cost, is_exact, checkpoint, *effort in entry.get("findings", []):
                usable = tuple(checkpoint) if entry["code"] == self._code else ()
                cost = cost if cost < impossible else IMPOSSIBLE
                self.findings.of[move] = Finding(cost, is_exact, usable, *effort)

    def record(self, findings: dict[int, Finding]) -> None:
        if findings:
            self._file.append(self._entry(findings))

    def record_tree(self, move: int, tree: Tree) -> None:
        self.trees[move] = tree
        self._file.append({"trees": [(move, tree)]})

    def compact(self, still_open: set[int], trees: dict[int, Tree]) -> None:
        """Keep the latest of each finding, in short lines, so that damage would cost little."""
        findings = [
            (move, found if move in still_open else found._replace(checkpoint=()))
            for move, found in sorted(self.findings.of.items())
        ]
        starts = range(0, len(findings), FINDINGS_PER_LINE)
        entries = [self._entry(dict(findings[at : at + FINDINGS_PER_LINE])) for at in starts]
        self._file.rewrite([*entries, *({"trees": [tree]} for tree in trees.items())])

    def _entry(self, findings: dict[int, Finding]) -> dict[str, Any]:
        return {"code": self._code, "findings": [(move, *f) for move, f in findings.items()]}


def take_in(pulled: View[Modes]) -> None:
    """Keep whichever says more of each opener: the journal, or the pulled table."""
    for objective in pulled.options.objectives:
        rows = pulled.select(STORED_FINDINGS.format(mode=objective.mode))
        theirs = stored_findings(rows, pulled.lists, objective)
        journal = ModeJournal(pulled, objective)
        ours = {move: journal.findings.of.get(move, Finding(0, False)) for move in theirs}
        if any(found.contradicts(ours[move]) for move, found in theirs.items()):
            refuse_to_learn("opener_costs")
        elif news := {move: found for move, found in theirs.items() if found[:2] > ours[move][:2]}:
            journal.findings.of |= news
            journal.compact(set(theirs), journal.trees)
            notice(f"Learnt more of {counted(len(news), 'opener')} in {objective.mode} mode.")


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
        """The openers that still need work."""
        contenders = self.findings.open(self.count, self.findings.dearest(self.named))
        return {*contenders, *Findings(self.named, self.findings.of).open(0)}

    def is_finished(self) -> bool:
        return not (self.open() or self._unplayed())

    def advance(self, deadline: float) -> None:
        """Search until finished or out of time, keeping all that is found in the journal."""
        # A tree cannot be resumed, so a slow one gets a single, limited try until the rest is done.
        patience = (deadline - time.monotonic()) / 4
        tried: set[int] = set()

        def play_the_new_best() -> None:
            if moves := [move for move in self._unplayed() if move not in tried]:
                tried.update(moves)
                self._play(moves, min(patience, deadline - time.monotonic()))

        label = f"Openers in {self.objective.mode} mode"
        notice(f"{label}: {len(self.open()):,} to settle")
        best = BestMoves(
            self.search,
            self.objective,
            self.position,
            self.findings,
            record=self.journal.record,
            after_round=play_the_new_best,
            deadline=deadline,
        )
        best.settle_ranks(self.named, label)
        best.settle(self.count, label)
        self._play(self._unplayed(), deadline - time.monotonic())
        self.journal.compact(self.open(), self.replayed())

    def replayed(self) -> dict[int, Tree]:
        """The trees of the best few openers, which an audit replays."""
        trees = self.journal.trees
        return {move: trees[move] for move in self.findings.best(REPLAYED) if move in trees}

    def _unplayed(self) -> list[int]:
        return [move for move in self.findings.best(REPLAYED) if move not in self.journal.trees]

    def _play(self, moves: list[int], seconds: float) -> None:
        def take(place: int, games: Tree | None) -> None:
            if games is not None:
                self.journal.record_tree(moves[place], games)

        # Trees that queue for one worker share its time. A small list needs under a second.
        queue_length = math.ceil(max(1, len(moves)) / self.search.pool.slots())
        each = max(seconds / queue_length, 0.5)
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
    rows = [
        (names[move], proofs.objective.mode, found)
        for proofs in by_mode
        for move, found in proofs.findings.of.items()
    ]
    played = {
        Strategy(names[move], "optimal", proofs.objective.mode): dict(enumerate(tree))
        for proofs in by_mode
        for move, tree in proofs.replayed().items()
    }
    table = findings_table(rows, prices_of(work.options, work.lists))
    return table, game_rows(search.words, played)
