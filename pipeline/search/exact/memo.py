"""[The memo] A hash table in bounded memory, from keys of any length to values that are not 0.

Entries go into a circular *log*, so the oldest are the first to be lost, and a table of *slots*
points into it. An entry's *time* is how many integers had been written to the log before it, which
gives both its place and whether it has been overwritten. Keys are stored and compared whole, so a
hash collision can cost time but never change an answer.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.search.compiled import helper, small_helper
from wordle_pipeline.search.game import MEMO_BYTES, Indices

# Odd, with evenly mixed bits: 2**64 over the golden ratio, as a signed number.
_MIXER = 0x9E3779B97F4A7C15 - 2**64
# A key may take any of this many slots, which lie side by side.
_WAYS = 4
# A slot holds a *tag*, which is a few bits of the key's hash, to spare most visits to the log.
_TAG_BITS = 12
_TAG = 2**_TAG_BITS - 1
# Entries average about this many integers.
_ITEMS_PER_SLOT = 5


class Memo(NamedTuple):
    slots: Indices  # hash -> the time of an entry, and its tag
    log: Indices  # entries: a value, then a key
    clock: Indices  # one item: how many integers have been written to the log


def make_memo(solution_count: int) -> Memo:
    """A memo for subsets of so many solutions."""
    # Few solutions have few subsets worth keeping, and touching fresh memory takes time.
    items = min(MEMO_BYTES // 8, 4 * max(solution_count, 16) ** 3)
    slot_count = max(items // (1 + _ITEMS_PER_SLOT), _WAYS)
    log = np.zeros(items - slot_count, np.int64)
    # Starting a lap ahead makes the empty slots look like those of lost entries.
    return Memo(np.zeros(slot_count, np.int64), log, np.array([2 * len(log)]))


@helper
def recall(memo: Memo, key: Indices) -> int:
    """The value last stored for a key, or 0. A key's first item must settle its length."""
    slot, place = _find(memo, key, _hash(key))
    if place < 0:
        return 0
    value = int(memo.log[place])
    # An entry that is still of use moves to the front before the log comes round to it.
    if memo.clock[0] - (memo.slots[slot] >> _TAG_BITS) > len(memo.log) // 2:
        _append(memo, key, value, slot, memo.slots[slot] & _TAG)
    return value


@helper
def remember(memo: Memo, key: Indices, value: int) -> None:
    mixed = _hash(key)
    slot, place = _find(memo, key, mixed)
    if place >= 0:
        memo.log[place] = value
    elif len(key) < len(memo.log):
        _append(memo, key, value, slot, mixed & _TAG)


@small_helper
def _hash(key: Indices) -> int:
    mixed = 0
    for item in key:
        mixed = (mixed ^ item) * _MIXER
        mixed ^= mixed >> 29
    return mixed


@small_helper
def _find(memo: Memo, key: Indices, mixed: int) -> tuple[int, int]:
    """A key's slot and its place in the log, or else the slot to give up for it and -1."""
    first = (mixed >> 24 & 0xFFFFFFFF) * (len(memo.slots) // _WAYS) >> 32
    oldest = first * _WAYS
    for slot in range(first * _WAYS, (first + 1) * _WAYS):
        time = memo.slots[slot] >> _TAG_BITS
        if memo.slots[slot] & _TAG == mixed & _TAG and memo.clock[0] - time <= len(memo.log):
            place = time % len(memo.log)
            if _holds(memo.log, place + 1, key):
                return slot, place
        if memo.slots[slot] < memo.slots[oldest]:
            oldest = slot
    return oldest, -1


@small_helper
def _holds(log: Indices, start: int, key: Indices) -> bool:
    item = 0
    while item < len(key) and log[start + item] == key[item]:
        item += 1
    return item == len(key)


@helper
def _append(memo: Memo, key: Indices, value: int, slot: int, tag: int) -> None:
    place = memo.clock[0] % len(memo.log)
    # An entry never wraps round the end.
    if place + 1 + len(key) > len(memo.log):
        memo.clock[0] += len(memo.log) - place
        place = 0
    memo.log[place] = value
    for item in range(len(key)):
        memo.log[place + 1 + item] = key[item]
    memo.slots[slot] = memo.clock[0] << _TAG_BITS | tag
    memo.clock[0] += 1 + len(key)
