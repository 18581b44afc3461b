import numba
import numpy as np
import pytest

from wordle_pipeline.search.exact import memo
from wordle_pipeline.search.exact.memo import make_memo, recall, remember

pytestmark = pytest.mark.slow


@numba.njit
def exchange(table, key, value):
    """Look a key up, and then store a value for it unless that is 0."""
    found = recall(table, key)
    if value:
        remember(table, key, value)
    return found


def key_of(number):
    length = 2 + number % 3
    return np.array([length, *[7] * (length - 2), number])


def test_keys_that_share_a_slot_and_a_tag_are_told_apart(monkeypatch):
    # With one set of slots, about one look-up in a thousand meets another key's tag.
    monkeypatch.setattr(memo, "MEMO_BYTES", 250)
    table = make_memo(100)
    for number in range(1, 30_000):
        assert exchange(table, key_of(number), number) == 0
        assert exchange(table, key_of(number), 0) == number


def test_an_entry_in_use_outlives_the_others(monkeypatch):
    monkeypatch.setattr(memo, "MEMO_BYTES", 100_000)
    table = make_memo(100)
    exchange(table, key_of(1), 11)
    exchange(table, key_of(2), 22)
    misses = 0
    for number in range(3, 10_000):
        exchange(table, key_of(number), number)
        if not exchange(table, key_of(1), 0):
            misses += 1
            exchange(table, key_of(1), 11)
    assert misses < 3
    assert exchange(table, key_of(2), 0) == 0


def test_a_key_longer_than_the_log_is_not_kept(monkeypatch):
    monkeypatch.setattr(memo, "MEMO_BYTES", 250)
    table, key = make_memo(100), np.full(100, 100)
    exchange(table, key, 5)
    assert exchange(table, key, 0) == 0
