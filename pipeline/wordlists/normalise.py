"""From a file's entries to its set of valid words, all of one length."""

import json
from collections import defaultdict
from collections.abc import Sequence

from wordle_pipeline.errors import InputError, first_few
from wordle_pipeline.progress import counted
from wordle_pipeline.vocabulary import WORD_LENGTHS
from wordle_pipeline.wordlists.entries import Entry, Source, excerpt
from wordle_pipeline.wordlists.spelling import WORD_RULE, Spelling, is_word

# Each word with its weight, or with None where the list has no weights.
WeightByWord = dict[str, float | None]


def valid_entries(
    entries: Sequence[Entry], text: str, source: Source, skip_invalid: bool
) -> list[Entry]:
    """`text` is the file itself, in which to find entries that came without a line number."""
    valid: list[Entry] = []
    invalid: list[Entry] = []
    for entry in entries:
        (valid if entry.fault is None and is_word(entry.text) else invalid).append(entry)
    count = counted(len(invalid), "invalid entry", "invalid entries")
    if invalid and not skip_invalid:
        lines = [
            f"{source.place(entry.line or _find_line(entry, text))}: "
            f"{excerpt(entry.text)} {entry.fault or 'is not a word'}"
            for entry in invalid[:5]
        ]
        lines.append(f"{count} in all. {WORD_RULE} Mend the list, or pass --skip-invalid.")
        raise InputError("\n".join(lines))
    if invalid:
        source.notice(f"skipped {count}: {first_few([excerpt(e.text) for e in invalid])}.")
    return valid


def _find_line(entry: Entry, text: str) -> int | None:
    for spelling in (
        json.dumps(entry.text, ensure_ascii=False),
        json.dumps(entry.text),
        entry.text,
    ):
        if (at := text.find(spelling)) >= 0:
            return text.count("\n", 0, at) + 1
    return None


def distinct_words(entries: Sequence[Entry], spelling: Spelling, source: Source) -> WeightByWord:
    words: WeightByWord = {}
    conflicts = set()
    for text, line, weight, _ in entries:
        if spelling.locale is None and ("İ" in text or "I\u0307" in text):
            raise source.error(
                f"{excerpt(text)} has a dotted capital İ, so I may stand for i or for ı. "
                "Pass --locale tr for Turkish rules, or name another locale.",
                line,
            )
        word = spelling.normalise(text)
        if words.setdefault(word, weight) != weight:
            # The largest, rather than the first, so that order never matters.
            words[word] = max(words[word] or 0.0, weight or 0.0)
            conflicts.add(word)
    if len(words) < len(entries):
        source.notice(f"dropped {counted(len(entries) - len(words), 'duplicate')}.")
    if conflicts:
        source.notice(f"kept the largest of several weights for {first_few(sorted(conflicts))}.")
    return words


def of_one_length(
    words: WeightByWord, spelling: Spelling, source: Source, length: int | None
) -> WeightByWord:
    """Keep the words of `length` letters; without one, the list must have only one length."""
    if not words:
        raise source.error("the list is empty. Give a list that has at least one word.")
    by_length = defaultdict(list)
    for word in words:
        by_length[len(spelling.split(word))].append(word)
    census = first_few(
        [
            f"{counted(len(found), 'word')} of {counted(size, 'letter')} ({excerpt(found[0])})"
            for size, found in sorted(by_length.items())
        ],
        limit=40,
    )
    if length is None:
        if len(by_length) > 1:
            raise source.error(
                f"mixed word lengths: {census}. Mend the list, or keep one length with --length N. "
                "If it has a header or columns, pass --header or --column."
            )
        (length,) = by_length
    if length not in WORD_LENGTHS:
        raise source.error(f"the word length is {length}. Use words of 2 to 15 letters.")
    if length not in by_length:
        raise source.error(f"no word has {length} letters; found {census}. Change --length.")
    if dropped := len(words) - len(by_length[length]):
        source.notice(f"left out {counted(dropped, 'word')} of other lengths than {length}.")
    return {word: words[word] for word in by_length[length]}
