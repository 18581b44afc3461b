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
from wordle_pipeline.app.dashboard.look import GREEN, table
from wordle_pipeline.app.dashboard.messages import explained, plain, say
from wordle_pipeline.app.dashboard.view import View
from wordle_pipeline.base.notes import Note, counted

RUNS = 30


def show(view: View) -> None:
    st.write(
        "A build scores every guess against every answer, and is checked before it goes **live**. "
        "Every page shows the live build; earlier ones are kept for a while."
    )
    # Neither list needs the live build, and they matter most when that is damaged.
    builds = wp.list_builds(view.name, view.artifacts)
    if builds:
        rows = [
            row | {"published": _time(datetime.fromisoformat(row["published_at"]))}
            for row in builds
        ]
        columns = ["id", "is_current", "published", "guesses", "solutions", "extras"]
        table(pa.Table.from_pylist(rows), "builds", columns, lines=6)
    st.subheader("What changed")
    with explained():
        _compare(view, builds)
    st.subheader("Recent runs")
    _runs(view)
    # Any damage is explained above.
    with suppress(wp.WordleError):
        _stages(view.data.manifest["stage_seconds"])


def _time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _compare(view: View, builds: list[dict[str, Any]]) -> None:
    data = view.data
    left_at = {b["id"]: b["superseded_at"] or "" for b in builds if b["id"] != data.build_id}
    if not left_at:
        st.info("No other build is kept, so there is nothing to compare with.")
        return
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
    by_word, settings = defaultdict(list), []
    for row in changes.filter(~is_opener).to_pylist():
        if row["word"]:
            by_word[row["word"]].append(row["change"])
        else:
            settings.append(row)
    counts = Counter(change for kinds in by_word.values() for change in kinds)

    kinds = (_counted_change(count, change) for change, count in sorted(counts.items()))
    changed = f"{counted(len(by_word), 'word')} changed: {', '.join(kinds)}."
    summary = [changed if by_word else "The words and their weights are the same."]
    st.markdown("\n".join(f"- {plain(line)}" for line in [*summary, *_in_words(settings)]))
    if by_word:
        words = sorted(by_word)
        listed = pa.table({"word": words, "change": [", ".join(by_word[word]) for word in words]})
        table(listed, "changed-words", lines=15)

    openers, columns = changes.filter(is_opener), ["word", "old_rank", "new_rank"]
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
