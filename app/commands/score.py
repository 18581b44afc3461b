"""`wordle score`."""

from contextlib import nullcontext, suppress
from typing import Annotated

from typer import Argument

from wordle_pipeline import InputError
from wordle_pipeline.api.places import Place
from wordle_pipeline.api.scoring import score_row
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_records
from wordle_pipeline.wordlists.spelling import make_spelling


def score(
    place: Place,
    guess: Annotated[str, Argument(help="The word played.")],
    solution: Annotated[str, Argument(help="The hidden word.")],
    letters: flags.Letters = None,
    locale: flags.Locale = None,
    fold: flags.Fold = None,
    alphabet: flags.Alphabet = None,
    style: flags.Format = "table",
) -> None:
    """Any two words will do. They are spelled by the dataset's rules, if there is a dataset and no
    flag gives other rules.

    Example: wordle score berth frail
    """
    spelling = make_spelling(letters or "grapheme", locale, fold, alphabet)
    if not (letters or locale or fold or alphabet):
        with nullcontext() if place.name else suppress(InputError):
            spelling = place.store.current().shape.spelling
    print_records([score_row(guess, solution, spelling)], style)
