"""The objective: what makes one strategy better than another."""

from dataclasses import dataclass

from wordle_pipeline.base.options import option, options_of
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.scoring.modes import Mode


@dataclass(frozen=True, kw_only=True)
class ObjectiveOptions:
    """All of an objective but its mode, since a build can have several modes."""

    max_guesses: int = option(TURNS, "The longest game that optimal play allows.", "N", least=1)


@dataclass(frozen=True, kw_only=True)
class Objective(ObjectiveOptions):
    mode: Mode = option(Mode.NORMAL, "Which guesses are legal.")

    def __post_init__(self) -> None:
        options_of(Objective)["max_guesses"].checked(self.max_guesses)
