"""Finding the book's trees, across as many builds as it takes, with a journal for each mode.

A task finds a few trees, which go into the journal as soon as it ends.
"""

import time
from collections.abc import Sequence
from contextlib import suppress

from wordle_pipeline.base.errors import NO_SURE_WIN, AuditError, NoTreeError, first_few
from wordle_pipeline.base.notes import counted, notice, progress
from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.sharing import Search, SolverShelf, by_letters
from wordle_pipeline.search.trees import whole_tree
from wordle_pipeline.steps.book.rows import STORED_MOVES, Trees, moves_of
from wordle_pipeline.steps.searching import Modes, open_search, proof_journal, sharing_the_time
from wordle_pipeline.steps.step import View, Work

# The tasks that are handed to the workers at once. A cluster's client slows down with many more.
TASKS_AT_ONCE = 500
# A kill loses the tasks in hand, and a budget waits for one, so they must stay short.
MOST_TREES_IN_TASK = 8


class _OutOfTimeError(Exception):
    """Raised as a task's trees come in, which cancels the other tasks."""


class TreeJournal:
    """One mode's trees, by opener. Each is the text of its moves, which starts with the opener."""

    def __init__(self, view: View[Modes], objective: Objective) -> None:
        self._file = proof_journal(view, objective)
        self.trees = {_opener_of(moves): moves for moves in self._file.read()}

    def record(self, moves: str) -> None:
        self.trees[_opener_of(moves)] = moves
        self._file.append(moves)

    def rewrite(self) -> None:
        self._file.rewrite(self.trees.values())


def _opener_of(moves: str) -> str:
    return moves.partition(" ")[0]


def grow(work: Work[Modes], count: int, named: Sequence[str]) -> Trees:
    """The trees of the best `count` openers and the named ones, or those that there is time for."""
    search, trees = open_search(work), Trees()
    for objective, deadline in sharing_the_time(work.options.objectives, work.deadline):
        mode, journal = objective.mode, TreeJournal(work, objective)
        proven, unproven = _wanted(work, objective, count, named)
        if missing := [opener for opener in proven if opener not in journal.trees]:
            _find(search, objective, missing, journal, deadline)
            # This drops any line that a kill has torn.
            journal.rewrite()

        found = {(mode, word): journal.trees[word] for word in proven if word in journal.trees}
        if unproven or len(found) < len(proven):
            work.leave_unfinished()
            notice(
                f"The budget is spent, with {counted(len(found), 'opener')} in the book for {mode} "
                "mode. Those are published, and the next build carries on."
            )
        trees |= found
    return trees


def _wanted(
    view: View[Modes], objective: Objective, count: int, named: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The openers that belong in the book or still could, best first: the proven, and the rest."""
    ranking = view.select(
        "select opener, status, best_rank from opener_costs "
        f"where mode = '{objective.mode}' order by best_rank, opener"
    )
    by_status: dict[str, list[str]] = {"proven": [], "bounded": [], "impossible": []}
    for opener, status, best_rank in ranking:
        is_among_best = best_rank is not None and (count == 0 or best_rank <= count)
        if is_among_best or opener in named:
            by_status[status].append(opener)
    if impossible := by_status["impossible"]:
        notice(
            f"The book leaves out {first_few(impossible)}: no tree is sure to win "
            f"{objective.in_time(0)}.",
            *NO_SURE_WIN,
        )
    return by_status["proven"], by_status["bounded"]


def _find(
    search: Search,
    objective: Objective,
    openers: Sequence[str],
    journal: TreeJournal,
    deadline: float,
) -> None:
    """A task cannot be resumed. So that each run adds one, the time is checked only after each."""
    words = search.words.guesses
    numbers = {word: number for number, word in enumerate(words)}
    calls = [
        (objective, group[at : at + MOST_TREES_IN_TASK])
        for group in by_letters(search.words, [numbers[opener] for opener in openers])
        for at in range(0, len(group), MOST_TREES_IN_TASK)
    ]
    label = f"The book in {objective.mode} mode"
    with progress(label, len(openers), counted(len(openers), "tree")) as advance:

        def take(_: int, trees: list[list[int]]) -> None:
            for moves in trees:
                journal.record(" ".join(words[move] for move in moves))
            advance(len(trees))
            if time.monotonic() >= deadline:
                raise _OutOfTimeError

        with suppress(_OutOfTimeError):
            for at in range(0, len(calls), TASKS_AT_ONCE):
                search.pool.run(find_trees, search.shelf, calls[at : at + TASKS_AT_ONCE], take)


def find_trees(
    shelf: SolverShelf, objective: Objective, openers: Sequence[int], stop: Stop
) -> list[list[int]]:
    """A worker's task: the moves of each opener's tree."""
    try:
        trees = [whole_tree(shelf, objective, opener, stop) for opener in openers]
    except NoTreeError:
        fault = "An opener has a proven total, yet no tree."
        raise AuditError(fault, table="opener_costs") from None
    return [moves_of(shelf.game, games, objective.max_guesses) for games in trees]


def take_in(pulled: View[Modes]) -> None:
    """Keep the trees of a pulled book that the journals lack. Its audits have replayed them."""
    for objective in pulled.options.objectives:
        journal = TreeJournal(pulled, objective)
        theirs: dict[str, str] = dict(pulled.select(STORED_MOVES.format(mode=objective.mode)))
        if news := theirs.keys() - journal.trees.keys():
            journal.trees = theirs | journal.trees
            journal.rewrite()
            notice(f"Learnt {counted(len(news), 'tree')} in {objective.mode} mode.")
