"""A branch and bound that uses only the checker's rules, and notes what each bound rests on.

The solver cannot do that: most of its bounds are too clever to check cheaply. This search borrows
its ways of counting, and is told beforehand what there is to prove. `search/exact/__init__.py`
defines the solver's words.

A *claim* says that a position costs at least so much. It holds if every move costs that much, and a
move's bound comes from counting its buckets. Where counting is not enough, a *citation* points to
another claim, about one of the move's buckets or about a family within one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.base.errors import AuditError, WordleError
from wordle_pipeline.certificates.checker import STORED_AS_STEPS
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.compiled import compile_once, compiled, helper, inlined, small_helper
from wordle_pipeline.search.exact.bounds import (
    EXACT,
    Buckets,
    bound_by_waste,
    candidates_in,
    cost_ceiling,
    largest_family,
    make_buckets,
    split,
)
from wordle_pipeline.search.exact.branching import FIRST_STEP, GROWTH, list_moves
from wordle_pipeline.search.exact.memo import recall, remember
from wordle_pipeline.search.exact.solver import layout_of
from wordle_pipeline.search.exact.state import (
    State,
    heaviest_first,
    make_state,
    play,
    take_back,
    weigh,
    write_key,
)
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Game, Indices, Numbers, buckets
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.sharing import Search
from wordle_pipeline.search.starting import kind_of, small_like

# The columns of a claim. Its citations are those from FIRST up to LAST.
BOUND, IS_EXACT, SIZE, FIRST, LAST = range(5)
# The columns of a citation: the move, a candidate of the bucket, the place in which the family
# varies or ABSENT for the whole bucket, and the claim that is cited.
GUESS, WITNESS, PLACE, CITED = range(4)
# What `Notes.used` counts.
CLAIMS, CITATIONS, PENDING = range(3)
# The passes over a move's buckets, from the cheapest. The last is repeated as often as it takes.
RECALLING, SWEEPING, SEARCHING_FAMILIES, SEARCHING = range(4)
# A bucket with fewer candidates is asked for all that a move still lacks, and not just a share.
OUTRIGHT_SIZE = 12
# The most claims that one task may make, whether or not they turn out to be of use.
ROOM = 2**21


class Notes(NamedTuple):
    """Every claim that has been made, of use or not. Claim 0 stands for none."""

    claims: Indices
    citations: NDArray[np.int32]
    pending: NDArray[np.int32]  # a stack of the citations of the claims that are being made
    used: Indices  # how much of each of those three tables is filled in


def make_notes() -> Notes:
    """Memory is taken only as it is written to. Once any table is full, the search is stopped."""
    return Notes(
        claims=np.zeros((ROOM, 5), np.int64),
        citations=np.zeros((4 * ROOM, 4), np.int32),
        pending=np.zeros((ROOM, 4), np.int32),
        used=np.array([1, 0, 0]),
    )


@compiled
def argue(
    state: State, notes: Notes, candidates: Numbers, turns: int, guess: int, limit: int
) -> int:
    """A move's cost if that is below `limit`, else a bound no less. Its citations are pending."""
    buckets, family = make_buckets(len(candidates)), np.empty_like(candidates)
    # With as many branches as candidates, the bound by size is just the checker's rule 1.
    total, count = split(state, candidates, turns, guess, len(candidates), buckets)
    # For each bucket: a citation, and how much that adds to the bound by counting.
    citations, gains = np.empty((count, 4), np.int32), np.zeros(count, np.int64)
    play(state, guess)
    step = 0
    while total < limit and not state.stopped[0] and _unsettled(buckets, count):
        stage, bucket = divmod(step, count)
        step += 1
        # The largest buckets gain most from a cheap bound, but the smallest are quickest to search.
        if stage >= SEARCHING:
            bucket = count - 1 - bucket
        if buckets.grades[bucket] == EXACT:
            continue

        # Choose the position to make a claim about, and how high to aim.
        members = candidates_in(buckets, bucket)
        place, outside_family = ABSENT, 0
        bound = buckets.bounds[bucket] + gains[bucket]
        aim = bound + limit - total
        if stage == SEARCHING_FAMILIES:
            size, place = largest_family(state, members, family)
            if not turns - 1 < size < len(members):
                continue
            outside_family = _counted_without(state, members, family[:size])
            members = family[:size]
            aim -= outside_family
        elif stage >= SEARCHING and len(members) >= OUTRIGHT_SIZE:
            # A bound takes ever more work to raise as it nears the true cost, so all take a share.
            share = len(members) / _unsettled(buckets, bucket + 1)
            aim = min(aim, bound + int((limit - total) * share) + 1)

        claim = _claim_about(state, notes, members, turns - 1, stage >= SWEEPING)
        if not claim:
            continue
        if stage >= SEARCHING_FAMILIES:
            _raise(state, notes, claim, members, turns - 1, aim)
        if notes.claims[claim, BOUND] + outside_family > bound:
            gain = min(notes.claims[claim, BOUND] + outside_family, IMPOSSIBLE) - bound
            total += gain
            gains[bucket] += gain
            citations[bucket, GUESS], citations[bucket, WITNESS] = guess, members[0]
            citations[bucket, PLACE], citations[bucket, CITED] = place, claim
        if notes.claims[claim, IS_EXACT] and place == ABSENT:
            buckets.grades[bucket] = EXACT
    take_back(state, guess)

    # Each claim costs the checker a sweep, so none is cited that the limit can do without.
    for bucket in range(count - 1, -1, -1):
        if total - gains[bucket] >= limit:
            total -= gains[bucket]
        elif gains[bucket]:
            _append(state, notes, citations[bucket : bucket + 1], notes.pending, PENDING)
    return min(total, IMPOSSIBLE)


@inlined
def _raise(
    state: State, notes: Notes, claim: int, candidates: Numbers, turns: int, limit: int
) -> None:
    """Raise a claim's bound to `limit` or more, or else to the position's cost."""
    known = notes.claims[claim]
    if known[IS_EXACT] or known[BOUND] >= limit:
        return
    weight, start = weigh(state, candidates), notes.used[PENDING]
    ceiling = cost_ceiling(weight, len(candidates), turns, state.loss)
    step = max(FIRST_STEP * weight // len(candidates), 1)
    while not known[IS_EXACT] and known[BOUND] < limit and not state.stopped[0]:
        # As in the solver, a low aim leaves few moves to list, until a game cannot be won.
        aim = min(limit, known[BOUND] + step)
        if aim > ceiling or 0 < state.loss <= known[BOUND]:
            aim = limit
        step = min(step * GROWTH, limit)
        # The citations that served a lower aim are dropped.
        notes.used[PENDING] = start
        moves, least, _ = list_moves(state, candidates, aim)
        for move in range(len(moves)):
            guess, by_waste = moves[move, 0], moves[move, 1]
            if by_waste >= min(aim, least) or state.stopped[0]:
                least = min(least, by_waste)
                break
            least = min(least, argue(state, notes, candidates, turns, guess, min(aim, least)))
        known[BOUND] = least
        known[IS_EXACT] = least < aim or least == IMPOSSIBLE

    # The pending citations become the claim's own.
    known[FIRST] = notes.used[CITATIONS]
    _append(state, notes, notes.pending[start : notes.used[PENDING]], notes.citations, CITATIONS)
    known[LAST] = notes.used[CITATIONS]
    notes.used[PENDING] = start


@helper
def _claim_about(
    state: State, notes: Notes, candidates: Numbers, turns: int, may_sweep: bool
) -> int:
    """The claim about a position. If there is none, it makes one by a sweep, or else returns 0."""
    key = state.scratch.key[: write_key(state, candidates, turns)]
    # The checker takes no claim for another number of turns, however many are to spare.
    key[1] = turns
    claim = recall(state.memo, key)
    if claim or not may_sweep or not _has_room(state, notes.claims, notes.used[CLAIMS] + 1):
        return claim
    claim = notes.used[CLAIMS]
    notes.used[CLAIMS] += 1
    remember(state.memo, key, claim)
    bound, is_exact, _ = bound_by_waste(state, candidates, turns)
    if bound > cost_ceiling(weigh(state, candidates), len(candidates), turns, state.loss):
        bound, is_exact = IMPOSSIBLE, True
    known = notes.claims[claim]
    known[BOUND], known[IS_EXACT], known[SIZE] = bound, is_exact, len(candidates)
    return int(claim)


@small_helper
def _unsettled(buckets: Buckets, count: int) -> int:
    """How many candidates the first so many buckets hold, but for those whose costs are known."""
    size = 0
    for bucket in range(count):
        if buckets.grades[bucket] != EXACT:
            size += len(candidates_in(buckets, bucket))
    return size


@small_helper
def _counted_without(state: State, candidates: Numbers, part: Numbers) -> int:
    """The bound by counting on what a part leaves of a bucket, which has two turns or more."""
    heaviest = 0
    while heaviest < len(part) and candidates[heaviest] == part[heaviest]:
        heaviest += 1
    weight = weigh(state, candidates) - weigh(state, part)
    return int(2 * weight - state.weights[candidates[heaviest]])


@helper
def _append(
    state: State, notes: Notes, citations: NDArray[np.int32], table: NDArray[np.int32], which: int
) -> None:
    """Add citations to a table of the notes, whose count is `notes.used[which]`."""
    if _has_room(state, table, notes.used[which] + len(citations)):
        for citation in range(len(citations)):
            for column in range(citations.shape[1]):
                table[notes.used[which], column] = citations[citation, column]
            notes.used[which] += 1


@small_helper
def _has_room(state: State, table: NDArray[np.integer], needed: int) -> bool:
    """If the table is too short, this also stops the search."""
    if needed > len(table):
        state.stopped[0] = True
    return needed <= len(table)


# Having the workers prove lower bounds, and joining their notes into the checker's argument.

# A position's moves are shared between one task for every so many candidates. The number of workers
# plays no part, so that the same claims always get the same certificate.
CANDIDATES_PER_TASK = 50
TOO_LARGE = (
    "The proof is too large to write out. It grows steeply with the size of an opener's buckets, "
    "so certify a stronger opener, or fewer of the best."
)


class Job(NamedTuple):
    """To show that each of some moves costs `limit` or more, for the claim numbered `owner`."""

    owner: int
    played: tuple[int, ...]
    candidates: Indices
    moves: Sequence[int]
    limit: int


class Part(NamedTuple):
    """Some of an argument. Its own claims are numbered from 1, and 0 is the one that they serve."""

    claims: Indices  # rows of (parent, guess, witness, place, bound, size)
    citations: Indices  # rows of (claim, guess, cited claim)


@dataclass
class Outline:
    """The claims that are known beforehand, and the jobs that prove them."""

    game: Game
    turns: int
    weights: Indices
    claims: list[tuple[int, ...]] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)

    def add_opener(self, opener: int, costs: Indices | None) -> None:
        """`costs` are those of the games in its best tree, by solution."""
        everyone = np.arange(len(self.weights))
        if costs is None:
            self.jobs.append(Job(0, (), everyone, [opener], IMPOSSIBLE))
            return
        # With two turns, counting gives the cost.
        split = buckets(self.game, opener, everyone) if self.turns > 2 else []
        large = [bucket for bucket in split if len(bucket) > CANDIDATES_PER_TASK]
        for bucket in large:
            cost = int((costs - self.weights)[bucket].sum())
            self.claims.append((0, opener, bucket[0], ABSENT, cost, len(bucket)))
            self.share(len(self.claims), (opener,), bucket, range(len(self.game.guesses)), cost)
        rest = np.setdiff1d(everyone, [*chain(*large)])
        if len(rest):
            self.jobs.append(Job(0, (), rest, [opener], int(costs[rest].sum())))

    def share(
        self,
        owner: int,
        played: tuple[int, ...],
        candidates: Indices,
        moves: Sequence[int],
        limit: int,
    ) -> None:
        """Make the jobs that show that each of these moves costs `limit` or more."""
        letters, counts = np.unique_counts(self.game.solutions[candidates])
        frequency = dict(zip(letters.tolist(), counts.tolist(), strict=True))
        words = self.game.guesses.tolist()

        def commonest_letters(move: int) -> list[tuple[int, int]]:
            return sorted(((frequency.get(x, 0), x) for x in set(words[move])), reverse=True)

        # Moves that test the same letters have buckets in common, so they go together.
        order = sorted(moves, key=commonest_letters)
        for share in np.array_split(order, len(candidates) // CANDIDATES_PER_TASK + 1):
            if len(share):
                self.jobs.append(Job(owner, played, candidates, share.tolist(), limit))


def make_argument(
    search: Search, objective: Objective, openers: Mapping[int, Indices | None], others: int
) -> dict[str, NDArray[Any]]:
    """That no tree beats these openers' games, and no other opener costs less than `others`."""
    game, count = search.game.get(), len(search.words.solutions)
    compile_once("the prover", kind_of(game), lambda: _try_out(small_like(game)))
    turns = min(objective.max_guesses, count + 1)
    outline = Outline(game, turns, prices_of(objective, game).weights)
    for opener, costs in openers.items():
        outline.add_opener(opener, costs)
    if others:
        rivals = [guess for guess in range(len(game.guesses)) if guess not in openers]
        outline.share(0, (), np.arange(count), rivals, others)
    jobs = sorted(outline.jobs, key=lambda job: -len(job.candidates))
    calls = [(objective, turns, job) for job in jobs]
    parts = search.spread("Proving the lower bounds", do_job, search.game, calls)

    known = np.array([(0, 0, 0, ABSENT, 0, count), *outline.claims], np.int64)
    claims = [known]
    citations = [np.column_stack([known[:, :2], np.arange(len(known))])[1:]]
    for job, part in zip(jobs, parts, strict=True):
        numbers = np.append(job.owner, sum(map(len, claims)) + np.arange(len(part.claims)))
        # A part's own numbers for its claims give way to those of the whole argument.
        part.claims[:, 0] = numbers[part.claims[:, 0]]
        part.citations[:, ::2] = numbers[part.citations[:, ::2]]
        claims.append(part.claims)
        citations.append(part.citations)
    return _columns(np.concatenate(claims), np.concatenate(citations), len(game.guesses))


def do_job(game: Game, objective: Objective, turns: int, job: Job, stop: Stop) -> Part:
    state = make_state(game, objective.mode, prices_of(objective, game), layout_of(game))
    state = state._replace(stopped=stop.flag)
    notes, moves = make_notes(), job.moves
    candidates = heaviest_first(state, job.candidates)
    if job.played:
        # A move that is not listed is illegal, or reaches the limit by counting alone.
        state.asked[state.features[list(job.played)]] = 1
        listed = list_moves(state, candidates, job.limit)[0][:, 0]
        moves = listed[np.isin(listed, moves)].tolist()
    for move in moves:
        cost = argue(state, notes, candidates, turns - len(job.played), move, job.limit)
        if stop.flag[0]:
            raise WordleError(TOO_LARGE)
        if cost < job.limit:
            raise AuditError(
                "The prover found a better strategy than the solver's, so no certificate was "
                "written. This is a fault in the program, or in the build's stored results."
            )
    claims, citations = zip(*_in_use(notes), strict=True)
    return Part(np.concatenate(claims), np.concatenate(citations))


def _in_use(notes: Notes) -> Iterator[Part]:
    """The claims that the pending citations rest on, turn by turn, in the order first cited."""
    citations = notes.pending[: notes.used[PENDING]]
    owners, count = np.zeros(len(citations), np.int64), 1
    while True:
        order = np.lexsort((citations[:, GUESS], owners))
        citations, owners = citations[order], owners[order]
        _, firsts, inverse = np.unique(citations[:, CITED], return_index=True, return_inverse=True)
        # Each cited claim is numbered by its first citation, whose owner becomes its parent.
        places = np.searchsorted(np.sort(firsts), firsts)
        firsts = np.sort(firsts)
        claims = notes.claims[citations[firsts, CITED]]
        yield Part(
            np.column_stack([owners[firsts], citations[firsts, :CITED], claims[:, [BOUND, SIZE]]]),
            np.column_stack([owners, citations[:, GUESS], count + places[inverse]]),
        )
        if not len(claims):
            return
        # The next turn's citations are those of these claims, one claim's after another's.
        lengths = claims[:, LAST] - claims[:, FIRST]
        shifts = np.repeat(claims[:, LAST] - lengths.cumsum(), lengths)
        citations = notes.citations[shifts + np.arange(len(shifts))]
        owners = np.repeat(count + np.arange(len(claims)), lengths)
        count += len(claims)


def _columns(claims: Indices, citations: Indices, guess_count: int) -> dict[str, NDArray[Any]]:
    """The arrays of `argument.npz`, each in the narrowest signed type that holds it."""
    names = "parent", "guess", "witness", "place", "bound", "size"
    citing = citations[:, 0] * guess_count + citations[:, 1]
    order = np.argsort(citing, kind="stable")
    columns = dict(zip(names, claims.T, strict=True))
    columns |= {"citing": citing[order], "cited": citations[order, 2]}
    for name in STORED_AS_STEPS:
        columns[name] = np.diff(columns[name], prepend=0)
    return {
        name: values.astype(np.min_scalar_type(-abs(values).max(initial=0) - 1))
        for name, values in columns.items()
    }


def _try_out(game: Game) -> None:
    do_job(game, Objective(), 9, Job(0, (), np.arange(len(game.solutions)), [0], 0), Stop())
