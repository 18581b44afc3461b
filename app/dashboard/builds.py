"""What is live, what changed, and how the recent runs ended."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import altair as alt
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.look import GREEN, GREY, label, table
from wordle_pipeline.app.dashboard.messages import plain, say
from wordle_pipeline.app.dashboard.view import View
from wordle_pipeline.base.notes import Note, counted

RUNS = 30
# The ranks, in every build, of the live build's best openers: by their true cost if it has that.
HISTORY = """
    with ranking as (
        select measure, mode from opener_history
        where build_id = $live and coalesce(mode, $mode) = $mode and rank is not null
        order by mode nulls last
        limit 1
    ),
    ranks as (
        select history.* from opener_history as history, ranking
        where history.measure = ranking.measure and history.mode is not distinct from ranking.mode
    ),
    best as (
        select opener from ranks where build_id = $live order by rank nulls last, opener limit 8
    )
    from ranks semi join best using (opener)
    where rank is not null
    order by build_id <> $live, rank, opener
"""


def show(view: View) -> None:
    st.write(
        "A build scores every guess against every answer, and is checked before it goes **live**. "
        "Every page shows the live build; earlier ones are kept for a while."
    )
    # Neither list needs the live build, and they matter most when that is damaged.
    builds = wp.list_builds(view.name, view.artifacts)
    if builds:
        _kept(builds)
    with view.explained():
        st.subheader("What changed")
        _compare(view, builds)
        _history(view)
    st.subheader("Recent runs")
    _runs(view)
    # Any damage is explained above.
    with suppress(wp.WordleError):
        _stages(view.data.manifest["stage_seconds"])


def _kept(builds: list[dict[str, Any]]) -> None:
    """The live build comes first, however many it has been rolled back past."""
    rows = [
        row | {"published": _time(datetime.fromisoformat(row["published_at"]))}
        for row in sorted(builds, key=lambda row: not row["is_current"])
    ]
    columns = ["id", "is_current", "published", "guesses", "solutions", "extras"]
    table(pa.Table.from_pylist(rows), "builds", columns, lines=6)


def _time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _compare(view: View, builds: list[dict[str, Any]]) -> None:
    data = view.data
    left_at = {b["id"]: b["superseded_at"] or "" for b in builds if b["id"] != data.build_id}
    if not left_at:
        st.info("No other build is kept, so there is nothing to compare with.")
        return
    # A rollback can make the chosen build the live one.
    if address.values().get("since") == data.build_id:
        address.update({"since": ""})
    # After a rollback, this is not the build that the live one replaced when it was new.
    others, replaced = list(left_at), max(left_at, key=left_at.__getitem__)
    since = address.choice(
        "The live build, compared with",
        "since",
        others,
        replaced,
        format_func=lambda build: f"{build}, which it replaced" if build == replaced else build,
        width=380,
    )
    changes, is_opener = data.diff(since), pc.field("change") == "top opener"
    _changed_words(changes.filter(~is_opener).to_pylist())
    _top_openers(view, changes.filter(is_opener))


def _changed_words(changes: list[dict[str, Any]]) -> None:
    """Sum up the changes to words and to settings, and then list the words."""
    by_word, settings = defaultdict(list), []
    for row in changes:
        if row["word"]:
            by_word[row["word"]].append(row)
        else:
            settings.append(row)
    counts = Counter(row["change"] for row in changes if row["word"])

    kinds = (_counted_change(count, change) for change, count in sorted(counts.items()))
    changed = f"{counted(len(by_word), 'word')} changed: {', '.join(kinds)}."
    summary = [changed if by_word else "The words and their weights are the same."]
    st.markdown("\n".join(f"- {plain(line)}" for line in [*summary, *_in_words(settings)]))
    if by_word:
        words = pa.Table.from_pylist([_as_one_row(by_word[word]) for word in sorted(by_word)])
        filled = [name for name in words.column_names if words[name].null_count < len(words)]
        table(words, "changed-words", filled, lines=15)


def _as_one_row(changes: list[dict[str, Any]]) -> dict[str, Any]:
    """From all that happened to one word."""
    row = {"word": changes[0]["word"], "change": ", ".join(each["change"] for each in changes)}
    for name in ("old_weight", "new_weight"):
        row[name] = next((each[name] for each in changes if each[name] is not None), None)
    return row


def _top_openers(view: View, openers: pa.Table) -> None:
    columns = ["word", "old_rank", "new_rank"]
    if openers["mode"].null_count:
        st.markdown("**The top openers by bits, then and now**")
        columns += ["old_information", "new_information"]
        if view.inputs["weighted"]:
            columns += ["old_weighted_information", "new_weighted_information"]
    else:
        st.markdown("**The top openers by average guesses, then and now**")
        columns += ["mode", "old_avg_guesses", "new_avg_guesses"]
    table(openers, "top-openers", columns)


def _in_words(settings: list[dict[str, Any]]) -> Iterator[str]:
    """The changes of tables, modes and options."""
    for change, verb in {"table added": "gained", "table removed": "lost"}.items():
        if tables := [row["subject"] for row in settings if row["change"] == change]:
            yield f"Tables {verb}: {', '.join(tables)}."
    for row in settings:
        if row["mode"]:
            yield f"{row['change'].capitalize()} for {row['subject']}: {row['mode']}."
        elif row["option"]:
            old, new = (row[name] or "none" for name in ("old_value", "new_value"))
            yield f"For {row['subject']}, {row['option']} went from {old} to {new}."


def _counted_change(count: int, change: str) -> str:
    noun, verb = change.split()
    plural = "guesses" if noun == "guess" else f"{noun}s"
    return f"{counted(count, noun, plural)} {verb}"


def _history(view: View) -> None:
    live = view.data.manifest["id"]
    ranks = view.data.sql(HISTORY, {"live": live, "mode": view.mode})
    if len(set(ranks["build_id"].to_pylist())) < 2:
        return
    measure = label(ranks["measure"][0].as_py())
    st.subheader(f"The best openers over time, by {measure.lower()}")
    st.caption("These are the best of the live build, which is at the dashed line.")
    openers = list(dict.fromkeys(ranks["opener"].to_pylist()))
    time = alt.X("published_at:T", title="Published, in UTC").scale(type="utc", padding=12)
    time = time.axis(format="%-d %b %Y, %H:%M", labelOverlap=True)
    lines = alt.Chart(ranks).encode(
        time,
        alt.Y("rank:Q", title="Rank").scale(reverse=True, zero=False).axis(tickMinStep=1),
        alt.Color("opener:N", title=None, sort=openers).legend(orient="top", columns=4),
        tooltip=[
            alt.Tooltip("opener:N", title="Opener"),
            alt.Tooltip("rank:Q", title="Rank"),
            alt.Tooltip("value:Q", title=measure, format=".4f"),
            alt.Tooltip("build_id:N", title="Build"),
        ],
    )
    marker = alt.Chart(ranks[:1]).mark_rule(color=GREY, strokeDash=[4, 4]).encode(time)
    st.altair_chart((marker + lines.mark_line(point=True)).properties(height=340))


def _runs(view: View) -> None:
    if not (runs := wp.list_runs(view.name, view.artifacts, limit=RUNS)):
        st.info("No run is on record.")
        return
    # A rollback mends nothing in the lists, so the next run may well fail too.
    last = next((run for run in runs if run["command"] != "rollback"), runs[0])
    if last["outcome"] == "failed":
        say(Note(f"The last run failed: {last['message']}"), st.error)
    rows = [run | {"started": _time(run["started_at"])} for run in runs]
    table(pa.Table.from_pylist(rows), "runs", ["started", "command", "outcome", "message"], lines=6)


def _stages(seconds: dict[str, float]) -> None:
    st.subheader("How long the live build took")
    bars = alt.Chart(pa.table({"Stage": list(seconds), "Seconds": list(seconds.values())}))
    stages = alt.Y("Stage:N", title=None, sort=list(seconds)).axis(labelOverlap=False)
    drawing = bars.mark_bar(color=GREEN).encode(
        alt.X("Seconds:Q"), stages, tooltip=["Stage:N", "Seconds:Q"]
    )
    st.altair_chart(drawing.properties(height=26 * len(seconds) + 60))
