"""Proving openers' costs, across as many builds as it takes."""

import math
import time
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from wordle_pipeline.lookahead.contest import Contest
from wordle_pipeline.lookahead.positions import opening
from wordle_pipeline.lookahead.solvers import Provers, make_provers, play_best
from wordle_pipeline.lookahead.standings import Finding, Standings, findings_table
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.schema import Row
from wordle_pipeline.search.position import Position
from wordle_pipeline.sources import code_hash
from wordle_pipeline.steps.step import SEARCH_CODE, SOLVER_CODE, Work
from wordle_pipeline.store.journal import Journal
from wordle_pipeline.vocabulary import Mode
from wordle_pipeline.wordlists.lists import WordLists

# How many of the best openers have their trees played out, for the audits to replay.
REPLAYED = 3
FINDINGS_PER_LINE = 200


@dataclass
class ModeProofs:
    provers: Provers
    mode: Mode
    position: Position
    journal: Journal
    # Totals and bounds hold for any release, but a checkpoint only for the code that made it.
    code: str
    standings: Standings = field(init=False)
    trees: dict[int, list[tuple[int, ...]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.standings = Standings(range(len(self.position.legal)))
        for entry in self.journal.read():
            self.trees |= {move: list(map(tuple, games)) for move, games in entry.get("trees", [])}
            for move, cost, is_exact, checkpoint, *effort in entry.get("findings", []):
                usable = tuple(checkpoint) if entry["code"] == self.code else ()
                self.standings.findings[move] = Finding(cost, is_exact, usable, *effort)

    def is_finished(self, count: int) -> bool:
        return not (self.standings.open(count) or self._unplayed())

    def advance(self, count: int, deadline: float) -> None:
        # A tree cannot be resumed, so a slow one gets a single, limited try until the rest is done.
        patience, tried = (deadline - time.monotonic()) / 4, set[int]()

        def play_new_leaders() -> None:
            if moves := [move for move in self._unplayed() if move not in tried]:
                tried.update(moves)
                self._play(moves, min(patience, deadline - time.monotonic()))

        known = self.provers, self.mode, self.position, self.standings
        contest = Contest(*known, self._record, play_new_leaders, deadline)
        label = f"Openers in {self.mode} mode"
        notice(f"{label}: {len(self.standings.open(count)):,} to settle")
        contest.settle(count, label)
        self._play(self._unplayed(), deadline - time.monotonic())
        self._compact(count)

    def replayed(self) -> dict[int, list[tuple[int, ...]]]:
        best = self.standings.best(REPLAYED)
        return {move: self.trees[move] for move in best if move in self.trees}

    def _unplayed(self) -> list[int]:
        return [move for move in self.standings.best(REPLAYED) if move not in self.trees]

    def _play(self, moves: list[int], seconds: float) -> None:
        def take(place: int, games: list[tuple[int, ...]] | None) -> None:
            if games is not None:
                self.trees[moves[place]] = games
                self.journal.append({"trees": [(moves[place], games)]})

        # Trees that queue for one worker share its time. A small list needs under a second.
        each = max(seconds / math.ceil(max(1, len(moves)) / self.provers.pool.slots()), 0.5)
        calls = [(self.mode, self.position, move, each) for move in moves]
        self.provers.run(play_best, calls, take)

    def _record(self, findings: dict[int, Finding]) -> None:
        if findings:
            self.journal.append(self._entry(findings))

    def _entry(self, findings: dict[int, Finding]) -> dict[str, Any]:
        return {"code": self.code, "findings": [(move, *f) for move, f in findings.items()]}

    def _compact(self, count: int) -> None:
        """Keep the latest of each finding, in short lines, so that damage would cost little."""
        still_open = set(self.standings.open(count))
        findings = [
            (move, found if move in still_open else found._replace(checkpoint=()))
            for move, found in sorted(self.standings.findings.items())
        ]
        starts = range(0, len(findings), FINDINGS_PER_LINE)
        entries = [self._entry(dict(findings[at : at + FINDINGS_PER_LINE])) for at in starts]
        self.journal.rewrite([*entries, *({"trees": [tree]} for tree in self.replayed().items())])


def prove(work: Work, version: int) -> list[ModeProofs]:
    """Go on from what the journals hold, in each mode, until done or out of time."""
    searcher, count, limit = work.searcher, work.parameters["prove"], work.parameters["max_guesses"]
    provers, code = make_provers(searcher), code_hash(SEARCH_CODE + SOLVER_CODE)
    start = opening(searcher.words, limit)
    by_mode = [
        ModeProofs(provers, mode, start, work.journal(version, mode, limit), code)
        for mode in work.parameters["modes"]
    ]
    waiting = [proofs for proofs in by_mode if not proofs.is_finished(count)]
    for done, proofs in enumerate(waiting):
        # Each mode gets an equal share of the time that is left.
        now = time.monotonic()
        proofs.advance(count, now + (work.deadline - now) / (len(waiting) - done))
        if not proofs.is_finished(count):
            work.leave_unfinished()
            left = counted(len(proofs.standings.open(count)), "opener")
            notice(
                f"The budget is spent, with {left} still open in {proofs.mode} mode. "
                "What is known is published, and the next build carries on."
            )
    return by_mode


def results(words: WordLists, by_mode: list[ModeProofs]) -> tuple[pa.Table, list[Row]]:
    """The relation `findings`, and the rows of `opener_games`."""
    findings = findings_table(
        (words.guesses[move], proofs.mode, finding)
        for proofs in by_mode
        for move, finding in proofs.standings.findings.items()
    )
    games = [
        (words.guesses[move], "optimal", proofs.mode, solution, [words.guesses[g] for g in game])
        for proofs in by_mode
        for move, tree in proofs.replayed().items()
        for solution, game in zip(words.solutions, tree, strict=True)
    ]
    return findings, games
