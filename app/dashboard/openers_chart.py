"""The best openers as points, with the chosen measure up the page."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard.colours import GREEN, GREY, INK, ORANGE
from wordle_pipeline.app.dashboard.tabular import label

EXACT, BITS = "avg_guesses", "expected_information"
# Many more points would cover each other.
BEST, SAMPLED, LABELLED = 100, 300, 8
HEIGHT, LINES = 440, 24
COLOURS = {"Can be the answer": GREEN, "Cannot": GREY, "Searched": ORANGE}

Row = dict[str, Any]


def plot(ranking: list[Row], by: str, searched: list[Row]) -> None:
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
    if not (rows := ranking[:BEST] + sample * is_wide):
        return
    points = _points(rows, across, by, wanted, named)

    st.subheader(f"{label(by)} against {label(across).lower()}")
    st.caption(
        f"The first {min(BEST, len(ranking))}{', and an even sample of the rest' * is_wide}. "
        "Higher and further right is better."
        + " Only openers with a proven average are drawn."
        * (by == EXACT)
    )
    st.altair_chart(_drawing(points, across, by))


def rank_text(opener: Row) -> str:
    is_settled = opener.get("best_rank") == opener.get("worst_rank")
    return f"{'' if is_settled else 'about '}{opener['rank']:,}"


def _points(
    rows: Iterable[Row], across: str, by: str, wanted: set[str], named: set[str]
) -> list[Row]:
    """Words at one place make one point, so that hovering names them all."""
    places: dict[tuple[float, float], list[Row]] = {}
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
                "rank": rank_text(there[0]),
                "kind": "Searched" if wanted & set(words) else kind,
            }
        )
    return points


def _labels(points: list[Row]) -> list[Row]:
    """Each name gets a line of its own, from the top down, so that none overlap at any width."""
    top = points[0]["y"]
    line = max((point["y"] - top for point in points), key=abs) / LINES
    labels, depth = [], -1.0
    for point in sorted((p for p in points if p["name"]), key=lambda p: abs(p["y"] - top)):
        depth = max(depth + 1, (point["y"] - top) / (line or 1))
        labels.append(point | {"label_y": top + depth * line})
    return labels


def _drawing(points: list[Row], across: str, by: str) -> Any:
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
