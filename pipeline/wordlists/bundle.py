"""The lists that come with the package."""

from collections.abc import Collection
from pathlib import Path
from typing import get_args

from wordle_pipeline.base.vocabulary import BundledLists
from wordle_pipeline.wordlists.names import Role


def bundled_file(name: BundledLists, role: Role) -> str:
    is_shared = name != "original" and role == "guesses"
    return "nyt-guesses.txt" if is_shared else f"{name}-{role}.txt"


def bundled_words(name: BundledLists, role: Role) -> list[str]:
    return (Path(__file__).parent / "bundled" / bundled_file(name, role)).read_text("utf-8").split()


def bundle_with(words: Collection[str], role: Role) -> tuple[BundledLists, list[str]] | None:
    """The bundled lists that have the most of these words in this role, and which they have."""
    found = {
        name: sorted({*words} & {*bundled_words(name, role)}) for name in get_args(BundledLists)
    }
    best = max(found, key=lambda name: len(found[name]))
    return (best, found[best]) if found[best] else None
