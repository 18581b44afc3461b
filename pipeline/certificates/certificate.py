"""A certificate: making its files, and publishing them to a folder.

The folder is filled in place, and not swapped for another, as it may be a mount point or someone's
working folder. A lock keeps two runs apart. Before any file is written, a record lists their
hashes, so that the next run can tell what a killed one left from what is the user's.
"""

import hashlib
import io
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from wordle_pipeline.base.errors import Choose, InputError, WordleError, first_few
from wordle_pipeline.base.files import (
    NO_LOCKS,
    TEMPORARY,
    read_json,
    remove_temporaries,
    replacing,
    sha256,
    write_json,
)
from wordle_pipeline.base.vocabulary import Row
from wordle_pipeline.certificates import checker
from wordle_pipeline.certificates.prover import TOO_LARGE, make_argument
from wordle_pipeline.scoring.kernel import Lexicon
from wordle_pipeline.search.game import IMPOSSIBLE, Indices
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import Prices, prices_of
from wordle_pipeline.search.sharing import Search
from wordle_pipeline.wordlists.lists import WordLists

# Each solution's game in order, or None if no tree fits.
Tree = list[list[str]] | None

# It is written last, so a folder that has it is finished.
CLAIM = "claim.json"
NAMES = ("argument.npz", "check.py", "trees.json", CLAIM)
LOCK = ".wordle-certify.lock"
RECORD = ".wordle-certify.json"


class Certificate(NamedTuple):
    files: dict[str, bytes]
    # Of (opener, total, losses), with the best first.
    rows: list[Row]


def check_verifiable(lists: WordLists) -> None:
    """Called before the work, which can be long."""
    try:
        checker.check_list_sizes(len(lists.guesses), len(lists.solutions), lists.word_length)
    except checker.RefusedError as refusal:
        raise InputError(f"For a certificate, {refusal}. Use shorter lists.") from None


def make_certificate(
    search: Search, objective: Objective, trees: Mapping[str, Tree], best: int | None
) -> Certificate:
    """That these trees are optimal, and that no other opener beats the `best`-th of them."""
    words, prices = search.words, prices_of(objective, search.words)
    played = {opener: tree for opener, tree in trees.items() if tree}
    game_costs = {opener: _game_costs(tree, objective, prices) for opener, tree in played.items()}
    costs = dict.fromkeys(trees, IMPOSSIBLE)
    costs |= {opener: int(each.sum()) for opener, each in game_costs.items()}

    ranked = sorted(costs, key=lambda opener: (costs[opener], opener))
    totals: dict[str, int | None] = dict.fromkeys(ranked)
    losses: dict[str, int | None] = dict.fromkeys(ranked)
    for opener in played:
        losses[opener], totals[opener] = prices.figures(costs[opener])
    claim = {
        "best": best,
        "totals": totals,
        "losses": losses if objective.allow_losses else None,
        **game_fields(words, words.split, objective),
    }

    numbered = {words.guesses.index(opener): game_costs.get(opener) for opener in trees}
    cost_to_beat = costs[ranked[best - 1]] if best else 0
    arrays = make_argument(search, objective, numbered, cost_to_beat)
    arrays = {"seal": checker.seal(claim), **arrays}
    archive = io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, **arrays)

    files = {
        "argument.npz": archive.getvalue(),
        "check.py": Path(checker.__file__).read_bytes(),
        "trees.json": _json_lines(played),
        "claim.json": _json_lines(claim),
    }
    _check_sizes(files)
    return Certificate(files, [(opener, totals[opener], losses[opener]) for opener in ranked])


def game_fields(
    words: Lexicon | WordLists, split: Callable[[str], Sequence[str]], objective: Objective
) -> dict[str, Any]:
    """The part of `claim.json` that says which game is played."""

    def spelt(word: str) -> str | list[str]:
        letters = split(word)
        return word if len(letters) == len(word) else list(letters)

    weights = prices_of(objective, words).whole_weights
    return {
        "mode": objective.mode,
        "max_guesses": objective.max_guesses,
        "allow_losses": objective.allow_losses,
        "guesses": list(map(spelt, words.guesses)),
        "solutions": list(map(spelt, words.solutions)),
        "weights": weights.tolist() if objective.weighted else None,
    }


def _game_costs(tree: list[list[str]], objective: Objective, prices: Prices) -> Indices:
    lost = objective.max_guesses + 1 + prices.loss
    each = [len(game) if len(game) <= objective.max_guesses else lost for game in tree]
    return prices.weights * np.array(each, np.int64)


def _json_lines(fields: Mapping[str, Any]) -> bytes:
    """JSON with a line for each field, so that the short ones can be read at a glance."""
    lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in fields.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _check_sizes(files: Mapping[str, bytes]) -> None:
    """Never write what the checker would refuse to read."""
    try:
        for name in checker.MOST_FILE_BYTES:
            checker.check_file_size(name, len(files[name]))
        for name in checker.MOST_JSON_VALUES:
            checker.check_json_size(name, files[name])
        checker.check_argument_size(checker.unpack_arrays(files["argument.npz"]))
    except checker.RefusedError as refusal:
        raise WordleError(f"{TOO_LARGE} The checker would say that {refusal}.") from None


@contextmanager
def reserved(folder: Path, is_asked_for: Callable[[Mapping[str, Any]], bool]) -> Iterator[None]:
    """Be the only writer in a folder that is new or empty, or raise an error.

    A run can be killed just after it has finished, and its rerun must still work. So the folder may
    also hold a whole certificate, if `is_asked_for` accepts its claim.
    """
    _check_writable(folder)
    # Before the lock is made, so that a folder with other uses is not touched at all.
    if others := [name for name in _names_in(folder) if name not in NAMES]:
        raise _not_empty(folder, others)

    with _made(folder), _locked(folder):
        _clear_unfinished(folder)
        names = _names_in(folder)
        if names and names != sorted(NAMES):
            raise _not_empty(folder, names)
        if names and not is_asked_for(read_json(folder / CLAIM)):
            raise _taken(folder)
        try:
            yield
        finally:
            _clear_unfinished(folder)


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files in a folder that is `reserved`, unless it has these very files already."""
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    if present := [name for name in NAMES if os.path.lexists(folder / name)]:
        if len(present) < len(NAMES):
            raise _not_empty(folder, present)
        if not all(_has_hash(folder / name, hashes[name]) for name in NAMES):
            raise _taken(folder)
        return
    write_json(folder / RECORD, hashes)
    for name in NAMES:
        with replacing(folder / name) as temporary:
            temporary.write_bytes(files[name])


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write to {folder}.", Choose("a writable folder", "out"))


def _names_in(folder: Path) -> list[str]:
    """All but a run's own working files."""
    return sorted(
        path.name
        for path in folder.glob("*")
        if path.name not in (LOCK, RECORD) and not path.match(TEMPORARY.format("*"))
    )


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Any folder that this has to make is removed again if it is left empty."""
    missing = list(takewhile(lambda path: not path.exists(), (folder, *folder.parents)))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for path in missing:
                path.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder dies, however that is."""
    lock = FileLock(folder / LOCK, blocking=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise WordleError(
            f"Another certificate is being written to {folder}.", Choose("another folder", "out")
        ) from None
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
        (folder / LOCK).unlink(missing_ok=True)
        raise InputError(
            f"The file system of {folder} has no flock, which keeps two runs apart. A finished "
            "certificate can be copied there.",
            Choose("a folder on another", "out"),
        ) from None
    try:
        yield
    finally:
        # While it is still held: filelock gives a rival no lock on a file that has been removed.
        (folder / LOCK).unlink(missing_ok=True)
        lock.release()


def _clear_unfinished(folder: Path) -> None:
    """Remove what an interrupted run wrote, but no file that has been changed since."""
    hashes = read_json(folder / RECORD)
    if not (folder / CLAIM).exists():
        for name in NAMES:
            if name in hashes and _has_hash(folder / name, hashes[name]):
                (folder / name).unlink()
    remove_temporaries(folder)
    (folder / RECORD).unlink(missing_ok=True)


def _has_hash(path: Path, expected: str) -> bool:
    return path.is_file() and sha256(path) == expected


def _not_empty(folder: Path, names: list[str]) -> InputError:
    return InputError(
        f"{folder} is not empty: it holds {first_few(names)}.",
        Choose("a new or empty folder", "out"),
    )


def _taken(folder: Path) -> InputError:
    return InputError(
        f"{folder} is not empty: it holds another certificate.",
        Choose("a new folder", "out"),
        "remove that one",
    )
