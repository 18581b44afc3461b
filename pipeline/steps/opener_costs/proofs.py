"""Proving openers' costs across as many builds as it takes, with a journal for each mode."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.files import code_hash
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.search.best_moves import BestMoves
from wordle_pipeline.search.findings import (
    STORED_FINDINGS,
    Finding,
    Findings,
    findings_table,
    stored_findings,
)
from wordle_pipeline.search.game import IMPOSSIBLE, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.sharing import Search
from wordle_pipeline.steps.searching import (
    Modes,
    open_search,
    proof_journal,
    refuse_to_learn,
    sharing_the_time,
)
from wordle_pipeline.steps.step import View, Work
from wordle_pipeline.store.old_formats import PLAIN_IMPOSSIBLE

FINDINGS_PER_LINE = 200


class ModeJournal:
    """The findings on one mode's openers, as its journal has them."""

    def __init__(self, view: View[Modes], objective: Objective) -> None:
        self._file = proof_journal(view, objective)
        # Totals and bounds hold for any release, but a checkpoint only for the code that made it.
        self._code = code_hash("search")
        self.findings = Findings(range(len(view.lists.guesses)))
        impossible = PLAIN_IMPOSSIBLE if prices_of(objective, view.lists).is_plain else IMPOSSIBLE
        for entry in self._file.read():
            for move, cost, is_exact, checkpoint, *effort in entry.get("findings", []):
                usable = tuple(checkpoint) if entry["code"] == self._code else ()
                cost = cost if cost < impossible else IMPOSSIBLE
                self.findings.of[move] = Finding(cost, is_exact, usable, *effort)

    def record(self, findings: dict[int, Finding]) -> None:
        if findings:
            self._file.append(self._entry(findings))

    def compact(self, still_open: set[int]) -> None:
        """Keep the latest of each finding, in short lines, so that damage would cost little."""
        findings = [
            (move, found if move in still_open else found._replace(checkpoint=()))
            for move, found in sorted(self.findings.of.items())
        ]
        starts = range(0, len(findings), FINDINGS_PER_LINE)
        self._file.rewrite(
            self._entry(dict(findings[at : at + FINDINGS_PER_LINE])) for at in starts
        )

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
            journal.compact(set(theirs))
            notice(f"Learnt more of {counted(len(news), 'opener')} in {objective.mode} mode.")


@dataclass
class ModeProofs:
    """The work that is asked for in one mode."""

    search: Search
    objective: Objective
    journal: ModeJournal
    # How many of the best to settle, or 0 for all.
    count: int
    # The openers to prove wherever they lie, and those of them whose ranks must be settled too.
    named: list[int]
    ranked: list[int]

    def open(self) -> set[int]:
        """The openers that still need work."""
        findings = self.journal.findings
        contenders = findings.open(self.count, findings.dearest(self.ranked))
        return {*contenders, *Findings(self.named, findings.of).open(0)}

    def advance(self, deadline: float) -> None:
        """Search until finished or out of time, keeping all that is found in the journal."""
        label = f"Openers in {self.objective.mode} mode"
        notice(f"{label}: {len(self.open()):,} to settle")
        best = BestMoves(
            self.search,
            self.objective,
            start(self.search.words, self.objective.max_guesses),
            self.journal.findings,
            record=self.journal.record,
            deadline=deadline,
        )
        best.prove(self.named, f"{label}, the named ones")
        best.settle_ranks(self.ranked, label)
        best.settle(self.count, label)
        self.journal.compact(self.open())


def prove(work: Work[Modes], count: int, named: Sequence[str], ranked: Sequence[str]) -> pa.Table:
    """Go on from what the journals hold, in each mode, until done or out of time.

    Returns the relation `findings`.
    """
    search, numbers = open_search(work), work.lists.guess_numbers
    to_rank = [numbers[word] for word in ranked]
    to_prove = sorted({*to_rank, *(numbers[word] for word in named)})
    by_mode = [
        ModeProofs(search, objective, ModeJournal(work, objective), count, to_prove, to_rank)
        for objective in work.options.objectives
    ]
    waiting = [proofs for proofs in by_mode if proofs.open()]
    for proofs, deadline in sharing_the_time(waiting, work.deadline):
        proofs.advance(deadline)
        if left := len(proofs.open()):
            work.leave_unfinished()
            notice(
                f"The budget is spent, with {counted(left, 'opener')} still open in "
                f"{proofs.objective.mode} mode. What is known is published, and the next build "
                "carries on."
            )
    rows = [
        (work.lists.guesses[move], proofs.objective.mode, found)
        for proofs in by_mode
        for move, found in proofs.journal.findings.of.items()
    ]
    return findings_table(rows, prices_of(work.options, work.lists))
