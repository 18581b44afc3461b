"""What the steps that search have in common: some options, and the way to start."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.options import joined, option
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.objective import Objective, ObjectiveOptions, Weighting, objective_in
from wordle_pipeline.steps.step import View, Work
from wordle_pipeline.store.builds import Parameters
from wordle_pipeline.store.journal import Journal
from wordle_pipeline.wordlists.lists import WordLists, check_openers, check_playable

if TYPE_CHECKING:
    from wordle_pipeline.search.sharing import Search

T = TypeVar("T")

# Stored proofs outlive every other change to the code. Raise this, and so discard them all, only
# in a release that corrects a wrong total or bound. A test asks, whenever the solver changes.
PROOF_VERSION = 1
# How many of the best openers are ranked, and are in the book, unless --prove says otherwise.
BEST_OPENERS = 100
# Among --openers, this stands for those that the step would choose. No word is so short.
USUAL = "*"


def known_openers(words: Sequence[str], lists: WordLists) -> list[str]:
    check_openers(openers := sorted(set(map(lists.spelling.word, words))), lists)
    return openers


def _known_or_usual(words: Sequence[str], lists: WordLists) -> list[str]:
    named = known_openers([word for word in words if word != USUAL], lists)
    return [USUAL, *named] if named and USUAL in words else named


def _known_modes(names: Sequence[str], _: WordLists) -> list[Mode]:
    return sorted(set(map(Mode, names))) or [Mode.NORMAL]


def _more_openers(one: int | None, other: int | None) -> int:
    """
    >>> _more_openers(5, 20), _more_openers(None, 20), _more_openers(0, None)
    (20, 100, 0)
    """
    counts = [BEST_OPENERS if count is None else count for count in (one, other)]
    return 0 if 0 in counts else max(counts)


@dataclass(frozen=True, kw_only=True)
class Openers:
    openers: tuple[str, ...] = option(
        (),
        f"The openers for second-guesses and strategies, where '{USUAL}' is the usual ones. They "
        "join the best in opener-costs and book.",
        "A,B",
        settle=_known_or_usual,
        grow=lambda had, more: (*(had or [USUAL]), *more),
        cover=joined,
    )

    @property
    def named(self) -> list[str]:
        return [word for word in self.openers if word != USUAL]

    @property
    def wants_usual(self) -> bool:
        return USUAL in self.openers or not self.openers

    def covered(self, usual: Sequence[str]) -> list[str]:
        return sorted({*self.named, *usual}) if self.wants_usual else self.named


@dataclass(frozen=True, kw_only=True)
class Modes(ObjectiveOptions):
    modes: tuple[str, ...] = option(
        ("normal",),
        f"For strategies, opener-costs and book: {', '.join(Mode)}.",
        "A,B",
        settle=_known_modes,
        grow=joined,
        cover=joined,
    )

    @property
    def objectives(self) -> list[Objective]:
        return [objective_in(vars(self), mode) for mode in self.modes]


@dataclass(frozen=True, kw_only=True)
class Proving(ObjectiveOptions):
    # Each step has a default of its own, which its `facts` fill in.
    prove: int | None = option(
        None,
        f"The best N for opener-costs and book ({BEST_OPENERS}) or pair-costs (10); 0 for all.",
        "N",
        least=0,
        cover=_more_openers,
    )


def weights_counted(options: Weighting, lists: WordLists) -> Parameters:
    return {"weights": fingerprint(lists.weights)} if options.weighted else {}


def plays_whole_games(options: ObjectiveOptions, lists: WordLists) -> Parameters:
    """The objective in words, and what the weights become. Audits read the scale from here."""
    check_playable(lists)
    if not options.weighted:
        return {"objective": options.sentence}
    # A plain build that has nothing to do must not wait for NumPy.
    from wordle_pipeline.search.prices import describe, prices_of

    return {
        "objective": describe(options, lists),
        **weights_counted(options, lists),
        "weight_scale": prices_of(options, lists).scale,
    }


def proving(options: Proving, lists: WordLists, count: int) -> Parameters:
    """The facts of a step that proves the best so many, by default `count`."""
    own = {"prove": count if options.prove is None else options.prove}
    return plays_whole_games(options, lists) | own | {"proof_version": PROOF_VERSION}


def sharing_the_time(jobs: Sequence[T], deadline: float) -> Iterator[tuple[T, float]]:
    """Each job with its own deadline: an equal share of the time that is left when it starts."""
    for done, job in enumerate(jobs):
        now = time.monotonic()
        yield job, now + (deadline - now) / (len(jobs) - done)


def proof_journal(view: View[Any], objective: Objective) -> Journal:
    from wordle_pipeline.search.prices import prices_of

    prices = prices_of(objective, view.lists)
    # These facts name the journal's file, so a change to them would lose every stored proof.
    facts = () if prices.is_plain else (prices.weights.tolist(), prices.loss)
    return view.journal(PROOF_VERSION, objective.mode, objective.max_guesses, *facts)


def are_current_proofs(parameters: Parameters) -> bool:
    return bool(parameters["proof_version"] == PROOF_VERSION)


def refuse_to_learn(table: str) -> None:
    notice(
        f"The pulled {table} contradicts what is proven here, so the journal was left as it was. "
        "One of the two machines has a fault."
    )


def best_by(view: View[Any], highest: str, count: int) -> list[str]:
    """The best openers by a measure of which more is better."""
    order = f"internal.rounded({highest}) desc, guess"
    best = view.select(f"select guess from guess_stats order by {order} limit {count}")
    return [guess for (guess,) in best]


def open_search(work: Work[Weighting]) -> "Search":
    from wordle_pipeline.search.starting import make_search
    from wordle_pipeline.store.tables import stored_lexicon

    words = partial(stored_lexicon, work.folder, work.shape.spelling, work.options.weighted)
    return make_search(Shared(words), work.pool, work.spread)
