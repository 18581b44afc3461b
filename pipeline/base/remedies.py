"""What a user can do about an error or a note.

The library gives a remedy as data, and names an option by its Python keyword. Each front end has a
`Wording`, which puts that in its own terms: flags, keywords, or the controls on a page.
"""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

# The flags whose names Python cannot give to a parameter, or gives in the plural.
_FLAG_NAMES = {"extras": "with", "source": "from", "boards": "board"}


@dataclass(frozen=True)
class Use:
    """Give an option this value. A `purpose` ends the phrase, as in "for a better chance"."""

    option: str
    value: object = True
    purpose: str = ""


@dataclass(frozen=True)
class LeaveOut:
    option: str
    purpose: str = ""


@dataclass(frozen=True)
class Raise:
    option: str


@dataclass(frozen=True)
class Check:
    option: str


@dataclass(frozen=True)
class Choose:
    """Give an option a value that only the user can pick, such as "a writable folder"."""

    what: str
    option: str


@dataclass(frozen=True)
class Command:
    """A `wordle` command for one dataset, which works from any folder.

    >>> print(Command(Path("/data/mine"), ["add", "pairs"], {"weighted": False}))
    wordle add pairs --no-weighted --name mine --artifacts /data
    """

    dataset: Path
    words: Sequence[str]
    options: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        options = {**self.options, "name": self.dataset.name, "artifacts": self.dataset.parent}
        flags = [word for option, value in options.items() for word in as_typed(option, value)]
        return shlex.join(["wordle", *self.words, *flags])


@dataclass(frozen=True)
class RunCommand:
    """Run a command. The `lead` is the sentence that introduces it, without its colon."""

    lead: str
    command: Command


# A remedy that names no option is just its phrase, such as "check the colours".
Remedy = Use | LeaveOut | Raise | Check | Choose | RunCommand | str


class Wording(Protocol):
    """Either method gives None if the user has no such option here, and its remedy is left out."""

    def name(self, option: str) -> str | None:
        """What the user calls this option."""

    def use(self, option: str, value: object) -> str | None:
        """A phrase that tells the user to give it this value."""


class Flags:
    def name(self, option: str) -> str:
        return flag(option)

    def use(self, option: str, value: object) -> str:
        verb = "add" if isinstance(value, bool) else "use"
        return f"{verb} {shlex.join(as_typed(option, value))}"


class Keywords:
    def name(self, option: str) -> str:
        return f"`{option}`"

    def use(self, option: str, value: object) -> str:
        return f"pass `{option}={value!r}`"


FLAGS = Flags()
KEYWORDS = Keywords()


def flag(option: str) -> str:
    return "--" + _FLAG_NAMES.get(option, option).replace("_", "-")


def as_typed(option: str, value: object) -> list[str]:
    """
    >>> as_typed("header", False), as_typed("openers", ("salet", "crane"))
    (['--no-header'], ['--openers', 'salet,crane'])
    """
    if isinstance(value, bool):
        return [flag(option if value else f"no_{option}")]
    if isinstance(value, list | tuple):
        return [flag(option), ",".join(map(str, value))]
    return [flag(option), str(value)]


def worded(text: str, remedies: Sequence[Remedy], wording: Wording) -> str:
    """The text, then the remedies as alternatives in one sentence, then each command on its line.

    >>> remedies = Raise("max_guesses"), Use("allow_losses", purpose="for the best chance")
    >>> worded("No win is sure.", remedies, FLAGS)
    'No win is sure. Raise --max-guesses, or add --allow-losses for the best chance.'
    >>> worded("No win is sure.", remedies, KEYWORDS)
    'No win is sure. Raise `max_guesses`, or pass `allow_losses=True` for the best chance.'
    """
    phrases = [phrase for remedy in remedies if (phrase := _phrase(remedy, wording))]
    if sentence := ", or ".join(phrases):
        text += f" {sentence[0].upper()}{sentence[1:]}."
    commands = [f"{run.lead}:\n{run.command}" for run in remedies if isinstance(run, RunCommand)]
    return " ".join(filter(None, [text, "\n".join(commands)]))


def _phrase(remedy: Remedy, wording: Wording) -> str | None:
    match remedy:
        case str():
            return remedy
        case Use(option, value, purpose) if use := wording.use(option, value):
            return f"{use} {purpose}".rstrip()
        case LeaveOut(option, purpose) if name := wording.name(option):
            return f"leave out {name} {purpose}".rstrip()
        case Raise(option) if name := wording.name(option):
            return f"raise {name}"
        case Check(option) if name := wording.name(option):
            return f"check {name}"
        case Choose(what, option) if name := wording.name(option):
            return f"choose {what} with {name}"
    return None
