"""The switches that several pages share."""

import streamlit as st

from wordle_pipeline.app.dashboard import address
from wordle_pipeline.app.dashboard.messages import ALL_WORDS, plain, say
from wordle_pipeline.app.dashboard.view import View, ask


def all_words() -> bool:
    return address.switch(ALL_WORDS, "all_words")


def weighted(view: View, has_all_words: bool = False) -> bool:
    """Offered where the answers have weights. It starts as the stored tables have it."""
    if has_all_words or not view.inputs["weighted"]:
        return False
    return address.switch("Count answers by their weights", "weighted", view.objective["weighted"])


def common() -> bool:
    return address.switch("Common words only", "common")


def common_words(view: View) -> set[str] | None:
    """None if the build cannot tell. Either way, show how to choose the language."""
    has_them = "word_frequencies" in view.data.tables
    title = (
        f"These are the words that are common in the language “{view.inputs['language']}”"
        if has_them
        else "This build does not know which words are common"
    )
    with st.expander(plain(title), expanded=not has_them):
        code = address.text("The words' language", "language", placeholder="en, de, pt-BR, …")
        if code:
            command = view.command("add", "frequencies", "--language", code)
            say(f"Run this, and then reload:\n{command}", st.caption)
        else:
            st.caption("Type its code to get the command that adds its word frequencies.")
    return set(ask(view.data.top, common=True)["guess"].to_pylist()) if has_them else None
