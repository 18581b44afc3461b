"""The script that Streamlit runs for each page view. Arguments: the artifacts, and any dataset."""

import shlex
import sys
from collections.abc import Callable
from contextlib import ExitStack

import streamlit as st

import wordle_pipeline as wp
from wordle_pipeline.app.dashboard import address, builds, openers, play, review, strategies, word
from wordle_pipeline.app.dashboard.look import asset
from wordle_pipeline.app.dashboard.messages import plain
from wordle_pipeline.app.dashboard.searches import warm_up
from wordle_pipeline.app.dashboard.view import MODES, View

PAGES: dict[str, tuple[str, Callable[[View], None]]] = {
    "openers": ("Openers", openers.show),
    "word": ("A word", word.show),
    "play": ("Play along", play.show),
    "review": ("Review", review.show),
    "strategies": ("Strategies", strategies.show),
    "builds": ("Builds", builds.show),
}
# The datasets to open on, if none is named. The first is the game that people play today.
USUAL = "nyt", "original"


def main(artifacts: str, named: str = "") -> None:
    st.set_page_config(layout="wide")
    st.html(f"<style>{asset('page.css')}</style>")
    pages = [
        st.Page(lambda: None, title=title, url_path=path) for path, (title, _) in PAGES.items()
    ]
    # Streamlit serves its default page at / alone, so that must not be one with a path of its own.
    home = st.Page(lambda: None, title="Wordle analysis", url_path="home", default=True)
    path = st.navigation([home, *pages], position="hidden").url_path
    if not path:
        st.switch_page(pages[0], query_params=st.query_params.to_dict())
    address.arrive()

    names = wp.datasets(artifacts)
    if names and "dataset" not in address.values():
        usual = [name for name in USUAL if name in names]
        address.update({"dataset": named or [*usual, *names][0]})
    with st.container(horizontal=True, gap=None, key="pages"):
        for page in pages:
            st.page_link(page, query_params=address.values())
    if names:
        _page(path, names, artifacts)
    else:
        st.info("There is no dataset here yet. Make one with this command, then reload.")
        st.code(shlex.join(["wordle", "build", "--artifacts", artifacts]), None, wrap_lines=True)


def _page(path: str, names: list[str], artifacts: str) -> None:
    (title, show), name = PAGES[path], address.values()["dataset"]
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        st.header(title, anchor=False)
        # One that is not here stays chosen: another's answers would look like its own.
        address.choice("Dataset", "dataset", sorted({name, *names}), width=165)
        meanings = "\n".join(f"- **{mode}**: {meaning}" for mode, meaning in MODES.items())
        mode = address.choice("Mode", "mode", list(MODES), help=meanings, width=130)
    if name not in names:
        st.warning(plain(f"There is no dataset {name!r} here. Choose another."))
        return
    warm_up()
    with ExitStack() as cleanup:
        view = View(name, artifacts, mode, cleanup)
        with view.explained():
            show(view)


if __name__ == "__main__":
    main(*sys.argv[1:])
