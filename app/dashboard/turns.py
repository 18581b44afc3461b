"""A reviewed game's turns, as tiles with their prices."""

from html import escape
from typing import Any

import pyarrow as pa

from wordle_pipeline.app.dashboard.assets import asset
from wordle_pipeline.app.dashboard.game import letters_of
from wordle_pipeline.app.dashboard.messages import chance, counted
from wordle_pipeline.app.dashboard.view import View

Turn = dict[str, Any]


def as_html(view: View, turns: pa.Table) -> str:
    worst = dearest(turns)
    rows = "".join(_turn(view, turn, turn == worst) for turn in turns.to_pylist())
    style, length = asset("tiles.css") + asset("turns.css"), view.inputs["word_length"]
    return f"<style>{style}</style><div style='--length: {length}'>{rows}</div>"


def dearest(turns: pa.Table) -> Turn | None:
    """The turn that cost most, if any cost anything."""
    priced = [turn for turn in turns.to_pylist() if turn.get("guesses_lost") is not None]
    return max((turn for turn in priced if any(_cost(turn))), key=_cost, default=None)


def cost_of(turn: Turn) -> str:
    risked, lost = _cost(turn)
    if not risked:
        return f"Lost {lost:.4f} guesses."
    best, own = chance(turn["best_win_chance"]), chance(turn["win_chance"])
    return f"Cut the chance of a win from {best} to {own}."


def _cost(turn: Turn) -> tuple[float, float]:
    return turn["best_win_chance"] - turn["win_chance"], turn["guesses_lost"]


def _turn(view: View, turn: Turn, is_dearest: bool) -> str:
    tiles = "".join(
        f"<span class='tile' data-mark='{mark}'>{escape(letter)}</span>"
        for letter, mark in zip(letters_of(view, turn["guess"]), turn["pattern"], strict=True)
    )
    facts = (
        f"{counted(turn['candidates_before'], 'candidate')}, down to {turn['candidates_after']:,}. "
        f"Skill {turn['skill']:.0%}, luck {turn['luck']:+.2f} bits."
    )
    return (
        f"<div class='turn'><div><div class='tiles' dir='{view.direction}'>{tiles}</div></div>"
        f"<p>{'<mark>Cost most</mark> ' * is_dearest}{_price(turn)}<small>{facts}</small></p></div>"
    )


def _price(turn: Turn) -> str:
    if "guesses_lost" not in turn:
        return "…"
    if turn["guesses_lost"] is None:
        return "No price; see below."
    if any(_cost(turn)):
        best = escape(turn["optimal_guess"])
        return f"<b>{cost_of(turn)}</b> The optimal move was <bdi>{best}</bdi>."
    odds = f" The chance of a win was {chance(turn['win_chance'])}." * (turn["win_chance"] < 1)
    return f"<b>Optimal.</b>{odds}"
