"""Small certificates, and ways to tamper with them."""

import json
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from support.searchers import optimal_games, search_of
from wordle_pipeline.certificates import checker
from wordle_pipeline.certificates.certificate import make_certificate
from wordle_pipeline.search.objective import Objective


def certificate_of(case, turns, openers, best=None, threads=2):
    """For a `Case`."""
    search = search_of(case.guesses, case.solutions, threads, [w for _, w in case.stakes.weights])
    flags = {"weighted": True, "allow_losses": case.stakes.allow_losses}
    played = {
        opener: optimal_games(search, opener, case.mode, turns, **flags) for opener in openers
    }
    trees = {
        o: games and [[case.guesses[g] for g in game] for game in games]
        for o, games in played.items()
    }
    objective = Objective(mode=case.mode, max_guesses=turns, **flags)
    return make_certificate(search, objective, trees, best)


def save(certificate, folder="proof"):
    """Write its files, over any that a test has tampered with."""
    Path(folder).mkdir(exist_ok=True)
    for name, data in certificate.files.items():
        Path(folder, name).write_bytes(data)


def certify(case, turns, openers, best=None, folder="proof"):
    """Returns rows of (opener, total, losses)."""
    certificate = certificate_of(case, turns, openers, best)
    save(certificate, folder)
    return certificate.rows


def load(name, folder="proof"):
    path = Path(folder, name)
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    with np.load(path) as arrays:
        return dict(arrays)


def check(folder="proof"):
    return checker.check(Path(folder), 2, iter)


@contextmanager
def editing(name, folder="proof"):
    """Yield a file's contents, and then save them. The argument's columns are plain values."""
    path = Path(folder, name)
    contents = load(name, folder)
    if path.suffix == ".json":
        yield contents
        path.write_text(json.dumps(contents))
        return
    for column in contents.keys() - {"seal"}:
        values = contents[column].astype(np.int64)
        contents[column] = values.cumsum() if column in checker.STORED_AS_STEPS else values
    yield contents
    steps = {name: np.diff(contents[name], prepend=0) for name in checker.STORED_AS_STEPS}
    np.savez(path, **contents | steps)


def reseal(folder="proof"):
    """As a forger would, so that only the reasoning stands in the way."""
    with editing("argument.npz", folder) as argument:
        argument["seal"] = checker.seal(load("claim.json", folder))
