"""Finding a position's best moves: the likeliest are proven, and their totals rule out the rest.

The work goes in rounds. In each, every worker takes a queue of open moves and a slice of time, and
returns what it found. So all the workers finish together however uneven the moves are, results are
recorded as they come, and a deadline needs nothing more than a short last slice.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from wordle_pipeline.lookahead.solvers import Provers, judge_in_turn, survey
from wordle_pipeline.lookahead.standings import Finding, Standings, limit_for
from wordle_pipeline.progress import progress
from wordle_pipeline.search.position import Position, Verdict
from wordle_pipeline.vocabulary import Mode

# Slices start short, so that workers soon share their totals, and grow to this. A kill loses one.
FIRST_SLICE_SECONDS = 0.5
SLICE_SECONDS = 20.0
# However little time is left, a contest gets one slice of this, so that every run makes progress.
SHORTEST_SLICE_SECONDS = 0.05
# When every move is wanted, this many are settled first.
LEADERS = 100


@dataclass
class Contest:
    provers: Provers
    mode: Mode
    position: Position
    standings: Standings
    # Told the new findings as each task finishes.
    record: Callable[[dict[int, Finding]], None] = lambda _: None
    after_round: Callable[[], None] = lambda: None
    deadline: float = math.inf
    _rounds: int = 0

    def settle(self, count: int, label: str) -> None:
        """Prove the best `count` moves and their ties, or all for 0, unless the time runs out."""
        standings, leaders = self.standings, count or LEADERS
        if not standings.open(count):
            return
        self._survey()

        def unproven() -> int:
            return min(len(standings.open(leaders)), leaders - len(standings.best(leaders)))

        def rivals() -> int:
            # A hard one among them must not hold up the work that follows.
            return sum(not standings.findings[move].overruns for move in standings.open(leaders))

        # The phases go at such different speeds that each needs its own estimate of the time left.
        if len(standings.moves) > leaders:
            self._phase(f"{label}, proving the likeliest", leaders, unproven)
        if len(standings.moves) > leaders and not count:
            self._phase(f"{label}, settling the best {leaders}", leaders, rivals)
        self._phase(label, count, lambda: len(standings.open(count)))

    def _survey(self) -> None:
        """Give every move a first bound, and put the likeliest first."""
        moves, findings, lanes = self.standings.moves, self.standings.findings, self._lanes()
        calls = [(self.position, moves[lane::lanes]) for lane in range(lanes)]
        found: list[tuple[float, int, int]] = []
        self.provers.run(survey, calls, lambda _, r: found.extend(r))
        self.standings.moves = [move for _, move, _ in sorted(found)]
        self._note({m: Finding(b, False) for _, m, b in found if m not in findings})

    def _phase(self, label: str, count: int, remaining: Callable[[], int]) -> None:
        if not (left := remaining()) or self._is_late():
            return
        with progress(label, left) as advance:
            while left and not self._is_late():
                self._round(count)
                self.after_round()
                before, left = left, remaining()
                advance(before - left)

    def _round(self, count: int) -> None:
        standings, findings, lanes = self.standings, self.standings.findings, self._lanes()
        waiting = standings.open(count)
        # Against a deadline, every other round passes over the hard moves, so that they neither
        # block the rest nor starve.
        if self.deadline < math.inf and self._rounds % 2 == 0:
            waiting.sort(key=lambda move: findings[move].overruns)
        queues = [waiting[lane::lanes] for lane in range(min(lanes, len(waiting)))]
        seconds = min(FIRST_SLICE_SECONDS * 1.5 ** min(self._rounds, 99), SLICE_SECONDS)
        time_left = max(self.deadline - time.monotonic(), SHORTEST_SLICE_SECONDS)
        totals = standings.totals(count) if count else []
        calls = [
            (
                *(self.mode, self.position, lane),
                [(move, findings[move].checkpoint) for move in queue],
                *(totals, count),
                # A move that a slice is too short to advance gets twice as long the next time.
                min(seconds * 2 ** findings[queue[0]].stalls, time_left),
            )
            for lane, queue in enumerate(queues)
        ]
        limit = limit_for(totals, count)

        def take(_: int, verdicts: dict[int, Verdict]) -> None:
            is_alone = len(verdicts) == 1
            self._note(
                {
                    move: findings[move].updated(verdict, is_alone and verdict.cost < limit)
                    for move, verdict in verdicts.items()
                }
            )

        self.provers.run(judge_in_turn, calls, take)
        self._rounds += 1

    def _note(self, findings: dict[int, Finding]) -> None:
        self.standings.findings |= findings
        self.record(findings)

    def _lanes(self) -> int:
        return min(self.provers.pool.slots(), len(self.standings.moves))

    def _is_late(self) -> bool:
        return self._rounds > 0 and time.monotonic() >= self.deadline
