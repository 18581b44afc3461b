"""Finding the two words that cost least if they are played in every game.

The guesses stand in a fixed order, and a word's *partners* are all those after it. So each pair is
filed under just one of its words, whichever of the two is played first. The workers go through the
words in rounds, and try each with its partners. See [Fixed pairs] in docs/lemmas.md.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.findings import limit_for
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.sharing import RECORDED, Rounds, Search, Slice, SolverShelf, deal

# A partner -> the cost of its pair.
Costs = dict[int, int]


class Partners(NamedTuple):
    """What is known of one word's partners. Journals store these fields, in this order."""

    # Of the partners tried, every one whose pair costs less than this is listed.
    limit: int = IMPOSSIBLE
    tried: int = 0
    # Each is (partner, cost).
    pairs: Sequence[tuple[int, int]] = ()


@dataclass
class PairFindings:
    """What is known so far of every word's partners, when the best `count` pairs are wanted."""

    order: Sequence[int]
    count: int
    of: dict[int, Partners] = field(default_factory=dict)

    def best(self) -> list[tuple[int, int, int]]:
        """The best `count` pairs so far and their ties, each as (cost, word, partner)."""
        pairs = sorted(
            (cost, word, partner)
            for word, known in self.of.items()
            for partner, cost in known.pairs
        )
        limit = limit_for([cost for cost, *_ in pairs], self.count)
        return [pair for pair in pairs if pair[0] < limit]

    def totals(self) -> list[int]:
        return [cost for cost, *_ in self.best()][: self.count]

    def open(self) -> list[int]:
        """The places in the order of the words that could still have one of the best pairs."""
        limit = limit_for(self.totals(), self.count)
        places = []
        for place in range(len(self.order)):
            known = self.at(place)
            if known.limit < limit or known.tried < self._partner_count(place):
                places.append(place)
        return places

    def at(self, place: int) -> Partners:
        return self.of.get(self.order[place], Partners())

    def take_in(self, pairs: Sequence[tuple[int, int, int]], are_best: bool) -> bool:
        """Add pairs from elsewhere, each as (cost, word, word), and say whether that was done.

        None is added if any contradicts what is known. If they `are_best`, no other pair is among
        the best `count`, or ties with them.
        """
        place_of = {word: place for place, word in enumerate(self.order)}
        theirs = defaultdict[int, Costs](dict)
        for cost, *words in pairs:
            word, partner = sorted(words, key=place_of.__getitem__)
            theirs[word][partner] = cost
        # Each side lists every pair below its limit. A limit of 0 promises nothing.
        their_limit = limit_for(sorted(cost for cost, *_ in pairs), self.count) if are_best else 0

        merged = {}
        for place, word in enumerate(self.order):
            known, partner_count = self.at(place), self._partner_count(place)
            ours = dict(known.pairs)
            our_limit = known.limit if known.tried == partner_count else 0
            if _denies(ours, our_limit, theirs[word]) or _denies(theirs[word], their_limit, ours):
                return False
            both = list((ours | theirs[word]).items())
            if their_limit > our_limit:
                merged[word] = Partners(their_limit, partner_count, both)
            else:
                merged[word] = known._replace(pairs=both)
        self.of = merged
        return True

    def _partner_count(self, place: int) -> int:
        return len(self.order) - 1 - place


def _denies(costs: Costs, limit: int, others: Costs) -> bool:
    """Whether a list of all the costs below a limit shows that any of some others is wrong."""
    return any(costs.get(partner, max(limit, cost)) != cost for partner, cost in others.items())


def settle_pairs(
    search: Search,
    objective: Objective,
    findings: PairFindings,
    record: Callable[[dict[int, Partners]], None],
    deadline: float,
) -> None:
    """Prove the best pairs, unless the time runs out. `record` is told the news of each task."""
    rounds = Rounds(objective, RECORDED, deadline)
    waiting, stalls = findings.open(), 0

    def take(_: int, news: dict[int, Partners]) -> None:
        findings.of |= news
        record(news)

    def play_round() -> None:
        nonlocal waiting, stalls
        before = [(place, findings.at(place)) for place in waiting]
        totals = findings.totals()
        calls = [
            (rounds.slice_for(worker, stalls), findings.order, queue, totals, findings.count)
            for worker, queue in enumerate(deal(before, search.pool.slots()))
        ]
        search.pool.run(try_partners, search.shelf, calls, take)
        first_place, first_known = before[0]
        stalls = stalls + 1 if findings.at(first_place) == first_known else 0
        waiting = findings.open()

    rounds.repeat(play_round, lambda: len(waiting), "First words of pairs")


def try_partners(
    shelf: SolverShelf,
    time_slice: Slice,
    order: Sequence[int],
    queue: Sequence[tuple[int, Partners]],
    totals: list[int],
    count: int,
    stop: Stop,
) -> dict[int, Partners]:
    """Go on with the words at some places in the order, until the time is up.

    `totals` are the lowest costs of pairs found so far.
    """
    position = start(shelf.game, time_slice.objective.max_guesses)
    # The other workers may have the same list.
    totals = list(totals)
    news = {}

    def limit() -> int:
        return limit_for(totals, count)

    with time_slice.solver(shelf, stop) as solver:
        for place, known in queue:
            # Partners that were ruled out against a lower limit have to be tried again.
            skipped = known.tried if known.limit >= limit() else 0
            word, costs = order[place], dict(known.pairs)
            cheap = solver.pairs(position, word, order[place + 1 :], skipped, limit, stop)
            for tried, partner, cost in cheap:
                if partner != ABSENT and partner not in costs:
                    costs[partner] = cost
                    insort(totals, cost)
                wanted = [pair for pair in costs.items() if pair[1] < limit()]
                news[word] = Partners(limit(), tried, wanted)
            if stop.flag[0]:
                break
    return news
