"""The page's address, which holds all that the user has chosen, and the widgets that edit it."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from html import escape
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from wordle_pipeline.app.dashboard.look import asset
from wordle_pipeline.app.dashboard.messages import plain

T = TypeVar("T", bound=str)

# From a widget's new value, the parameters to set. An empty one is removed.
Changes = Callable[[Any], dict[str, str]]


@dataclass
class _Session:
    is_new: bool = True
    values: dict[str, str] = field(default_factory=dict)
    # By key, each widget's value when it was last seen. Callbacks would be simpler, but the next
    # click can stop one half way, and its change would be lost.
    watched: dict[str, tuple[Any, Changes]] = field(default_factory=dict)
    # The hidden container that `mark` writes to.
    marks: Any = None


def _session() -> _Session:
    session: _Session = st.session_state.setdefault("address", _Session())
    return session


def arrive() -> None:
    """Bring the address up to date, before anything is drawn."""
    session, edits = _session(), dict[str, str]()
    drawn = {key: deepcopy(st.session_state[key]) for key in st.session_state if key != "address"}
    for key, (seen, changes) in session.watched.items():
        if key in drawn and drawn[key] != seen:
            edits |= changes(drawn[key])
    # A click or a link carries the address as the browser last knew it, which may lack the change
    # just before. Only a new tab, Back and Forward bring an address that is newer than ours.
    # Only this undocumented flag of Streamlit's tells those two apart from a click.
    run = get_script_run_ctx()
    if session.is_new or (run and run.is_history_navigation):
        session.values, session.is_new = st.query_params.to_dict(), False
    session.watched = {k: (drawn[k], c) for k, (_, c) in session.watched.items() if k in drawn}
    update(edits)
    session.marks = st.container(key="marks")
    session.marks.html(f"<script>{asset('reload.js')}</script>", unsafe_allow_javascript=True)


def update(edits: dict[str, str]) -> None:
    session = _session()
    session.values = {name: value for name, value in (session.values | edits).items() if value}
    if session.values != st.query_params.to_dict():
        st.query_params.from_dict(session.values)


def values() -> dict[str, str]:
    return dict(_session().values)


def watch(key: str, changes: Changes) -> None:
    """Call this before drawing the widget with this key."""
    _session().watched[key] = deepcopy(st.session_state.get(key)), changes


def text(label: str, name: str, default: str = "", clears: Iterable[str] = (), **how: Any) -> str:
    _show(name, name, values().get(name, default), str.strip, clears)
    mark(name, name, st.session_state[name], clears=clears)
    return str(st.text_input(label, key=name, autocomplete="off", **how)).strip()


def switch(label: str, name: str, default: bool = False, **how: Any) -> bool:
    written = {True: "yes", False: "no", default: ""}
    is_on = {"yes": True, "no": False}.get(values().get(name, ""), default)
    _show(name, name, is_on, written.__getitem__)
    mark(name, name, written[is_on], {str(on).lower(): text for on, text in written.items()})
    return st.toggle(label, key=name, **how)


def choice(
    label: str,
    name: str,
    options: Sequence[T],
    default: T | None = None,
    format_func: Callable[[T], str] = str,
    **how: Any,
) -> T:
    wanted, fallback = values().get(name), default or options[0]
    chosen = next((option for option in options if option == wanted), fallback)
    by_label = {format_func(option): option for option in options}
    # A widget that outlived its options would go on showing, and handing back, an old one's label.
    key = f"{name}-{zlib.crc32(repr(by_label).encode())}"
    _show(key, name, chosen, str)
    mark(key, name, chosen, by_label)
    st.selectbox(label, options, key=key, format_func=format_func, **how)
    if wanted not in (None, chosen):
        st.caption(f":orange[{plain(f'There is no {wanted!r} here, so this shows another.')}]")
    return chosen


def mark(
    key: str,
    name: str,
    value: str,
    meanings: Mapping[str, str] | None = None,
    clears: Iterable[str] = (),
) -> None:
    """Tell `reload.js` what a widget was drawn with, and what each thing that it can show means."""
    facts = {"key": key, "name": name, "drawn": value, "meanings": meanings, "clears": [*clears]}
    _session().marks.html(f'<i data-widget="{escape(json.dumps(facts))}"></i>')


def _show(
    key: str, name: str, value: Any, written: Callable[[Any], str], clears: Iterable[str] = ()
) -> None:
    # Setting a field to what it holds already would wipe out what is being typed in it.
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    watch(key, lambda new: {name: written(new), **dict.fromkeys(clears, "")})
