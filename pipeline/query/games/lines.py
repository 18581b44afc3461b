"""A file of games with no header. Each line has guesses, a label such as a date, or both."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from wordle_pipeline.base.errors import excerpt
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.text_files import error_in
from wordle_pipeline.query.games.entries import Entry, Words
from wordle_pipeline.query.games.names import names_guesses
from wordle_pipeline.wordlists.records import Table, is_date, is_figure, is_month

# Enough for `Wednesday, 1 May 2024, Wordle 1,234 3/6`.
MOST_IN_A_LABEL = 12
# A heading and a rule for each of the most games that a file can hold.
MAX_WORDLESS = 150_000

_ITEM = re.compile(r"[^\s,;]+")
_WEEKDAY = re.compile(r"(?i)(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\W?")
_DAY = re.compile(r"(?i)[0-3]?\d(st|nd|rd|th)?")
_LOSS = re.compile(r"(?i)\bX/\d")
_ANSWER = re.compile(r"(?i)\b(?:answer|solution)(?: was)?[\s:=]+([^\s,;]+)")
_TURN = re.compile(r"(?i)(.*?)[\s,;]*(?:guess|turn|try|row)? ?(?<![^\s,;])(\d\d?)[.):]?")
# These are words, but before a number they are part of a label.
_COUNTED = ("guess", "round", "board")


def entries_in_lines(table: Table, words: Words) -> Iterator[Entry]:
    """`others` holds each one's label. A label by itself is that of the lines below it."""
    # Where lines are numbered, the `march` in `3 march robin` is a guess and not a month.
    starts = (line.split() for _, line in table.sample_lines())
    is_numbered = any(
        _DAY.fullmatch(first) and words.is_guess(second) and not is_month(second)
        for first, second in (start[:2] for start in starts if len(start) > 1)
    )
    heading, heading_line, wordless = "", 0, 0
    for place, (number, line) in enumerate(table.lines()):
        if place == 0 and _is_title(line, words):
            notice(f"{table.file.name}: read {excerpt(line.strip())} as a title.")
            continue
        label, rest = _label_and_rest(line, words, is_numbered)
        # The guesses have no other use for a #, so any starts a comment.
        rest, after = _rest_and_figures(rest.partition("#")[0], words)
        answer = _ANSWER.search(rest)
        guesses, patterns = words.in_cell(_ANSWER.sub(" ", rest))
        if not (guesses or patterns or answer):
            if label:
                heading, heading_line = label, number
            wordless += 1
            if wordless > MAX_WORDLESS:
                cause = f"over the limit of {MAX_WORDLESS:,} lines with no guesses"
                raise error_in(table.file.name, cause, "check that it is the right file")
            continue
        own = label or (after if is_date(after) else "")
        yield Entry(
            number,
            guesses,
            patterns,
            solution=words.lists.spelling.unmarked(answer[1]) if answer else "",
            others=[own or heading],
            is_lost=_LOSS.search(f"{heading} {label} {after}") is not None,
            key=[str(heading_line or ""), own],
        )


def number_turns(entries: Sequence[Entry]) -> None:
    """If each line is one guess, and the labels end in numbers that count turns, take them so."""
    guesses = [entry for entry in entries if entry.guesses]
    found = [match for entry in guesses if (match := _TURN.fullmatch(entry.key[1]))]
    if len(found) < len(guesses) or any(len(entry.guesses) > 1 for entry in guesses):
        return
    if any(is_month(item) for match in found for item in match[1].split()[-1:]):
        return
    turns = [int(match[2]) for match in found]
    if 2 in turns and all(turn in (1, before + 1) for before, turn in pairwise([0, *turns])):
        for entry, match, turn in zip(guesses, found, turns, strict=True):
            entry.turn, entry.key, entry.others = turn, [entry.key[0], match[1]], [match[1]]


def part_solutions(games: Sequence[Entry], turns: int) -> None:
    """If each won game ends with its solution twice, the last word of every line is no guess."""
    won = [game for game in games if len(game.guesses) <= turns]
    if won and all(len(game.guesses) > 1 and game.guesses[-1] == game.guesses[-2] for game in won):
        for game in games:
            game.solution = game.guesses.pop()


def _is_title(line: str, words: Words) -> bool:
    """Such as `Guesses`, `My Wordle log`, or names of columns with just spaces between them."""
    items = _ITEM.findall(line)
    others = [item for item in items if not (names_guesses(item) or item.lower() == "games")]
    is_prose = len(items) > 1 and all(map(str.isalpha, items))
    return names_guesses(line) or (is_prose and not any(map(words.could_be_word, others)))


def _label_and_rest(line: str, words: Words, is_numbered: bool) -> tuple[str, str]:
    """A label comes before the first word, and ends in a number or a part of a date."""
    matches = list(islice(_ITEM.finditer(line), MOST_IN_A_LABEL))
    items = ["", *(words.lists.spelling.unmarked(match[0]).rstrip(":") for match in matches), ""]
    end = 0
    for match, before, item, after in zip(matches, items, items[1:], items[2:], strict=False):
        follows_a_day = _DAY.fullmatch(before) and not is_numbered
        if is_month(item) and (follows_a_day or _DAY.fullmatch(after)):
            end = match.end()
        elif item.lower() in _COUNTED and not before and is_figure(after):
            continue
        elif words.could_be_word(item) or words.are_in(item):
            break
        elif is_figure(item) or _LOSS.match(item) or _WEEKDAY.fullmatch(item):
            end = match.end()
        elif item.startswith("#") or words.pattern(match[0]):
            break
    return line[:end].strip(" \t:"), line[end:]


def _rest_and_figures(text: str, words: Words) -> tuple[str, str]:
    """Part the guesses from any date or score that follows them."""
    end = len(text)
    for match in reversed(list(_ITEM.finditer(text))[-MOST_IN_A_LABEL:]):
        item = words.lists.spelling.unmarked(match[0])
        is_label = is_figure(item) or is_month(item) or _LOSS.match(item)
        if words.could_be_word(item) or words.pattern(item) or not is_label:
            break
        end = match.start()
    return text[:end], text[end:]
