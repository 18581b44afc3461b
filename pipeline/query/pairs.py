"""Fixed pairs: the stored rows if the build has them, and otherwise a search."""

import pyarrow as pa

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.query.costs import objective_flags, state_objective
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.strategies import games_of, totals_of
from wordle_pipeline.search.objective import objective_in
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.wordlists.lists import check_openers


def best_pairs(question: Question, workers: int | None) -> pa.Table:
    reader = question.reader
    if _is_stored(question):
        return reader.table("from pairs")
    # A stored answer must not wait for Numba and Dask.
    from wordle_pipeline.query.searches import find_pairs

    if question.is_opening:
        flags = objective_flags(reader, "pairs", {"weighted": question.objective.weighted})
        command = reader.store.command("add", "pairs", *flags)
        notice(f"Searching now. To store the result: {command}")
    return find_pairs(question, workers)


def _is_stored(question: Question) -> bool:
    stored = question.reader.build.manifest.parameters.get("pairs")
    if stored is None or not question.is_opening:
        return False
    return bool(stored.get("weighted", False) == question.objective.weighted)


def pairs_by_cost(question: Question) -> pa.Table:
    reader = question.reader
    if question.common:
        raise InputError("The pairs' true costs are proven over all words. Leave out --common.")
    reader.require("pair_costs")
    objective = question.objective
    if objective != objective_in(reader.build.manifest.parameters["pair-costs"]):
        flags = objective_flags(reader, "pair-costs", vars(objective))
        raise InputError(
            "This build ranks pairs for another objective. Add the table for this one with:\n"
            + str(reader.store.command("add", "pair-costs", *flags))
        )
    question.state_grounds()
    state_objective(question)
    rows = reader.table("from pair_costs")
    if "pair-costs" in reader.build.manifest.unfinished:
        command = reader.store.command("add", "pair-costs")
        notice(f"These are the best so far, so they have no ranks. To finish the search: {command}")
    return rows if objective.allow_losses else rows.drop_columns("losses")


def one_pair(question: Question, words: list[str], by_cost: bool, workers: int | None) -> pa.Table:
    """Its row, with its rank."""
    if len(set(words)) != 2 or len(words) != 2:
        raise InputError("A pair is two different words. Name both, or none for the best pairs.")
    check_openers(words, Question(question.reader).lists)
    if rare := [word for word in words if word not in question.lists.guess_numbers]:
        raise InputError(f"{rare[0]!r} is not a common word. Leave out --common.")
    return (_with_cost if by_cost else _with_information)(question, sorted(words), workers)


def _with_information(question: Question, words: list[str], workers: int | None) -> pa.Table:
    reader = question.reader
    query = (
        "select $1 as first_guess, $2 as second_guess, bucket_count, max_bucket, "
        f"expected_remaining, expected_information, {question.information} as weighted_information "
        "from joint_stats([$1, $2])"
    )
    row = reader.table(query, words)
    bits, rank = row["weighted_information"][0].as_py(), None
    if _is_stored(question):
        query = f"select internal.rounded({question.information}) > internal.rounded(?) from pairs"
        are_better = reader.column(query, bits)
        rank = None if all(are_better) else 1 + sum(are_better)
    if rank is None:
        from wordle_pipeline.query.searches import rank_pair

        rank = rank_pair(question, bits, workers)
    return row.add_column(row.num_columns - 1, "rank", pa.array([rank], pa.int64()))


def _with_cost(question: Question, words: list[str], workers: int | None) -> pa.Table:
    reader, objective = question.reader, question.objective
    ranking = reader.build.manifest.parameters.get("pair-costs")
    if (ranking and objective_in(ranking) == objective) or question.common:
        query = "from stored where list_sort([first_guess, second_guess]) = ?::varchar[]"
        if rows := reader.derive(query, [words], stored=pairs_by_cost(question)):
            return rows
    weights = prices_of(objective, question.lists).weights.tolist()
    weight_of = dict(zip(question.lists.solutions, weights, strict=True))
    words = sorted(words, key=lambda word: -weight_of.get(word, 0))
    totals = totals_of(question, games_of(question, words, "optimal", None, workers))
    proven = reader.build.manifest.parameters.get("pair-costs", {}).get("prove", 1)
    command = reader.store.command("add", "pair-costs", "--prove", str(10 * proven))
    notice(f"Only the pairs in pair_costs have ranks. To prove more of the best:\n{command}")
    query = (
        "select $1 as first_guess, $2 as second_guess, total_guesses, avg_guesses, "
        f"null::bigint as rank{', losses' * objective.allow_losses} from totals"
    )
    return reader.derive(query, words, totals=totals)
