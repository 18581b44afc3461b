"""The files of a certificate."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.files import replacing
from wordle_pipeline.base.schema import Row
from wordle_pipeline.certificates import checker
from wordle_pipeline.certificates.argument import TOO_LARGE, make_argument
from wordle_pipeline.search.game import IMPOSSIBLE, Indices
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import Prices, prices_of
from wordle_pipeline.search.search import Search

# Each solution's game in order, or None if no tree fits.
Tree = list[list[str]] | None


def check_is_free(folder: Path) -> None:
    """Called before the work, which can be long."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write to {folder}. Give --out a folder that you may write in.")
    if nearest == folder and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Give --out a new folder, or remove that one.")


def write_certificate(
    folder: Path, search: Search, objective: Objective, trees: Mapping[str, Tree], best: int | None
) -> list[Row]:
    """That these trees are optimal, and that no other opener beats the `best`-th of them.

    Returns rows of (opener, total, losses).
    """
    words, prices = search.words, prices_of(objective, search.words)
    games = {o: _costs(tree, objective, prices) if tree else None for o, tree in trees.items()}
    costs = {o: IMPOSSIBLE if each is None else int(each.sum()) for o, each in games.items()}
    costs = dict(sorted(costs.items(), key=lambda item: item[::-1]))
    figures = {o: prices.figures(c) if c < IMPOSSIBLE else (None, None) for o, c in costs.items()}

    def spelt(word: str) -> str | list[str]:
        return word if len(letters := words.split(word)) == len(word) else list(letters)

    claim = {
        "mode": objective.mode,
        "max_guesses": objective.max_guesses,
        "allow_losses": objective.allow_losses,
        "best": best,
        "totals": {opener: total for opener, (_, total) in figures.items()},
        "losses": {o: lost for o, (lost, _) in figures.items()} if objective.allow_losses else None,
        "guesses": list(map(spelt, words.guesses)),
        "solutions": list(map(spelt, words.solutions)),
        "weights": prices.whole_weights.tolist() if objective.weighted else None,
    }
    numbered = {words.guesses.index(opener): each for opener, each in games.items()}
    others = sorted(costs.values())[best - 1] if best else 0
    argument = make_argument(search, objective, numbered, others)
    played = _lines({opener: tree for opener, tree in trees.items() if tree})
    if not checker.is_small_enough(argument) or len(played.encode()) > checker.MOST_FILE_BYTES:
        raise WordleError(TOO_LARGE)

    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "argument.npz") as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, seal=checker.seal(claim), **argument)
    _write(folder / "check.py", Path(checker.__file__).read_text("utf-8"))
    _write(folder / "trees.json", played)
    _write(folder / "claim.json", _lines(claim))
    return [(opener, *figures[opener][::-1]) for opener in figures]


def _costs(tree: list[list[str]], objective: Objective, prices: Prices) -> Indices:
    lost = objective.max_guesses + 1 + prices.loss
    each = [len(game) if len(game) <= objective.max_guesses else lost for game in tree]
    return prices.weights * np.array(each, np.int64)


def _lines(fields: Mapping[str, Any]) -> str:
    """JSON with a line for each field, so that the short ones can be read at a glance."""
    lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _write(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, "utf-8")
