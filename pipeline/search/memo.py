"""A hash table, of bounded size, of what the optimal search has learnt about each position.

Keys are stored and compared whole, so a hash collision can cost time but never change an answer.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.game import MEMO_BYTES, Indices, Mask

Key = NDArray[np.uint64]

# Odd, with evenly mixed bits: 2**64 over the golden ratio.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_PER_ENTRY = 2


class Memo(NamedTuple):
    slots: NDArray[np.int32]  # hash -> entry, or 0 for none
    keys: Key  # entry -> key
    facts: Indices  # entry -> (cost, guess)
    used: Indices  # how many entries are taken, as an array so that compiled code can change it
    row_words: int
    legal_words: int


def make_memo(row_count: int, legal_count: int) -> Memo:
    """A memo for subsets of `row_count` solutions, with masks of `legal_count` guesses.

    Where the legal guesses never change, pass a `legal_count` of 0 to leave them out of the keys.
    """
    row_words, legal_words = -(-row_count // 64), -(-legal_count // 64)
    key_words = 1 + row_words + legal_words
    entry_bytes = 8 * (key_words + 2) + 4 * _SLOTS_PER_ENTRY
    # Most buckets are tiny, and clearing a full-sized table would take longer than solving them.
    capacity = max(2, min(MEMO_BYTES // entry_bytes, max(row_count, 16) ** 3))
    return Memo(
        slots=np.zeros(_SLOTS_PER_ENTRY * capacity, np.int32),
        keys=np.empty((capacity, key_words), np.uint64),
        facts=np.empty((capacity, 2), np.int64),
        used=np.zeros(1, np.int64),
        row_words=row_words,
        legal_words=legal_words,
    )


@compiled
def key_of(memo: Memo, rows: Indices, legal: Mask, turns: int) -> Key:
    """All that a position's cost depends on: the turns left, candidates and legal guesses."""
    key = np.zeros(1 + memo.row_words + memo.legal_words, np.uint64)
    # Each guess worth making rules out a candidate, so turns beyond their number change nothing.
    key[0] = min(turns, len(rows))
    for row in rows:
        key[1 + row // 64] |= np.uint64(1) << np.uint64(row % 64)
    # Column c goes to bit c // n of word c % n, an order that lets the inner loop vectorise.
    packed = key[1 + memo.row_words :]
    for bit in range(64 if len(packed) else 0):
        run = legal[bit * len(packed) : (bit + 1) * len(packed)]
        for word in range(len(run)):
            packed[word] |= np.uint64(run[word]) << np.uint64(bit)
    return key


@compiled
def recall(memo: Memo, key: Key) -> tuple[int, int]:
    """The cost and guess last stored for a position. The cost is 0 if there are none."""
    entry = memo.slots[_slot(memo, key)]
    return (memo.facts[entry, 0], memo.facts[entry, 1]) if entry else (0, 0)


@compiled
def remember(memo: Memo, key: Key, cost: int, guess: int) -> None:
    # When full, start afresh: the search has moved on from most of what the table holds.
    if memo.used[0] + 1 == len(memo.keys):
        memo.slots.fill(0)
        memo.used[0] = 0
    slot = _slot(memo, key)
    if not memo.slots[slot]:
        memo.used[0] += 1
        memo.slots[slot] = memo.used[0]
        for word in range(len(key)):
            memo.keys[memo.used[0], word] = key[word]
    memo.facts[memo.slots[slot], 0] = cost
    memo.facts[memo.slots[slot], 1] = guess


@compiled
def _slot(memo: Memo, key: Key) -> int:
    """The slot that holds a key, or else the empty one where it belongs."""
    mixed = np.uint64(0)
    for word in key:
        mixed = (mixed ^ word) * _MIXER
        mixed ^= mixed >> np.uint64(32)
    slot = int(np.int64(mixed >> np.uint64(1))) % len(memo.slots)
    while memo.slots[slot] and not _holds(memo.keys, memo.slots[slot], key):
        slot = (slot + 1) % len(memo.slots)
    return slot


@compiled
def _holds(keys: Key, entry: int, key: Key) -> bool:
    word = 0
    while word < len(key) and keys[entry, word] == key[word]:
        word += 1
    return word == len(key)
