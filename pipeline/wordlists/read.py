"""Reading the lists that the options name: decode, parse, normalise."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from wordle_pipeline.errors import InputError, first_few
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.urls import STDIN, Location, locate
from wordle_pipeline.vocabulary import BundledLists, DecimalMark, Letters, checked
from wordle_pipeline.wordlists.decode import list_name, read_text
from wordle_pipeline.wordlists.entries import Source
from wordle_pipeline.wordlists.javascript import is_javascript
from wordle_pipeline.wordlists.lists import WordLists, pair_up
from wordle_pipeline.wordlists.names import Role
from wordle_pipeline.wordlists.normalise import (
    WeightByWord,
    distinct_words,
    of_one_length,
    valid_entries,
)
from wordle_pipeline.wordlists.spelling import Spelling, make_spelling
from wordle_pipeline.wordlists.structured import parse_javascript, parse_json
from wordle_pipeline.wordlists.text import parse_text

_BUNDLED = {
    "original": ("original-guesses.txt", "original-solutions.txt"),
    "nyt-2022": ("nyt-guesses.txt", "nyt-2022-solutions.txt"),
    "nyt-2023": ("nyt-guesses.txt", "nyt-2023-solutions.txt"),
}
# The options that say where a list is.
LOCATIONS = ("guesses", "solutions", "exclude")
_JSON_START = re.compile(r"\s*[\[{]")


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """Which lists to read, and how. Each field is the command-line flag of the same name."""

    lists: BundledLists | None = None
    guesses: Location | None = None
    solutions: Location | None = None
    exact_guesses: bool = False
    length: int | None = None
    encoding: str | None = None
    column: str | None = None
    weight_column: str | None = None
    decimal: DecimalMark | None = None
    header: bool | None = None
    skip_invalid: bool = False
    letters: Letters = "grapheme"
    locale: str | None = None
    fold: str | None = None
    exclude: Location | None = None

    def __post_init__(self) -> None:
        # From here on, no URL holds its credentials.
        for name in LOCATIONS:
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, locate(given))
        if self.exclude == STDIN and STDIN in (self.guesses, self.solutions):
            raise InputError("Standard input can be read only once. Give --exclude a file.")

    @property
    def locations(self) -> list[Location]:
        return [given for name in LOCATIONS if (given := getattr(self, name)) is not None]

    @property
    def bundled(self) -> BundledLists | None:
        """The bundled lists in use, unless a file was given for either list."""
        if self.guesses is None and self.solutions is None:
            return checked(self.lists or "original", BundledLists, "lists")
        return None


def load_lists(options: ListOptions) -> WordLists:
    spelling = make_spelling(options.letters, options.locale, options.fold)
    guesses, solutions = _read_both(options, spelling)
    # Pair first, so that lists of different word lengths are refused before they are merged.
    lists = pair_up(guesses, solutions, spelling)
    missing = set() if options.exact_guesses else solutions.keys() - guesses.keys()
    if missing:
        added = counted(len(missing), "solution")
        notice(f"Added {added} to the guesses; --exact-guesses keeps the list as given.")
    if options.exclude:
        solutions = _without(solutions, options.exclude, spelling, options.encoding)
    if missing or options.exclude:
        return pair_up(guesses.keys() | missing, solutions, spelling)
    return lists


def parse_words(
    text: str, source: Source, spelling: Spelling, skip_invalid: bool = False
) -> WeightByWord:
    """The words in a file of any supported form, whatever their lengths."""
    if _JSON_START.match(text):
        entries = parse_json(text, source)
    elif is_javascript(text, source):
        entries = parse_javascript(text, source)
    else:
        entries = parse_text(text, source)
    valid = valid_entries(source.limited(entries), text, source, skip_invalid)
    return distinct_words(valid, spelling, source)


def read_word_file(path: Location, spelling: Spelling, encoding: str | None = None) -> list[str]:
    """The words in a file whose weights and word lengths do not matter. It may be empty."""
    source = Source(list_name(path), weight_column="none")
    return list(parse_words(read_text(path, encoding), source, spelling))


def _read_both(options: ListOptions, spelling: Spelling) -> tuple[WeightByWord, WeightByWord]:
    if not (name := options.bundled or options.lists):
        return _read_files(options, spelling)
    if options.guesses and options.solutions:
        raise InputError("Give either --lists or your own --guesses and --solutions, not both.")
    files = _BUNDLED[checked(name, BundledLists, "lists")]
    # Beside --lists, a file stands in for just its own list.
    guesses, solutions = (
        _parse_list(
            read_text(path, options.encoding), _source(path, role, options), spelling, options
        )
        if path
        else _read_bundled(file, spelling, options)
        for path, role, file in zip(
            (options.guesses, options.solutions), get_args(Role), files, strict=True
        )
    )
    return guesses, solutions


def _without(
    solutions: WeightByWord, path: Location, spelling: Spelling, encoding: str | None
) -> WeightByWord:
    """Lists of past answers outlive word lists, so a stranger in one is worth a notice only."""
    past = set(read_word_file(path, spelling, encoding))
    if not (left := {word: weight for word, weight in solutions.items() if word not in past}):
        raise InputError(f"{list_name(path)} excludes every solution. Check --exclude.")
    notice(f"{list_name(path)}: excluded {counted(len(solutions) - len(left), 'solution')}.")
    if unknown := sorted(past - solutions.keys()):
        notice(f"{list_name(path)}: not among the solutions, so ignored: {first_few(unknown)}.")
    return left


def _read_bundled(file: str, spelling: Spelling, options: ListOptions) -> WeightByWord:
    words = (Path(__file__).parent / "bundled" / file).read_text("utf-8").split()
    if spelling.fold:
        words = [spelling.normalise(word) for word in words]
    return of_one_length(dict.fromkeys(words), spelling, Source(file), options.length)


def _read_files(options: ListOptions, spelling: Spelling) -> tuple[WeightByWord, WeightByWord]:
    paths = [path for path in (options.guesses, options.solutions) if path is not None]
    # A file that serves as both is read once, as it may be a pipe.
    texts = {path: read_text(path, options.encoding) for path in dict.fromkeys(paths)}

    def read(path: Location, source: Source) -> WeightByWord:
        return _parse_list(texts[path], source, spelling, options)

    first, second = _source(paths[0], "guesses", options), _source(paths[-1], "solutions", options)
    read_alike = first == replace(second, role="guesses")
    guesses = read(paths[0], first)
    solutions = guesses if read_alike and not first.role_matters else read(paths[-1], second)
    if None not in guesses.values() and None in solutions.values():
        notice(f"{first.name}: its weights go unused, because only the solutions' weights count.")
    return guesses, solutions


def _parse_list(
    text: str, source: Source, spelling: Spelling, options: ListOptions
) -> WeightByWord:
    words = parse_words(text, source, spelling, options.skip_invalid)
    return of_one_length(words, spelling, source, options.length)


def _source(path: Location, role: Role, options: ListOptions) -> Source:
    columns = _for_role(options.column, role), _for_role(options.weight_column, role)
    return Source(list_name(path), role, *columns, options.header, options.decimal)


def _for_role(choice: str | None, role: Role) -> str | None:
    """`A` chooses for both lists; `A,B` chooses A for the guesses and B for the solutions."""
    if choice is None or "," not in choice:
        return choice
    return choice.split(",", 1)[role == "solutions"].strip() or None
