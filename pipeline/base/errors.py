"""Expected failures. Each gives its cause in a sentence, and its remedies as data.

A remedy names an option by its Python keyword. Each front end has a `Wording`, which puts that in
its own terms: flags, keywords, or the controls on a page.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, Self

# Remedies.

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


# Errors.

# Control codes, and the marks that reorder a line. A newline is left, as messages have their own.
_CONTROLS = r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
# Anything shorter could not be a secret, and replacing it would garble messages.
_SHORTEST_SECRET = 6

# The remedies for a game that no strategy is sure to win.
NO_SURE_WIN = Raise("max_guesses"), Use("allow_losses", purpose="for the best chance of a win")

# Secrets from the environment, each with what to say in its place.
_concealed: dict[str, str] = {}


class WordleError(Exception):
    """Any expected failure. The command exits with status 1.

    As text it names any option by its keyword, and `worded` puts it in another front end's terms.
    """

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        # Messages quote users' text, and reach terminals and logs by many routes.
        self.cause, self.remedies = tellable(cause), remedies
        super().__init__(self.cause, *remedies)

    def __str__(self) -> str:
        return self.worded(KEYWORDS)

    def worded(self, wording: Wording) -> str:
        return tellable(worded(self.text, self.remedies, wording))

    @property
    def text(self) -> str:
        """All that it says before its remedies."""
        return self.cause

    def after(self, lead: str) -> Self:
        """The same error, with something before its cause, such as the line that it is about."""
        return type(self)(f"{lead} {self.cause}", *self.remedies)


class InputError(WordleError, ValueError):
    """A bad list, word, clue or option. The command exits with status 2."""


class ColoursError(InputError):
    """No word at all, in the lists or not, gives these colours."""


class NoTreeError(WordleError):
    """No strategy is sure to win in the turns left."""


class AuditError(WordleError):
    """A build's own output failed a check, so it was not published."""

    def __init__(self, cause: str, *remedies: Remedy, table: str | None = None) -> None:
        super().__init__(cause, *remedies)
        self.table = table


class DamagedError(WordleError):
    """A published build's files are not as they were written."""

    @property
    def text(self) -> str:
        return f"{self.cause}\nRun the build again to replace it."


class StageError(WordleError):
    """A transient fault from outside, such as a full disk. Only these are retried."""


def with_flags(error: BaseException) -> str:
    """Any error's message as the command line gives it, which is also how records keep it."""
    return error.worded(FLAGS) if isinstance(error, WordleError) else tellable(str(error))


def first_few(items: Sequence[object], separator: str = ", ", limit: int = 5) -> str:
    """Name the start of a long list, and count the rest.

    >>> first_few("abcdefg")
    'a, b, c, d, e, and 2 more'
    """
    shown = [str(item) for item in items[:limit]]
    if len(items) > limit:
        shown.append(f"and {len(items) - limit:,} more")
    return separator.join(shown)


def printable(text: str) -> str:
    r"""Spell out what a terminal would obey rather than show, in a way that JSON reads back.

    >>> print(printable("\x1b[2Jécole"))
    \u001b[2Jécole
    """
    return re.sub(_CONTROLS, lambda control: f"\\u{ord(control[0]):04x}", text)


def conceal(secret: str, stand_in: str) -> None:
    """Keep a value out of every later error and notice in this process."""
    if len(secret) >= _SHORTEST_SECRET:
        _concealed[secret] = stand_in


def tellable(message: str) -> str:
    """A message with no secrets in it, and nothing that a terminal would obey."""
    for secret in sorted(_concealed, key=len, reverse=True):
        message = message.replace(secret, _concealed[secret])
    return printable(message)


def excerpt(text: str) -> str:
    """Quote users' text for a message: short, and with invisible characters spelled out."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
