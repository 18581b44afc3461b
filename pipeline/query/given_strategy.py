"""Someone's strategy, read from a file and checked."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline.base.errors import InputError, first_few
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.base.text_files import TextFile
from wordle_pipeline.base.vocabulary import split_clues
from wordle_pipeline.query.no_fit import explain_no_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.store.tables import arrow_table
from wordle_pipeline.wordlists.spelling import Spelling

POLICY = "file"


class Line(NamedTuple):
    number: int
    guesses: list[str]
    # In an indented tree, the pattern that each guess is said to get.
    patterns: list[str]


def given_games(question: Question, file: TextFile) -> pa.Table:
    """Rows of `strategy_games`."""
    question.check_unsolved()
    if not question.lists.solutions:
        raise InputError(explain_no_fit(question, offer_all_words=False))
    whole, spelling = Question(question.reader).lists, question.lists.spelling
    lines = list(_lines(file, spelling, whole.word_length))
    if not lines:
        raise InputError(f"{file.name} has no games. Give one a line, with its solution last.")
    # The games may start with the clues' guesses, or leave them out as `--export` does.
    before = [spelling.word(clue.partition(":")[0]) for clue in question.clues]
    is_whole = lines[0].guesses[:1] == before[:1]
    solutions, candidates = set(whole.solutions), set(question.lists.solutions)
    games, choices = dict[str, list[str]](), dict[tuple[str, ...], tuple[str, int]]()
    for line in lines:
        with _at(file, line.number):
            for word in line.guesses:
                if word not in whole.guess_numbers:
                    question.reader.check_guess(word)
            if (solution := line.guesses[-1]) not in solutions:
                raise InputError(
                    f"the game ends in {solution!r}, which is not a solution in this dataset. "
                    "Check the line, and --name."
                )
            if is_whole and solution not in candidates:
                continue
            if solution not in candidates:
                raise InputError(f"{solution!r} does not fit {question.text}. Check --after.")
            if is_whole and line.guesses[: len(before)] != before:
                raise InputError(f"the game must start with {' '.join(before)}. Check --after.")
            clues = _clues(line, spelling)
            games[solution] = game = line.guesses[len(before) * is_whole :]
            check_legal([*before, *game], solution, len(before), question.mode, spelling)
            for turn, word in enumerate(line.guesses):
                other, where = choices.setdefault(clues[:turn], (word, line.number))
                if other != word:
                    seen = f"after {' '.join(clues[:turn])}" if turn else "first"
                    raise InputError(
                        f"it plays {word} {seen}, where line {where} plays {other}. A strategy "
                        "cannot know the solution, so make them agree."
                    )
    if missing := sorted(candidates - games.keys()):
        raise InputError(
            f"{file.name} has no game for {counted(len(missing), 'solution')}: {first_few(missing)}"
            ". Add them, or check --name. For a tree that starts from some clues, give --after."
        )
    if others := sum(line.guesses[-1] not in candidates for line in lines):
        notice(f"{file.name}: passed over {counted(others, 'game')} that --after rules out.")
    rows = [(game[0], POLICY, question.mode, word, game) for word, game in sorted(games.items())]
    return arrow_table(question.reader.schema["strategy_games"], rows)


def _lines(file: TextFile, spelling: Spelling, length: int) -> Iterator[Line]:
    """A line that starts with a pattern and its turn, such as BYBBB3, goes on from the last."""
    guesses, patterns = list[str](), list[str]()
    for number, text in enumerate(file.text.split("\n"), start=1):
        items = split_clues(text.partition("#")[0].replace('"', " "))
        with _at(file, number):
            for place, item in enumerate(items):
                if not (mark := re.fullmatch(rf"([BYG]{{{length}}})(\d{{1,6}})", item.upper())):
                    guesses, patterns = ([*guesses], patterns) if place else ([], [])
                    guesses.append(spelling.word(item))
                elif not 0 < (turn := int(mark[2])) <= len(guesses) or (
                    place and turn != len(guesses)
                ):
                    raise InputError(f"{item} follows no guess of turn {turn}. Is a line missing?")
                else:
                    guesses, patterns = guesses[:turn], [*patterns[: turn - 1], mark[1]]
            if items and patterns and patterns[len(guesses) - 1 :] != ["G" * length]:
                raise InputError("the game does not end all green. Is the line cut short?")
        if items:
            yield Line(number, guesses, patterns)


def _clues(line: Line, spelling: Spelling) -> tuple[str, ...]:
    *earlier, solution = line.guesses
    if solution in earlier:
        raise InputError(f"the game goes on after {solution} has won it. Put the solution last.")
    patterns = [reference.marks(*map(spelling.split, (word, solution))) for word in line.guesses]
    for word, stated, pattern in zip(line.guesses, line.patterns, patterns, strict=False):
        if stated != pattern:
            raise InputError(
                f"{word} against {solution} gives {pattern}, not {stated}. Check both."
            )
    return tuple(map(":".join, zip(line.guesses, patterns, strict=True)))


def check_legal(game: list[str], solution: str, first: int, mode: Mode, spelling: Spelling) -> None:
    """Of a game's guesses, from some turn on."""
    words, hidden = list(map(spelling.split, game)), spelling.split(solution)
    for turn in range(first, len(game) * (mode != Mode.NORMAL)):
        for earlier in range(turn):
            if not mode.allows_after(words[earlier], hidden, words[turn]):
                clue = f"{game[earlier]}:{reference.marks(words[earlier], hidden)}"
                raise InputError(
                    f"{game[turn]} is illegal in {mode} mode after {clue}. Check --mode."
                )


@contextmanager
def _at(file: TextFile, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{file.name}, line {line}: {error}") from None
