"""The objective: what makes one strategy better than another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wordle_pipeline.base.errors import InputError, LeaveOut, Use
from wordle_pipeline.base.notes import counted
from wordle_pipeline.base.options import option, options_of
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.scoring.rules import Mode


@dataclass(frozen=True, kw_only=True)
class Weighting:
    weighted: bool = option(False, "Count solutions by weight: the default, if they have any.")


@dataclass(frozen=True, kw_only=True)
class ObjectiveOptions(Weighting):
    """All of an objective but its mode, since a build can have several modes."""

    max_guesses: int = option(TURNS, "The turns in a game: 6, unless given.", "N", least=1)
    allow_losses: bool = option(False, "Play for the fewest losses, then the fewest guesses.")

    def __str__(self) -> str:
        """
        >>> print(ObjectiveOptions())
        the fewest guesses, with every game won in 6 guesses; every solution counts the same
        """
        limit = counted(self.max_guesses, "guess", "guesses")
        aim = f"the fewest guesses, with every game won in {limit}"
        if self.allow_losses:
            aim = f"the fewest games not won in {limit}, then the fewest guesses"
        return f"{aim}; every solution counts {'by its weight' if self.weighted else 'the same'}"

    @property
    def sentence(self) -> str:
        return f"Objective: {self}."


@dataclass(frozen=True, kw_only=True)
class Objective(ObjectiveOptions):
    mode: Mode = option(Mode.NORMAL, "Which guesses are legal.")

    def __post_init__(self) -> None:
        options_of(Objective)["max_guesses"].checked(self.max_guesses)
        object.__setattr__(self, "mode", Mode(self.mode))

    def in_time(self, turns_used: int) -> str:
        """The turns that are left, in words, to end a sentence."""
        if not turns_used:
            return f"within {self.max_guesses} guesses in {self.mode} mode"
        left = max(self.max_guesses - turns_used, 0)
        return f"in the {left} of {self.max_guesses} turns left, in {self.mode} mode"


def counts_weights(asked: bool | None, has_weights: bool) -> bool:
    """Weights count wherever there are any, unless the user says otherwise."""
    if asked and not has_weights:
        raise InputError(
            "These solutions have no weights to count.",
            LeaveOut("weighted"),
            "give the list a column of them",
            Use("weight_by", "frequency", "with `wordle add` or `wordle build`"),
        )
    return has_weights if asked is None else asked


def objective_in(values: Mapping[str, Any], mode: str = Mode.NORMAL) -> Objective:
    """From a step's parameters. Any part that the step does not take is the plain objective's."""
    known = values.keys() & options_of(ObjectiveOptions)
    return Objective(mode=Mode(mode), **{name: values[name] for name in known})
