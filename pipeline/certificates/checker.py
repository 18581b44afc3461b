"""Check a certificate of optimal Wordle play:  python check.py FOLDER

It needs NumPy and Numba, and trusts nothing in the folder. The exit status is 0 if all holds.

THE GAME. `claim.json` lists the guesses and the solutions. A strategy plays one game for each
solution, and each guess of a game costs that solution's weight. A game that is not won within
`max_guesses` is lost. If losses are allowed, it counts as one guess more than the limit, and also
costs its weight times a price that is above any total of guesses. So the least cost has the fewest
losses, and then the fewest guesses. If they are not, it costs IMPOSSIBLE.

WHAT IS CLAIMED. `totals` and `losses` give the least cost from some openers, with null for
IMPOSSIBLE. With `best` N, no other opener costs less than the N-th best of those.

UPPER BOUNDS. `trees.json` has a strategy for each total. `check_tree` plays it.

LOWER BOUNDS. `argument.npz` is a list of claims, each about one position: "with these candidates,
these legal guesses and so many turns, every strategy costs at least this". `cheap_guess` checks a
claim by going through every legal guess, as the first of a strategy. There are three rules.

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
"""

import hashlib
import json
import math
import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

# Above every real cost, and small enough that adding two such never overflows.
IMPOSSIBLE = 2**61 - 1
# The most that any table may take in memory, and any file on disk.
MOST_BYTES, MOST_FILE_BYTES = 2**32, 2**28
MODES = ["normal", "hard", "strict"]
NORMAL, HARD, STRICT = range(3)
NONE = -1
CLAIMS_PER_TASK = 250
# These columns mostly rise, so their steps compress better than their values.
STORED_AS_STEPS = ("parent", "guess", "citing", "cited")

Array = np.typing.NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


class RefusedError(Exception):
    """The certificate does not prove what it claims."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise RefusedError(complaint)


def compiled(function: Function) -> Function:
    """Never cached, so that what runs is what you read here."""
    return cast(Function, numba.njit(nogil=True)(function))


class Game(NamedTuple):
    """Words are numbered by their places in the lists."""

    scores: Array  # (solution, guess) -> the colours, as a number in base 3
    letters: Array  # (solution, place) -> letter
    guess_of: Array  # solution -> the same word as a guess
    features: Array  # guess -> its features
    holders: Array  # feature -> the guesses that have it, a bit each
    mode: int
    weights: Array  # solution -> its weight, in units
    unit: int  # the weights' greatest common divisor, which is taken out to keep costs small
    loss: int  # the price of a loss, or 0 if none is allowed
    turns: int


@compiled
def score_all(guesses: Array, solutions: Array, scores: Array) -> None:
    """Greens come first. Then each yellow, from left to right, uses up a letter of the solution."""
    places, spare = range(guesses.shape[1]), np.empty(guesses.shape[1], np.int64)
    for s in range(len(solutions)):
        for g in range(len(guesses)):
            for place in places:
                is_green = guesses[g, place] == solutions[s, place]
                spare[place] = NONE if is_green else solutions[s, place]
            score = 0
            for place in places:
                colour = 2 if guesses[g, place] == solutions[s, place] else 0
                for other in places:
                    if colour == 0 and spare[other] == guesses[g, place]:
                        colour, spare[other] = 1, NONE
                score = 3 * score + colour
            scores[s, g] = score


def features_of(word: list[str]) -> list[tuple[str, str, int]]:
    """Each letter in its place ("e comes third"), and each copy of one ("there is a second e").

    The colours show exactly which of a guess's features the solution has.
    """
    placed = [("place", letter, place) for place, letter in enumerate(word)]
    return placed + [("copy", letter, word[:at].count(letter)) for at, letter in enumerate(word)]


@compiled
def has(bits: Array, guess: int) -> bool:
    return bool(bits[guess >> 3] >> (guess & 7) & 1)


@compiled
def narrow(game: Game, legal: Array, guess: int, solution: int) -> None:
    """Keep the guesses that stay legal after this one is played against a solution.

    In hard mode they must have the features that the solution was shown to have. In strict mode
    they must also lack those that it was shown to lack.
    """
    for feature in game.features[guess]:
        holders = game.holders[feature]
        is_shown = has(holders, game.guess_of[solution])
        if game.mode == STRICT or (game.mode == HARD and is_shown):
            for byte in range(len(legal)):
                legal[byte] &= holders[byte] if is_shown else ~holders[byte]


@compiled
def price(weight: int, guesses: int, turns: int, loss: int) -> int:
    """The least that games of some weight cost if they need so many guesses, in so many turns."""
    if guesses <= turns:
        return weight * guesses
    return weight * (turns + 1 + loss) if loss else IMPOSSIBLE


def is_whole(value: object, least: int, most: float = math.inf) -> bool:
    return type(value) is int and least <= value <= most


def numbered(rows: Iterable[Iterable[object]]) -> Array:
    known: dict[object, int] = {}
    return np.array([[known.setdefault(item, len(known)) for item in row] for row in rows])


def read_game(claim: dict[str, Any]) -> Game:
    """A word is a string, or else a list of its letters."""
    require(len(claim["guesses"]) + len(claim["solutions"]) <= 2e6, "the lists are too large")
    guesses, solutions = ([list(word) for word in claim[key]] for key in ("guesses", "solutions"))
    length, number = len(solutions[0]), {tuple(word): n for n, word in enumerate(guesses)}
    require(1 <= length <= 15, "words must have 15 letters at most")
    for word in guesses:
        is_word = len(word) == length and all(letter.split() == [letter] for letter in word)
        require(is_word, f"{word} is not a word of {length} letters")
    for words in guesses, solutions:
        require(len(set(map("".join, words))) == len(words), "a word is listed twice")
    require(all(tuple(word) in number for word in solutions), "a solution is not a guess")

    weights = [1] * len(solutions) if claim["weights"] is None else claim["weights"]
    are_weights = len(weights) == len(solutions) and all(is_whole(w, 0) for w in weights)
    require(are_weights and any(weights), "each solution needs a whole weight, and not all zero")
    require(is_whole(claim["max_guesses"], 1), "max_guesses must be 1 or more")
    require(claim["mode"] in MODES and type(claim["allow_losses"]) is bool, "the rules are unknown")
    # By rule 3, each guess after the opener rules out a candidate. More turns would go unused.
    turns, unit = min(claim["max_guesses"], len(solutions) + 1), math.gcd(*weights)
    weight = sum(weights) // unit
    loss = (weight * (turns + 1) + 1) * claim["allow_losses"]
    require(weight * (turns + 1 + loss) < IMPOSSIBLE, "the weights are too large")

    spelt, features = numbered(guesses), numbered(map(features_of, guesses))
    kind, guess_of = np.min_scalar_type(3**length), np.array([number[tuple(w)] for w in solutions])
    size = len(guesses) * (len(solutions) * kind.itemsize + int(features.max()))
    require(size <= MOST_BYTES, "the lists are too large")
    holds = np.zeros((features.max() + 1, len(guesses)), np.bool_)
    holds[features, np.arange(len(guesses))[:, None]] = True
    scores = np.empty((len(solutions), len(guesses)), kind)
    score_all(spelt, spelt[guess_of], scores)
    return Game(
        *(scores, spelt[guess_of], guess_of, features, np.packbits(holds, 1, "little")),
        *(MODES.index(claim["mode"]), np.array([w // unit for w in weights]), unit, loss, turns),
    )


def check_tree(game: Game, names: list[str], opener: str, tree: list[list[str]]) -> int:
    """The cost of a strategy, which is given as the guesses of each solution's game."""
    number, cost = {name: n for n, name in enumerate(names)}, 0
    require(len(tree) == len(game.guess_of), f"the tree from {opener} lacks a game or has a spare")
    # What is played may depend only on the scores seen so far. Each history gets a number.
    choices, histories = {0: opener}, dict[tuple[int, int], int]()
    for solution, played in enumerate(tree):
        which = f"the game from {opener} for {names[game.guess_of[solution]]}"
        require(played[-1:] == [names[game.guess_of[solution]]], f"{which} does not end in it")
        legal, seen = np.full_like(game.holders[0], 255), 0
        for word in played:
            require(word in number and has(legal, number[word]), f"{which} may not play {word}")
            require(choices.setdefault(seen, word) == word, f"{which} leaves the tree at {word}")
            narrow(game, legal, number[word], solution)
            score = int(game.scores[solution, number[word]])
            seen = histories.setdefault((seen, score), len(histories) + 1)
        require(len(played) <= game.turns or game.loss, f"{which} is too long")
        cost += price(int(game.weights[solution]), len(played), game.turns, game.loss)
    return cost


class Argument(NamedTuple):
    """Claim 0 stands for the start of the game. Each other is about a position after a clue."""

    parent: Array  # claim -> the one whose position the clue is played in
    guess: Array  # claim -> the clue's guess
    witness: Array  # claim -> a solution that gives the clue's score
    place: Array  # claim -> NONE, or the one place where its candidates may differ from the witness
    bound: Array  # claim -> what it costs at least
    citing: Array  # citation -> the claim that makes it times the number of guesses, plus the guess
    cited: Array  # citation -> the claim that it cites
    starts: Array  # claim -> where its candidates start in `members`
    members: Array  # every claim's candidates, lightest first
    turns: Array  # claim -> the turns left


@compiled
def candidates_of(argument: Argument, claim: int) -> Array:
    return argument.members[argument.starts[claim] : argument.starts[claim + 1]]


@compiled
def legal_of(game: Game, argument: Argument, claim: int) -> Array:
    legal = np.full(game.holders.shape[1], 255, np.uint8)
    while claim and game.mode != NORMAL:
        narrow(game, legal, argument.guess[claim], argument.witness[claim])
        claim = argument.parent[claim]
    return legal


@compiled
def unpack(game: Game, argument: Argument) -> int:
    """Fill in the turns and candidates. Returns the first claim that makes no sense, or NONE.

    Clues are just a short way to write positions down. No rule depends on where a claim came from.
    """
    for claim in range(1, len(argument.parent)):
        parent, guess = argument.parent[claim], argument.guess[claim]
        witness, place = argument.witness[claim], argument.place[claim]
        if parent >= claim or argument.turns[parent] <= 2:
            return claim
        argument.turns[claim] = argument.turns[parent] - 1
        members, count = candidates_of(argument, claim), 0
        for solution in candidates_of(argument, parent):
            fits = game.scores[solution, guess] == game.scores[witness, guess]
            for at in range(game.letters.shape[1] if fits and place != NONE else 0):
                fits &= at == place or game.letters[solution, at] == game.letters[witness, at]
            if fits and count < len(members):
                members[count] = solution
            count += fits
        if count != len(members):
            return claim
    return NONE


@compiled
def late(scores: Array, weights: Array, candidates: Array, guess: int, last: Array) -> Any:
    """The weight and number of the candidates that rule 1 gives a third guess."""
    weight, count, column = 0, 0, np.uint64(guess)
    # They run from light to heavy, so the last one to give a score is the heaviest of its bucket.
    for at in range(len(candidates)):
        last[scores[candidates[at], column]] = at
    for at in range(len(candidates)):
        is_late = last[scores[candidates[at], column]] != at
        weight, count = weight + weights[candidates[at]] * is_late, count + is_late
    return weight, count


@compiled
def surcharge(weight: int, count: int, turns: int, loss: int) -> int:
    """How much more some games cost with three guesses than with two."""
    return price(weight, 3, turns, loss) - price(weight, 2, turns, loss) if count else 0


@compiled
def guess_bound(game: Game, argument: Argument, claim: int, guess: int, scratch: Array) -> int:
    """What a claim's position costs at least with this first guess. NONE for a bad citation."""
    candidates, turns, total = candidates_of(argument, claim), argument.turns[claim], 0
    is_left = np.zeros(len(game.weights), np.bool_)
    for solution in candidates:
        is_left[solution] = True

    key = claim * len(game.features) + guess
    citation = np.searchsorted(argument.citing, key)
    while citation < len(argument.citing) and argument.citing[citation] == key:  # Rule 2.
        cited, citation = argument.cited[citation], citation + 1
        part, legal = candidates_of(argument, cited), legal_of(game, argument, claim)
        narrow(game, legal, guess, part[0])
        if argument.turns[cited] != turns - 1 or (legal & ~legal_of(game, argument, cited)).any():
            return NONE
        for solution in part:
            is_together = game.scores[solution, guess] == game.scores[part[0], guess]
            if not is_left[solution] or not is_together or game.guess_of[solution] == guess:
                return NONE
            is_left[solution] = False
            total += game.weights[solution]
        total = min(total + argument.bound[cited], IMPOSSIBLE)

    rest = candidates[is_left[candidates]]
    for solution in rest:  # Rule 1.
        guesses = 1 if game.guess_of[solution] == guess else 2
        total = min(total + price(game.weights[solution], guesses, turns, game.loss), IMPOSSIBLE)
    weight, count = late(game.scores, game.weights, rest, guess, scratch)
    return int(min(total + surcharge(weight, count, turns, game.loss), IMPOSSIBLE))


@compiled
def cheap_guess(game: Game, argument: Argument, claim: int, scratch: Array) -> int:
    """The first legal guess that is not shown to cost the claim's bound or more, or NONE."""
    candidates, legal = candidates_of(argument, claim), legal_of(game, argument, claim)
    bound, turns = argument.bound[claim], argument.turns[claim]
    scores, weights, twice, own = game.scores, game.weights, 0, np.full(len(game.features), NONE)
    for solution in candidates:
        twice += 2 * weights[solution]
        own[game.guess_of[solution]] = weights[solution]
    for guess in range(len(own)):
        # Rule 1 settles nearly every guess, so it goes first by itself. No claim has under 2 turns.
        total = twice - max(own[guess], 0)
        if total >= bound or not has(legal, guess):
            continue
        weight, count = late(scores, weights, candidates, guess, scratch)
        if total + surcharge(weight, count, turns, game.loss) >= bound:
            continue
        is_idle = count == len(candidates) - 1 and own[guess] == NONE  # Rule 3.
        if not is_idle and guess_bound(game, argument, claim, guess, scratch) < bound:
            return guess
    return NONE


def is_small_enough(stored: dict[str, Array]) -> bool:
    numbers = sum(column.size for column in stored.values())
    return bool(8 * numbers + 4 * stored["size"].sum(dtype=float) <= MOST_BYTES)


def read_argument(game: Game, stored: dict[str, Array]) -> Argument:
    def column(name: str, least: int, most: int) -> Array:
        row, length = ("citation", "cited") if name in ("citing", "cited") else ("claim", "size")
        values = stored[name].astype(np.int64, casting="safe")
        require(values.shape == (len(stored[length]),), f"the {name} of a {row} is missing")
        values = values.cumsum() if name in STORED_AS_STEPS else values
        for bad in np.flatnonzero((values < least) | (values > most)):
            raise RefusedError(f"the {name} of {row} {bad} is out of range")
        return values

    require(is_small_enough(stored), "the argument is too large to check")
    (solutions, guesses), claims = game.scores.shape, len(stored["size"])
    starts = np.append(0, column("size", 1, solutions).cumsum())
    require(starts[1] == solutions, "claim 0 is not about every solution")
    argument = Argument(
        column("parent", 0, claims - 1),
        column("guess", 0, guesses - 1),
        column("witness", 0, solutions - 1),
        column("place", NONE, game.letters.shape[1] - 1),
        column("bound", 0, IMPOSSIBLE),
        column("citing", 0, claims * guesses - 1),
        column("cited", 1, claims - 1),
        starts,
        np.zeros(starts[-1], np.uint32),
        np.full(claims, game.turns),
    )
    argument.members[:solutions] = np.argsort(game.weights)
    claim = unpack(game, argument)
    require(claim == NONE, f"claim {claim} is circular, or does not fit the lists and the limit")
    return argument


def describe(game: Game, argument: Argument, names: list[str], claim: int) -> str:
    clues, step = "", claim
    while step:
        score = game.scores[argument.witness[step], argument.guess[step]]
        digits = np.base_repr(score, 3).zfill(game.letters.shape[1])
        clues = f" {names[argument.guess[step]]}:{''.join('BYG'[int(d)] for d in digits)}{clues}"
        step = argument.parent[step]
    count, cost = len(candidates_of(argument, claim)), at_least(game, int(argument.bound[claim]))
    return f"claim {claim} (that after{clues}, the best for {count} words is {cost})"


def figures(game: Game, cost: int) -> str:
    losses, total = divmod(cost, game.loss or IMPOSSIBLE)
    lost = f"{losses * game.unit:,} lost and " if game.loss else ""
    return f"{lost}{total * game.unit:,} guesses" if cost < IMPOSSIBLE else "no tree"


def at_least(game: Game, cost: int) -> str:
    return figures(game, cost) + " or worse" * (cost < IMPOSSIBLE)


def listed(items: list[Any]) -> str:
    """A list's size, and the hash of a file that has one item a line."""
    text = "".join(f"{item}\n" for item in items)
    return f"{len(items):,}, SHA-256 {hashlib.sha256(text.encode()).hexdigest()}"


def seal(claim: dict[str, Any]) -> Array:
    """Ties an argument to its `claim.json`, so that even a harmless change to that is noticed."""
    return np.frombuffer(hashlib.sha256(json.dumps(claim, sort_keys=True).encode()).digest(), "u1")


def load(path: Path) -> Any:
    """JSON, or arrays of numbers. Nothing in them is ever run."""
    try:
        require(path.is_file() and path.stat().st_size <= MOST_FILE_BYTES, "missing or huge")
        if path.suffix == ".json":
            return json.loads(path.read_bytes())
        with zipfile.ZipFile(path) as archive:
            require(sum(f.file_size for f in archive.infolist()) <= MOST_BYTES // 2, "it is huge")
        with np.load(path, allow_pickle=False) as arrays:
            return dict(arrays)
    except Exception as error:
        raise RefusedError(f"{path.name} cannot be read: {error}") from None


def verified(folder: Path, threads: int, watch: Callable[[range], Iterable[int]]) -> Iterator[str]:
    claim, trees = load(folder / "claim.json"), load(folder / "trees.json")
    stored = load(folder / "argument.npz")
    game, names = read_game(claim), list(map("".join, claim["guesses"]))
    yield f"Guesses: {listed(names)}"
    yield f"Solutions: {listed([names[guess] for guess in game.guess_of])}"
    yield f"Weights: {'equal' if claim['weights'] is None else listed(claim['weights'])}"
    rules = f"{claim['mode']} mode, a limit of {claim['max_guesses']}, "
    yield f"Rules: {game.letters.shape[1]} letters, {rules}{'fewest' if game.loss else 'no'} losses"

    costs, best = {}, claim["best"]
    require(claim["totals"] and trees.keys() <= claim["totals"].keys(), "a total is missing")
    for opener, total in claim["totals"].items():
        require(opener in names and (total is None or opener in trees), f"{opener} has no tree")
        cost = IMPOSSIBLE if total is None else check_tree(game, names, opener, trees[opener])
        lost = claim["losses"][opener] if game.loss else 0
        played = [n * game.unit for n in divmod(cost, game.loss or IMPOSSIBLE)]
        is_same = total is None or [lost, total] == played
        require(is_same, f"the total of {opener} is wrong: its tree gives {figures(game, cost)}")
        costs[opener] = cost
    require(best is None or is_whole(best, 1, len(costs)), "`best` counts more than the totals")
    rest = 0 if best is None else sorted(costs.values())[best - 1]

    argument, scratch = read_argument(game, stored), np.zeros(3 ** game.letters.shape[1], np.int32)
    for guess, opener in enumerate(names):
        wanted = costs.get(opener, rest)
        is_shown = not wanted or guess_bound(game, argument, 0, guess, scratch) >= wanted
        require(is_shown, f"the best from {opener} is not shown to be {at_least(game, wanted)}")

    def check_some(first: int) -> None:
        own_scratch = np.zeros(len(scratch), np.int32)
        for claim in range(first, min(first + CLAIMS_PER_TASK, len(argument.bound))):
            if (guess := cheap_guess(game, argument, claim, own_scratch)) != NONE:
                which = describe(game, argument, names, claim)
                raise RefusedError(f"{which} does not follow for the guess {names[guess]}")

    firsts, pool = range(1, len(argument.bound), CLAIMS_PER_TASK), ThreadPoolExecutor(threads)
    try:
        list(zip(watch(firsts), pool.map(check_some, firsts), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    require(np.array_equal(stored["seal"], seal(claim)), "claim.json has been altered")

    for opener, cost in costs.items():
        yield f"Verified: the best from {opener} is {figures(game, cost)}."
    if best is not None:
        yield f"Verified: no other opener beats number {best} of those, at {figures(game, rest)}."


def check(folder: Path, threads: int, watch: Callable[[range], Iterable[int]]) -> list[str]:
    """What was verified, in lines. `watch` passes the tasks on, and may show the progress."""
    try:
        return list(verified(folder, threads, watch))
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise RefusedError(f"the files are not in the right form ({error!r:.200})") from None


def shown(tasks: range) -> Iterator[int]:
    for done in range(0, len(tasks), 40):
        print(f"Checked {tasks[done] - 1:,} of {tasks.stop - 1:,} claims.", file=sys.stderr)
        yield from tasks[done : done + 40]


def safe(line: str) -> str:
    """Words are someone else's text, which a terminal must not obey."""
    return line if line.isprintable() else ascii(line)[1:-1]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python check.py FOLDER")
    try:
        print(*map(safe, check(Path(sys.argv[1]), os.cpu_count() or 1, shown)), sep="\n")
    except RefusedError as refusal:
        sys.exit(safe(f"Not verified: {refusal}."))
