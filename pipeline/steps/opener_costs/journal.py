"""One mode's findings and trees, as its journal keeps them."""

from typing import Any

from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.sources import code_hash
from wordle_pipeline.search.findings import Finding, Findings
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.relations import STORED_FINDINGS, stored_findings
from wordle_pipeline.steps.searching import Modes, proof_journal, refuse_to_learn
from wordle_pipeline.steps.step import View

FINDINGS_PER_LINE = 200
# Release 1.1.0 wrote this for an opener with no tree. No plain total comes near it.
PLAIN_IMPOSSIBLE = 2**40

Tree = list[tuple[int, ...]]


class ModeJournal:
    def __init__(self, view: View[Modes], objective: Objective) -> None:
        self._file = proof_journal(view, objective)
        # Totals and bounds hold for any release, but a checkpoint only for the code that made it.
        self._code = code_hash("search")
        self.findings, self.trees = Findings(range(len(view.lists.guesses))), dict[int, Tree]()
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
