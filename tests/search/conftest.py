from importlib.resources import files
from types import SimpleNamespace

import pytest
from search.plain import game_of


@pytest.fixture(scope="session")
def original():
    """The bundled original lists, and their game."""
    folder = files("wordle_pipeline.wordlists") / "bundled"
    guesses, solutions = (
        (folder / f"original-{kind}.txt").read_text().split() for kind in ("guesses", "solutions")
    )
    return SimpleNamespace(guesses=guesses, solutions=solutions, game=game_of(guesses, solutions))
