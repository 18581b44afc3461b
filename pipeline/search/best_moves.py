"""Finding a position's best moves: the likeliest are proven, and their totals rule out the rest.

The work goes in rounds. In each, every worker takes a queue of open moves and a slice of time, and
returns what it found. So all the workers finish together however uneven the moves are, results are
recorded as they come, and a deadline needs nothing more than a short last slice.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from wordle_pipeline.base.progress import progress
from wordle_pipeline.search.findings import Finding, Findings, limit_for
from wordle_pipeline.search.judging import judge_in_turn, survey
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Position, Verdict
from wordle_pipeline.search.search import Search

# Slices start short, so that workers soon share their totals, and grow to this. A kill loses one.
FIRST_SLICE_SECONDS = 0.5
SLICE_SECONDS = 20.0
# However little time is left, there is one slice of this, so that every run makes progress.
SHORTEST_SLICE_SECONDS = 0.05
# When every move is wanted, this many are settled first.
LEADERS = 100


def slice_seconds(rounds: int, stalls: int, deadline: float) -> float:
    """Work that a slice was too short to advance gets twice as long the next time."""
    seconds = min(FIRST_SLICE_SECONDS * 1.5 ** min(rounds, 99), SLICE_SECONDS) * 2.0**stalls
    return min(seconds, max(deadline - time.monotonic(), SHORTEST_SLICE_SECONDS))


@dataclass
class BestMoves:
    search: Search
    objective: Objective
    position: Position
    findings: Findings
    # Told the new findings as each task finishes.
    record: Callable[[dict[int, Finding]], None] = lambda _: None
    after_round: Callable[[], None] = lambda: None
    deadline: float = math.inf
    _rounds: int = 0
    _is_surveyed: bool = False

    def settle(self, count: int, label: str) -> None:
        """Prove the best `count` moves and their ties, or all for 0, unless the time runs out."""
        findings, leaders = self.findings, count or LEADERS
        if not findings.open(count):
            return
        self._survey()

        def unproven() -> int:
            return min(len(findings.open(leaders)), leaders - len(findings.best(leaders)))

        def rivals() -> int:
            # A hard one among them must not hold up the work that follows.
            return sum(not findings.of[move].overruns for move in findings.open(leaders))

        # The phases go at such different speeds that each needs its own estimate of the time left.
        if len(findings.moves) > leaders:
            self._phase(f"{label}, proving the likeliest", leaders, unproven)
        if len(findings.moves) > leaders and not count:
            self._phase(f"{label}, settling the best {leaders}", leaders, rivals)
        self._phase(label, count, lambda: len(findings.open(count)))

    def settle_ranks(self, moves: Sequence[int], label: str) -> None:
        """Prove some moves, and then every move that costs less than one of them."""
        named = replace(self, findings=Findings(moves, self.findings.of))
        named.settle(0, f"{label}, the named ones")
        below = self.findings.dearest(moves)
        if below and self.findings.open(1, below):
            self._survey()
            self._phase(label, 1, lambda: len(self.findings.open(1, below)), below)

    def _survey(self) -> None:
        """Give every move a first bound, and put the likeliest first."""
        if self._is_surveyed:
            return
        self._is_surveyed = True
        moves, known, lanes = self.findings.moves, self.findings.of, self._lanes()
        calls = [(self.objective, self.position, moves[lane::lanes]) for lane in range(lanes)]
        found: list[tuple[float, int, int]] = []
        self.search.pool.run(survey, self.search.shelf, calls, lambda _, r: found.extend(r))
        self.findings.moves = [move for _, move, _ in sorted(found)]
        self._note({m: Finding(b, False) for _, m, b in found if m not in known})

    def _phase(self, label: str, count: int, remaining: Callable[[], int], below: int = 0) -> None:
        if not (left := remaining()) or self._is_late():
            return
        with progress(label, left) as advance:
            while left and not self._is_late():
                self._round(count, below)
                self.after_round()
                before, left = left, remaining()
                advance(before - left)

    def _round(self, count: int, below: int) -> None:
        findings, lanes = self.findings, self._lanes()
        waiting = findings.open(count, below)
        # Against a deadline, every other round passes over the hard moves, so that they neither
        # block the rest nor starve.
        if self.deadline < math.inf and self._rounds % 2 == 0:
            waiting.sort(key=lambda move: findings.of[move].overruns)
        # Where the limit is still falling, the likeliest must go first.
        groups = self._by_letters(waiting) if below or not count else [[move] for move in waiting]
        queues = [[*chain(*groups[lane::lanes])] for lane in range(min(lanes, len(groups)))]
        totals = findings.totals(count) if count else []
        calls = [
            (
                *(self.objective, self.position, lane),
                [(move, findings.of[move].cost, findings.of[move].checkpoint) for move in queue],
                *(totals, count, below),
                slice_seconds(self._rounds, findings.of[queue[0]].stalls, self.deadline),
            )
            for lane, queue in enumerate(queues)
        ]
        limit = limit_for(totals, count, below)

        def take(_: int, verdicts: dict[int, Verdict]) -> None:
            is_alone = len(verdicts) == 1
            self._note(
                {
                    move: findings.of[move].updated(verdict, is_alone and verdict.cost < limit)
                    for move, verdict in verdicts.items()
                }
            )

        self.search.pool.run(judge_in_turn, self.search.shelf, calls, take)
        self._rounds += 1

    def _by_letters(self, moves: list[int]) -> list[list[int]]:
        """Moves of the same letters share their all-grey bucket, which is often the hardest."""
        groups = defaultdict[frozenset[int], list[int]](list)
        for move, letters in zip(
            moves, self.search.words.guess_letters[moves].tolist(), strict=True
        ):
            groups[frozenset(letters)].append(move)
        return list(groups.values())

    def _note(self, news: dict[int, Finding]) -> None:
        self.findings.of |= news
        self.record(news)

    def _lanes(self) -> int:
        return min(self.search.pool.slots(), len(self.findings.moves))

    def _is_late(self) -> bool:
        return self._rounds > 0 and time.monotonic() >= self.deadline
