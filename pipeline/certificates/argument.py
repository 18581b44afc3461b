"""Having the workers prove lower bounds, and joining their notes into the checker's argument."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.base.errors import AuditError, WordleError
from wordle_pipeline.certificates.checker import STORED_AS_STEPS
from wordle_pipeline.certificates.prover import (
    BOUND,
    CITED,
    FIRST,
    GUESS,
    LAST,
    PENDING,
    SIZE,
    Notes,
    argue,
    make_notes,
)
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.compiled import compile_once
from wordle_pipeline.search.exact.branching import list_moves
from wordle_pipeline.search.exact.solver import layout_of
from wordle_pipeline.search.exact.state import heaviest_first, make_state
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Game, Indices, buckets
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search
from wordle_pipeline.search.starting import kind_of, small_like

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
