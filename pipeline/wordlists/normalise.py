"""From a list's entries to its set of valid words, all of one length."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wordle_pipeline.base.errors import InputError, excerpt, first_few
from wordle_pipeline.base.progress import counted
from wordle_pipeline.base.vocabulary import WORD_LENGTHS
from wordle_pipeline.wordlists.fields import Entry
from wordle_pipeline.wordlists.source import Source
from wordle_pipeline.wordlists.spelling import RESERVED

# Each word with its weight, or with None where the list has no weights.
WeightByWord = dict[str, float | None]


def valid_entries(entries: Sequence[Entry], source: Source) -> list[Entry]:
    invalid = [entry for entry in entries if entry.fault]
    count = counted(len(invalid), "invalid entry", "invalid entries")
    if invalid and not source.skip_invalid:
        faults = (f"{source.place(e.line)}: {excerpt(e.text)} {e.fault}" for e in invalid[:5])
        remedy = source.advice or _remedy(invalid, len(entries), source)
        raise InputError("\n".join([*faults, f"{count} in all. {source.spelling.rule} {remedy}"]))
    if invalid:
        source.tell(f"skipped {count}: {first_few([excerpt(e.text) for e in invalid])}")
    return [entry for entry in entries if not entry.fault]


def _remedy(invalid: Sequence[Entry], count: int, source: Source) -> str:
    """Skipping is no remedy where it would lose most of the list."""
    texts = [entry.text for entry in invalid[:1000] if not source.is_word(entry.text)]
    odd = "".join(sorted({c for c in "".join(texts) + source.spelling.alphabet if not c.isalpha()}))
    is_alphabet = odd and odd.isprintable() and not {*odd} & {*RESERVED, " "}
    if texts and is_alphabet and all(map(replace(source.spelling, alphabet=odd).is_word, texts)):
        other = f" If those characters are tiles, pass --alphabet={shlex.quote(odd)}"
    else:
        other = " If only the start of each line is a word, pass --column 1." * (" " in odd)
    return f"Fix the list{', or pass --skip-invalid' * (2 * len(invalid) <= count)}.{other}"


def distinct_words(entries: Sequence[Entry], source: Source) -> WeightByWord:
    words: WeightByWord = {}
    conflicts = set()
    for text, _, weight, _ in entries:
        word = source.spelling.normalise(text)
        if words.setdefault(word, weight) != weight:
            # The largest, rather than the first, so that order never matters.
            words[word] = max(words[word] or 0.0, weight or 0.0)
            conflicts.add(word)
    if len(words) < len(entries):
        source.tell(f"dropped {counted(len(entries) - len(words), 'duplicate')}")
    if conflicts:
        source.tell(f"kept the largest of several weights for {first_few(sorted(conflicts))}")
    return words


def playable_words(entries: Sequence[Entry], source: Source) -> WeightByWord:
    """Keep the words of `source.length` letters; without that, there must be only one length."""
    if not entries:
        raise source.error("the list is empty", "Give a list that has at least one word.")
    _check_capital_i(entries, source)
    words, length, by_length = distinct_words(entries, source), source.length, defaultdict(list)
    for word in words:
        by_length[len(source.spelling.split(word))].append(word)
    sizes = [
        f"{counted(len(found), 'word')} of {counted(size, 'letter')} ({excerpt(found[0])})"
        for size, found in sorted(by_length.items())
    ]
    census = first_few(sizes, limit=40)
    points, *others = {len(entry.text) for entry in entries}
    is_by_points = (
        not others and by_length.keys() != {points} and source.spelling.letters != "codepoint"
    )
    by_points = f"Every word has {points} code points. If each is a tile, pass --letters codepoint."
    if length is None and len(by_length) > 1:
        remedy = "Fix the list, or pass --length N. For a header or columns, --header or --column."
        raise source.error(f"mixed word lengths: {census}", by_points if is_by_points else remedy)
    length = next(iter(by_length)) if length is None else length
    if length not in WORD_LENGTHS:
        remedy = by_points if is_by_points else "Use words of 2 to 15 letters."
        raise source.error(f"the word length is {length}", remedy)
    if length not in by_length:
        remedy = by_points if is_by_points else "Change --length."
        raise source.error(f"no word has {length} letters; found {census}", remedy)
    if is_by_points:
        source.tell(f"read words of {length} tiles. {by_points[:-1]}")
    if dropped := len(words) - len(by_length[length]):
        source.tell(f"left out {counted(dropped, 'word')} of other lengths than {length}")
    return {word: words[word] for word in by_length[length]}


def _check_capital_i(entries: Sequence[Entry], source: Source) -> None:
    """One İ, even in a word that is dropped, puts each capital I that is kept in doubt."""
    dotted = next((e for e in entries if "İ" in e.text or "I\u0307" in e.text), None)
    in_doubt = (e for e in entries if {"I", "İ"} & {*e.text} and source.keeps(e.text))
    if dotted and source.spelling.locale is None and any(in_doubt):
        cause = f"{excerpt(dotted.text)} has a dotted capital İ, so I may stand for i or for ı"
        remedy = "Pass --locale tr for Turkish rules, or name another locale."
        raise source.error(cause, remedy, dotted.line)
