"""Reading word lists: the options that name them, and the checks that make their words playable.

`load_lists` reads files, and `lists_from_words` takes words given in Python.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from wordle_pipeline.base.errors import (
    Check,
    Choose,
    InputError,
    LeaveOut,
    Remedy,
    Use,
    excerpt,
    first_few,
)
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.options import option
from wordle_pipeline.base.text_files import TextFile, read_file
from wordle_pipeline.base.urls import STDIN, Location, locate
from wordle_pipeline.base.vocabulary import WORD_LENGTHS, BundledLists, DecimalMark, Letters
from wordle_pipeline.wordlists.bundles import bundled_list
from wordle_pipeline.wordlists.columns import Source
from wordle_pipeline.wordlists.forms import Entry, entries_in, records_of
from wordle_pipeline.wordlists.lists import (
    Role,
    WordLists,
    check_repeat_weight,
    pair_up,
)
from wordle_pipeline.wordlists.past_answers import PastAnswers
from wordle_pipeline.wordlists.spelling import Spelling, make_spelling

# Each word with its weight, or with None where the list has no weights.
WeightByWord = dict[str, float | None]

# The options that say where a list is.
LOCATIONS = ("guesses", "solutions", "exclude")

_OTHER_ENCODING = Choose("its encoding, such as cp1252,", "encoding"), "save it as UTF-8"
_MIXED_LENGTHS = (
    "fix the list",
    Choose("one length", "length"),
    Use("header", True, "if it has a header"),
    Choose("the column of words", "column"),
)
_BY_CODE_POINTS = Use("letters", "codepoint", "if each is a tile")


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """Which lists to read, and how."""

    lists: BundledLists | None = option(None, "Bundled lists: original, or nyt for today's game.")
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
    used_column: str | None = option(
        None, "The column that marks --exclude's used words, or 'none'.", "NAME"
    )

    def __post_init__(self) -> None:
        # From here on, no URL holds its credentials.
        for name in LOCATIONS:
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, locate(given))
        if self.exclude == STDIN and STDIN in (self.guesses, self.solutions):
            raise InputError(
                "Standard input can be read only once.", Choose("a file of past answers", "exclude")
            )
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
    missing = solutions.keys() - guesses.keys()
    if missing and not options.exact_guesses:
        notice(
            f"Added {counted(len(missing), 'solution')} to the guesses.",
            Use("exact_guesses", True, "to keep the list as given"),
        )
        lists = pair_up(guesses.keys() | missing, solutions, spelling)
    if spelling.fold:
        without_folds = replace(spelling, fold={})
        unfolded = {without_folds.normalise(entry.text) for entry in entries}
        lists = replace(lists, unfolded=tuple(sorted(unfolded)))
    lists = weigh(lists)
    if options.exclude is None:
        return lists
    past = PastAnswers(
        options.exclude, options.repeat_weight, options.used_column, options.encoding
    )
    return past.applied_to(lists)


def lists_from_words(
    guesses: Iterable[str], solutions: Iterable[str] | Mapping[str, float], spelling: Spelling
) -> WordLists:
    """Lists of exactly these words. The solutions may be a mapping from word to weight."""
    return pair_up(
        _given_words(guesses, "guesses", spelling),
        _given_words(solutions, "solutions", spelling),
        spelling,
    )


def _given_words(words: Iterable[str], role: Role, spelling: Spelling) -> WeightByWord:
    if isinstance(words, str):
        raise InputError(f"The {role} must be a collection of words, not one string.", "use a list")
    entries = []
    try:
        for word in words:
            text = spelling.word(word)
            weight = float(words[word]) if isinstance(words, Mapping) else None
            entries.append(Entry(text, weight=weight))
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"Give the {role} as words, or as words with numbers: {error}.") from None
    return _playable_words(entries, Source(f"The {role}", spelling), ["give words of one length"])


def _read_both(
    options: ListOptions, spelling: Spelling
) -> tuple[WeightByWord, WeightByWord, list[Entry]]:
    """The guesses, the solutions, and the entries that they came from."""
    paths = _paths(options)
    # A file is read once, as it may be a pipe.
    files: dict[Location, TextFile] = {}

    def read(role: Role) -> tuple[WeightByWord, list[Entry], bool]:
        path = paths[role]
        if path is None:
            bundle = options.lists or "original"
            source = Source(f"The {role} of {bundle}", spelling, length=options.length)
            weights = bundled_list(bundle, role)
            if _for_role(options.weight_column, role) == "none":
                weights = dict.fromkeys(weights)
            entries = [Entry(word, weight=weight) for word, weight in weights.items()]
            return _playable_words(entries, source), entries, False
        if path not in files:
            files[path] = read_file(path, options.encoding, _OTHER_ENCODING)
        source = _source(files[path], role, spelling, options)
        records = records_of(files[path], source)
        entries = entries_in(records)
        return _playable_words(entries, source), entries, records.has_two_lists

    solutions, solution_entries, is_by_role = read("solutions")
    is_one_file = paths["guesses"] is not None and paths["guesses"] == paths["solutions"]
    has_two_lists = is_by_role or "," in (options.column or "")
    if is_one_file and not has_two_lists:
        return solutions, solutions, solution_entries
    guesses, guess_entries, _ = read("guesses")
    return guesses, solutions, solution_entries + guess_entries


def _paths(options: ListOptions) -> dict[Role, Location | None]:
    """Where each list is, or None if it is a bundled one."""
    guesses, solutions = options.guesses, options.solutions
    if options.lists is None:
        # One list serves as both.
        return {"guesses": guesses or solutions, "solutions": solutions or guesses}
    if guesses and solutions:
        raise InputError(
            "Give either bundled lists or your own guesses and solutions, not both.",
            LeaveOut("lists"),
        )
    return {"guesses": guesses, "solutions": solutions}


def _for_role(choice: str | None, role: Role) -> str | None:
    """`A` chooses for both lists; `A,B` chooses A for the guesses and B for the solutions."""
    parts = (choice or "").split(",", 1)
    part = parts[0] if role == "guesses" else parts[-1]
    return part.strip() or None


def _source(file: TextFile, role: Role, spelling: Spelling, options: ListOptions) -> Source:
    return Source(
        file.name,
        spelling,
        role,
        column=_for_role(options.column, role),
        weight_column=_for_role(options.weight_column, role),
        header=options.header,
        decimal=options.decimal,
        length=options.length,
        skip_invalid=options.skip_invalid,
    )


# From entries to playable words


def _playable_words(
    entries: Sequence[Entry], source: Source, for_mixed_lengths: Sequence[Remedy] = _MIXED_LENGTHS
) -> WeightByWord:
    """The distinct words of `source.length` letters. Without that, all must have one length."""
    if not entries:
        raise source.error("the list is empty", "give a list that has at least one word")
    _check_capital_i(entries, source)
    words = _distinct_words(entries, source)
    by_length: dict[int, list[str]] = defaultdict(list)
    for word in words:
        by_length[len(source.spelling.split(word))].append(word)
    code_points = _length_in_code_points(entries, by_length, source.spelling)

    def error(cause: str, *remedies: Remedy) -> InputError:
        if code_points is None:
            return source.error(cause, *remedies)
        return source.error(f"{cause}. Every word has {code_points} code points", _BY_CODE_POINTS)

    if source.length is None and len(by_length) > 1:
        raise error(f"mixed word lengths: {_census(by_length)}", *for_mixed_lengths)
    length = next(iter(by_length)) if source.length is None else source.length
    if length not in WORD_LENGTHS:
        raise error(f"the word length is {length}", "use words of 2 to 15 letters")
    if length not in by_length:
        raise error(f"no word has {length} letters; found {_census(by_length)}", Check("length"))

    if code_points is not None:
        choice = f"read words of {length} tiles. Every word has {code_points} code points"
        source.tell(choice, _BY_CODE_POINTS)
    if dropped := len(words) - len(by_length[length]):
        source.tell(f"left out {counted(dropped, 'word')} of other lengths than {length}")
    return {word: words[word] for word in by_length[length]}


def _check_capital_i(entries: Sequence[Entry], source: Source) -> None:
    """One İ, even in a word that is dropped, puts each capital I that is kept in doubt."""
    if source.spelling.locale is not None:
        return
    dotted = [entry for entry in entries if "İ" in entry.text or "I\u0307" in entry.text]
    with_capital_i = (entry.text for entry in entries if "I" in entry.text or "İ" in entry.text)
    if dotted and any(map(source.keeps, with_capital_i)):
        raise source.error(
            f"{excerpt(dotted[0].text)} has a dotted capital İ, so I may stand for i or for ı",
            Use("locale", "tr", "for Turkish rules"),
            Choose("another language", "locale"),
            line=dotted[0].line,
        )


def _distinct_words(entries: Sequence[Entry], source: Source) -> WeightByWord:
    words: WeightByWord = {}
    conflicts = set()
    for entry in entries:
        word = source.spelling.normalise(entry.text)
        if word not in words:
            words[word] = entry.weight
        elif words[word] != entry.weight:
            # The largest, rather than the first, so that order never matters.
            words[word] = max(words[word] or 0.0, entry.weight or 0.0)
            conflicts.add(word)
    if len(words) < len(entries):
        source.tell(f"dropped {counted(len(entries) - len(words), 'duplicate')}")
    if conflicts:
        source.tell(f"kept the largest of several weights for {first_few(sorted(conflicts))}")
    return words


def _length_in_code_points(
    entries: Sequence[Entry], lengths: Iterable[int], spelling: Spelling
) -> int | None:
    """The number of code points that every word has, if that is not its length in letters.

    It is a sign of a game that gives each code point a tile, as Korean ones do.
    """
    counts = {len(entry.text) for entry in entries}
    if spelling.letters == "codepoint" or len(counts) > 1 or counts == set(lengths):
        return None
    return counts.pop()


def _census(by_length: Mapping[int, Sequence[str]]) -> str:
    counts = [
        f"{counted(len(words), 'word')} of {counted(length, 'letter')} ({excerpt(words[0])})"
        for length, words in sorted(by_length.items())
    ]
    return first_few(counts, limit=40)
