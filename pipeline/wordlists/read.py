"""Reading the lists that the options name: decode, parse, normalise."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from wordle_pipeline.errors import InputError
from wordle_pipeline.progress import counted, notice
from wordle_pipeline.vocabulary import BundledLists, DecimalMark, Letters, checked
from wordle_pipeline.wordlists.decode import read_text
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
_JSON_START = re.compile(r"\s*[\[{]")


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """Which lists to read, and how. Each field is the command-line flag of the same name."""

    lists: BundledLists | None = None
    guesses: Path | None = None
    solutions: Path | None = None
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

    @property
    def bundled(self) -> BundledLists | None:
        """The bundled lists in use, unless files were given."""
        if self.guesses is None and self.solutions is None:
            return checked(self.lists or "original", BundledLists, "lists")
        if self.lists is not None:
            raise InputError("Give either --lists or your own --guesses and --solutions, not both.")
        return None


def load_lists(options: ListOptions) -> WordLists:
    spelling = make_spelling(options.letters, options.locale, options.fold)
    if options.bundled:
        guesses, solutions = (
            _read_bundled(f, spelling, options) for f in _BUNDLED[options.bundled]
        )
    else:
        guesses, solutions = _read_files(options, spelling)
    # Pair first, so that lists of different word lengths are refused before they are merged.
    lists = pair_up(guesses, solutions, spelling)
    missing = solutions.keys() - guesses.keys()
    if options.exact_guesses or not missing:
        return lists
    added = counted(len(missing), "solution")
    notice(f"Added {added} to the guesses; --exact-guesses keeps the list as given.")
    return pair_up(guesses.keys() | missing, solutions, spelling)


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


def read_word_file(path: Path, spelling: Spelling, encoding: str | None = None) -> list[str]:
    """The words in a file whose weights and word lengths do not matter. It may be empty."""
    source = Source(str(path), weight_column="none")
    return list(parse_words(read_text(path, encoding), source, spelling))


def _read_bundled(file: str, spelling: Spelling, options: ListOptions) -> WeightByWord:
    words = (Path(__file__).parent / "bundled" / file).read_text("utf-8").split()
    if spelling.fold:
        words = [spelling.normalise(word) for word in words]
    return of_one_length(dict.fromkeys(words), spelling, Source(file), options.length)


def _read_files(options: ListOptions, spelling: Spelling) -> tuple[WeightByWord, WeightByWord]:
    paths = [path for path in (options.guesses, options.solutions) if path is not None]
    # A file that serves as both is read once, as it may be a pipe.
    texts = {path: read_text(path, options.encoding) for path in dict.fromkeys(paths)}

    def source(path: Path, role: Role) -> Source:
        columns = _for_role(options.column, role), _for_role(options.weight_column, role)
        return Source(str(path), role, *columns, options.header, options.decimal)

    def read(path: Path, source: Source) -> WeightByWord:
        words = parse_words(texts[path], source, spelling, options.skip_invalid)
        return of_one_length(words, spelling, source, options.length)

    first, second = source(paths[0], "guesses"), source(paths[-1], "solutions")
    read_alike = first == replace(second, role="guesses")
    guesses = read(paths[0], first)
    solutions = guesses if read_alike and not first.role_matters else read(paths[-1], second)
    if None not in guesses.values() and None in solutions.values():
        notice(f"{paths[0]}: its weights go unused, because only the solutions' weights count.")
    return guesses, solutions


def _for_role(choice: str | None, role: Role) -> str | None:
    """`A` chooses for both lists; `A,B` chooses A for the guesses and B for the solutions."""
    if choice is None or "," not in choice:
        return choice
    return choice.split(",", 1)[role == "solutions"].strip() or None
