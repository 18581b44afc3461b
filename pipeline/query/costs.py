"""The exact costs of moves: from `opener_costs` where that has them, and otherwise searched.

A search goes to whichever solver will be done first. Both are exact, so the choice changes only how
long an answer takes.
"""

from collections.abc import Sequence
from contextlib import suppress

from wordle_pipeline.base.errors import NO_SURE_WIN, Command, NoTreeError, RunCommand
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.options import options_of
from wordle_pipeline.base.vocabulary import FEW_CANDIDATES
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.search.findings import (
    STORED_FINDINGS,
    Finding,
    Findings,
    allowing_losses,
    stored_findings,
)
from wordle_pipeline.search.game import IMPOSSIBLE, make_game
from wordle_pipeline.search.objective import Objective, ObjectiveOptions, objective_in
from wordle_pipeline.search.plain_solver import PlainSolver, table_bytes
from wordle_pipeline.store.tables import lexicon_of
from wordle_pipeline.wordlists.lists import check_playable

# The step that stores the ranking of openers.
RANKING = "opener-costs"
# About how long the compiled solver takes to load, and to compile. The plain solver goes on for as
# long as the switch would take, so the wrong choice at most doubles the wait.
LOADING_SECONDS = 0.9
COMPILING_SECONDS = 60
MOST_TABLE_BYTES = 128 * 2**20


def best_moves(question: Question, moves: Sequence[str], count: int) -> dict[str, int]:
    """The best `count` of these moves and their ties, with their costs; every move for 0.

    Ties are in the question's order. A move that the objective forbids is left out.
    """
    question.check_turns_left()
    if question.is_opening and not is_ranked(question) and not are_settled(question, moves, count):
        to_store = RunCommand("To store the result", _command_to_rank(question))
        notice("Ranking every opener can take minutes.", to_store)
    known = settled(question, moves, count)
    proven = {move: known[move].cost for move in moves if known[move].is_exact}
    costs = {move: cost for move, cost in proven.items() if cost < IMPOSSIBLE}
    if moves and not costs:
        is_every = len(moves) == len(question.lists.guesses) or question.turns == 1
        which = "No move" if is_every and not question.common else "No common word"
        raise NoTreeError(f"{which} is sure to win {question.in_time}.", *NO_SURE_WIN)
    best = sorted(question.in_tie_order(costs), key=costs.__getitem__)
    worst = max((costs[move] for move in best[: count or None]), default=0)
    return {move: costs[move] for move in best if costs[move] <= worst}


def costs_of(question: Question, moves: Sequence[str]) -> dict[str, int]:
    known = settled(question, moves, 0)
    return {move: known[move].cost for move in moves}


def settled(question: Question, moves: Sequence[str], count: int) -> dict[str, Finding]:
    """Findings that settle the best `count` of these moves, or all for 0, and the stored ones."""
    findings = _stored(question, moves)
    if findings.open(count):
        _search(question, findings, count)
    return _by_word(question, findings)


def are_settled(question: Question, moves: Sequence[str], count: int) -> bool:
    """Whether the stored ranking settles the best `count` of these moves, or all for 0."""
    return not _stored(question, moves).open(count)


def stored_costs(question: Question) -> dict[str, Finding]:
    """All that the build has found of the openers, under this question's objective."""
    return _by_word(question, _stored(question, []))


def ranked_modes(reader: Reader) -> list[str]:
    return list(reader.build.manifest.parameters.get(RANKING, {}).get("modes", []))


def stored_objective(reader: Reader, step: str, mode: str = "normal") -> Objective:
    """That of a step's tables, or the plain one if the build lacks them."""
    return objective_in(reader.build.manifest.parameters.get(step, {}), mode)


def as_ranked(
    opening: Question,
    step: str,
    *,
    can_search: bool,
    weighted: bool | None,
    allow_losses: bool | None = None,
    max_guesses: int | None = None,
) -> Question:
    """The opening under a stored ranking's objective, but for the parts that the user gave."""
    manifest, stored = opening.reader.build.manifest, stored_objective(opening.reader, step)
    if weighted is None and step in manifest.parameters:
        # A ranking may be stored without the weights. A listing has nothing better to show.
        weighted = manifest.inputs.counts_weights if can_search else stored.weighted
        opening = opening.aiming(weighted=weighted)
    if allow_losses is not None and allow_losses != stored.allow_losses:
        stored = Objective(allow_losses=allow_losses)
    limit = stored.max_guesses if max_guesses is None else max_guesses
    return opening.aiming(allow_losses=stored.allow_losses, max_guesses=limit)


def is_ranked(question: Question) -> bool:
    """Whether `opener_costs` answers just this question."""
    reader, mode = question.reader, question.mode
    is_same = question.objective == stored_objective(reader, RANKING, mode)
    return question.is_opening and is_same and mode in ranked_modes(reader)


def missing_ranking(question: Question) -> Command | None:
    """If the best opener for this objective is not stored, the command that would store it."""
    return None if are_settled(question, question.lists.guesses, 1) else _command_to_rank(question)


def command_to_add(question: Question, step: str, **options: object) -> Command:
    """`wordle add` for this question's objective.

    That takes any option that is left out from the live build, so only those that differ are given.
    """
    manifest = question.reader.build.manifest
    live = manifest.options_for(step) | {"weighted": manifest.inputs.counts_weights}
    wanted = {name: getattr(question.objective, name) for name in options_of(ObjectiveOptions)}
    changed: dict[str, object] = {name: v for name, v in wanted.items() if v != live[name]}
    if step == RANKING and question.mode not in manifest.options_for(step)["modes"]:
        changed["modes"] = question.mode
    return question.reader.store.command("add", step, **changed, **options)


def _command_to_rank(question: Question) -> Command:
    """A ranking for sure wins is quicker to make, and nearly always serves for losses too."""
    sure = question.aiming(allow_losses=False)
    has_losses = question.reader.build.manifest.inputs.objective.allow_losses
    if has_losses or is_ranked(sure) or not all(question.chances.values()):
        return command_to_add(question, RANKING)
    return command_to_add(sure, RANKING)


def _by_word(question: Question, findings: Findings) -> dict[str, Finding]:
    return {question.lists.guesses[number]: finding for number, finding in findings.of.items()}


def _stored(question: Question, moves: Sequence[str]) -> Findings:
    lists, sure = question.lists, question.aiming(allow_losses=False)
    findings = Findings([lists.guess_numbers[move] for move in moves])
    if ranked := next(filter(is_ranked, [question, sure]), None):
        rows = question.reader.rows(STORED_FINDINGS.format(mode=question.mode))
        findings.of = stored_findings(rows, lists, ranked.objective)
        if ranked is sure:
            findings.of = allowing_losses(findings.of, lists, question.objective)
    return findings


def _search(question: Question, findings: Findings, count: int) -> None:
    lists = question.lists
    check_playable(lists)
    sizes = len(lists.guesses), len(lists.solutions)
    if len(lists.solutions) <= FEW_CANDIDATES and table_bytes(*sizes) <= MOST_TABLE_BYTES:
        _search_plainly(question, findings, count)
    if findings.open(count):
        # A stored or a quick answer must not wait for Numba and Dask.
        from wordle_pipeline.query.searches import prove_moves

        prove_moves(question, findings, count)


def _search_plainly(question: Question, findings: Findings, count: int) -> None:
    words = lexicon_of(question.lists)
    game = make_game(words.guess_letters, words.solution_letters, words.weights)
    solver = PlainSolver(game, question.mode, question.prices)

    def search_for(seconds: float) -> None:
        stop = Stop()
        with suppress(Stopped), stop.after(seconds):
            solver.settle(question.turns, findings, count, stop)

    search_for(LOADING_SECONDS)
    if findings.open(count):
        from wordle_pipeline.search.starting import is_compiled_for

        if not is_compiled_for(game):
            notice("Still searching.")
            search_for(COMPILING_SECONDS)
