"""`wordle score`."""

from contextlib import nullcontext, suppress
from typing import Annotated

from typer import Argument

from wordle_pipeline import InputError
from wordle_pipeline.api.places import find_store
from wordle_pipeline.api.scoring import make_spelling, score_row
from wordle_pipeline.app import flags
from wordle_pipeline.app.output import print_records


def score(
    guess: Annotated[str, Argument(help="The word played.")],
    solution: Annotated[str, Argument(help="The hidden word.")],
    letters: flags.Letters = None,
    locale: flags.Locale = None,
    fold: flags.Fold = None,
    alphabet: flags.Alphabet = None,
    name: flags.Name = None,
    artifacts: flags.Artifacts = None,
    style: flags.Format = "table",
) -> None:
    """Any two words will do. They are spelled by the dataset's rules, if there is a dataset and no
    flag gives other rules.

    \b
    Example:
      wordle score berth frail
    """
    spelling = make_spelling(letters or "grapheme", locale, fold, alphabet)
    store = find_store(name, artifacts)
    if not (letters or locale or fold or alphabet):
        with nullcontext() if name else suppress(InputError):
            spelling = store.current().shape.spelling
    print_records([score_row(guess, solution, spelling)], style)
