"""A file of games with no header. Each line has guesses, a label such as a date, or both."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from wordle_pipeline.query.games.columns import names_guesses
from wordle_pipeline.query.games.entries import Entry, Words
from wordle_pipeline.wordlists.records import Table, is_date, is_figure, is_month

# Enough for `Wednesday, 1 May 2024, Wordle 1,234 3/6`.
MOST_IN_A_LABEL = 12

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
    heading, heading_line = "", 0
    for place, (number, line) in enumerate(table.lines()):
        if place == 0 and names_guesses(line):
            continue
        label, rest = _label_and_rest(line, words, is_numbered)
        # The guesses have no other use for a #, so any starts a comment.
        rest, after = _rest_and_figures(rest.partition("#")[0], words)
        answer = _ANSWER.search(rest)
        guesses, patterns = words.in_cell(_ANSWER.sub(" ", rest))
        if label and not (guesses or patterns or answer):
            heading, heading_line = label, number
        if not (guesses or patterns or answer):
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
        elif is_figure(item) or _LOSS.match(item) or (end and _WEEKDAY.fullmatch(item)):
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
