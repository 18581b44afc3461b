"""`pair_costs`: the two words that need the fewest total guesses, if played in every game."""

import math
from typing import TYPE_CHECKING, Any

from wordle_pipeline import sql
from wordle_pipeline.base.errors import NO_SURE_WIN, Choose, InputError, Raise
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.search.objective import Objective, objective_in
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.searching import (
    Proving,
    are_current_proofs,
    open_search,
    proof_journal,
    proving,
    refuse_to_learn,
)
from wordle_pipeline.steps.step import Step, View, Work
from wordle_pipeline.store.builds import Parameters
from wordle_pipeline.store.journal import Journal
from wordle_pipeline.wordlists.lists import WordLists

if TYPE_CHECKING:
    from wordle_pipeline.search.fixed_pairs import PairFindings

MOST_PAIRS = 100_000
# How many of the best have their trees played out, for the audits to replay.
REPLAYED = 3
# A journal is kept in short lines, so that damage to one would cost little.
WORDS_PER_LINE = 200


def facts(options: Proving, lists: WordLists) -> Parameters:
    if options.max_guesses < 2:
        raise InputError("Each pair of pair-costs takes two turns.", Raise("max_guesses"))
    found = proving(options, lists, 10)
    if min(found["prove"] or math.inf, math.comb(len(lists.guesses), 2)) > MOST_PAIRS:
        raise InputError(
            f"pair-costs lists {MOST_PAIRS:,} pairs at most. To prove every opener too, add the "
            "two tables one after the other.",
            Choose(f"from 1 to {MOST_PAIRS:,} pairs", "prove"),
        )
    return found


def tasks(work: Work[Proving]) -> tuple[Any, Any]:
    from wordle_pipeline.search.findings import pairs_table
    from wordle_pipeline.search.fixed_pairs import settle_pairs
    from wordle_pipeline.search.playing import game_rows, play_optimal

    search = open_search(work)
    objective, journal, findings = _known(work)
    settle_pairs(
        search, objective, findings, lambda news: journal.append([*news.items()]), work.deadline
    )
    _compact(journal, findings)
    if left := len(findings.open()):
        work.leave_unfinished()
        notice(
            f"The budget is spent, with the pairs of {counted(left, 'word')} still open. The best "
            "so far are published without ranks, and the next build carries on."
        )
    elif not findings.best():
        notice("No pair is sure to win in time.", *NO_SURE_WIN)
    pairs = pairs_table(findings.best(), work.lists, objective, is_proven=not left)
    # A tree cannot be cut short, so none is played once the budget is spent.
    best = [] if left else pairs[:REPLAYED].to_pylist()
    openers = [f"{pair['first_guess']} {pair['second_guess']}" for pair in best]
    played = [play_optimal(search, opener, objective) for opener in openers]
    return pairs, [row for games in played for row in game_rows(search.words, games)]


def make(work: Work[Proving], results: tuple[Any, Any]) -> None:
    from wordle_pipeline.search.findings import stakes_table

    pairs, games = results
    stakes = stakes_table(work.options, work.lists, work.options.max_guesses)
    work.write("pair_costs", sql.load("tables/pair_costs"), found=pairs, stakes=stakes)
    work.write("pair_games", games)


def learn(pulled: View[Proving], parameters: Parameters) -> None:
    from wordle_pipeline.search.prices import prices_of

    rows = pulled.select(
        "select first_guess, second_guess, losses, total_guesses, rank from pair_costs"
    )
    if not (rows and are_current_proofs(parameters)):
        return
    objective, journal, findings = _known(pulled)
    numbers = pulled.lists.guess_numbers
    prices = prices_of(objective, pulled.lists)
    pairs = [(prices.cost(*figures), numbers[a], numbers[b]) for a, b, *figures, _ in rows]
    if findings.take_in(pairs, are_best=all(rank for *_, rank in rows)):
        _compact(journal, findings)
    else:
        refuse_to_learn("pair_costs")


def _known(view: View[Proving]) -> tuple[Objective, Journal, "PairFindings"]:
    from wordle_pipeline.search.fixed_pairs import PairFindings, Partners

    objective = objective_in(vars(view.options))
    # The journals depend on this order. Good pairs come early, and rule out the rest.
    order = view.select("select guess from guess_stats order by bucket_count desc, guess")
    words = [view.lists.guess_numbers[guess] for (guess,) in order]
    findings = PairFindings(words, view.options.prove or 0)
    journal = proof_journal(view, objective)
    for entry in journal.read():
        for word, (limit, tried, pairs) in entry:
            findings.of[word] = Partners(limit, tried, list(map(tuple, pairs)))
    return objective, journal, findings


def _compact(journal: Journal, findings: "PairFindings") -> None:
    known = sorted(findings.of.items())
    journal.rewrite(known[at : at + WORDS_PER_LINE] for at in range(0, len(known), WORDS_PER_LINE))


STEP = Step(
    needs=("scores",),
    options=Proving,
    facts=facts,
    tasks=tasks,
    learn=learn,
    heeds_budget=True,
    make=make,
    audits=(
        Audit("pair_costs", "pair_costs_are_well_formed"),
        Audit("pair_costs", "pair_costs_fit_buckets"),
        Audit("pair_games", "games_are_complete", called="strategy_games"),
        Audit("pair_games", "games_replay", called="strategy_games"),
        Audit("pair_games", "pair_trees_add_up"),
    ),
)
