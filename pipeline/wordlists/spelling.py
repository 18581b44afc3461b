"""What counts as a letter, and when two spellings are one word.

`sql/macros/spell.sql` does the same for words given in SQL, and a test holds the two together.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from wordle_pipeline.base.errors import Check, Choose, InputError, excerpt
from wordle_pipeline.base.vocabulary import WORD_LENGTHS, Letters, split_clues

# A spreadsheet would run a cell that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@")
# Clues, filters and the lists' own formats need these.
RESERVED = ':,;?"#|[]{}'

_MARKS = "|`*_~!<>\\()[]\"'“”‘’"
_SPOILER_TAG = regex.compile(r"[<\[]/?[\w-]{0,9}spoiler[>\]]", regex.IGNORECASE)
_GRAPHEME = regex.compile(r"\X")
_LOCALE = regex.compile(r"([a-z]{2,3})(?:[-_.][\w.-]+)?")


@dataclass(frozen=True)
class Spelling:
    """A dataset's rules for letters. They are stored with it and apply to every later query."""

    letters: Letters = "grapheme"
    locale: str | None = None
    fold: dict[str, str] = field(default_factory=dict)
    # The characters that are tiles, beside letters.
    alphabet: str = ""

    @property
    def rule(self) -> str:
        rule = "A word may hold letters, marks, and an inner apostrophe, hyphen or middle dot."
        if self.alphabet:
            rule += (
                f" It may also hold {self.alphabet} but not start with = + - or @, "
                "which a spreadsheet would run."
            )
        return rule

    @property
    def is_turkish(self) -> bool:
        """Whether I and ı are one letter, and İ and i another. Azerbaijani does the same."""
        return self.locale in ("tr", "az")

    @property
    def folds(self) -> list[tuple[str, str]]:
        """The folds in the order that they are tried: a letter before any that it contains."""
        return sorted(self.fold.items(), key=lambda rule: -len(rule[0]))

    def is_word(self, text: str) -> bool:
        if text.isascii() and text.isalpha():
            return True
        return self._word.fullmatch(text) is not None and not text.startswith(FORMULA_STARTS)

    def normalise(self, text: str) -> str:
        """
        >>> make_spelling(locale="tr").normalise("SINIR"), make_spelling(fold="é=e").normalise("É")
        ('sınır', 'e')
        """
        text = self._compose(text)
        if self.is_turkish:
            text = text.replace("I\u0307", "i").replace("İ", "i").replace("I", "ı")
        # Some letters have a composed form in lower case only.
        text = self._compose(text.lower())
        if self.fold:
            text = self._foldable.sub(lambda letter: self.fold[letter[0]], text)
        return text

    def split(self, word: str) -> Sequence[str]:
        """A word's letters: one for each tile."""
        if self.letters == "codepoint" or word.isascii():
            return word
        return _GRAPHEME.findall(word)

    def word(self, text: str) -> str:
        """Normalise a word that was typed, or refuse it."""
        if not isinstance(text, str) or not self.is_word(text.strip()):
            raise InputError(f"{excerpt(str(text))} is not a word. {self.rule}")
        return self.normalise(text.strip())

    def unmarked(self, text: str) -> str:
        """A word without the quotes or the marks that a chat puts round it, as round a spoiler.

        >>> [Spelling().unmarked(text) for text in ("||`PARSE`||", ">!clint!<", "**robin**")]
        ['PARSE', 'clint', 'robin']
        """
        return _SPOILER_TAG.sub("", text).strip(self._marks)

    def guesses_in(self, text: str) -> list[str]:
        """The words of a game as it was typed, with spaces, commas or arrows between them.

        >>> Spelling().guesses_in("parse, clint->groin → minor > robin")
        ['parse', 'clint', 'groin', 'minor', 'robin']
        """
        return split_clues(self.arrow.sub(" ", _SPOILER_TAG.sub(" ", text)))

    @cached_property
    def arrow(self) -> regex.Pattern[str]:
        """A mark that is one of the tiles is no arrow by itself."""
        marks = [f"{mark}\ufe0f?" for mark in "→⇒➡➔➜>" if mark not in self.alphabet]
        return regex.compile("|".join(["[-=]{1,2}>", *marks]))

    def same_length(self, guess: str, solution: str) -> tuple[Sequence[str], Sequence[str]]:
        """The letters of two typed words that can be scored against each other."""
        played, hidden = self.split(self.word(guess)), self.split(self.word(solution))
        if len(played) != len(hidden) or len(played) not in WORD_LENGTHS:
            raise InputError(
                f"{excerpt(guess)} has {len(played)} letters and {excerpt(solution)} has "
                f"{len(hidden)}.",
                "give two words of the same length, from 2 to 15",
            )
        return played, hidden

    @cached_property
    def _marks(self) -> str:
        return "".join(mark for mark in _MARKS if mark not in self.alphabet)

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        tile = r"\p{L}" + "".join(f"\\U{ord(character):08x}" for character in self.alphabet)
        run = rf"[{tile}][{tile}\p{{M}}]*+"
        return regex.compile(rf"{run}(?:['’\-‐·・]{run})*+")

    @cached_property
    def _foldable(self) -> regex.Pattern[str]:
        # With graphemes, an e that carries a mark is another letter, and a fold of e leaves it.
        whole = r"(?!\p{M})" if self.letters == "grapheme" else ""
        return regex.compile("|".join(regex.escape(letter) + whole for letter, _ in self.folds))

    def _compose(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self.letters == "grapheme" else text


def make_spelling(
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
    alphabet: str | None = None,
) -> Spelling:
    """Check the options as users write them: `locale="tr_TR"`, `fold="é=e,ς=σ"`."""
    language = None if locale is None else _parse_locale(locale)
    spelling = Spelling(letters, language, alphabet=_parse_alphabet(alphabet or ""))
    if fold:
        return replace(spelling, fold=_parse_folds(fold, spelling))
    return spelling


def can_be_tile(character: str) -> bool:
    return character.isprintable() and character != " " and character not in RESERVED


def _parse_locale(locale: str) -> str:
    match = _LOCALE.fullmatch(locale.lower())
    if match is None:
        raise InputError(
            f"The locale {locale!r} is not a language code.", Choose("one such as tr", "locale")
        )
    return match[1]


def _parse_alphabet(alphabet: str) -> str:
    tiles = sorted({character for character in alphabet if not character.isalpha()})
    for tile in tiles:
        if not can_be_tile(tile):
            raise InputError(
                f"An alphabet cannot hold {tile!r}: clues and lists use spaces and {RESERVED} as "
                "separators.",
                Choose("another character in its place", "alphabet"),
            )
    return "".join(tiles)


def _parse_folds(text: str, spelling: Spelling) -> dict[str, str]:
    folds: dict[str, str] = {}
    for rule in text.split(","):
        letter, target = _parse_fold(rule, spelling)
        if letter == target:
            continue
        if folds.setdefault(letter, target) != target:
            raise InputError(
                f"The folds give {letter!r} two meanings.", Choose("just one of them", "fold")
            )

    # Follow chains such as a=b,b=c to their end, so that folding twice changes nothing.
    def end_of_chain(letter: str) -> str:
        for _ in range(len(folds) + 1):
            if letter not in folds:
                return letter
            letter = folds[letter]
        raise InputError(
            f"The folds lead from {letter!r} back to itself.", Choose("one direction", "fold")
        )

    return {letter: end_of_chain(letter) for letter in sorted(folds)}


def _parse_fold(rule: str, spelling: Spelling) -> tuple[str, str]:
    def is_letter(side: str) -> bool:
        # It is tried between two letters, where a hyphen or an apostrophe is one too.
        return len(spelling.split(side)) == 1 and spelling.is_word(f"a{side}a")

    sides = [spelling.normalise(side.strip()) for side in rule.split("=")]
    if len(sides) != 2 or not all(map(is_letter, sides)):
        raise InputError(
            f"The fold {rule!r} needs one letter on each side, as in é=e,ς=σ.", Check("fold")
        )
    letter, target = sides
    if target.startswith(FORMULA_STARTS):
        raise InputError(
            f"The fold {rule!r} could start a word with {target}.",
            Choose("the other direction", "fold"),
        )
    return letter, target
