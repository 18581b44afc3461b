"""`book` and `book_games`: the whole optimal trees of the best openers, and of any that are named.

growing    finding the trees, across as many builds as it takes
rows       the form in which a journal keeps a tree, and the two tables' rows from that
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.searching import (
    BEST_OPENERS,
    Modes,
    Openers,
    Proving,
    are_current_proofs,
    proving,
)
from wordle_pipeline.steps.step import Step, View, Work
from wordle_pipeline.store.builds import Parameters

if TYPE_CHECKING:
    from wordle_pipeline.steps.book.rows import Trees


@dataclass(frozen=True, kw_only=True)
class Options(Modes, Proving, Openers):
    """It has none of its own. The plan sees to it that `opener_costs` covers them."""


def tasks(work: Work[Options]) -> "Trees":
    from wordle_pipeline.steps.book.growing import grow

    return grow(work, work.options.prove or 0, work.options.named)


def make(work: Work[Options], trees: "Trees") -> None:
    from wordle_pipeline.steps.book.rows import Rows

    rows = Rows(work.lists, work.options)
    work.write_in_groups("book", rows.in_groups(trees, rows.positions))
    work.write_in_groups("book_games", rows.in_groups(trees, rows.games))


def learn(pulled: View[Options], parameters: Parameters) -> None:
    from wordle_pipeline.steps.book.growing import take_in

    if are_current_proofs(parameters):
        take_in(pulled)


STEP = Step(
    needs=("scores", "opener-costs"),
    options=Options,
    facts=lambda options, lists: proving(options, lists, BEST_OPENERS),
    tasks=tasks,
    learn=learn,
    heeds_budget=True,
    make=make,
    audits=(
        Audit("book", "book_has_the_proven_openers"),
        Audit("book", "book_moves_are_legal", parts="queries/book_parts"),
        Audit("book_games", "book_replays", parts="queries/book_parts"),
    ),
)
