"""The ranking of first guesses."""

from collections.abc import Iterable
from math import inf, isclose
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.look import GREEN, GREY, INK, ORANGE, label, table
from wordle_pipeline.app.dashboard.messages import (
    BY_WEIGHT,
    EVEN,
    about,
    explained,
    objective_among,
    plain,
    say,
)
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import Note, Topic, counted

Opener = dict[str, Any]


EXACT, BITS = "avg_guesses", "expected_information"
# Many more points would cover each other.
BEST, SAMPLED, LABELLED = 100, 300, 8
HEIGHT, LINES = 440, 24
COLOURS = {"Can be the answer": GREEN, "Cannot": GREY, "Searched": ORANGE}

Point = dict[str, Any]


def show(view: View) -> None:
    has_costs = view.mode in view.parameters("opener-costs").get("modes", [])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = view.data.spell(address.text("Search", "search", placeholder="A word", width=160))
        measures = [EXACT, *view.measures] if has_costs else view.measures
        by = address.choice("Best by", "by", measures, format_func=label, width=170)
        only_solutions = address.switch("Possible answers only", "answers_only")
        only_common = view.common_switch()
    common = view.common_words() if only_common else None
    if not has_costs:
        is_missed = address.values().get("by") == EXACT
        with (
            st.expander("Rank by the true average number of guesses", is_missed),
            explained(st.info),
        ):
            view.data.openers(mode=view.mode)

    def hidden(opener: Opener) -> str:
        if only_solutions and not opener["is_solution"]:
            return "it cannot be the answer"
        return "it is not common" if common is not None and opener["guess"] not in common else ""

    ranking = _by_cost(view) if by == EXACT else _by_measure(view, by)
    verdict = st.container()
    if named := next((opener for opener in ranking if opener["guess"] == text), None):
        with verdict:
            _standing(view, named, by, len(ranking), hidden(named))
        # A search may have moved it.
        ranking.sort(key=lambda opener: opener["rank"] or inf)
    shown = [opener for opener in ranking if not hidden(opener)]
    matches = [opener for opener in ranking if text in opener["guess"]]
    if listed := [opener for opener in matches if not hidden(opener)]:
        figures = dict.fromkeys([*_cost_columns(view, by), by, *view.measures])
        columns = ["rank", "guess", *figures, "is_solution"]
        table(pa.Table.from_pylist(listed), "openers", columns, lines=8)
    _explain(view, by, len(ranking))
    if shown:
        _plot(shown, by, listed if text else [])
    if not matches:
        verdict.info(plain(f"No guess in {view.name} contains “{text}”."))
    elif text and not named and len(listed) < len(matches):
        some = counted(len(matches) - len(listed), "matching guess", "matching guesses")
        verdict.info(f"The filters hide {some}.")
    elif not (named or listed):
        verdict.info("The filters hide every guess.")


def _cost_columns(view: View, by: str) -> list[str]:
    if by != EXACT:
        return []
    columns = [EXACT, "avg_bound", "best_rank", "worst_rank", "total_guesses"]
    return ["losses", *columns] if view.objective["allow_losses"] else columns


def _by_measure(view: View, by: str) -> list[Opener]:
    ranking: list[Opener] = ask(view.data.top, by).to_pylist()
    for place, opener in enumerate(ranking):
        # Equal figures can differ in their last digits, as sums are taken in different orders.
        is_tied = place and isclose(opener[by], ranking[place - 1][by], rel_tol=1e-12)
        opener["rank"] = ranking[place - 1]["rank"] if is_tied else place + 1
    return ranking


def _by_cost(view: View) -> list[Opener]:
    stats = {row["guess"]: row for row in ask(view.data.top).to_pylist()}
    rows = ask(view.data.openers, mode=view.mode).to_pylist()
    # Totals are in whole weights, whose sum any proven row gives away.
    count = next((row["total_guesses"] / row[EXACT] for row in rows if row[EXACT]), None)
    ranking = [stats[row["opener"]] | _as_shown(row, count) for row in rows]
    return sorted(ranking, key=lambda opener: opener["rank"] or inf)


def _as_shown(costs: Opener, count: float | None = None) -> Opener:
    bound = costs["lower_bound"] / count if count and costs["status"] == "bounded" else None
    return costs | {"rank": costs["estimated_rank"], "avg_bound": bound}


def _standing(view: View, opener: Opener, by: str, total: int, hidden: str) -> None:
    """Say where an opener stands. If its exact cost is asked for, that goes into its row."""
    word = f"**{plain(opener['guess'])}**"
    why = f" It is hidden because {hidden}." if hidden else ""
    banner = st.empty()
    if by == EXACT:
        banner.info(f"{word} {_cost(view, opener, total)}{why} {view.stated('opener-costs')}")
    else:
        place = f"ranks {opener['rank']:,} of {total:,} by {label(by).lower()}"
        banner.info(f"{word} {place}.{why} {_counting(by)}")
    is_open = by != EXACT or opener["status"] == "bounded"
    is_wanted = is_open and address.switch("Find its exact average", "prove")
    if not (is_wanted or (not is_open and opener["best_rank"] != opener["worst_rank"])):
        return
    with explained():
        words = [opener["guess"]]
        found, notes = search(view, wp.Dataset.openers, words, view.mode, **view.objective)
        proven = _as_shown(found.to_pylist()[0])
        verdict = f"{word} {_cost(view, proven, total)}"
        if by == EXACT:
            opener |= proven
            banner.success(f"{verdict}{why} {objective_among(notes)}")
        else:
            st.success(f"{verdict} {objective_among(notes)}")
        for note in about(notes, Topic.UNSETTLED):
            say(Note("", note.remedies), st.caption)


def _cost(view: View, opener: Opener, total: int) -> str:
    if opener["status"] == "impossible":
        return f"is not sure to win in {view.mode} mode, so it has no rank by average guesses."
    best, worst = opener["best_rank"], opener["worst_rank"]
    if opener[EXACT]:
        needs = f"needs **{opener[EXACT]:.4f}** guesses on average"
    else:
        needs = "has no proven average yet"
    text = f"{needs} in {view.mode} mode, and ranks **{_rank_text(opener)}** of {total:,}"
    if best == worst:
        return f"{text} by average guesses."
    proven = f"between {best:,} and {worst:,}" if worst else f"{best:,} or worse"
    return f"{text} by average guesses. That is an estimate; its rank is proven to be {proven}."


def _counting(by: str) -> str:
    return BY_WEIGHT if by == "weighted_information" else EVEN


def _explain(view: View, by: str, total: int) -> None:
    exact = (
        f"**Average guesses** is the proven minimum in {view.mode} mode, with perfect play after "
        "the opener. Where that is not proven yet, the opener needs **at least** the figure given. "
        "A **rank** is an estimate unless its proven best and worst are the same. "
        f"{view.stated('opener-costs')}"
    )
    guesses = counted(total, "guess", "guesses")
    st.caption(
        f"Ranks are by {label(by).lower()}, out of all {guesses}, and ties share one. "
        f"{exact if by == EXACT else _counting(by)} A guess sorts the answers into **buckets**, "
        "one for each pattern of colours. **Bits** say how much it tells you on average: each bit "
        "halves what is left."
    )


def _plot(ranking: list[Opener], by: str, searched: list[Opener]) -> None:
    """The leaders, and the first of the words searched for among a sample of the rest."""
    across = "max_bucket" if by == BITS else BITS
    # A bound can be far below the true figure, and would pass for it.
    ranking = [row for row in ranking if row[by] is not None]
    wanted = {row["guess"] for row in searched[:LABELLED]}
    named = wanted | {row["guess"] for row in ranking[:LABELLED]}
    rest = ranking[BEST:]
    is_wide = any(row["guess"] in wanted for row in rest)
    step = len(rest) // SAMPLED + 1
    sample = [row for n, row in enumerate(rest) if n % step == 0 or row["guess"] in wanted]
    rows = ranking[:BEST] + sample if is_wide else ranking[:BEST]
    if not rows:
        return
    points = _points(rows, across, by, wanted, named)

    st.subheader(f"{label(by)} against {label(across).lower()}")
    sampled = ", and an even sample of the rest" if is_wide else ""
    proven = " Only openers with a proven average are drawn." if by == EXACT else ""
    st.caption(
        f"The first {min(BEST, len(ranking))}{sampled}. Higher and further right is better.{proven}"
    )
    st.altair_chart(_drawing(points, across, by))


def _rank_text(opener: Opener) -> str:
    is_settled = opener.get("best_rank") == opener.get("worst_rank")
    return f"{'' if is_settled else 'about '}{opener['rank']:,}"


def _points(
    rows: Iterable[Opener], across: str, by: str, wanted: set[str], named: set[str]
) -> list[Point]:
    """Words at one place make one point, so that hovering names them all."""
    places: dict[tuple[float, float], list[Opener]] = {}
    for row in rows:
        places.setdefault((round(row[across], 4), round(row[by], 4)), []).append(row)
    points = []
    for (x, y), there in places.items():
        words = [row["guess"] for row in there]
        kind = "Can be the answer" if any(row["is_solution"] for row in there) else "Cannot"
        points.append(
            {
                "x": x,
                "y": y,
                "words": ", ".join(words),
                "name": ", ".join(word for word in words if word in named),
                "rank": _rank_text(there[0]),
                "kind": "Searched" if wanted & set(words) else kind,
            }
        )
    return points


def _labels(points: list[Point]) -> list[Point]:
    """Each name gets a line of its own, from the top down, so that none overlap at any width."""
    top = points[0]["y"]
    line = max((point["y"] - top for point in points), key=abs) / LINES
    labels, depth = [], -1.0
    for point in sorted((p for p in points if p["name"]), key=lambda p: abs(p["y"] - top)):
        depth = max(depth + 1, (point["y"] - top) / (line or 1))
        labels.append(point | {"label_y": top + depth * line})
    return labels


def _drawing(points: list[Point], across: str, by: str) -> Any:
    is_lower_better = points[0]["y"] < points[-1]["y"]
    x = alt.X("x:Q", title=label(across)).scale(zero=False, reverse=across != BITS, padding=20)
    y = alt.Y("y:Q", title=label(by)).scale(zero=False, reverse=is_lower_better, padding=12)
    kinds = [kind for kind in COLOURS if any(point["kind"] == kind for point in points)]
    colours = alt.Scale(domain=kinds, range=[COLOURS[kind] for kind in kinds])
    tooltip = [
        alt.Tooltip("words:N", title="Guess"),
        alt.Tooltip("rank:N", title="Rank"),
        alt.Tooltip("y:Q", title=label(by), format=",.4~f"),
        alt.Tooltip("x:Q", title=label(across), format=",.4~f"),
    ]
    is_searched = alt.when(kind="Searched")
    # Later points cover earlier ones, so the named ones go last.
    dots = (
        alt.Chart(pa.Table.from_pylist(sorted(points, key=lambda p: (bool(p["name"]), p["kind"]))))
        .mark_point(filled=True, opacity=0.9)
        .encode(
            x,
            y,
            alt.Color("kind:N", title=None, scale=colours).legend(orient="bottom"),
            size=is_searched.then(alt.value(150)).otherwise(alt.value(50)),
            tooltip=tooltip,
        )
    )
    # The names stand in the margin, where there are no points.
    labels, margin = alt.Chart(pa.Table.from_pylist(_labels(points))), alt.value("width")
    tie_colour = is_searched.then(alt.value(ORANGE)).otherwise(alt.value(GREY))
    ties = labels.mark_rule(opacity=0.6).encode(x, y, x2=margin, y2="label_y:Q", color=tie_colour)
    weight = alt.expr("datum.kind == 'Searched' ? 'bold' : 'normal'")
    names = labels.mark_text(
        align="left",
        dx=3,
        fontSize=13,
        fontWeight=weight,
        limit=120,
        color=INK,
    ).encode(x=margin, y="label_y:Q", text="name:N", tooltip=tooltip)
    return (ties + dots + names).properties(height=HEIGHT + 90)
