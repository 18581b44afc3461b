"""The files of a certificate."""

import io
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.certificates import checker
from wordle_pipeline.certificates.argument import TOO_LARGE, make_argument
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.search.game import IMPOSSIBLE, Indices
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import Prices, prices_of
from wordle_pipeline.search.search import Search
from wordle_pipeline.wordlists.lists import WordLists

# Each solution's game in order, or None if no tree fits.
Tree = list[list[str]] | None


class Certificate(NamedTuple):
    files: dict[str, bytes]
    # Of (opener, total, losses), with the best first.
    rows: list[Row]


def check_verifiable(lists: WordLists) -> None:
    """Called before the work, which can be long."""
    try:
        checker.check_list_sizes(len(lists.guesses), len(lists.solutions), lists.word_length)
    except checker.RefusedError as refusal:
        raise InputError(f"For a certificate, {refusal}. Use shorter lists.") from None


def game_fields(
    words: Lexicon | WordLists, split: Callable[[str], Sequence[str]], objective: Objective
) -> dict[str, Any]:
    """The part of `claim.json` that says which game is played."""

    def spelt(word: str) -> str | list[str]:
        letters = split(word)
        return word if len(letters) == len(word) else list(letters)

    weights = prices_of(objective, words).whole_weights
    return {
        "mode": objective.mode,
        "max_guesses": objective.max_guesses,
        "allow_losses": objective.allow_losses,
        "guesses": list(map(spelt, words.guesses)),
        "solutions": list(map(spelt, words.solutions)),
        "weights": weights.tolist() if objective.weighted else None,
    }


def make_certificate(
    search: Search, objective: Objective, trees: Mapping[str, Tree], best: int | None
) -> Certificate:
    """That these trees are optimal, and that no other opener beats the `best`-th of them."""
    words, prices = search.words, prices_of(objective, search.words)
    played = {opener: tree for opener, tree in trees.items() if tree}
    game_costs = {opener: _game_costs(tree, objective, prices) for opener, tree in played.items()}
    costs = dict.fromkeys(trees, IMPOSSIBLE)
    costs |= {opener: int(each.sum()) for opener, each in game_costs.items()}

    ranked = sorted(costs, key=lambda opener: (costs[opener], opener))
    totals: dict[str, int | None] = dict.fromkeys(ranked)
    losses: dict[str, int | None] = dict.fromkeys(ranked)
    for opener in played:
        losses[opener], totals[opener] = prices.figures(costs[opener])
    claim = {
        "best": best,
        "totals": totals,
        "losses": losses if objective.allow_losses else None,
        **game_fields(words, words.split, objective),
    }

    numbered = {words.guesses.index(opener): game_costs.get(opener) for opener in trees}
    cost_to_beat = costs[ranked[best - 1]] if best else 0
    arrays = make_argument(search, objective, numbered, cost_to_beat)
    arrays = {"seal": checker.seal(claim), **arrays}
    archive = io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, **arrays)

    files = {
        "argument.npz": archive.getvalue(),
        "check.py": Path(checker.__file__).read_bytes(),
        "trees.json": _json_lines(played),
        "claim.json": _json_lines(claim),
    }
    _check_sizes(files)
    return Certificate(files, [(opener, totals[opener], losses[opener]) for opener in ranked])


def _game_costs(tree: list[list[str]], objective: Objective, prices: Prices) -> Indices:
    lost = objective.max_guesses + 1 + prices.loss
    each = [len(game) if len(game) <= objective.max_guesses else lost for game in tree]
    return prices.weights * np.array(each, np.int64)


def _json_lines(fields: Mapping[str, Any]) -> bytes:
    """JSON with a line for each field, so that the short ones can be read at a glance."""
    lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in fields.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _check_sizes(files: Mapping[str, bytes]) -> None:
    """Never write what the checker would refuse to read."""
    try:
        for name in checker.MOST_FILE_BYTES:
            checker.check_file_size(name, len(files[name]))
        for name in checker.MOST_JSON_VALUES:
            checker.check_json_size(name, files[name])
        checker.check_argument_size(checker.unpack_arrays(files["argument.npz"]))
    except checker.RefusedError as refusal:
        raise WordleError(f"{TOO_LARGE} The checker would say that {refusal}.") from None
