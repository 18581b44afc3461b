"""Rankings of openers: by a measure from `guess_stats`, or by their true costs."""

from collections.abc import Sequence

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.answers import Answer, Note, Topic
from wordle_pipeline.base.errors import NO_SURE_WIN, InputError, first_few
from wordle_pipeline.base.remedies import LeaveOut, RunCommand, Use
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
from wordle_pipeline.scoring.measures import known_measure
from wordle_pipeline.scoring.modes import Mode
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
    return Note(text, [RunCommand("To settle it", command)], Topic.UNSETTLED)
