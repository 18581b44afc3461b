"""Reading users' files of words."""

from collections.abc import Container
from typing import Any

from wordle_pipeline.base.urls import locate
from wordle_pipeline.wordlists.read import LOCATIONS, ListOptions, read_past_answers
from wordle_pipeline.wordlists.spelling import Spelling

__all__ = ["LOCATIONS", "ListOptions", "past_answers"]


def past_answers(file: str, spelling: dict[str, Any], known: Container[str]) -> list[str]:
    """`spelling` is as a manifest gives it."""
    return sorted(read_past_answers(locate(file), Spelling(**spelling), known))
