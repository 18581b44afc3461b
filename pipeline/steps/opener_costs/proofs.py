"""Proving openers' costs, across as many builds as it takes."""

import math
import time
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.schema import Row
from wordle_pipeline.base.sources import code_hash
from wordle_pipeline.search.best_moves import BestMoves
from wordle_pipeline.search.findings import Finding, Findings
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.judging import play_best
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Position, start
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.relations import findings_table
from wordle_pipeline.search.search import Search
from wordle_pipeline.search.strategies import Strategy, game_rows
from wordle_pipeline.steps.searching import Modes, open_search
from wordle_pipeline.steps.step import Work
from wordle_pipeline.store.journal import Journal

# How many of the best openers have their trees played out, for the audits to replay.
REPLAYED = 3
FINDINGS_PER_LINE = 200
# Release 1.1.0 wrote this for an opener with no tree. No plain total comes near it.
PLAIN_IMPOSSIBLE = 2**40


@dataclass
class ModeProofs:
    search: Search
    objective: Objective
    position: Position
    journal: Journal
    # Totals and bounds hold for any release, but a checkpoint only for the code that made it.
    code: str
    # The least cost that stands in the journal for "impossible".
    impossible: int
    findings: Findings = field(init=False)
    trees: dict[int, list[tuple[int, ...]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.findings = Findings(range(len(self.position.legal)))
        for entry in self.journal.read():
            self.trees |= {move: list(map(tuple, games)) for move, games in entry.get("trees", [])}
            for move, cost, is_exact, checkpoint, *effort in entry.get("findings", []):
                usable = tuple(checkpoint) if entry["code"] == self.code else ()
                cost = cost if cost < self.impossible else IMPOSSIBLE
                self.findings.of[move] = Finding(cost, is_exact, usable, *effort)

    def is_finished(self, count: int) -> bool:
        return not (self.findings.open(count) or self._unplayed())

    def advance(self, count: int, deadline: float) -> None:
        # A tree cannot be resumed, so a slow one gets a single, limited try until the rest is done.
        patience, tried = (deadline - time.monotonic()) / 4, set[int]()

        def play_new_leaders() -> None:
            if moves := [move for move in self._unplayed() if move not in tried]:
                tried.update(moves)
                self._play(moves, min(patience, deadline - time.monotonic()))

        known = self.search, self.objective, self.position, self.findings
        label = f"Openers in {self.objective.mode} mode"
        notice(f"{label}: {len(self.findings.open(count)):,} to settle")
        BestMoves(*known, self._record, play_new_leaders, deadline).settle(count, label)
        self._play(self._unplayed(), deadline - time.monotonic())
        self._compact(count)

    def replayed(self) -> dict[int, list[tuple[int, ...]]]:
        best = self.findings.best(REPLAYED)
        return {move: self.trees[move] for move in best if move in self.trees}

    def _unplayed(self) -> list[int]:
        return [move for move in self.findings.best(REPLAYED) if move not in self.trees]

    def _play(self, moves: list[int], seconds: float) -> None:
        def take(place: int, games: list[tuple[int, ...]] | None) -> None:
            if games is not None:
                self.trees[moves[place]] = games
                self.journal.append({"trees": [(moves[place], games)]})

        # Trees that queue for one worker share its time. A small list needs under a second.
        each = max(seconds / math.ceil(max(1, len(moves)) / self.search.pool.slots()), 0.5)
        calls = [(self.objective, self.position, move, each) for move in moves]
        self.search.pool.run(play_best, self.search.shelf, calls, take)

    def _record(self, findings: dict[int, Finding]) -> None:
        if findings:
            self.journal.append(self._entry(findings))

    def _entry(self, findings: dict[int, Finding]) -> dict[str, Any]:
        return {"code": self.code, "findings": [(move, *f) for move, f in findings.items()]}

    def _compact(self, count: int) -> None:
        """Keep the latest of each finding, in short lines, so that damage would cost little."""
        still_open = set(self.findings.open(count))
        findings = [
            (move, found if move in still_open else found._replace(checkpoint=()))
            for move, found in sorted(self.findings.of.items())
        ]
        starts = range(0, len(findings), FINDINGS_PER_LINE)
        entries = [self._entry(dict(findings[at : at + FINDINGS_PER_LINE])) for at in starts]
        self.journal.rewrite([*entries, *({"trees": [tree]} for tree in self.replayed().items())])


def prove(work: Work[Modes], count: int, version: int) -> tuple[pa.Table, list[Row]]:
    """Go on from what the journals hold, in each mode, until done or out of time.

    Returns the relation `findings`, and the rows of `opener_games`.
    """
    search, limit = open_search(work), work.options.max_guesses
    first, code = start(search.words, limit), code_hash("search")
    prices = prices_of(work.options, search.words)
    is_plain = prices.is_even and not prices.loss
    # The plain objective's journals keep the key that they have always had.
    facts = () if is_plain else (prices.weights.tolist(), prices.loss)
    impossible = PLAIN_IMPOSSIBLE if is_plain else IMPOSSIBLE
    by_mode = [
        ModeProofs(search, o, first, work.journal(version, o.mode, limit, *facts), code, impossible)
        for o in work.options.objectives
    ]
    waiting = [proofs for proofs in by_mode if not proofs.is_finished(count)]
    for done, proofs in enumerate(waiting):
        # Each mode gets an equal share of the time that is left.
        now = time.monotonic()
        proofs.advance(count, now + (work.deadline - now) / (len(waiting) - done))
        if not proofs.is_finished(count):
            work.leave_unfinished()
            left = counted(len(proofs.findings.open(count)), "opener")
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
    return findings_table(rows, prices), game_rows(search.words, played)
