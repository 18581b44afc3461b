"""The exact costs of moves: from `opener_costs` where that has them, and otherwise searched."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NO_SURE_WIN, InputError, NoTreeError
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import COULD_WEIGH, NEEDS_WEIGHTS
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.search.findings import Finding, Findings
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective, ObjectiveOptions, objective_in
from wordle_pipeline.search.prices import describe, prices_of
from wordle_pipeline.search.relations import (
    STORED_FINDINGS,
    allowing_losses,
    findings_table,
    stakes_table,
    stored_findings,
)
from wordle_pipeline.wordlists.lists import check_openers

STEP = "opener-costs"
# How many of a long list's unsettled openers are named in the command that would settle them.
SUGGESTED = 5
# The order of `opener_costs`: the proven by their costs, then the rest by their bounds.
BEST_FIRST = "status <> 'proven', losses nulls last, lower_bound, opener"


def state_objective(question: Question) -> None:
    """Say what the figures that follow mean. Refuse an objective that the question cannot have."""
    objective = question.objective
    if objective.weighted and not question.is_weighted:
        raise InputError(
            "The words that --all-words adds have no weights. Leave it out, or --weighted."
            if question.all_words
            else NEEDS_WEIGHTS
        )
    if question.is_weighted and not objective.weighted:
        notice(COULD_WEIGH)
    # Only weights need the lists, and a stored answer must not wait for them.
    notice(describe(objective, question.lists) if objective.weighted else objective.sentence)


def check_turns_left(question: Question) -> None:
    if question.turns < 1 and question.objective.allow_losses:
        raise NoTreeError(f"The game is lost {question.in_time}. Raise --max-guesses.")


class Costs:
    def __init__(self, reader: Reader, workers: int | None = None) -> None:
        self._reader, self.workers = reader, workers
        self._stored = reader.build.manifest.parameters.get(STEP, {"modes": []})

    def stored_objective(self, mode: str) -> Objective:
        return objective_in(self._stored, mode)

    def ranking(self, start: Question) -> pa.Table:
        """The stored rows, if they are for this objective. Otherwise say how to store them."""
        if self._has(start):
            state_objective(start)
            return self._reader.table("from opener_costs where mode = ?", [start.mode])
        if start.objective.weighted and not start.is_weighted:
            raise InputError(NEEDS_WEIGHTS)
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
            state_objective(start)
            costs = self._with_totals(words, start)
        else:
            costs = self.ranking(start)
        query = (
            f"from (\n{sql.load('queries/estimated_ranks')}) "
            f"where len($1) = 0 or opener in $1::varchar[] order by {BEST_FIRST} limit $2"
        )
        found = self._reader.table(query, [list(words), limit or None], costs=costs)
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

    def _with_totals(self, words: Sequence[str], start: Question) -> pa.Table:
        """Every opener's row, from what is stored, a search for these words, and `cost_floors`."""
        known, prices = self._settled(start, words, 0), prices_of(start.objective, start.lists)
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
        rows = [(move, *prices.figures(cost)) for move, cost in best[: count or None]]
        values = [*([row[n] for row in rows] for n in range(3)), int(prices.whole_weights.sum())]
        return self._reader.table(sql.load("queries/priced_moves"), values, moves=moves)

    def best_moves(self, question: Question, moves: Sequence[str], count: int) -> dict[str, int]:
        """The best `count` of these moves and their ties, with their costs; every move for 0.

        Ties go to a candidate, then by word. A move that the objective forbids is left out.
        """
        check_turns_left(question)
        is_unranked = question.is_opening and not self._has(question)
        if is_unranked and self._findings(question, moves).open(count):
            command = self._command(question.objective)
            notice(f"Ranking every opener can take minutes. To store the result: {command}")
        known, candidates = self._settled(question, moves, count), set(question.lists.solutions)
        costs = {
            m: known[m].cost for m in moves if known[m].is_exact and known[m].cost < IMPOSSIBLE
        }
        if moves and not costs:
            is_any = len(moves) == len(question.lists.guesses) and not question.common
            which = "No move" if is_any else "No common word"
            raise NoTreeError(f"{which} is sure to win {question.in_time}. {NO_SURE_WIN}")
        best = sorted(costs, key=lambda move: (costs[move], move not in candidates, move))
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
        return self._command(question.objective) if is_open else None

    def _settled(self, question: Question, moves: Sequence[str], count: int) -> dict[str, Finding]:
        """Findings that settle the best `count` of these moves, with any others that are stored."""
        guesses, findings = question.lists.guesses, self._findings(question, moves)
        if findings.open(count):
            # A stored answer must not wait for Numba and Dask.
            from wordle_pipeline.query.searches import settle_moves

            settle_moves(question, findings, count, self.workers)
        return {guesses[number]: finding for number, finding in findings.of.items()}

    def _findings(self, question: Question, moves: Sequence[str]) -> Findings:
        findings = Findings([question.lists.guess_numbers[move] for move in moves])
        sure = replace(question, objective=replace(question.objective, allow_losses=False))
        if stored := next(filter(self._has, [question, sure]), None):
            rows = self._reader.rows(STORED_FINDINGS.format(mode=question.mode))
            findings.of = stored_findings(rows, question.lists, stored.objective)
            if stored is sure:
                findings.of = allowing_losses(findings.of, question.lists, question.objective)
        return findings

    def _has(self, question: Question) -> bool:
        is_same = question.objective == self.stored_objective(question.mode)
        return question.is_opening and is_same and question.mode in self._stored["modes"]

    def _command(self, objective: Objective, *more: str) -> str:
        """Options that it leaves out would be the live build's, so it names any that differ."""
        live = self._reader.build.manifest.inputs.options
        live |= self._stored if self._stored["modes"] else {}
        flags = []
        for name, known in options_of(ObjectiveOptions).items():
            if (value := getattr(objective, name)) != live[name]:
                switch = {True: [known.flag], False: [known.negated_flag]}
                flags += switch[value] if known.type is bool else [known.flag, str(value)]
        if objective.mode not in live["modes"]:
            flags += ["--modes", ",".join([*self._stored["modes"], objective.mode])]
        return self._reader.store.command("add", STEP, *flags, *more)
