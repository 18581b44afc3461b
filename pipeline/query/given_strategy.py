"""Someone's strategy, read from a file and checked."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline.base.answers import Answer, Note, Topic
from wordle_pipeline.base.errors import InputError, first_few
from wordle_pipeline.base.progress import counted
from wordle_pipeline.base.remedies import Check, Choose
from wordle_pipeline.base.text_files import TextFile, lines_of
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.no_fit import check_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.modes import check_legal
from wordle_pipeline.store.tables import arrow_table
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling

POLICY = "file"
# These two are above anything that an export can put in a file of 64 MB. Only an indented tree,
# whose lines leave out what they share, can hold so many guesses.
MAX_LINE = 1_000_000
MAX_GUESSES = 25_000_000
# Room in one game for fixed words, and for other guesses that tell nothing.
SPARE_GUESSES = 100


class Line(NamedTuple):
    number: int
    guesses: list[str]
    # In an indented tree, the pattern that each guess is said to get.
    patterns: list[str]


class Mark(NamedTuple):
    """In an indented tree, a pattern and its turn, such as BYBBB3."""

    pattern: str
    turn: int


@dataclass(slots=True)
class Decision:
    """What a strategy plays after some clues, and the first line to say so."""

    guess: str
    line: int
    # What follows each pattern that the guess can get.
    after: dict[str, "Decision"] = field(default_factory=dict)


def given_games(question: Question, file: TextFile) -> Answer[pa.Table]:
    """Rows of `strategy_games`."""
    question.check_unsolved()
    check_fit(question)
    whole, spelling = Question(question.reader).lists, question.lists.spelling
    before = [clue.guess for clue in question.clues]
    lines = _lines(file, whole, len(before) + _longest_useful_game(whole) + SPARE_GUESSES)
    first = next(lines, None)
    if first is None:
        raise InputError(f"{file.name} has no games. Give one a line, with its solution last.")
    # The games may start with the clues' guesses, or leave them out as an export does.
    is_whole = first.guesses[:1] == before[:1]
    start = len(before) if is_whole else 0

    solutions, candidates = set(whole.solutions), set(question.lists.solutions)
    # The root of the tree. The opener follows no guess, and so is filed under an empty pattern.
    root: dict[str, Decision] = {}
    checked: dict[str, Line] = {}
    passed_over = 0
    for line in chain([first], lines):
        solution = line.guesses[-1]
        same = checked.get(solution)
        if same and (same.guesses, same.patterns) == (line.guesses, line.patterns):
            continue
        with _at(file, line.number):
            for word in line.guesses:
                if word not in whole.guess_numbers:
                    question.reader.check_guess(word)
            if solution not in solutions:
                raise InputError(
                    f"the game ends in {solution!r}, which is not a solution in this dataset.",
                    "check the line",
                    Check("name"),
                )
            if is_whole and solution not in candidates:
                passed_over += 1
                continue
            if solution not in candidates:
                raise InputError(f"{solution!r} does not fit {question.text}.", Check("after"))
            if is_whole and line.guesses[:start] != before:
                raise InputError(f"the game must start with {' '.join(before)}.", Check("after"))
            patterns = _patterns(line, spelling)
            game = [*before, *line.guesses[start:]]
            check_legal(game, solution, len(before), question.mode, spelling.split)
            _add_to_tree(root, line, patterns)
            checked[solution] = line

    if missing := sorted(candidates - checked.keys()):
        lacks = f"{counted(len(missing), 'solution')}: {first_few(missing)}"
        raise InputError(
            f"{file.name} has no game for {lacks}.",
            "add them",
            Check("name"),
            Choose("the clues that it starts from", "after"),
        )
    notes = []
    if passed_over:
        text = f"{file.name}: passed over {counted(passed_over, 'game')} that the clues rule out."
        notes.append(Note(text, topic=Topic.SKIPPED))
    rows = [
        (line.guesses[start], POLICY, question.mode, solution, line.guesses[start:])
        for solution, line in sorted(checked.items())
    ]
    return Answer(arrow_table("strategy_games", rows), notes)


def _longest_useful_game(lists: WordLists) -> int:
    """A bound on the length of any game in which every guess tells something.

    Such a guess rules out a candidate. It also settles whether the solution has some feature: a
    letter in a place, or a certain number of copies of a letter.
    """
    alphabet = {letter for word in lists.solutions for letter in lists.spelling.split(word)}
    return min(len(lists.solutions), 2 * lists.word_length * len(alphabet))


def _lines(file: TextFile, lists: WordLists, longest_game: int) -> Iterator[Line]:
    """A line that starts with a mark goes on from that turn of the line before."""
    mark_form = re.compile(rf"([BYG]{{{lists.word_length}}})(\d{{1,6}})")
    all_green = "G" * lists.word_length

    # A strategy uses few words many times, and this lets its games share one copy of each.
    @cache
    def read(item: str) -> Mark | str:
        if match := mark_form.fullmatch(item.upper()):
            return Mark(match[1], int(match[2]))
        return lists.spelling.word(item)

    guesses: list[str] = []
    patterns: list[str] = []
    total = 0
    for number, text in enumerate(lines_of(file, MAX_LINE), start=1):
        items = split_clues(text.partition("#")[0].replace('"', " "))
        if not items:
            continue
        with _at(file, number):
            if not isinstance(read(items[0]), Mark):
                guesses, patterns = [], []
            for place, item in enumerate(items):
                value = read(item)
                if isinstance(value, str):
                    guesses.append(value)
                    continue
                turn = value.turn
                may_go_back = place == 0
                if not (0 < turn <= len(guesses) and (may_go_back or turn == len(guesses))):
                    raise InputError(f"{item} follows no guess of turn {turn}. Is a line missing?")
                del guesses[turn:]
                del patterns[turn - 1 :]
                patterns.append(value.pattern)
            if len(guesses) > longest_game:
                raise InputError(
                    f"the game has {len(guesses):,} guesses, over the limit of {longest_game:,} "
                    "for this dataset. Give one game a line, with no needless guesses."
                )
            if patterns and patterns[len(guesses) - 1 :] != [all_green]:
                raise InputError("the game does not end all green. Is the line cut short?")
            total += len(guesses)
            if total > MAX_GUESSES:
                raise InputError(
                    f"the games so far are over the limit of {MAX_GUESSES:,} guesses in all. Give "
                    "each solution one game, with no needless guesses."
                )
        yield Line(number, guesses.copy(), patterns.copy())


def _patterns(line: Line, spelling: Spelling) -> list[str]:
    """What each guess gets, which must be what the line says if it says anything."""
    *earlier, solution = line.guesses
    if solution in earlier:
        raise InputError(f"the game goes on after {solution} has won it. Put the solution last.")
    hidden = spelling.split(solution)
    patterns = [reference.marks(spelling.split(word), hidden) for word in line.guesses]
    for word, stated, pattern in zip(line.guesses, line.patterns, patterns, strict=False):
        if stated != pattern:
            raise InputError(
                f"{word} against {solution} gives {pattern}, not {stated}. Check both."
            )
    return patterns


def _add_to_tree(root: dict[str, Decision], line: Line, patterns: list[str]) -> None:
    """Games with the same clues so far must play the same word next."""
    decisions, last_pattern = root, ""
    for turn, word in enumerate(line.guesses):
        if last_pattern not in decisions:
            decisions[last_pattern] = Decision(word, line.number)
        decision = decisions[last_pattern]
        if decision.guess != word:
            clues = map(":".join, zip(line.guesses[:turn], patterns, strict=False))
            seen = f"after {' '.join(clues)}" if turn else "first"
            raise InputError(
                f"it plays {word} {seen}, where line {decision.line} plays {decision.guess}. A "
                "strategy cannot know the solution, so make them agree."
            )
        decisions, last_pattern = decision.after, patterns[turn]


@contextmanager
def _at(file: TextFile, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.after(f"{file.name}, line {line}:") from None
