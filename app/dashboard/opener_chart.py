"""The chart of the best openers, and of any that are searched for."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard.look import GREEN, GREY, INK, ORANGE, label
from wordle_pipeline.base.notes import counted

BITS = "expected_information"
# Many more points would cover each other.
BEST, SAMPLED, LABELLED = 100, 300, 8
HEIGHT, LINES = 440, 24
COLOURS = {"Can be the answer": GREEN, "Cannot": GREY, "Searched": ORANGE}

Opener = dict[str, Any]
Point = dict[str, Any]


def show(ranking: list[Opener], by: str, searched: list[Opener]) -> None:
    """The leaders, and the first of the words searched for among a sample of the rest."""
    across = "max_bucket" if by == BITS else BITS
    # A bound can be far below the true figure, and would pass for it.
    known = [row for row in ranking if row[by] is not None]
    unknown = sum(row[by] is None and bool(row["estimated_rank"]) for row in ranking)
    wanted = {row["guess"] for row in searched[:LABELLED]}
    named = wanted | {row["guess"] for row in known[:LABELLED]}
    best, rest = known[:BEST], known[BEST:]
    others = [row for row in rest if row["guess"] in wanted]
    if not best:
        return

    drawn = f"The first {len(best)}."
    if unknown:
        # The few others that happen to be proven are no fair sample.
        drawn = (
            f"The best {len(best)} that are proven, and any that you search for. This leaves out "
            f"{counted(unknown, 'opener')} with no proven average, so the lowest point need not "
            "be the worst."
        )
    elif others:
        step = len(rest) // SAMPLED + 1
        others = [row for n, row in enumerate(rest) if n % step == 0 or row["guess"] in wanted]
        drawn = f"The first {len(best)}, and an even sample of the rest."
    st.subheader(f"{label(by)} against {label(across).lower()}")
    st.caption(f"{drawn} Higher and further right is better.")
    st.altair_chart(_drawing(_points([*best, *others], across, by, wanted, named), across, by))


def rank_text(opener: Opener) -> str:
    return f"{opener['rank']:,}" if opener["rank"] else f"about {opener['estimated_rank']:,}"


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
                "rank": rank_text(there[0]),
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
