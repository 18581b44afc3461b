"""The prover and the checker against an exhaustive search, and against forgeries."""

import ast
import io
import math
import random
import re
import shutil
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from support import plain
from support.cases import Case, family
from support.certificates import certify, check, editing, reseal
from support.searchers import search_of

from wordle_pipeline.base.errors import AuditError, WordleError
from wordle_pipeline.certificates import argument, checker, prover
from wordle_pipeline.certificates.checker import RefusedError
from wordle_pipeline.certificates.folder import write_certificate
from wordle_pipeline.search.exact import solver
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import start

# One process compiles the checker, for all the tests that use it.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("certificates")]


def true_figures(case, opener, turns):
    lists = tuple(case.solutions), tuple(case.guesses)
    cost = plain.cost_with(opener, case.mode, *lists, turns, case.stakes)
    return (None, None) if cost == math.inf else divmod(cost, plain.LOSS)[::-1]


def ranked(case, turns):
    first = start(case.game, turns)
    return sorted(case.guesses, key=lambda word: case.cost(first, case.guesses.index(word)))


def read(folder="proof"):
    game = checker.read_game(checker.load(Path(folder, "claim.json")))
    return game, checker.read_argument(game, checker.load(Path(folder, "argument.npz")))


def true_cost(case, game, claims, claim):
    """Of a claim's position, in the checker's units."""
    candidates = tuple(case.solutions[s] for s in sorted(checker.candidates_of(claims, claim)))
    bits = np.unpackbits(checker.legal_of(game, claims, claim), bitorder="little")
    legal = tuple(word for word, bit in zip(case.guesses, bits, strict=False) if bit)
    cost = plain.least_cost(case.mode, candidates, legal, int(claims.turns[claim]), case.stakes)
    if cost == math.inf:
        return checker.IMPOSSIBLE
    losses, total = divmod(cost, plain.LOSS)
    return (losses * game.loss + total) // game.unit


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("allow_losses", [False, True])
@pytest.mark.parametrize("weights", plain.WEIGHTS)
def test_what_is_true_is_proven(original, monkeypatch, weights, allow_losses, mode):
    seed = plain.WEIGHTS.index(weights)
    monkeypatch.setattr(argument, "ROWS_PER_TASK", 4 if seed % 2 else 50)
    word = ["batch", "shake", "taste", "wound", "cover"][seed]
    cases = [
        Case(*plain.random_lists(seed, 3, 14, 6), mode, weights, allow_losses),
        family(original, word, mode, weights, allow_losses),
    ]
    for case, limits in zip(cases, [(1, 3, 5), (2, 4, 10**30)], strict=True):
        for turns in limits:
            order = ranked(case, turns)
            for opener, *figures in certify(case, turns, [*order[:2], order[-1]], best=2):
                assert tuple(figures) == true_figures(case, opener, turns)
            assert len(check()) == 4 + 3 + 1


@pytest.mark.parametrize("mode", plain.MODES)
@pytest.mark.parametrize("length", [2, 4, 5])
def test_the_checker_knows_the_game(length, mode):
    guesses, solutions = plain.random_lists(1, length, 25, 10)
    rules = {"weights": None, "max_guesses": 6, "mode": str(mode), "allow_losses": False}
    game = checker.read_game({"guesses": guesses, "solutions": solutions, **rules})
    for (solution, guess), score in np.ndenumerate(game.scores):
        clue = plain.score(guesses[guess], solutions[solution])
        assert int(np.base_repr(score, 3)) == clue
        legal = np.full_like(game.holders[0], 255)
        checker.narrow(game, legal, guess, solution)
        allowed = tuple(word for n, word in enumerate(guesses) if checker.has(legal, n))
        assert allowed == plain.narrow(mode, guesses[guess], clue, guesses)


@pytest.fixture(params=plain.MODES)
def case(request, original):
    """With a certificate in `proof` whose argument goes several turns deep."""
    case = family(original, "shake", request.param, "small", request.param == "hard")
    turns = {"normal": 6, "hard": 5, "strict": 9}[request.param]
    assert certify(case, turns, ranked(case, turns)[:12], best=12)[0][1]
    assert read()[1].turns.min() <= turns - 2
    return case


def test_no_forged_argument_proves_a_falsehood(case):
    """A change may happen to leave a sound argument. Brute force says whether it has."""
    rng, refused = random.Random(0), 0
    shutil.copytree("proof", "real")
    for _ in range(150):
        shutil.copytree("real", "proof", dirs_exist_ok=True)
        with editing("argument.npz") as stored:
            values = stored[rng.choice(["bound", "bound", *sorted(stored.keys() - {"seal"})])]
            at = rng.randrange(len(values))
            values[at] = rng.choice([values[at] + 1, values[at] - 1, rng.choice(values)])
        try:
            check()
        except RefusedError:
            refused += 1
            continue
        game, claims = read()
        for claim in range(1, len(claims.bound)):
            assert claims.bound[claim] <= true_cost(case, game, claims, claim)
    assert refused > 50


def test_a_claim_of_one_guess_too_many_is_named(case):
    game, claims = read()
    shutil.copytree("proof", "real")
    for claim in random.Random(0).choices(range(1, len(claims.bound)), k=60):
        if (cost := true_cost(case, game, claims, claim)) < checker.IMPOSSIBLE:
            shutil.copytree("real", "proof", dirs_exist_ok=True)
            with editing("argument.npz") as stored:
                stored["bound"][claim] = cost + 1
            with pytest.raises(RefusedError, match=rf"^claim {claim} \(that after \w+:[BYG]+"):
                check()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("forgery", ["own parent", "cites itself", "cited twice", "missing"])
def test_circular_doubled_and_missing_claims(case, forgery, seed):
    with editing("argument.npz") as stored:
        owners = stored["citing"] // len(case.guesses)
        at = random.Random(seed).choice(np.flatnonzero(owners))
        owner, cited = owners[at], stored["cited"][at]
        if forgery == "own parent":
            stored["parent"][owner] = owner
        elif forgery == "cites itself":
            stored["cited"][at] = owner
        else:
            times = np.where(stored["cited"] == cited, 2 * (forgery == "cited twice"), 1)
            times[owners != owner] = 1
            for name in ("citing", "cited"):
                stored[name] = stored[name].repeat(times)
    with pytest.raises(RefusedError, match=rf"^claim {owner} "):
        check()


def swap(items, one, other):
    items[one], items[other] = items[other], items[one]


ALTERATIONS = {
    "a higher total": lambda c, o: c["totals"].update({o: c["totals"][o] + 1}),
    "a lower total": lambda c, o: c["totals"].update({o: c["totals"][o] - 1}),
    "no tree": lambda c, o: c["totals"].update({o: None}),
    "a missing total": lambda c, o: c["totals"].pop(o),
    "a solution fewer": lambda c, _: [c[key].pop() for key in ("solutions", "weights")],
    "solutions swapped": lambda c, _: swap(c["solutions"], 0, 5),
    "a guess fewer": lambda c, o: c["guesses"].remove(o),
    "a weight": lambda c, _: c["weights"].__setitem__(3, c["weights"][3] + 1),
    "no weights": lambda c, _: c.update(weights=None),
    "a lower limit": lambda c, _: c.update(max_guesses=2),
    "more of the best": lambda c, _: c.update(best=13),
}


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_an_altered_claim_fails_on_its_merits(case, alteration):
    with editing("claim.json") as claim:
        ALTERATIONS[alteration](claim, next(iter(claim["totals"])))
    reseal()
    with pytest.raises(RefusedError, match=r"total|tree|game from|is not shown|not a guess"):
        check()


def test_even_a_harmless_alteration_fails(case):
    with editing("claim.json") as claim:
        claim["best"] = 1
    with pytest.raises(RefusedError, match="has been altered"):
        check()
    reseal()
    assert "number 1 of those" in check()[-1]


@pytest.mark.parametrize(
    ("true", "claimed"),
    [
        ({"mode": "hard", "turns": 9}, {"mode": "normal"}),
        ({"mode": "normal", "turns": 9}, {"mode": "hard"}),
        ({"mode": "hard", "turns": 4}, {"max_guesses": 9}),
    ],
)
def test_a_proof_for_other_rules_fails(original, true, claimed):
    certify(family(original, "batch", true["mode"]), true["turns"], ["batch"])
    check()
    with editing("claim.json") as claim:
        claim.update(claimed)
    reseal()
    with pytest.raises(RefusedError, match=r"^claim \d+ |may not play"):
        check()


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        (lambda game: [game[0], game[-1]], "leaves the tree"),
        (lambda game: game[:-1], "does not end in it"),
        (lambda game: [game[0], "zzzzz", game[-1]], "may not play zzzzz"),
    ],
)
def test_a_tree_may_not_cheat(case, change, phrase):
    with editing("trees.json") as trees:
        for tree in trees.values():
            tree[:] = [change(game) if len(game) > 2 else game for game in tree]
    with pytest.raises(RefusedError, match=phrase):
        check()


@pytest.mark.parametrize("name", ["claim.json", "trees.json", "argument.npz"])
def test_a_cut_off_or_missing_file_fails(case, name):
    path = Path("proof", name)
    whole = path.read_bytes()
    for length in [0, len(whole) - 3, *random.Random(0).sample(range(len(whole) - 3), 10)]:
        path.write_bytes(whole[:length])
        with pytest.raises(RefusedError, match=f"{name} cannot be read"):
            check()
    path.unlink()
    with pytest.raises(RefusedError, match="missing"):
        check()


@pytest.mark.parametrize("junk", [None, -1, 10**30, 1.5, True, "x", [], [[]], {}, {"x": 1}])
def test_no_field_is_taken_on_trust(original, junk):
    certify(family(original, "batch", "hard", "small", True), 4, ["batch"], folder="real")
    for key, value in checker.load(Path("real/claim.json")).items():
        shutil.copytree("real", "proof", dirs_exist_ok=True)
        with editing("claim.json") as claim:
            claim[key] = junk
        reseal()
        if junk is not value:
            with pytest.raises(RefusedError):
                check()


class Runs:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_a_certificate_is_only_data_and_cannot_be_absurdly_large(original):
    certify(family(original, "batch", "normal"), 6, ["batch"], folder="real")

    def refusal(name="argument.npz"):
        with pytest.raises(RefusedError) as error:
            check()
        shutil.copy(f"real/{name}", "proof")
        return str(error.value)

    shutil.copytree("real", "proof")
    np.savez("proof/argument.npz", size=np.array([Runs()]))
    assert "cannot be read" in refusal()
    assert not Path("ran").exists()

    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<i8", "fortran_order": False, "shape": (10**15,)}
    )
    with zipfile.ZipFile("proof/argument.npz", "w") as archive:
        archive.writestr("size.npy", header.getvalue())
    assert "cannot be read" in refusal()

    with zipfile.ZipFile("proof/argument.npz", "w") as archive:
        archive.writestr("size.npy", b"")
        archive.infolist()[0].file_size = 10**12
    assert "huge" in refusal()

    with editing("argument.npz") as stored:
        stored["size"][1:] = 2**40
    assert "too large" in refusal()

    with Path("proof/trees.json").open("ab") as file:
        file.truncate(2**30)
    assert "huge" in refusal("trees.json")

    with editing("claim.json") as claim:
        claim["guesses"] = claim["solutions"] = [f"{number:05}" for number in range(10**5)]
        claim["weights"] = None
    assert "too large" in refusal("claim.json")


def test_the_checker_catches_an_unsound_bound_in_the_solver(original, monkeypatch):
    """The fault: a sweep that finds no guess, as if the candidates were dominant.

    The prover borrows that sweep, and so can be fooled along with the solver.
    """
    case, layout_of = family(original, "wound", "normal"), solver.layout_of

    def unsound(game):
        features, families, grid = layout_of(game)
        return features, families, grid._replace(leading=0, allowed=0 * grid.allowed)

    monkeypatch.setattr(solver, "layout_of", unsound)
    monkeypatch.setattr(argument, "layout_of", unsound)
    written = []
    for opener in case.guesses:
        with suppress(AuditError):
            written += certify(case, 20, [opener], folder=opener)
    wrong = [opener for opener, total, _ in written if total > true_figures(case, opener, 20)[0]]
    assert wrong
    for opener in wrong:
        with pytest.raises(RefusedError, match=r"^claim \d+ .* does not follow for the guess"):
            check(opener)


def test_the_prover_refuses_a_tree_or_a_ranking_that_is_not_the_best(original):
    case = family(original, "batch", "normal")
    with pytest.raises(AuditError, match="better strategy"):
        certify(case, 9, [ranked(case, 9)[-1]], best=1)
    games = plain.play(case.guesses, case.solutions, "batch", "normal", lambda left, *_: left[0])
    tree = [[case.guesses[guess] for guess in game] for game in games]
    search, objective = search_of(case.guesses, case.solutions), Objective(max_guesses=20)
    with pytest.raises(AuditError, match="better strategy"):
        write_certificate(Path("proof"), search, objective, {"batch": tree}, None)
    assert not Path("proof").exists()


def test_a_proof_that_outgrows_its_room_is_an_error(original, monkeypatch):
    monkeypatch.setattr(prover, "ROOM", 2)
    with pytest.raises(WordleError, match="too large"):
        certify(family(original, "shake", "normal"), 5, ["shake"])
    assert not Path("proof").exists()


def test_the_workers_do_not_change_the_certificate(original, monkeypatch):
    monkeypatch.setattr(argument, "ROWS_PER_TASK", 4)
    case = family(original, "shake", "hard")
    for threads in (1, 3):
        certify(case, 6, ranked(case, 6)[:3], 3, str(threads), threads)
    for path in Path("1").iterdir():
        assert path.read_bytes() == Path("3", path.name).read_bytes()


def test_the_checker_is_short_and_stands_alone():
    text = Path(checker.__file__).read_text()
    assert len(text.splitlines()) <= 500
    imports = re.findall(r"(?m)^ *(?:from|import) (\w+)", ast.unparse(ast.parse(text).body[1:]))
    assert set(imports) - sys.stdlib_module_names == {"numba", "numpy"}
