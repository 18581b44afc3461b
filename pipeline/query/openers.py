"""Rankings of openers and of fixed pairs: by a measure such as information, or by true costs."""

from collections.abc import Sequence

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import (
    NO_SURE_WIN,
    InputError,
    LeaveOut,
    RunCommand,
    Use,
    first_few,
)
from wordle_pipeline.base.notes import Answer, Note, Topic, notice
from wordle_pipeline.base.vocabulary import EXACT
from wordle_pipeline.query.costs import (
    RANKING,
    command_to_add,
    is_ranked,
    ranked_modes,
    settled,
    stored_costs,
    stored_objective,
)
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.ranking import NO_WEIGHTS
from wordle_pipeline.query.strategy import games_of, totals_of
from wordle_pipeline.scoring.measures import known_measure
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.findings import Finding, findings_table, stakes_table
from wordle_pipeline.wordlists.lists import check_openers

# How many of a long list's unsettled openers are named in the command that would settle them.
SUGGESTED = 5
# The order of `opener_costs`: the proven by their costs, then the rest by their bounds.
_BY_COST = "status <> 'proven', losses nulls last, lower_bound"


def top(
    opening: Question, by: str | None, words: Sequence[str], solutions_only: bool, common: bool
) -> Answer[pa.Table]:
    """Rows of `guess_stats`, best first. Named words get their ranks among all that are kept."""
    filters = {}
    if solutions_only:
        filters["solutions_only"] = "is_solution"
    if common:
        filters["common"] = opening.reader.common()
    where = " and ".join(filters.values()) or "true"
    if by == EXACT:
        answer = _top_by_cost(opening, where, words)
    else:
        answer = _top_by_measure(opening, by or opening.information, where, words)
    if missing := sorted(set(words).difference(answer.rows["guess"].to_pylist())):
        for word in missing:
            opening.reader.check_guess(word)
        raise InputError(f"A filter rules out {first_few(missing)}.", *map(LeaveOut, filters))
    return answer


def openers(opening: Question, words: Sequence[str], limit: int | None) -> Answer[pa.Table]:
    """Rows of `opener_costs`: one mode's best, or else these words' with exact totals."""
    if words:
        check_openers(words, opening.lists)
        stored = _every_row(opening, stored_costs(opening))
        costs = _every_row(opening, settled(opening, words, 0))
    else:
        stored = costs = _stored_ranking(opening)
    query = (
        "with wanted as (from costs where len($1) = 0 or opener in $1::varchar[]) "
        "select wanted.* exclude (rank), estimated_rank, rank from wanted "
        f"left join (\n{sql.load('queries/estimated_ranks')}) using (opener) "
        f"order by {_BY_COST}, {_tie_order(opening, 'opener')} limit $2"
    )
    found = opening.reader.table(query, [list(words), limit or None], costs=costs, stored=stored)

    rows = found.select(["opener", "status", "best_rank", "worst_rank"]).to_pylist()
    notes = [opening.stated_objective]
    if words and any(row["status"] == "impossible" for row in rows):
        text = f"An impossible opener is not sure to win {opening.in_time}."
        notes.append(Note(text, NO_SURE_WIN, Topic.NO_SURE_WIN))
    if unsettled := [row["opener"] for row in rows if row["best_rank"] != row["worst_rank"]]:
        notes.append(_how_to_settle(opening, unsettled if words else unsettled[:SUGGESTED]))
    return opening.answer(found, *notes)


def _top_by_measure(
    opening: Question, by: str, where: str, words: Sequence[str]
) -> Answer[pa.Table]:
    if opening.mode != Mode.NORMAL:
        raise InputError("An opener's measures are the same in every mode.", Use("by", EXACT))
    direction = "desc" if known_measure(by, EXACT).best == "highest" else "asc"
    order, ties = f"internal.rounded({by}) {direction}", _tie_order(opening, "guess")
    if words:
        ranked = f"select *, rank() over (order by {order}) as rank from guess_stats where {where}"
        query = f"from ({ranked}) where guess in ?::varchar[] order by rank, {ties}"
        rows = opening.reader.table(query, [list(words)])
    else:
        rows = opening.reader.table(f"from guess_stats where {where} order by {order}, {ties}")
    if by == "weighted_information" and not opening.has_weights:
        return opening.answer(rows, NO_WEIGHTS)
    return opening.answer(rows)


def _top_by_cost(opening: Question, where: str, words: Sequence[str]) -> Answer[pa.Table]:
    if words:
        costs, notes = openers(opening, words, None)
    else:
        costs, notes = opening.answer(_stored_ranking(opening), opening.stated_objective)
    query = (
        "select guess_stats.*, costs.* exclude (opener, mode) from guess_stats "
        f"inner join costs on opener = guess where {where} "
        f"order by {_BY_COST}, {_tie_order(opening, 'guess')}"
    )
    return Answer(opening.reader.table(query, costs=costs), notes)


def _tie_order(opening: Question, column: str) -> str:
    """SQL that puts the likelier of two openers first, and otherwise the commoner."""
    likelier = f"internal.weight_of({column}) desc, " if opening.objective.weighted else ""
    return f"{likelier}internal.zipf_of({column}) desc, {column}"


def _stored_ranking(opening: Question) -> pa.Table:
    """The stored rows, if they are for this objective. Otherwise say how to store them."""
    reader, mode = opening.reader, opening.mode
    if is_ranked(opening):
        return reader.table("from opener_costs where mode = ?", [mode])
    modes = ranked_modes(reader)
    if mode in modes:
        has = f"ranks openers for another objective: {stored_objective(reader, RANKING, mode)}"
    elif modes:
        has = f"ranks openers in {' and '.join(modes)} mode only"
    else:
        has = "does not rank openers"
    lead = f"Add the table opener_costs for {mode} mode with"
    raise InputError(f"This build {has}.", RunCommand(lead, command_to_add(opening, RANKING)))


def _every_row(opening: Question, known: dict[str, Finding]) -> pa.Table:
    """Every opener's row, from these findings, and `cost_floors` for the rest."""
    stakes = stakes_table(opening.objective, opening.lists, opening.turns)
    floors = opening.reader.table(sql.load("queries/cost_floors"), stakes=stakes).to_pydict()
    rows = (
        (word, opening.mode, known.get(word) or Finding(opening.prices.cost(0, floor), False))
        for word, floor in zip(floors["guess"], floors["floor"], strict=True)
    )
    findings = findings_table(rows, opening.prices)
    return opening.reader.derive(sql.load("tables/opener_costs"), findings=findings, stakes=stakes)


def _how_to_settle(opening: Question, unsettled: Sequence[str]) -> Note:
    # Otherwise `add` would go on to all that a budget has cut short.
    only = {"prove": 1} if RANKING in opening.reader.build.manifest.unfinished else {}
    command = command_to_add(opening, RANKING, **only, settle=unsettled)
    text = "Where best_rank and worst_rank differ, estimated_rank is only an estimate."
    settle = RunCommand("To settle it, which can take half an hour", command)
    return Note(text, [settle], Topic.UNSETTLED)


# Fixed pairs: the stored rows if the build has them, and otherwise a search.

# The step that stores the pairs of least cost.
PAIR_COSTS = "pair-costs"


def pairs_by_information(opening: Question, words: Sequence[str]) -> Answer[pa.Table]:
    """Rows of `pairs`: the best, or else the one for two words, with its rank."""
    if words:
        return opening.answer(_informative_pair(opening, _checked_pair(opening, words)))
    if _has_pairs(opening):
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


def pairs_by_cost(opening: Question, words: Sequence[str]) -> Answer[pa.Table]:
    """Rows of `pair_costs`. Two words that it lacks get their total by a search, and no rank."""
    if opening.common:
        raise InputError("The pairs' true costs are proven over all words.", LeaveOut("common"))
    if not words:
        return _stored_pair_costs(opening)
    pair, reader = _checked_pair(opening, words), opening.reader
    if "pair_costs" in reader.tables and stored_objective(reader, PAIR_COSTS) == opening.objective:
        stored, notes = _stored_pair_costs(opening)
        query = "from stored where list_sort([first_guess, second_guess]) = ?::varchar[]"
        if rows := reader.derive(query, [pair], stored=stored):
            return Answer(rows, notes)
    return _searched_pair_cost(opening, pair)


def _checked_pair(opening: Question, words: Sequence[str]) -> list[str]:
    if len(set(words)) != 2 or len(words) != 2:
        raise InputError("A pair is two different words. Name both, or none for the best pairs.")
    check_openers(words, opening.reader.lists)
    if rare := [word for word in words if word not in opening.lists.guess_numbers]:
        raise InputError(f"{rare[0]!r} is not a common word.", LeaveOut("common"))
    return sorted(words)


def _has_pairs(opening: Question) -> bool:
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
    rank = _rank_of_pair(opening, row["weighted_information"][0].as_py())
    return row.add_column(row.num_columns - 1, "rank", pa.array([rank], pa.int64()))


def _rank_of_pair(opening: Question, bits: float) -> int:
    if _has_pairs(opening):
        query = f"select internal.rounded({opening.information}) > internal.rounded(?) from pairs"
        are_better = opening.reader.column(query, bits)
        if not all(are_better):
            return 1 + are_better.count(True)
    from wordle_pipeline.query.searches import rank_pair

    return rank_pair(opening, bits)


def _stored_pair_costs(opening: Question) -> Answer[pa.Table]:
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


def _searched_pair_cost(opening: Question, pair: list[str]) -> Answer[pa.Table]:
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
