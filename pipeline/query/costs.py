"""The exact costs of moves: from `opener_costs` where that has them, and otherwise searched."""

from collections.abc import Sequence

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.findings import Finding, Findings, findings_table
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.wordlists.lists import check_openers

STEP = "opener-costs"
# The order of `opener_costs`: the proven by their totals, then the rest by their bounds.
BEST_FIRST = "total_guesses nulls last, lower_bound nulls last, opener"


class Costs:
    def __init__(self, reader: Reader, workers: int | None = None) -> None:
        self._reader, self._workers = reader, workers
        self._stored = reader.build.manifest.parameters.get(
            STEP, {"modes": [], "max_guesses": TURNS}
        )

    def require(self, mode: Mode) -> None:
        """Unless this mode's openers are ranked, raise an error with the command to rank them."""
        if mode not in (modes := self._stored["modes"]):
            has = (
                f"ranks openers in {' and '.join(modes)} mode only"
                if modes
                else "does not rank openers"
            )
            raise InputError(
                f"This build {has}. Add the table opener_costs for {mode} mode with:\n"
                + self._command(mode, self._stored["max_guesses"])
            )
        if (limit := self._stored["max_guesses"]) != TURNS:
            notice(f"This build's ranking allows {limit} guesses a game.")

    def openers(self, words: Sequence[str], mode: Mode) -> pa.Table:
        """Rows of `opener_costs`: all of one mode's, or else these words' with exact totals."""
        if not words:
            self.require(mode)
            return self._reader.table(
                f"from opener_costs where mode = ? order by {BEST_FIRST}", [mode]
            )
        start = Question(
            self._reader, objective=Objective(mode=mode, max_guesses=self._stored["max_guesses"])
        )
        check_openers(words, start.lists)
        if self._has(start):
            self.require(mode)
        else:
            command = self._command(mode, start.objective.max_guesses)
            notice(f"Settled ranks need all the openers. Add them with: {command}")
        known = self._settled(start, words, 0)
        floors = self._reader.table(sql.load("queries/cost_floors")).to_pydict().values()
        findings = findings_table(
            (word, mode, known.get(word) or Finding(floor, False))
            for word, floor in zip(*floors, strict=True)
        )
        ranked = f"from (\n{sql.load('tables/opener_costs')}) where list_contains(?, opener)"
        return self._reader.derive(
            f"{ranked} order by {BEST_FIRST}", [list(words)], findings=findings
        )

    def best_moves(self, question: Question, moves: Sequence[str], count: int) -> dict[str, int]:
        """The best `count` of these moves with their totals, best first; all that can win for 0.

        Ties go to a candidate, then by word.
        """
        if question.is_opening and not self._has(question):
            command = self._command(question.mode, question.objective.max_guesses)
            notice(f"Ranking every opener can take minutes. To store the result: {command}")
        known, candidates = self._settled(question, moves, count), set(question.lists.solutions)
        totals = {
            m: known[m].cost for m in moves if known[m].is_exact and known[m].cost < IMPOSSIBLE
        }
        if moves and not totals:
            which = "No move" if len(moves) == len(question.lists.guesses) else "No common word"
            raise NoTreeError(f"{which} is sure to win {question.in_time}. Raise --max-guesses.")
        best = sorted(totals, key=lambda move: (totals[move], move not in candidates, move))
        return {move: totals[move] for move in best[: count or None]}

    def price(self, question: Question, played: str) -> tuple[str | None, float | None]:
        """The optimal guess, and the guesses that the one played loses in the average game."""
        turn = f"Turn {len(question.clues) + 1}"
        if not (question.clues or question.is_opening):
            notice(f"{turn} has no price: openers are ranked over the solutions only.")
            return None, None
        if question.is_opening and not self._settles_best(question):
            command = self._command(question.mode, question.objective.max_guesses)
            notice(f"{turn} needs the ranking of openers. Add it with:\n{command}")
            return None, None
        try:
            [(best, least)] = self.best_moves(question, question.lists.guesses, 1).items()
        except NoTreeError:
            notice(f"{turn} has no price: no move was sure to win {question.in_time}.")
            return None, None
        cost = least if played == best else self._settled(question, [played], 0)[played].cost
        if cost >= IMPOSSIBLE:
            notice(f"{turn} has no price: {played} gave up a sure win {question.in_time}.")
            return best, None
        return best, (cost - least) / len(question.lists.solutions)

    def _settled(self, question: Question, moves: Sequence[str], count: int) -> dict[str, Finding]:
        """Findings that settle the best `count` of these moves, with any others that are stored."""
        guesses, findings = question.lists.guesses, self._findings(question, moves)
        if findings.open(count):
            # A stored answer must not wait for Numba and Dask.
            from wordle_pipeline.query.searches import settle_moves

            settle_moves(question, findings, count, self._workers)
        return {guesses[number]: finding for number, finding in findings.of.items()}

    def _settles_best(self, question: Question) -> bool:
        return not self._findings(question, question.lists.guesses).open(1)

    def _findings(self, question: Question, moves: Sequence[str]) -> Findings:
        numbers = {word: number for number, word in enumerate(question.lists.guesses)}
        findings = Findings([numbers[move] for move in moves])
        if self._has(question):
            query = "select opener, coalesce(lower_bound, ?), status <> 'bounded' from opener_costs"
            rows = self._reader.table(f"{query} where mode = ?", [IMPOSSIBLE, question.mode])
            stored = zip(*(column.to_pylist() for column in rows.columns), strict=True)
            findings.of = {numbers[word]: Finding(*facts) for word, *facts in stored}
        return findings

    def _has(self, question: Question) -> bool:
        is_same_limit = question.objective.max_guesses == self._stored["max_guesses"]
        return question.is_opening and is_same_limit and question.mode in self._stored["modes"]

    def _command(self, mode: Mode, max_guesses: int) -> str:
        """Options that it leaves out would be the live build's, so it names any that differ."""
        live = self._reader.build.manifest.inputs.model_dump() | (
            self._stored if self._stored["modes"] else {}
        )
        flags = [] if max_guesses == live["max_guesses"] else ["--max-guesses", str(max_guesses)]
        if mode not in live["modes"]:
            flags += ["--modes", ",".join([*self._stored["modes"], mode])]
        return self._reader.store.command("add", STEP, *flags)
