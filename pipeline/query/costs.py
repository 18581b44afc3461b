"""The exact costs of moves: from `opener_costs` where that has them, and otherwise searched."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NO_SURE_WIN, InputError, NoTreeError
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.query.settling import settle_moves
from wordle_pipeline.search.findings import (
    STORED_FINDINGS,
    Finding,
    Findings,
    allowing_losses,
    findings_table,
    stakes_table,
    stored_findings,
)
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective, ObjectiveOptions, objective_in
from wordle_pipeline.search.prices import describe, prices_of
from wordle_pipeline.wordlists.lists import check_openers

STEP = "opener-costs"
# How many of a long list's unsettled openers are named in the command that would settle them.
SUGGESTED = 5
# The order of `opener_costs`: the proven by their costs, then the rest by their bounds.
BY_COST = "status <> 'proven', losses nulls last, lower_bound"
_BEST = pa.schema(
    {"place": "int64", "guess": "string", "losses": "int64", "total": "int64", "weight": "int64"}
)


def state_objective(question: Question) -> None:
    """Say what the figures that follow mean."""
    objective = question.objective
    # Only weights need the lists, and a stored answer must not wait for them.
    notice(describe(objective, question.lists) if objective.weighted else objective.sentence)


def check_turns_left(question: Question) -> None:
    if question.turns < 1 and question.objective.allow_losses:
        raise NoTreeError(f"The game is lost {question.in_time}. Raise --max-guesses.")


def tie_order(column: str, weighted: bool) -> str:
    """SQL that puts the likelier of two openers first, and otherwise the commoner."""
    likelier = f"internal.weight_of({column}) desc, " if weighted else ""
    return f"{likelier}internal.zipf_of({column}) desc, {column}"


def _by_word(question: Question, findings: Findings) -> dict[str, Finding]:
    return {question.lists.guesses[number]: finding for number, finding in findings.of.items()}


def objective_flags(reader: Reader, step: str, wanted: Mapping[str, Any]) -> list[str]:
    """For `wordle add`, which takes any option that is left out from the live build."""
    manifest, flags = reader.build.manifest, []
    live = manifest.options_for(step) | {"weighted": manifest.inputs.counts_weights}
    for name, known in options_of(ObjectiveOptions).items():
        value = wanted.get(name, live[name])
        if value == live[name]:
            continue
        if known.type is bool:
            flags.append(known.flag if value else known.negated_flag)
        else:
            flags += [known.flag, str(value)]
    return flags


class Costs:
    def __init__(self, reader: Reader, workers: int | None = None) -> None:
        self._reader, self.workers = reader, workers
        self._stored = reader.build.manifest.parameters.get(STEP, {"modes": []})

    def stored_objective(self, mode: str) -> Objective:
        return objective_in(self._stored, mode)

    def ranking(self, start: Question) -> pa.Table:
        """The stored rows, if they are for this objective. Otherwise say how to store them."""
        if self._has(start):
            start.state_grounds()
            state_objective(start)
            return self._reader.table("from opener_costs where mode = ?", [start.mode])
        objective, has, modes = start.objective, "does not rank openers", self._stored["modes"]
        if objective.mode in modes:
            has = f"ranks openers for another objective: {self.stored_objective(objective.mode)}"
        elif modes:
            has = f"ranks openers in {' and '.join(modes)} mode only"
        raise InputError(
            f"This build {has}. Add the table opener_costs for {objective.mode} mode with:\n"
            + self._command(objective)
        )

    def openers(self, words: Sequence[str], start: Question, limit: int | None) -> pa.Table:
        """Rows of `opener_costs`: one mode's best, or else these words' with exact totals."""
        if words:
            check_openers(words, start.lists)
            start.state_grounds()
            state_objective(start)
            stored = self._every_row(start, _by_word(start, self._findings(start, words)))
            costs = self._every_row(start, self._settled(start, words, 0))
        else:
            stored = costs = self.ranking(start)
        query = (
            "with wanted as (from costs where len($1) = 0 or opener in $1::varchar[]) "
            "select wanted.* exclude (rank), estimated_rank, rank from wanted "
            f"left join (\n{sql.load('queries/estimated_ranks')}) using (opener) "
            f"order by {BY_COST}, {tie_order('opener', start.objective.weighted)} limit $2"
        )
        found = self._reader.table(query, [list(words), limit or None], costs=costs, stored=stored)
        rows = found.select(["opener", "status", "best_rank", "worst_rank"]).to_pylist()
        if words and any(row["status"] == "impossible" for row in rows):
            notice(f"An impossible opener is not sure to win {start.in_time}. {NO_SURE_WIN}")
        if unsettled := [row["opener"] for row in rows if row["best_rank"] != row["worst_rank"]]:
            named = ",".join(unsettled if words else unsettled[:SUGGESTED])
            # Otherwise `add` would go on to all that a budget has cut short.
            only = ["--prove", "1"] * (STEP in self._reader.build.manifest.unfinished)
            notice(
                "Where best_rank and worst_rank differ, estimated_rank is only an estimate. To "
                f"settle it:\n{self._command(start.objective, *only, '--settle', named)}"
            )
        return found

    def _every_row(self, start: Question, known: dict[str, Finding]) -> pa.Table:
        """Every opener's row, from these findings, and `cost_floors` for the rest."""
        prices = prices_of(start.objective, start.lists)
        stakes = stakes_table(start.objective, start.lists, start.turns)
        floors = self._reader.table(sql.load("queries/cost_floors"), stakes=stakes)
        rows = (
            (word, start.mode, known.get(word) or Finding(prices.cost(0, floor), False))
            for word, floor in zip(*floors.to_pydict().values(), strict=True)
        )
        given = {"findings": findings_table(rows, prices), "stakes": stakes}
        return self._reader.derive(sql.load("tables/opener_costs"), **given)

    def priced(self, question: Question, moves: pa.Table, count: int) -> pa.Table:
        """The best `count` of some rows of `next_guesses`, with their totals and losses."""
        state_objective(question)
        best = list(self.best_moves(question, moves["guess"].to_pylist(), count).items())
        prices = prices_of(question.objective, question.lists)
        weight = int(prices.whole_weights.sum())
        rows = [
            (place, move, *prices.figures(cost), weight)
            for place, (move, cost) in enumerate(best[: count or None])
        ]
        given = pa.Table.from_pylist([dict(zip(_BEST.names, r, strict=True)) for r in rows], _BEST)
        return self._reader.derive(sql.load("queries/priced_moves"), moves=moves, best=given)

    def best_moves(self, question: Question, moves: Sequence[str], count: int) -> dict[str, int]:
        """The best `count` of these moves and their ties, with their costs; every move for 0.

        Ties are in the question's order. A move that the objective forbids is left out.
        """
        check_turns_left(question)
        is_unranked = question.is_opening and not self._has(question)
        if is_unranked and self._findings(question, moves).open(count):
            command = self._command_to_rank(question)
            notice(f"Ranking every opener can take minutes. To store the result: {command}")
        known = self._settled(question, moves, count)
        costs = {
            m: known[m].cost for m in moves if known[m].is_exact and known[m].cost < IMPOSSIBLE
        }
        if moves and not costs:
            is_every = len(moves) == len(question.lists.guesses) or question.turns == 1
            is_any = is_every and not question.common
            which = "No move" if is_any else "No common word"
            raise NoTreeError(f"{which} is sure to win {question.in_time}. {NO_SURE_WIN}")
        best = sorted(question.in_tie_order(costs), key=costs.__getitem__)
        worst = max((costs[move] for move in best[: count or None]), default=0)
        return {move: costs[move] for move in best if costs[move] <= worst}

    def within(self, question: Question, moves: Sequence[str], cost: int) -> list[str]:
        """Those of the moves that cost just this, which none of them can beat."""
        known = self._settled(question, moves, 1)
        return [move for move in moves if known[move][:2] == (cost, True)]

    def cost(self, question: Question, move: str) -> int:
        return self.costs(question, [move])[move]

    def costs(self, question: Question, moves: Sequence[str]) -> dict[str, int]:
        known = self._settled(question, moves, 0)
        return {move: known[move].cost for move in moves}

    def missing_ranking(self, question: Question) -> str | None:
        """If the best opener for this objective is not stored, the command that would store it."""
        is_open = self._findings(question, question.lists.guesses).open(1)
        return self._command_to_rank(question) if is_open else None

    def _settled(self, question: Question, moves: Sequence[str], count: int) -> dict[str, Finding]:
        """Findings that settle the best `count` of these moves, with any others that are stored."""
        findings = self._findings(question, moves)
        if findings.open(count):
            settle_moves(question, findings, count, self.workers)
        return _by_word(question, findings)

    def _findings(self, question: Question, moves: Sequence[str]) -> Findings:
        findings = Findings([question.lists.guess_numbers[move] for move in moves])
        sure = question.aiming(allow_losses=False)
        if stored := next(filter(self._has, [question, sure]), None):
            rows = self._reader.rows(STORED_FINDINGS.format(mode=question.mode))
            findings.of = stored_findings(rows, question.lists, stored.objective)
            if stored is sure:
                findings.of = allowing_losses(findings.of, question.lists, question.objective)
        return findings

    def _has(self, question: Question) -> bool:
        is_same = question.objective == self.stored_objective(question.mode)
        return question.is_opening and is_same and question.mode in self._stored["modes"]

    def _command_to_rank(self, question: Question) -> str:
        """A ranking for sure wins is quicker to make, and nearly always serves for losses too."""
        sure = question.aiming(allow_losses=False)
        has_losses = self._reader.build.manifest.inputs.objective.allow_losses
        if has_losses or self._has(sure) or not all(question.chances.values()):
            return self._command(question.objective)
        return self._command(sure.objective)

    def _command(self, objective: Objective, *more: str) -> str:
        flags = objective_flags(self._reader, STEP, vars(objective))
        if objective.mode not in self._reader.build.manifest.options_for(STEP)["modes"]:
            flags += ["--modes", objective.mode]
        return str(self._reader.store.command("add", STEP, *flags, *more))
