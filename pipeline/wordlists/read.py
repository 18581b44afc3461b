"""Reading the lists that the options name: decode, parse, normalise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from wordle_pipeline.base.errors import InputError, first_few
from wordle_pipeline.base.options import option
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.text_files import file_name, read_file
from wordle_pipeline.base.urls import STDIN, Location, locate
from wordle_pipeline.base.vocabulary import BundledLists, DecimalMark, Letters
from wordle_pipeline.wordlists.bundle import bundled_file, bundled_words
from wordle_pipeline.wordlists.fields import Entry, entries_of
from wordle_pipeline.wordlists.lists import WordLists, check_repeat_weight, pair_up
from wordle_pipeline.wordlists.names import Role, names_words
from wordle_pipeline.wordlists.normalise import WeightByWord, playable_words, valid_entries
from wordle_pipeline.wordlists.source import Source
from wordle_pipeline.wordlists.spelling import Spelling, make_spelling

# The options that say where a list is.
LOCATIONS = ("guesses", "solutions", "exclude")
_ENCODING = "Name its encoding with --encoding, such as --encoding cp1252, or save it as UTF-8."


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """Which lists to read, and how."""

    lists: BundledLists | None = option(None, "Bundled lists. The default is original.")
    guesses: Location | None = option(None, "Your guesses: a file, a URL, or - for stdin.", "FILE")
    solutions: Location | None = option(None, "Your solutions. One list serves as both.", "FILE")
    exact_guesses: bool = option(False, "Do not add the solutions to the guesses.")
    length: int | None = option(None, "Keep only the words of N letters.", "N")
    encoding: str | None = option(None, "The encoding of lists that are not Unicode.", "NAME")
    column: str | None = option(None, "The column or array of words. A,B: one a list.", "NAME")
    weight_column: str | None = option(None, "The column of weights, or 'none'.", "NAME")
    decimal: DecimalMark | None = option(None, "The weights' decimal mark, as in 1.234.")
    header: bool | None = option(None, "Whether the first row is a header.")
    skip_invalid: bool = option(False, "Drop entries that are not words.")
    letters: Letters = option("grapheme", "What makes one tile.")
    locale: str | None = option(None, "Lower-case by this language's rules, such as tr.", "CODE")
    fold: str | None = option(None, "Letters to treat as equal, such as é=e.", "A=B,...")
    exclude: Location | None = option(None, "Past answers, which stay only as guesses.", "FILE")
    alphabet: str | None = option(None, "More tiles, such as digits.", "CHARACTERS")
    repeat_weight: float | None = option(
        None, "Keep --exclude's words, at this share of their weight.", "SHARE"
    )

    def __post_init__(self) -> None:
        # From here on, no URL holds its credentials.
        for name in LOCATIONS:
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, locate(given))
        if self.exclude == STDIN and STDIN in (self.guesses, self.solutions):
            raise InputError("Standard input can be read only once. Give --exclude a file.")
        check_repeat_weight(self.repeat_weight, self.exclude is not None)

    @property
    def locations(self) -> list[Location]:
        return [given for name in LOCATIONS if (given := getattr(self, name)) is not None]

    @property
    def bundled(self) -> BundledLists | None:
        """The bundled lists in use, unless a file was given for either list."""
        if self.guesses is None and self.solutions is None:
            return self.lists or "original"
        return None


def load_lists(
    options: ListOptions, weigh: Callable[[WordLists], WordLists] = lambda lists: lists
) -> WordLists:
    """`weigh` is given the lists before any past answers are dealt with."""
    spelling = make_spelling(options.letters, options.locale, options.fold, options.alphabet)
    guesses, solutions, entries = _read_both(options, spelling)
    # Pair first, so that lists of different word lengths are refused before they are merged.
    lists = pair_up(guesses, solutions, spelling)
    if not options.exact_guesses and (missing := solutions.keys() - guesses.keys()):
        added = counted(len(missing), "solution")
        notice(f"Added {added} to the guesses; --exact-guesses keeps the list as given.")
        lists = pair_up(guesses.keys() | missing, solutions, spelling)
    if spelling.fold:
        unfolded = map(replace(spelling, fold={}).normalise, (entry.text for entry in entries))
        lists = replace(lists, unfolded=tuple(sorted(set(unfolded))))
    lists = weigh(lists)
    return _without_past(lists, options.exclude, options) if options.exclude else lists


def _without_past(lists: WordLists, path: Location, options: ListOptions) -> WordLists:
    past = read_past_answers(path, lists, options.encoding)
    facts: dict[str, Any] = {"unfolded": lists.unfolded, "past_answers": len(past)}
    name, listed = file_name(path), counted(len(past), "solution")
    if (share := options.repeat_weight) is not None:
        notice(f"{name}: kept {listed}, at {share:g} of their weight.")
        lists, past = lists.with_repeats(past, share), set()
    elif len(past) == len(lists.solutions):
        raise InputError(f"{name} excludes every solution. Check --exclude.")
    else:
        notice(f"{name}: excluded {listed}.")
    solutions = zip_longest(lists.solutions, lists.weights or ())
    left = {word: weight for word, weight in solutions if word not in past}
    return replace(pair_up(lists.guesses, left, lists.spelling), **facts)


def read_past_answers(path: Location, lists: WordLists, encoding: str | None = None) -> set[str]:
    """Such a file outlives the word lists, so a stranger in it is worth a notice only."""
    known, advice = {*lists.guesses, *lists.solutions}, "Save just the words, one a line, as UTF-8."
    source = Source(
        file_name(path), lists.spelling, weight_column="none", advice=advice, known=known
    )
    entries = valid_entries(entries_of(read_file(path, encoding, advice).text, source)[0], source)
    words = {lists.spelling.normalise(entry.text) for entry in entries}
    is_just_a_header = len({entry.line for entry in entries}) == 1 and any(map(names_words, words))
    if words and words.isdisjoint(known) and not is_just_a_header:
        cause = f"holds no word of this dataset, but only {first_few(sorted(words))}"
        raise source.error(cause, f"Check that it is the right file. {advice}")
    if unknown := sorted(words.difference(lists.solutions)):
        source.tell(f"not among the solutions, so ignored: {first_few(unknown)}")
    return words.difference(unknown)


def _read_both(
    options: ListOptions, spelling: Spelling
) -> tuple[WeightByWord, WeightByWord, list[Entry]]:
    """The guesses, the solutions, and the entries that they came from."""
    bundle, alone = options.bundled or options.lists, options.guesses or options.solutions
    if bundle and options.guesses and options.solutions:
        raise InputError("Give either --lists or your own --guesses and --solutions, not both.")
    words: dict[Role, WeightByWord] = {}
    entries: list[Entry] = []
    # A file is read once, as it may be a pipe.
    texts: dict[Location, str] = {}
    for role in ("solutions", "guesses"):
        # Beside --lists, a file stands in for just its own list. Otherwise one serves as both.
        if bundle and getattr(options, role) is None:
            source = Source(bundled_file(bundle, role), spelling, length=options.length)
            listed = list(map(Entry, bundled_words(bundle, role)))
        else:
            path: Location = getattr(options, role) or alone or ""
            source = _source(path, role, spelling, options)
            texts[path] = texts.get(path) or read_file(path, options.encoding, _ENCODING).text
            listed, is_by_role = entries_of(texts[path], source)
            listed = valid_entries(listed, source)
        words[role] = playable_words(listed, source)
        entries += listed
        is_one_file = not bundle and (options.guesses or alone) == (options.solutions or alone)
        if is_one_file and not is_by_role and "," not in (options.column or ""):
            break
    return words.get("guesses", words["solutions"]), words["solutions"], entries


def _source(path: Location, role: Role, spelling: Spelling, options: ListOptions) -> Source:
    def for_role(choice: str | None) -> str | None:
        """`A` chooses for both lists; `A,B` chooses A for the guesses and B for the solutions."""
        parts = (choice or "").split(",", 1)
        return parts[-1 if role == "solutions" else 0].strip() or None

    names = "header", "decimal", "length", "skip_invalid"
    flags = {name: getattr(options, name) for name in names}
    columns = for_role(options.column), for_role(options.weight_column)
    return Source(file_name(path), spelling, role, *columns, **flags)
