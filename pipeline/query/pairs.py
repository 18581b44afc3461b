"""Fixed pairs: the stored rows if the build has them, and otherwise a search."""

from collections.abc import Sequence

import pyarrow as pa

from wordle_pipeline.base.answers import Answer, Note, Topic
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.remedies import LeaveOut, RunCommand
from wordle_pipeline.query.costs import command_to_add, stored_objective
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.strategy import games_of, totals_of
from wordle_pipeline.wordlists.lists import check_openers

# The step that stores the pairs of least cost.
PAIR_COSTS = "pair-costs"


def by_information(opening: Question, words: Sequence[str]) -> Answer[pa.Table]:
    """Rows of `pairs`: the best, or else the one for two words, with its rank."""
    if words:
        return opening.answer(_informative_pair(opening, _checked_pair(opening, words)))
    if _is_stored(opening):
        return opening.answer(opening.reader.table("from pairs"))
    # A stored answer must not wait for Numba and Dask.
    from wordle_pipeline.query.searches import find_pairs

    if opening.is_opening:
        weighted, store = opening.objective.weighted, opening.reader.store
        command = store.command("add", "pairs")
        if weighted != opening.reader.build.manifest.inputs.counts_weights:
            command = store.command("add", "pairs", weighted=weighted)
        notice("Searching now.", RunCommand("To store the result", command))
    return opening.answer(find_pairs(opening))


def by_cost(opening: Question, words: Sequence[str]) -> Answer[pa.Table]:
    """Rows of `pair_costs`. Two words that it lacks get their total by a search, and no rank."""
    if opening.common:
        raise InputError("The pairs' true costs are proven over all words.", LeaveOut("common"))
    if not words:
        return _stored_costs(opening)
    pair, reader = _checked_pair(opening, words), opening.reader
    if "pair_costs" in reader.tables and stored_objective(reader, PAIR_COSTS) == opening.objective:
        stored, notes = _stored_costs(opening)
        query = "from stored where list_sort([first_guess, second_guess]) = ?::varchar[]"
        if rows := reader.derive(query, [pair], stored=stored):
            return Answer(rows, notes)
    return _searched_cost(opening, pair)


def _checked_pair(opening: Question, words: Sequence[str]) -> list[str]:
    if len(set(words)) != 2 or len(words) != 2:
        raise InputError("A pair is two different words. Name both, or none for the best pairs.")
    check_openers(words, Question(opening.reader).lists)
    if rare := [word for word in words if word not in opening.lists.guess_numbers]:
        raise InputError(f"{rare[0]!r} is not a common word.", LeaveOut("common"))
    return sorted(words)


def _is_stored(opening: Question) -> bool:
    if "pairs" not in opening.reader.tables or not opening.is_opening:
        return False
    return stored_objective(opening.reader, "pairs").weighted == opening.objective.weighted


def _informative_pair(opening: Question, pair: list[str]) -> pa.Table:
    query = (
        "select $1 as first_guess, $2 as second_guess, bucket_count, max_bucket, "
        f"expected_remaining, expected_information, {opening.information} as weighted_information "
        "from joint_stats([$1, $2])"
    )
    row = opening.reader.table(query, pair)
    rank = _rank_by_information(opening, row["weighted_information"][0].as_py())
    return row.add_column(row.num_columns - 1, "rank", pa.array([rank], pa.int64()))


def _rank_by_information(opening: Question, bits: float) -> int:
    if _is_stored(opening):
        query = f"select internal.rounded({opening.information}) > internal.rounded(?) from pairs"
        are_better = opening.reader.column(query, bits)
        if not all(are_better):
            return 1 + are_better.count(True)
    from wordle_pipeline.query.searches import rank_pair

    return rank_pair(opening, bits)


def _stored_costs(opening: Question) -> Answer[pa.Table]:
    reader = opening.reader
    reader.require("pair_costs")
    if opening.objective != stored_objective(reader, PAIR_COSTS):
        add = RunCommand("Add the table for this one with", command_to_add(opening, PAIR_COSTS))
        raise InputError("This build ranks pairs for another objective.", add)
    notes = [opening.stated_objective]
    if PAIR_COSTS in reader.build.manifest.unfinished:
        finish = RunCommand("To finish the search", reader.store.command("add", PAIR_COSTS))
        text = "These are the best so far, so they have no ranks."
        notes.append(Note(text, [finish], Topic.UNSETTLED))
    return opening.answer(_as_asked(opening, reader.table("from pair_costs")), *notes)


def _searched_cost(opening: Question, pair: list[str]) -> Answer[pa.Table]:
    # As in `pair_costs`, the heavier solution goes first, since it may win at once.
    weight_of = dict(zip(opening.lists.solutions, opening.prices.weights.tolist(), strict=True))
    pair = sorted(pair, key=lambda word: -weight_of.get(word, 0))
    games, notes = games_of(opening, pair, "optimal")
    query = (
        "select $1 as first_guess, $2 as second_guess, total_guesses, avg_guesses, "
        "null::bigint as rank, losses from totals"
    )
    row = opening.reader.derive(query, pair, totals=totals_of(opening, games))

    proven = opening.reader.build.manifest.parameters.get(PAIR_COSTS, {}).get("prove", 1)
    command = opening.reader.store.command("add", PAIR_COSTS, prove=10 * proven)
    prove_more = RunCommand("To prove more of the best", command)
    unranked = Note("Only the pairs in pair_costs have ranks.", [prove_more], Topic.UNSETTLED)
    return Answer(_as_asked(opening, row), [*notes, unranked])


def _as_asked(opening: Question, rows: pa.Table) -> pa.Table:
    return rows if opening.objective.allow_losses else rows.drop_columns("losses")
