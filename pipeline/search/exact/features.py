"""Words as sets of features, as `scoring.modes` defines them.

A score says which of the guess's features the solution holds, so a guess *asks* about its features.
"""

import numpy as np

from wordle_pipeline.scoring.kernel import Integers
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.lanes import LANES
from wordle_pipeline.search.exact.sorting import sorted_pairs
from wordle_pipeline.search.game import Mask, Numbers


def features_of(words: Integers) -> Numbers:
    """Each word's features, numbered from zero without gaps.

    >>> features_of(np.array([[0, 1], [1, 0], [1, 1]])).tolist()
    [[0, 3, 4, 5], [1, 2, 5, 4], [1, 3, 5, 6]]
    """
    letters, length = words.astype(np.int64), words.shape[1]
    places = np.broadcast_to(np.arange(length), words.shape)
    earlier_copies = np.zeros_like(letters)
    for place in range(length):
        earlier_copies[:, place + 1 :] += words[:, place + 1 :] == words[:, place, None]
    kinds = np.hstack([places, length + earlier_copies])
    codes = kinds * (letters.max() + 1) + np.hstack([letters, letters])
    numbers = np.cumsum(np.bincount(codes.ravel()) > 0) - 1
    return np.asarray(numbers[codes], np.uint32)


@compiled
def undominated(features: Numbers, matters: Mask, guesses: Numbers) -> Mask:
    """Some guesses among which every one that asks about something that matters has a rival.

    A guess *dominates* another if it holds all of the other's features that matter. It then tells
    apart every two candidates that the other does.
    """
    # Those that ask the most go first, so that each need only be held against the ones kept.
    order = np.zeros((len(guesses), 2), np.int64)
    for number, guess in enumerate(guesses):
        order[number, 0] = number
        for slot in range(features.shape[1]):
            order[number, 1] += not matters[features[guess, slot]]
    order = sorted_pairs(order)

    kept = np.zeros(len(guesses), np.bool_)
    holders = np.zeros((len(matters), len(guesses) // LANES + 1), np.int64)
    rivals = np.zeros(holders.shape[1], np.int64)
    count = 0
    for number in order[:, 0]:
        guess, words = guesses[number], count // LANES + 1
        for word in range(words):
            rivals[word] = -1
        for slot in range(features.shape[1]):
            feature = features[guess, slot]
            if matters[feature]:
                for word in range(words):
                    rivals[word] &= holders[feature, word]
        any_rival = 0
        for word in range(words):
            any_rival |= rivals[word]
        if not any_rival:
            kept[number] = True
            for slot in range(features.shape[1]):
                holders[features[guess, slot], count // LANES] |= 1 << count % LANES
            count += 1
    return kept


def families_of(words: Integers) -> Numbers:
    """For each word and place, a number that it shares with the words that differ only there.

    >>> families_of(np.array([[0, 1], [1, 0], [1, 1]])).tolist()
    [[0, 3], [1, 4], [0, 4]]
    """
    families = np.empty(words.shape, np.uint32)
    for place in range(words.shape[1]):
        blanked, first = words.copy(), dict[bytes, int]()
        blanked[:, place] = 0
        numbers = enumerate(blanked, place * len(words))
        families[:, place] = [first.setdefault(word.tobytes(), n) for n, word in numbers]
    return families
