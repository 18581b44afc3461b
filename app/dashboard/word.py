"""One guess's buckets, with a second guess beside it."""

from typing import Any

import altair as alt
import pyarrow as pa
import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.advice import LISTED, shortlist
from wordle_pipeline.app.dashboard.look import GREEN, GREY, table
from wordle_pipeline.app.dashboard.messages import plain
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import counted

CHARTED = 12
# Each side's name in the address, and its title.
SIDES = {"word": "Word", "compare": "Compare with"}
WON = "These colours win the game, so there is no second guess."


def show(view: View) -> None:
    st.write(
        "Each bar is a **bucket**: the answers that give the word that pattern of colours. Many "
        "small buckets make a good guess. Click a bar to open it."
    )
    best = ask(view.data.top, limit=2)["guess"].to_pylist()
    for side, column, default in zip(SIDES, st.columns(2, gap="medium"), best, strict=False):
        with column, view.explained():
            typed = address.text(SIDES[side], side, default, clears=[f"{side}_bucket"])
            _word(view, side, ask(view.data.buckets, typed or default))
    st.caption(
        "B is grey, Y is yellow and G is green. **Bits** say how much a guess tells you on "
        "average: each bit halves what is left. Every answer counts the same."
    )


def _word(view: View, side: str, buckets: pa.Table) -> None:
    guess = buckets["guess"][0].as_py()
    [stats] = ask(view.data.sql, "from guess_stats where guess = ?", [guess]).to_pylist()
    st.markdown(
        f"**{stats['expected_information']:.4f} bits**, from "
        f"{counted(stats['bucket_count'], 'bucket')}. The largest holds {stats['max_bucket']:,}."
    )
    sizes = {row["pattern"]: row["solution_count"] for row in buckets.to_pylist()}
    pattern = address.choice(
        "Bucket",
        f"{side}_bucket",
        list(sizes),
        # The size comes first, since a narrow field cuts off the end.
        format_func=lambda pattern: f"{sizes[pattern]:,} in {view.squares(pattern)}",
    )
    whole = len(sizes) > CHARTED and address.switch("Chart every bucket", f"{side}_all")
    charted = dict(list(sizes.items())[: None if whole else CHARTED])
    # A long chart scrolls, so that the words stay in view. The inner box keeps its place meanwhile.
    window = st.container(height=_height(CHARTED) if whole else "content", border=False)
    with window.container(height=_height(len(charted)), border=False):
        _bars(view, side, guess, charted, pattern)
    with st.container(height=110, key=f"{side}-solutions"):
        st.text(", ".join(ask(view.data.solutions_for, guess, pattern)))

    if optimal := _from_the_book(view, guess):
        _optimal_replies(view, side, pattern, optimal)
    else:
        _informative_replies(view, side, guess, pattern)


def _height(bars: int) -> int:
    return 22 * bars + 66


def _bars(view: View, side: str, guess: str, sizes: dict[str, int], chosen: str) -> None:
    rows = [
        {"pattern": pattern, "tiles": view.squares(pattern), "size": size}
        for pattern, size in sizes.items()
    ]
    click = alt.selection_point("click", fields=["pattern"], toggle=False)
    base = alt.Chart(pa.Table.from_pylist(rows)).encode(
        alt.X("size:Q", title="Answers in the bucket").axis(tickMinStep=1),
        # The order is spelt out, or Vega would keep that of the word before.
        alt.Y("tiles:N", title=None, sort=list(map(view.squares, sizes))).axis(
            labelFont="monospace", labelFontSize=13, labelOverlap=False, labelLimit=400
        ),
        tooltip=[alt.Tooltip("tiles:N", title="Pattern"), alt.Tooltip("size:Q", title="Answers")],
    )
    colour = alt.when(pattern=chosen).then(alt.value(GREEN)).otherwise(alt.value(GREY))

    def opened(state: Any) -> dict[str, str]:
        return {f"{side}_bucket": bar["pattern"] for bar in state["selection"].get("click", [])}

    key = f"{side} {guess} {chosen} {len(rows)}"
    address.watch(key, opened)
    bars = base.mark_bar(cursor="pointer").encode(color=colour).add_params(click)
    st.altair_chart(bars.properties(height=_height(len(rows)) - 10), key=key, on_select="rerun")


def _from_the_book(view: View, guess: str) -> pa.Table | None:
    """The optimal reply to each pattern that leaves the game open, if the book has this opener."""
    has_opener = "from book where opener = ? and mode = ? and turn = 1"
    if "book" not in view.data.tables or not ask(view.data.sql, has_opener, [guess, view.mode]):
        return None
    query = (
        "select pattern, solution_count, move.guess, avg_guesses "
        "from buckets($1) as bucket, best_move($1 || ':' || pattern, mode := $2) as move "
        "order by solution_count desc, score"
    )
    return ask(view.data.sql, query, [guess, view.mode])


def _optimal_replies(view: View, side: str, pattern: str, replies: pa.Table) -> None:
    if reply := next((row for row in replies.to_pylist() if row["pattern"] == pattern), None):
        st.markdown(
            f"The optimal second guess for this bucket is **{plain(reply['guess'])}**, which needs "
            f"{reply['avg_guesses']:.4f} guesses on average, counting itself."
        )
    else:
        st.markdown(WON)
    st.markdown(f"**The optimal reply to each pattern, in {view.mode} mode**")
    _replies(view, side, replies)
    st.caption(f"These are from the book. {view.stated('book')}")


def _informative_replies(view: View, side: str, guess: str, pattern: str) -> None:
    if set(pattern) == {"G"}:
        st.markdown(WON)
    else:
        st.markdown(f"**The best second guesses for this bucket, by bits, in {view.mode} mode**")
        clue, bits = f"{guess}:{pattern}", "expected_information"
        moves = ask(view.data.next_guesses, clue, view.mode, weighted=False, limit=LISTED + 1)
        table(shortlist(moves, [bits]), f"{side}-second-guesses", ["guess", "is_candidate", bits])

    bits = "weighted bits" if view.parameters("second-guesses").get("weighted") else "bits"
    st.markdown(f"**The best reply to each pattern, by {bits}, in normal mode**")
    if not view.has_table("second_guesses"):
        return
    query = (
        "select pattern(score) as pattern, solution_count, guess, expected_information "
        "from second_guesses where opener = ? and trim(pattern(score), 'G') <> '' "
        "order by solution_count desc, score"
    )
    if replies := ask(view.data.sql, query, [guess]):
        _replies(view, side, replies)
    else:
        st.caption(plain(f"Those for {guess} are not stored. Open a bucket above to see its own."))


def _replies(view: View, side: str, replies: pa.Table) -> None:
    squares = [view.squares(pattern) for pattern in replies["pattern"].to_pylist()]
    table(replies.set_column(0, "pattern", [squares]), f"{side}-replies", lines=6)
