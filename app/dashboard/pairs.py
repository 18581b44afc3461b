"""The best two words to open every game with, by their true cost and by bits."""

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard.look import table
from wordle_pipeline.app.dashboard.messages import BY_WEIGHT, EVEN
from wordle_pipeline.app.dashboard.searches import search
from wordle_pipeline.app.dashboard.view import View, ask
from wordle_pipeline.base.notes import counted

ABOUT = "Two words to open with, whatever the first one shows."


def show(view: View, weighted: bool, common: bool) -> None:
    st.subheader("The best pairs, by average guesses")
    if view.has_table("pair_costs"):
        _by_cost(view, common)
    st.subheader("The best pairs, by bits")
    if common:
        with view.explained():
            pairs = search(view, wp.Dataset.pairs, common=True, weighted=weighted).rows
            _by_bits(pairs, weighted, " Both are common words or answers.")
    elif view.has_table("pairs"):
        weighted = view.parameters("pairs").get("weighted", False)
        _by_bits(ask(view.data.pairs, weighted=weighted), weighted)


def _by_cost(view: View, common: bool) -> None:
    """These take minutes to prove, so with common words only, the stored ones are sifted."""
    stored = ask(view.data.pairs, by="avg_guesses")
    remarks = [ABOUT]
    if stored["rank"].null_count:
        remarks.append("The search is unfinished, so none has a rank.")
    shown = stored
    if common:
        allowed = pa.array(view.common_words().union(ask(view.data.candidates)))
        first, second = (pc.field(name).isin(allowed) for name in ("first_guess", "second_guess"))
        shown = stored.filter(first & second)
        hidden = counted(len(stored) - len(shown), "pair")
        remarks.append(f"Of the best {len(stored):,}, this leaves out {hidden} with a rare word.")
    if shown:
        table(shown, "pair-costs", lines=6)
    remarks += ["Optimal play follows, in normal mode.", view.stated("pair-costs")]
    st.caption(" ".join(remarks))


def _by_bits(pairs: pa.Table, weighted: bool, remark: str = "") -> None:
    table(pairs if weighted else pairs.drop_columns("weighted_information"), "pairs", lines=6)
    st.caption(f"{ABOUT}{remark} {BY_WEIGHT if weighted else EVEN}")
