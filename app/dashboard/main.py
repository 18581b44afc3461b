"""The script that Streamlit runs for each page view. Arguments: the artifacts folder, a dataset."""

import shlex
import sys
from collections.abc import Callable
from functools import partial

import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import builds, openers, play, strategies, word
from wordle_pipeline.app.dashboard.widgets import explained

PAGES: dict[str, tuple[str, Callable[[wp.Dataset], None]]] = {
    "openers": ("Openers", openers.show),
    "word": ("A word", word.show),
    "play": ("Play along", play.show),
    "strategies": ("Strategies", strategies.show),
    "builds": ("Builds", builds.show),
}


def render(
    title: str, show: Callable[[wp.Dataset], None], artifacts: str, name: str | None
) -> None:
    st.header(title)
    if name is None:
        st.info("There is no dataset here yet. Make one with this command, then reload.")
        st.code(shlex.join(["wordle", "build", "--artifacts", artifacts]), "bash", wrap_lines=True)
        return
    # Opened afresh for each view: the view stays on one build, and the next sees a newer one.
    with explained(), wp.open_dataset(name, artifacts) as data:
        st.sidebar.caption(f"Build {data.build_id}")
        show(data)


def main(artifacts: str, preferred: str) -> None:
    st.set_page_config(page_title="Wordle analysis", layout="wide")
    names = wp.datasets(artifacts)
    first = names.index(preferred) if preferred in names else 0
    name = st.sidebar.selectbox("Dataset", names, first, key="dataset") if names else None
    pages = [
        st.Page(partial(render, title, show, artifacts, name), title=title, url_path=path)
        for path, (title, show) in PAGES.items()
    ]
    st.navigation(pages).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
