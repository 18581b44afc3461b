"""Check a certificate of optimal Wordle play:  python -I check.py FOLDER

It needs NumPy and Numba, and trusts nothing in the folder. The exit status is 0 if all holds.

THE GAME. `claim.json` lists the guesses and the solutions. A strategy plays one game for each
solution, and each guess of a game costs that solution's weight. A game that is not won within
`max_guesses` is lost. If losses are allowed, it counts as one guess more than the limit, and also
costs its weight times a price that is above any total of guesses. So the least cost has the fewest
losses, and then the fewest guesses. If they are not, it costs IMPOSSIBLE.

WHAT IS CLAIMED. `totals` and `losses` give the least cost from some openers, with null for
IMPOSSIBLE. With `best` N, no other opener costs less than the N-th best of those.

UPPER BOUNDS. `trees.json` has a strategy for each total. `cost_of_tree` plays it.

LOWER BOUNDS. `argument.npz` is a list of claims, each about one position: "with these candidates,
these legal guesses and so many turns, every strategy costs at least this". A candidate is a
solution that is still possible. A guess sorts the candidates into buckets, one for each score.
`first_unproven_guess` checks a claim by going through every legal guess, as the first of a
strategy. There are three rules.

1. Counting. The first guess wins only if it is the solution. Its score puts each other candidate in
   a bucket, and the second guess wins at most one of each bucket, at best the heaviest. The others
   need three guesses or more.
2. Citing. Take some candidates of one bucket. After the first guess, their games are a strategy for
   them alone. So they cost that guess, plus at least the bound of any claim about them that has one
   turn fewer and allows every guess that is still legal. Rule 1 then counts the other candidates.
3. Skipping. A guess that can neither win nor tell any candidates apart need not be tried. Leaving
   it out makes no game longer and no guess illegal, and a candidate is always legal instead.

A claim rests only on claims with fewer turns, so the argument cannot be circular, and its claims
can be checked in any order. The openers' bounds then follow by rules 1 and 2.

`check`, just below, names the steps. The sections after it take them in the same order.
"""

import hashlib
import io
import json
import math
import os
import re
import reprlib
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

# Above every real cost, and small enough that adding two such never overflows 64 bits.
IMPOSSIBLE = 2**61 - 1
# Stands for no claim, guess, place or letter.
NONE = -1
MODES = ["normal", "hard", "strict"]
NORMAL, HARD, STRICT = range(3)
GREY, YELLOW, GREEN = range(3)

Array = np.typing.NDArray[Any]
Json = dict[str, Any]
# A string if each letter is one code point, and otherwise a list of the letters.
Word = Sequence[str]
# Takes the number of each task's first claim and passes it on, perhaps showing the progress.
Watcher = Callable[[range], Iterable[int]]
Function = TypeVar("Function", bound=Callable[..., Any])


def check(folder: Path, threads: int, watch: Watcher) -> list[str]:
    """Return what was verified, in lines. Raise RefusedError at the first thing that fails."""
    # Step 1. Read the files.
    statement = read_json(folder / "claim.json")
    check_fields(statement)
    trees = read_json(folder / "trees.json")
    check_totals_have_trees(statement, trees)
    stored = unpack_arrays(read_bytes(folder / "argument.npz"))

    # Step 2. Set up the game, with no help from whoever wrote them.
    words = read_words(statement)
    game = make_game(statement, words)

    # Step 3. Upper bounds: each total is reached by its tree.
    costs = check_totals(statement, trees, game, words)
    cost_to_beat = 0
    if statement["best"] is not None:
        cost_to_beat = sorted(costs.values())[statement["best"] - 1]

    # Step 4. Lower bounds: if the argument's claims hold, no strategy does better. And they hold.
    argument = read_argument(game, stored)
    check_openers(game, argument, words, costs, cost_to_beat)
    require(np.array_equal(stored["seal"], seal(statement)), "claim.json has been altered")
    check_claims(game, argument, words, threads, watch)

    # Step 5. Say what has been proven, and of which game.
    return describe_game(statement) + describe_results(statement, game, costs, cost_to_beat)


class RefusedError(Exception):
    """The certificate does not prove what it claims."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise RefusedError(complaint)


def compiled(function: Function) -> Function:
    """Never cached, so that what runs is what you read here."""
    return cast(Function, numba.njit(nogil=True)(function))


# STEP 1. THE FILES. They are only ever data, and each is measured before it is parsed.

MB = 2**20
MOST_FILE_BYTES = {"claim.json": 64 * MB, "trees.json": 256 * MB, "argument.npz": 256 * MB}
# Once parsed, a JSON value takes up to 25 times the room that it has in the file.
MOST_JSON_VALUES = {"claim.json": 10_000_000, "trees.json": 40_000_000}
MOST_UNPACKED_BYTES = 512 * MB
# For each of the scores, the features and the argument, in memory.
MOST_TABLE_BYTES = 4096 * MB
MOST_WORDS = 2_000_000
MOST_WEIGHT = 10**18

GAME_FIELDS = ("guesses", "solutions", "weights", "mode", "max_guesses", "allow_losses")
FIELDS = (*GAME_FIELDS, "totals", "losses", "best")
ARRAYS = ("parent", "guess", "witness", "place", "bound", "size", "citing", "cited", "seal")


def read_bytes(path: Path) -> bytes:
    try:
        require(path.is_file(), f"{path.name} is missing")
        check_file_size(path.name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise RefusedError(f"{path.name} cannot be read: {error.strerror}") from None


def check_file_size(name: str, size: int) -> None:
    most = MOST_FILE_BYTES[name]
    require(size <= most, f"{name} is too large: the limit is {most // MB} MB")


def check_json_size(name: str, data: bytes) -> None:
    # Every value but the outermost comes after one of these marks.
    values = sum(data.count(mark) for mark in (b",", b"[", b":"))
    most = MOST_JSON_VALUES[name]
    require(values <= most, f"{name} is too large: the limit is {most:,} values")


def read_json(path: Path) -> Json:
    data = read_bytes(path)
    check_json_size(path.name, data)
    try:
        contents = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"{path.name} cannot be read: {error}") from None
    require(isinstance(contents, dict), f"{path.name} is not a JSON object")
    return cast(Json, contents)


def unpack_arrays(data: bytes) -> dict[str, Array]:
    # Each entry of a zip archive has this mark, and just to list millions would take gigabytes.
    require(data.count(b"PK\x01\x02") <= 1000, "argument.npz has too many entries")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_archive(archive)
            return {name: read_array(archive, name) for name in ARRAYS}
    except RefusedError:
        raise
    except Exception as error:  # A damaged archive can raise errors of nearly any class.
        raise RefusedError(f"argument.npz cannot be read: {error!s:.200}") from None


def check_archive(archive: zipfile.ZipFile) -> None:
    entries = archive.infolist()
    require(
        sum(entry.file_size for entry in entries) <= MOST_UNPACKED_BYTES,
        f"argument.npz is too large: the limit is {MOST_UNPACKED_BYTES // MB} MB, unpacked",
    )
    # With any other method, Python would unpack more than the size that an entry states.
    methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    require(
        all(entry.compress_type in methods for entry in entries),
        "argument.npz is not compressed in the way that NumPy does it",
    )


def read_array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(f"{name}.npy") as file:
        array: Array = np.lib.format.read_array(file, allow_pickle=False)
    is_integers = array.dtype.kind in "iu" and np.can_cast(array.dtype, np.int64)
    require(is_integers and array.ndim == 1, f"`{name}` is not a list of whole numbers")
    return array


def is_whole(value: object, least: int, most: float = math.inf) -> bool:
    """JSON's true and 7.0 do not count, though Python takes them to equal 1 and 7."""
    return type(value) is int and least <= value <= most


def check_fields(statement: Json) -> None:
    """That `claim.json` has the right form. Its words are left to step 2."""
    require(statement.keys() == set(FIELDS), f"claim.json must have just {', '.join(FIELDS)}")

    for field in ("guesses", "solutions"):
        is_list = isinstance(statement[field], list) and len(statement[field]) > 0
        require(is_list, f"`{field}` must be a list of words")
    first_word = statement["guesses"][0]
    require(is_word(first_word) and 2 <= len(first_word) <= 15, "words must have 2 to 15 letters")
    check_list_sizes(len(statement["guesses"]), len(statement["solutions"]), len(first_word))

    weights = statement["weights"]
    if weights is not None:
        is_one_each = isinstance(weights, list) and len(weights) == len(statement["solutions"])
        require(is_one_each, "`weights` must be null, or have a weight for each solution")
        are_whole = all(is_whole(weight, 0, MOST_WEIGHT) for weight in weights)
        require(are_whole, f"each weight must be a whole number from 0 to {MOST_WEIGHT:,}")
        require(any(weights), "the weights are all zero")

    require(statement["mode"] in MODES, f"`mode` must be one of {', '.join(MODES)}")
    require(is_whole(statement["max_guesses"], 1), "`max_guesses` must be a whole number from 1 up")
    require(isinstance(statement["allow_losses"], bool), "`allow_losses` must be true or false")

    totals, losses, best = statement["totals"], statement["losses"], statement["best"]
    require(isinstance(totals, dict) and totals, "`totals` must give some openers' totals")
    if statement["allow_losses"]:
        is_one_each = isinstance(losses, dict) and losses.keys() == totals.keys()
        require(is_one_each, "`losses` must name the same openers as `totals`")
    else:
        require(losses is None, "`losses` must be null, as no losses are allowed")
    is_a_count = best is None or is_whole(best, 1, len(totals))
    require(is_a_count, "`best` must be null, or from 1 to the number of totals")


def check_list_sizes(guess_count: int, solution_count: int, length: int) -> None:
    too_large = f"lists of {guess_count:,} guesses and {solution_count:,} solutions are too large"
    require(
        guess_count + solution_count <= MOST_WORDS,
        f"{too_large}: the limit is {MOST_WORDS:,} words",
    )
    require(
        guess_count * solution_count * score_type(length).itemsize <= MOST_TABLE_BYTES,
        f"{too_large}: the limit is {MOST_TABLE_BYTES // MB:,} MB of scores",
    )


def check_totals_have_trees(statement: Json, trees: Json) -> None:
    for opener, total in statement["totals"].items():
        if total is not None:
            require(opener in trees, f"{opener:.60} has a total but no tree")
    for opener in trees:
        has_total = statement["totals"].get(opener) is not None
        require(has_total, f"{opener:.60} has a tree but no total")


def seal(statement: Json) -> Array:
    """Ties an argument to its `claim.json`, so that even a harmless change to that is noticed."""
    text = json.dumps(statement, sort_keys=True)
    return np.frombuffer(hashlib.sha256(text.encode()).digest(), np.uint8)


# STEP 2. THE GAME. Guesses and solutions are numbered by their places in their lists.


class Words(NamedTuple):
    guesses: list[str]
    solutions: list[str]
    numbers: dict[str, int]  # word -> its number as a guess
    letters: Array  # (guess, place) -> a number for the letter


class Game(NamedTuple):
    scores: Array  # (solution, guess) -> the colours, as a number in base 3
    letters: Array  # (solution, place) -> a number for the letter
    guess_of: Array  # solution -> the same word as a guess
    features: Array  # guess -> its features, which `features_of` explains
    holders: Array  # feature -> the set of guesses that have it, with a bit for each
    mode: int
    weights: Array  # solution -> its weight, in units
    unit: int  # the weights' greatest common divisor, which is taken out to keep costs small
    loss: int  # the price of a loss, or 0 if none is allowed
    turns: int


def is_word(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(letter, str) for letter in value)
    return isinstance(value, str)


def read_words(statement: Json) -> Words:
    guesses, solutions = statement["guesses"], statement["solutions"]
    length = len(guesses[0])
    for word in chain(guesses, solutions):
        if not is_word(word) or len(word) != length:
            raise RefusedError(f"{reprlib.repr(word)} is not a word of {length} letters")

    alphabet = sorted(set(chain.from_iterable(guesses)))
    for letter in alphabet:
        # The hashes use white space to part letters and words, and UTF-8 has no surrogates.
        is_letter = re.fullmatch(r"[^\s\ud800-\udfff]+", letter)
        require(is_letter, f"{letter!r:.60} cannot be a letter")

    guess_names = ["".join(word) for word in guesses]
    solution_names = ["".join(word) for word in solutions]
    numbers = {name: number for number, name in enumerate(guess_names)}
    require(len(numbers) == len(guesses), "a guess is listed twice")
    require(len(set(solution_names)) == len(solutions), "a solution is listed twice")
    for name, word in zip(solution_names, solutions, strict=True):
        is_guess = name in numbers and list(guesses[numbers[name]]) == list(word)
        require(is_guess, f"the solution {name:.60} is not a guess")

    letter_numbers = {letter: number for number, letter in enumerate(alphabet)}
    letters = np.fromiter((letter_numbers[each] for each in chain.from_iterable(guesses)), np.int32)
    return Words(guess_names, solution_names, numbers, letters.reshape(-1, length))


def make_game(statement: Json, words: Words) -> Game:
    # By rule 3, each guess after the opener rules out a candidate. More turns would go unused.
    turns = min(statement["max_guesses"], len(words.solutions) + 1)

    whole_weights = statement["weights"] or [1] * len(words.solutions)
    unit = math.gcd(*whole_weights)
    weights = [weight // unit for weight in whole_weights]
    most_guesses = sum(weights) * (turns + 1)
    loss = most_guesses + 1 if statement["allow_losses"] else 0
    # These are Python's integers, which cannot overflow. After this test, no cost can in 64 bits.
    highest_cost = most_guesses + sum(weights) * loss
    require(highest_cost < IMPOSSIBLE, "the weights are too large: a cost could reach 2**61")

    features = features_of(words.letters)
    holders = holders_of(features)

    guess_of = np.array([words.numbers[name] for name in words.solutions])
    solution_letters = words.letters[guess_of]
    length = words.letters.shape[1]
    scores = np.empty((len(words.solutions), len(words.guesses)), score_type(length))
    fill_in_scores(words.letters, solution_letters, scores)

    return Game(
        scores=scores,
        letters=solution_letters,
        guess_of=guess_of,
        features=features,
        holders=holders,
        mode=MODES.index(statement["mode"]),
        weights=np.array(weights, np.int64),
        unit=unit,
        loss=loss,
        turns=turns,
    )


def score_type(length: int) -> np.dtype[Any]:
    return np.min_scalar_type(3**length)


@compiled
def fill_in_scores(guesses: Array, solutions: Array, scores: Array) -> None:
    """Greens come first. Then each yellow, from left to right, uses up a letter of the solution."""
    length = guesses.shape[1]
    unmatched = np.empty(length, np.int64)
    for solution in range(len(solutions)):
        for guess in range(len(guesses)):
            for place in range(length):
                is_green = guesses[guess, place] == solutions[solution, place]
                unmatched[place] = NONE if is_green else solutions[solution, place]

            score = 0
            for place in range(length):
                letter = guesses[guess, place]
                colour = GREEN if letter == solutions[solution, place] else GREY
                for other_place in range(length):
                    if colour == GREY and unmatched[other_place] == letter:
                        colour = YELLOW
                        unmatched[other_place] = NONE
                score = 3 * score + colour
            scores[solution, guess] = score


def features_of(letters: Array) -> Array:
    """Number each word's features, of which every letter gives it two.

    One is the letter in its place ("e comes third"), and the other is which copy of that letter it
    is ("there is a second e"). The colours show exactly which of a guess's features the solution
    has.
    """
    length = letters.shape[1]
    earlier_copies = np.zeros_like(letters)
    for place in range(length):
        for earlier in range(place):
            earlier_copies[letters[:, earlier] == letters[:, place], place] += 1

    # Even codes for the one kind and odd codes for the other, so that no two features share one.
    in_place = 2 * (letters * length + np.arange(length, dtype=np.int32))
    as_copy = 2 * (letters * length + earlier_copies) + 1
    codes = np.hstack([in_place, as_copy])
    # Number only the codes that occur, from 0 up.
    return np.searchsorted(np.unique(codes), codes)


def holders_of(features: Array) -> Array:
    """For each feature, the set of guesses that have it, in the form that `contains` reads."""
    feature_count = int(features.max()) + 1
    bytes_per_set = (len(features) + 7) // 8
    require(
        feature_count * bytes_per_set <= MOST_TABLE_BYTES,
        f"the alphabet is too large: the limit is {MOST_TABLE_BYTES // MB:,} MB of features",
    )
    holders = np.zeros((feature_count, bytes_per_set), np.uint8)
    guesses = np.arange(len(features))
    bits = (1 << (guesses % 8)).astype(np.uint8)
    for feature_of_each_guess in features.T:
        np.bitwise_or.at(holders, (feature_of_each_guess, guesses // 8), bits)
    return holders


@compiled
def contains(guess_set: Array, guess: int) -> bool:
    """A set of guesses has a bit for each, eight to a byte."""
    return bool((guess_set[guess >> 3] >> (guess & 7)) & 1)


@compiled
def narrow(game: Game, legal: Array, guess: int, solution: int) -> None:
    """Keep in the set `legal` the guesses that stay legal after one is played against a solution.

    In hard mode they must have the features that the solution was shown to have. In strict mode
    they must also lack those that it was shown to lack.
    """
    if game.mode == NORMAL:
        return
    for feature in game.features[guess]:
        holders = game.holders[feature]
        if contains(holders, game.guess_of[solution]):
            for byte in range(len(legal)):
                legal[byte] &= holders[byte]
        elif game.mode == STRICT:
            for byte in range(len(legal)):
                legal[byte] &= ~holders[byte]


@compiled
def price(weight: int, guesses: int, turns: int, loss: int) -> int:
    """The least that games of some weight cost if they need so many guesses, in so many turns."""
    if guesses <= turns:
        return weight * guesses
    if loss == 0:
        return IMPOSSIBLE
    return weight * (turns + 1 + loss)


def losses_and_total(game: Game, cost: int) -> tuple[int, int]:
    """The two figures that make up a cost, in the weights of `claim.json`."""
    if game.loss == 0:
        return 0, cost * game.unit
    losses, total = divmod(cost, game.loss)
    return losses * game.unit, total * game.unit


# STEP 3. UPPER BOUNDS.


def check_totals(statement: Json, trees: Json, game: Game, words: Words) -> dict[str, int]:
    """Return the cost that is claimed for each opener, once its tree has been seen to reach it."""
    costs = {}
    for opener, stated_total in statement["totals"].items():
        require(opener in words.numbers, f"the opener {opener:.60} is not a guess")
        if stated_total is None:
            require(game.loss == 0, f"{opener:.60} needs a total, as losses are allowed")
            costs[opener] = IMPOSSIBLE
            continue

        cost = cost_of_tree(game, words, opener, trees[opener])
        losses, total = losses_and_total(game, cost)
        stated_losses = statement["losses"][opener] if statement["allow_losses"] else 0
        require(
            is_whole(stated_total, total, total) and is_whole(stated_losses, losses, losses),
            f"the total of {opener:.60} is wrong: its tree gives {describe_cost(game, cost)}",
        )
        costs[opener] = cost
    return costs


def cost_of_tree(game: Game, words: Words, opener: str, tree: Any) -> int:
    """The cost of a strategy, which is given as the guesses of each solution's game."""
    is_one_each = isinstance(tree, list) and len(tree) == len(words.solutions)
    require(is_one_each, f"the tree from {opener:.60} must have one game for each solution")

    # A strategy cannot see the solution, so games that have had the same scores must play the same
    # guess next. Such games are at the same node of the tree. Node 0 is the start.
    guess_at = {0: opener}
    child_of: dict[tuple[int, int], int] = {}
    cost = 0
    for solution, played in enumerate(tree):
        name = words.solutions[solution]
        this_game = f"the game from {opener:.60} for {name:.60}"
        require(
            isinstance(played, list) and played[-1:] == [name], f"{this_game} does not end in it"
        )
        require(len(played) <= game.turns or game.loss > 0, f"{this_game} is too long")

        node = 0
        legal = np.full_like(game.holders[0], 0xFF)
        for word in played:
            if not isinstance(word, str):
                raise RefusedError(f"{this_game} has a guess that is not a string")
            guess = words.numbers.get(word, NONE)
            if guess == NONE or not contains(legal, guess):
                raise RefusedError(f"{this_game} may not play {word:.60}")
            if guess_at.setdefault(node, word) != word:
                raise RefusedError(f"{this_game} leaves the tree at {word:.60}")
            narrow(game, legal, guess, solution)
            score = int(game.scores[solution, guess])
            node = child_of.setdefault((node, score), len(child_of) + 1)

        cost += price(int(game.weights[solution]), len(played), game.turns, game.loss)
    return cost


# STEP 4. LOWER BOUNDS.

# These arrays mostly rise, so the file has the steps between their values, which compress better.
STORED_AS_STEPS = ("parent", "guess", "citing", "cited")
CLAIMS_PER_TASK = 250


class Argument(NamedTuple):
    """Claim 0 stands for the start of the game. Each other is about a position after a clue.

    Its candidates are those of its parent that fit the clue. If it has a `place`, they are only
    those that also match its witness in every other place, as batch, catch and hatch match.
    """

    parent: Array  # claim -> the one whose position the clue is played in
    guess: Array  # claim -> the clue's guess
    witness: Array  # claim -> a solution that gives the clue's score
    place: Array  # claim -> NONE, or the one place where its candidates may differ from the witness
    bound: Array  # claim -> what its position costs at least
    citing: Array  # citation -> the claim that makes it times the number of guesses, plus the guess
    cited: Array  # citation -> the claim that it cites
    starts: Array  # claim -> where its candidates start in `candidates`
    candidates: Array  # those of every claim in turn, lightest first
    turns: Array  # claim -> the turns left


def check_argument_size(stored: dict[str, Array]) -> None:
    numbers = sum(array.size for array in stored.values())
    # Added as floats, which do not wrap round.
    candidates = stored["size"].sum(dtype=float)
    require(
        8 * numbers + 4 * candidates <= MOST_TABLE_BYTES,
        f"the argument is too large: the limit is {MOST_TABLE_BYTES // MB:,} MB in memory",
    )


def read_argument(game: Game, stored: dict[str, Array]) -> Argument:
    """Compiled code does not check its indices, so every number's range is checked here."""
    solution_count, guess_count = game.scores.shape
    claim_count, citation_count = len(stored["size"]), len(stored["cited"])
    check_argument_size(stored)

    def read(name: str, owner: str, least: int, most: int) -> Array:
        count = claim_count if owner == "claim" else citation_count
        require(len(stored[name]) == count, f"`{name}` must have one number for each {owner}")
        values = stored[name].astype(np.int64)
        if name in STORED_AS_STEPS:
            # The first sum to overflow would wrap round to below zero, and so be out of range.
            values = values.cumsum()
        is_outside = (values < least) | (values > most)
        if is_outside.any():
            raise RefusedError(f"the {name} of {owner} {is_outside.argmax()} is out of range")
        return values

    sizes = read("size", "claim", 1, solution_count)
    require(claim_count > 0 and sizes[0] == solution_count, "claim 0 is not about every solution")
    argument = Argument(
        parent=read("parent", "claim", 0, claim_count - 1),
        guess=read("guess", "claim", 0, guess_count - 1),
        witness=read("witness", "claim", 0, solution_count - 1),
        place=read("place", "claim", NONE, game.letters.shape[1] - 1),
        bound=read("bound", "claim", 0, IMPOSSIBLE),
        citing=read("citing", "citation", 0, claim_count * guess_count - 1),
        cited=read("cited", "citation", 1, claim_count - 1),
        starts=np.append(0, sizes.cumsum()),
        candidates=np.zeros(sizes.sum(), np.uint32),
        turns=np.full(claim_count, game.turns),
    )
    argument.candidates[:solution_count] = np.argsort(game.weights)
    claim = fill_in_positions(game, argument)
    require(claim == NONE, f"claim {claim} is circular, or does not fit the lists and the limit")
    return argument


@compiled
def fill_in_positions(game: Game, argument: Argument) -> int:
    """Work out each claim's turns and candidates. Return the first that makes no sense, or NONE.

    Clues are just a short way to write positions down. No rule depends on where a claim came from.
    """
    for claim in range(1, len(argument.parent)):
        parent = argument.parent[claim]
        if parent >= claim:
            return claim
        argument.turns[claim] = argument.turns[parent] - 1
        if argument.turns[claim] < 2:
            return claim

        guess = argument.guess[claim]
        witness = argument.witness[claim]
        place = argument.place[claim]
        candidates = candidates_of(argument, claim)
        count = 0
        for solution in candidates_of(argument, parent):
            if game.scores[solution, guess] != game.scores[witness, guess]:
                continue
            if place != NONE and not match_but_for(game.letters, solution, witness, place):
                continue
            if count == len(candidates):
                return claim
            candidates[count] = solution
            count += 1
        if count != len(candidates):
            return claim
    return NONE


@compiled
def match_but_for(letters: Array, solution: int, witness: int, free_place: int) -> bool:
    for place in range(letters.shape[1]):
        if place != free_place and letters[solution, place] != letters[witness, place]:
            return False
    return True


@compiled
def candidates_of(argument: Argument, claim: int) -> Array:
    return argument.candidates[argument.starts[claim] : argument.starts[claim + 1]]


@compiled
def legal_guesses_of(game: Game, argument: Argument, claim: int) -> Array:
    """The set of guesses that are legal after all the clues that lead to a claim's position."""
    legal = np.full(game.holders.shape[1], 0xFF, np.uint8)
    while claim != 0:
        narrow(game, legal, argument.guess[claim], argument.witness[claim])
        claim = argument.parent[claim]
    return legal


def make_scratch(game: Game) -> Array:
    """Working room for `third_guesses`, with a place for every score. Threads cannot share it."""
    return np.zeros(3 ** game.letters.shape[1], np.int32)


@compiled
def third_guesses(
    scores: Array, weights: Array, candidates: Array, guess: int, scratch: Array
) -> tuple[int, int]:
    """The weight and number of the candidates that need a third guess, by rule 1.

    They are all but the heaviest of each bucket. Nearly all of the checker's time is spent here.
    """
    # An unsigned index spares Numba its test for a negative one.
    column = np.uint64(guess)
    # The candidates run from light to heavy, so the last with each score is its bucket's heaviest.
    heaviest = scratch
    for index in range(len(candidates)):
        heaviest[scores[candidates[index], column]] = index

    total_weight = 0
    count = 0
    for index in range(len(candidates)):
        solution = candidates[index]
        weight = weights[solution]
        if heaviest[scores[solution, column]] != index:
            total_weight += weight
            count += 1
    return total_weight, count


@compiled
def extra_cost(weight: int, count: int, turns: int, loss: int) -> int:
    """How much more some games cost with three guesses than with two."""
    if count == 0:
        return 0
    return price(weight, 3, turns, loss) - price(weight, 2, turns, loss)


@compiled
def lower_bound(game: Game, argument: Argument, claim: int, guess: int, scratch: Array) -> int:
    """What a claim's position costs at least with this first guess. NONE for a bad citation."""
    candidates = candidates_of(argument, claim)
    turns = argument.turns[claim]
    is_uncounted = np.zeros(len(game.weights), np.bool_)
    for solution in candidates:
        is_uncounted[solution] = True
    total = 0

    # Rule 2, for each claim that is cited for this guess.
    key = claim * len(game.features) + guess
    citation = np.searchsorted(argument.citing, key)
    while citation < len(argument.citing) and argument.citing[citation] == key:
        cited = argument.cited[citation]
        citation += 1
        cited_candidates = candidates_of(argument, cited)
        first = cited_candidates[0]

        # It must have one turn fewer, and allow every guess that is still legal.
        if argument.turns[cited] != turns - 1:
            return NONE
        still_legal = legal_guesses_of(game, argument, claim)
        narrow(game, still_legal, guess, first)
        allowed = legal_guesses_of(game, argument, cited)
        for byte in range(len(allowed)):
            if still_legal[byte] & ~allowed[byte]:
                return NONE

        # Its candidates must be ours, not counted yet, all in one bucket, and not won by the guess.
        for solution in cited_candidates:
            if not is_uncounted[solution]:
                return NONE
            if game.scores[solution, guess] != game.scores[first, guess]:
                return NONE
            if game.guess_of[solution] == guess:
                return NONE
            is_uncounted[solution] = False
            total += game.weights[solution]
        total = min(total + argument.bound[cited], IMPOSSIBLE)

    # Rule 1, for the other candidates.
    others = candidates[is_uncounted[candidates]]
    for solution in others:
        guesses = 1 if game.guess_of[solution] == guess else 2
        total = min(total + price(game.weights[solution], guesses, turns, game.loss), IMPOSSIBLE)
    weight, count = third_guesses(game.scores, game.weights, others, guess, scratch)
    return int(min(total + extra_cost(weight, count, turns, game.loss), IMPOSSIBLE))


@compiled
def first_unproven_guess(game: Game, argument: Argument, claim: int, scratch: Array) -> int:
    """The first legal guess that is not shown to cost the claim's bound or more, or NONE."""
    candidates = candidates_of(argument, claim)
    legal = legal_guesses_of(game, argument, claim)
    bound = argument.bound[claim]
    turns = argument.turns[claim]
    scores = game.scores
    weights = game.weights

    # Every claim has two turns or more, so a game of two guesses is never lost.
    cost_of_two_each = 0
    # For each guess, the weight of the candidate that it wins at once, or NONE.
    weight_won = np.full(len(game.features), NONE)
    for solution in candidates:
        cost_of_two_each += 2 * weights[solution]
        weight_won[game.guess_of[solution]] = weights[solution]

    for guess in range(len(weight_won)):
        # Rule 1 settles nearly every guess, so it goes first by itself, starting with its cheapest
        # part: every candidate but the guess itself needs a second guess.
        can_win = weight_won[guess] != NONE
        total = cost_of_two_each
        if can_win:
            total -= weight_won[guess]
        if total >= bound or not contains(legal, guess):
            continue
        weight, count = third_guesses(scores, weights, candidates, guess, scratch)
        if total + extra_cost(weight, count, turns, game.loss) >= bound:
            continue

        # Rule 3.
        is_one_bucket = count == len(candidates) - 1
        if is_one_bucket and not can_win:
            continue

        # Rules 1 and 2 together.
        if lower_bound(game, argument, claim, guess, scratch) < bound:
            return guess
    return NONE


def check_openers(
    game: Game, argument: Argument, words: Words, costs: dict[str, int], cost_to_beat: int
) -> None:
    """That no opener beats its own total, or `cost_to_beat` if it has none, given the claims."""
    scratch = make_scratch(game)
    for guess, opener in enumerate(words.guesses):
        cost = costs.get(opener, cost_to_beat)
        if cost > 0 and lower_bound(game, argument, 0, guess, scratch) < cost:
            wanted = describe_bound(game, cost)
            raise RefusedError(f"the best from {opener:.60} is not shown to be {wanted}")


def check_claims(
    game: Game, argument: Argument, words: Words, threads: int, watch: Watcher
) -> None:
    claim_count = len(argument.bound)

    def check_some(first_claim: int) -> None:
        scratch = make_scratch(game)
        for claim in range(first_claim, min(first_claim + CLAIMS_PER_TASK, claim_count)):
            guess = first_unproven_guess(game, argument, claim, scratch)
            if guess != NONE:
                claimed = describe_claim(game, argument, words, claim)
                word = words.guesses[guess]
                raise RefusedError(f"{claimed} does not follow for the guess {word:.60}")

    first_claims = range(1, claim_count, CLAIMS_PER_TASK)
    pool = ThreadPoolExecutor(threads)
    try:
        # Results come in order, so the error raised is that of the first claim to fail.
        results = pool.map(check_some, first_claims)
        for _ in zip(watch(first_claims), results, strict=True):
            pass
    finally:
        pool.shutdown(cancel_futures=True)


# STEP 5. THE REPORT.


def describe_game(statement: Json) -> list[str]:
    weights = "equal"
    if statement["weights"] is not None:
        weights = describe_lines([str(weight) for weight in statement["weights"]])
    length = len(statement["guesses"][0])
    losses = "fewest losses" if statement["allow_losses"] else "no losses"
    mode, limit = statement["mode"], statement["max_guesses"]
    return [
        f"Guesses: {describe_list(statement['guesses'])}",
        f"Solutions: {describe_list(statement['solutions'])}",
        f"Weights: {weights}",
        f"Rules: {length} letters, {mode} mode, a limit of {limit}, {losses}",
    ]


def describe_list(words: list[Word]) -> str:
    """The same text cut into other letters is another game, so the hash must show the cuts.

    No letter holds a space and every word has two letters or more, so a line with no space can only
    be a word whose letters are single code points.
    """
    if all(len(letter) == 1 for letter in chain.from_iterable(words)):
        return describe_lines(["".join(word) for word in words])
    return describe_lines([" ".join(word) for word in words]) + ", with spaces between letters"


def describe_lines(lines: list[str]) -> str:
    """Their number, and the hash of a file that holds them."""
    text = "".join(f"{line}\n" for line in lines)
    return f"{len(lines):,}, SHA-256 {hashlib.sha256(text.encode()).hexdigest()}"


def describe_results(
    statement: Json, game: Game, costs: dict[str, int], cost_to_beat: int
) -> list[str]:
    lines = [
        f"Verified: the best from {opener} is {describe_cost(game, cost)}."
        for opener, cost in costs.items()
    ]
    if statement["best"] is not None:
        best, cost = statement["best"], describe_cost(game, cost_to_beat)
        lines.append(f"Verified: no other opener beats number {best} of those, at {cost}.")
    return lines


def describe_cost(game: Game, cost: int) -> str:
    if cost == IMPOSSIBLE:
        return "no tree"
    losses, total = losses_and_total(game, cost)
    if game.loss == 0:
        return f"{total:,} guesses"
    return f"{losses:,} lost and {total:,} guesses"


def describe_bound(game: Game, bound: int) -> str:
    if bound == IMPOSSIBLE:
        return "no tree"
    return f"{describe_cost(game, bound)} or worse"


def describe_claim(game: Game, argument: Argument, words: Words, claim: int) -> str:
    clues = []
    ancestor = claim
    while ancestor != 0:
        guess = argument.guess[ancestor]
        score = game.scores[argument.witness[ancestor], guess]
        digits = np.base_repr(score, 3).zfill(game.letters.shape[1])
        colours = "".join("BYG"[int(digit)] for digit in digits)
        clues.append(f"{words.guesses[guess]:.60}:{colours}")
        ancestor = argument.parent[ancestor]
    history = " ".join(reversed(clues))
    count = len(candidates_of(argument, claim))
    bound = describe_bound(game, int(argument.bound[claim]))
    return f"claim {claim} (that after {history}, the best for {count} words is {bound})"


def safe(line: str) -> str:
    """Words are someone else's text, which a terminal must not obey."""
    return line if line.isprintable() else ascii(line)[1:-1]


def show_progress(first_claims: range) -> Iterator[int]:
    for task, first_claim in enumerate(first_claims):
        if task % 40 == 0:
            done, count = first_claim - 1, first_claims.stop - 1
            print(f"Checked {done:,} of {count:,} claims.", file=sys.stderr)
        yield first_claim


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Usage: python -I check.py FOLDER")
    try:
        lines = check(Path(sys.argv[1]), os.cpu_count() or 1, show_progress)
    except RefusedError as refusal:
        sys.exit(safe(f"Not verified: {refusal}."))
    except MemoryError:
        sys.exit("Not verified: memory ran out. Check it on a machine with more.")
    # Words are in any alphabet, whatever the locale.
    sys.stdout.buffer.write("".join(f"{safe(line)}\n" for line in lines).encode())


if __name__ == "__main__":
    main()
