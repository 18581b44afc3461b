"""One guess's buckets, with a second guess beside it."""

import altair as alt
import pyarrow as pa
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import widgets
from wordle_pipeline.app.dashboard.widgets import label, plain

CHARTED = 15


def show(data: wp.Dataset) -> None:
    st.write(
        "Each bar is a bucket: the solutions that give the word that pattern. Many small buckets "
        "make a good guess, worth more **bits**. B is grey, Y is yellow and G is green."
    )
    best = data.top(limit=2)["guess"].to_pylist()
    for title, column, default in zip(
        ("Word", "Compare with"), st.columns(2, gap="large"), best, strict=False
    ):
        with column, widgets.explained():
            if typed := st.text_input(title, default, key=f"{title} {data.name}").strip():
                _word(data, data.buckets(typed), title)


def _word(data: wp.Dataset, buckets: pa.Table, key: str) -> None:
    guess = buckets["guess"][0].as_py()
    squares = data.sql(
        "select tiles(score) from unnest(?) as _(score)", [buckets["score"].to_pylist()]
    )[0]
    rows = buckets.append_column("tiles", squares).to_pylist()
    [stats] = data.sql("from guess_stats where guess = ?", [guess]).to_pylist()
    measures = {"expected_information": "{:.4f}", "bucket_count": "{:,}", "max_bucket": "{:,}"}
    for column, (name, form) in zip(st.columns(3), measures.items(), strict=True):
        column.metric(label(name), form.format(stats[name]))

    names = {row["score"]: f"{row['tiles']} {row['pattern']}" for row in rows}
    charted = len(rows) if st.toggle(f"Chart all {len(rows)} buckets", key=key) else CHARTED
    st.altair_chart(
        alt.Chart(buckets.append_column("label", [list(names.values())]).slice(0, charted))
        .mark_bar(color=widgets.GREEN)
        .encode(
            alt.X("solution_count:Q", title="Solutions").axis(tickMinStep=1),
            alt.Y("label:N", title=None, sort=None).axis(
                labelFont="monospace",
                labelFontSize=14,
                labelOverlap=False,
                labelLimit=400,
                labelFlush=False,
            ),
            tooltip=["pattern:N", "solution_count:Q"],
        )
        .properties(height=alt.Step(22))
    )

    score = st.selectbox("Bucket", list(names), format_func=names.__getitem__, key=f"{key} {guess}")
    with st.container(height=110):
        st.write(plain(", ".join(data.solutions_for(guess, score))))
    st.markdown("**Best second guesses for this bucket**")
    clue = f"{guess}:{names[score].split()[-1]}"
    best = widgets.next_guesses(data, clue, "normal", limit=5)
    widgets.table(best, ["guess", "is_candidate", "expected_information", "max_bucket"])

    st.markdown("**The best reply to each pattern**")
    if widgets.has_table(data, "second_guesses"):
        _replies(data, guess)


def _replies(data: wp.Dataset, guess: str) -> None:
    replies = data.sql(
        "select pattern(score) as pattern, solution_count, guess, expected_information "
        "from second_guesses where opener = ? order by solution_count desc, score",
        [guess],
    )
    if len(replies):
        widgets.table(replies, height=240)
    else:
        st.caption(plain(f"Not stored for {guess}. Build with --openers to choose the openers."))
