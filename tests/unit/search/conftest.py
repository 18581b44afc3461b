from importlib.resources import files
from types import SimpleNamespace

import pytest
from support.searchers import search_of


@pytest.fixture(scope="session")
def original():
    """The bundled original lists, and their game."""
    folder = files("wordle_pipeline.wordlists") / "bundled"
    guesses, solutions = (
        (folder / f"original-{kind}.txt").read_text().split() for kind in ("guesses", "solutions")
    )
    search = search_of(guesses, solutions, threads=3)
    game = search.game.get()
    return SimpleNamespace(guesses=guesses, solutions=solutions, search=search, game=game)
