"""The lists that come with the package. `bundled/CREDITS.md` says where their files are from."""

from collections.abc import Collection
from pathlib import Path
from typing import get_args

from wordle_pipeline.base.vocabulary import BundledLists
from wordle_pipeline.wordlists.lists import Role

# The weights of `nyt`, fitted to the game's real answers. docs/todays-game.md has the method.
WEIGHT_IN_2022 = 100
WEIGHT_ONLY_IN_2023 = 6


def bundled_list(name: BundledLists, role: Role) -> dict[str, float | None]:
    """Each word with its weight, or with None where the list has no weights."""
    if role == "guesses":
        # The Times's lists differ only in their solutions.
        return dict.fromkeys(_words("original-guesses" if name == "original" else "nyt-guesses"))
    if name != "nyt":
        return dict.fromkeys(_words(f"{name}-solutions"))
    return {
        **dict.fromkeys(_words("nyt-2023-solutions"), float(WEIGHT_ONLY_IN_2023)),
        **dict.fromkeys(_words("nyt-2022-solutions"), float(WEIGHT_IN_2022)),
    }


def bundles_with(words: Collection[str], role: Role) -> dict[str, list[str]]:
    """For each of the bundled lists, which of these words it has in this role."""
    return {
        name: sorted(bundled_list(name, role).keys() & words) for name in get_args(BundledLists)
    }


def in_dictionary() -> set[str]:
    """The bundled guesses that an English spelling dictionary has, and so that people know."""
    return set(_words("in-dictionary"))


def _words(file: str) -> list[str]:
    return (Path(__file__).parent / "bundled" / f"{file}.txt").read_text("utf-8").split()
