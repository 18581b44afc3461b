"""The prover and the checker against an exhaustive search, and against forgeries."""

import ast
import io
import json
import math
import os
import random
import re
import shutil
import sys
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support import plain
from support.cases import Case, family
from support.certificates import certificate_of, certify, check, editing, load, reseal, save
from support.files import ROOT
from support.searchers import search_of

from wordle_pipeline.base.errors import AuditError, InputError, WordleError
from wordle_pipeline.certificates import checker, prover
from wordle_pipeline.certificates.certificate import check_verifiable, make_certificate
from wordle_pipeline.certificates.checker import RefusedError
from wordle_pipeline.execution.pool import Shared
from wordle_pipeline.execution.workers import Threads
from wordle_pipeline.scoring.kernel import make_lexicon
from wordle_pipeline.search.exact import solver
from wordle_pipeline.search.game import start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.starting import make_search
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling

# One process compiles the checker, for all the tests that use it.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("certificates")]


def true_figures(case, opener, turns):
    lists = tuple(case.solutions), tuple(case.guesses)
    cost = plain.cost_with(opener, case.mode, *lists, turns, case.stakes)
    return (None, None) if cost == math.inf else divmod(cost, plain.LOSS)[::-1]


def ranked(case, turns):
    first = start(case.game, turns)
    return sorted(case.guesses, key=lambda word: case.cost(first, case.guesses.index(word)))


def game_of(statement):
    return checker.make_game(statement, checker.read_words(statement))


def read():
    game = game_of(load("claim.json"))
    return game, checker.read_argument(game, load("argument.npz"))


def true_cost(case, game, claims, claim):
    """Of a claim's position, in the checker's units."""
    candidates = tuple(case.solutions[s] for s in sorted(checker.candidates_of(claims, claim)))
    bits = np.unpackbits(checker.legal_guesses_of(game, claims, claim), bitorder="little")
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
    monkeypatch.setattr(prover, "CANDIDATES_PER_TASK", 4 if seed % 2 else 50)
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
    game = game_of({"guesses": guesses, "solutions": solutions, **rules})
    for (solution, guess), score in np.ndenumerate(game.scores):
        clue = plain.score(guesses[guess], solutions[solution])
        assert int(np.base_repr(score, 3)) == clue
        legal = np.full_like(game.holders[0], 255)
        checker.narrow(game, legal, guess, solution)
        allowed = tuple(word for n, word in enumerate(guesses) if checker.contains(legal, n))
        assert allowed == plain.narrow(mode, guesses[guess], clue, guesses)


@pytest.fixture(scope="module", params=plain.MODES)
def deep(request, original):
    """A case, its limit of turns and its certificate."""
    case = family(original, "shake", request.param, "small", request.param == "hard")
    turns = {"normal": 6, "hard": 5, "strict": 9}[request.param]
    return case, turns, certificate_of(case, turns, ranked(case, turns)[:12], best=12)


@pytest.fixture
def case(deep):
    """With a certificate in `proof` whose argument goes several turns deep."""
    case, turns, certificate = deep
    save(certificate)
    assert certificate.rows[0][1]
    assert read()[1].turns.min() <= turns - 2
    return case


@pytest.fixture(scope="module")
def with_losses(original):
    """A small certificate with weights, in which losses are allowed."""
    return certificate_of(family(original, "batch", "hard", "small", True), 4, ["batch"])


@pytest.fixture(scope="module")
def without_losses(original):
    return certificate_of(family(original, "batch", "normal"), 6, ["batch"])


def refusal():
    with pytest.raises(RefusedError) as error:
        check()
    return str(error.value)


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


NUMBERS = [-1, 2**63, 2**64, 10**30, 1.5, math.inf, math.nan]
JUNK = [None, *NUMBERS, True, "", "x", "\ud800", [], [[]], [1], ["x"], {}, {"x": 1}]


def places_in(value):
    """Each field, and the first and last of each list, at any depth, as (container, key)."""
    keys = []
    if isinstance(value, dict):
        keys = list(value)
    elif isinstance(value, list):
        keys = [0, -1]
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("junk", JUNK, ids=ascii)
@pytest.mark.parametrize("name", ["claim.json", "trees.json"])
def test_no_value_is_taken_on_trust(with_losses, name, junk):
    save(with_losses)
    contents = load(name)
    for container, key in list(places_in(contents)):
        if (real := container[key]) is junk:
            continue
        container[key] = junk
        Path("proof", name).write_text(json.dumps(contents))
        container[key] = real
        reseal()
        assert "altered" not in refusal()

    save(with_losses)
    Path("proof", name).write_text(json.dumps(junk))
    refusal()


@pytest.mark.parametrize("name", sorted(set(checker.ARRAYS) - {"seal"}))
def test_no_array_is_taken_on_trust(with_losses, name):
    save(with_losses)
    stored = load("argument.npz")
    real = stored.pop(name)
    np.savez("proof/argument.npz", **stored)
    assert "cannot be read" in refusal()

    misshapen = [real[:0], real[:-1], real[0], real[:, None]]
    mistyped = [real.astype(kind) for kind in (float, bool, str, np.uint64)]
    extreme = [np.full(len(real), value) for value in (2**63 - 1, -(2**63), 2**62)]
    for junk in [*misshapen, *mistyped, *extreme]:
        np.savez("proof/argument.npz", **stored, **{name: junk})
        assert re.search("whole numbers|one number for each|out of range|large|claim 0", refusal())


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        (lambda c: c.update(losses={"batch": 5}), "`losses` must be null"),
        (lambda c: c.update(losses={"batch": 0}), "`losses` must be null"),
        (lambda c: c.pop("losses"), "must have just"),
        (lambda c: c.update(remark="batch is the best"), "must have just"),
        (lambda c: c["totals"].update(batch=float(c["totals"]["batch"])), "batch is wrong"),
        (lambda c: c.update(weights=[2**64] * 13), "whole number from 0 to"),
        (lambda c: c.update(weights=[10**18] * 12 + [1]), "weights are too large"),
        (lambda c: c["guesses"].append([*"abcd", "e f"]), "'e f' cannot be a letter"),
        (lambda c: c["guesses"].append("abcd\ud800"), "cannot be a letter"),
        (lambda c: c["guesses"].append(dict.fromkeys("abcde")), "not a word of 5 letters"),
        (lambda c: c["guesses"].append(list("batch")), "a guess is listed twice"),
        # The hash of ["ab"], with spaces between its letters, would be that of "ab".
        (lambda c: c.update(guesses=[[word] for word in c["guesses"]]), "2 to 15 letters"),
    ],
)
def test_a_claim_says_nothing_that_goes_unchecked(without_losses, change, phrase):
    save(without_losses)
    with editing("claim.json") as claim:
        change(claim)
    reseal()
    assert phrase in refusal()


def test_losses_are_checked_where_they_are_allowed(with_losses):
    [(_, _, lost)] = with_losses.rows
    for losses in [{"batch": lost + 1}, {"batch": lost, "catch": 0}]:
        save(with_losses)
        with editing("claim.json") as claim:
            claim["losses"] = losses
        reseal()
        assert re.search("total of batch is wrong|same openers", refusal())


def test_the_heaviest_weights_give_an_exact_total(without_losses):
    save(without_losses)
    [(_, total, _)] = without_losses.rows
    with editing("claim.json") as claim:
        claim.update(weights=[10**18] * 13, totals={"batch": total * 10**18})
    reseal()
    assert total * 10**18 > 2**64
    assert check()[-1] == f"Verified: the best from batch is {total * 10**18:,} guesses."


def test_the_same_text_cut_into_other_letters_has_other_hashes():
    """Both certificates are true of their own games, so only the hashes can tell them apart."""
    shutil.copytree(ROOT / "tests/fixtures/certificate-1.2.0", "real")
    words = ["".join(word) for word in load("claim.json", "real")["guesses"]]
    recut = partial(make_lexicon, words, words, lambda word: [word[0], word[1], word[2:]])
    search = make_search(Shared(recut), Threads(1))
    save(make_certificate(search, Objective(), {"ककिर": None}, None), "forged")

    real, forged = check("real"), check("forged")
    assert real[4] == "Verified: the best from ककिर is 73 guesses."
    assert forged[4] == "Verified: the best from ककिर is no tree."
    assert real[2:4] == forged[2:4]
    assert real[0] != forged[0]
    assert real[1] != forged[1]


class Runs:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_a_certificate_is_only_data(without_losses):
    save(without_losses)
    np.savez("proof/argument.npz", **load("argument.npz") | {"size": np.array([Runs()])})
    assert "cannot be read" in refusal()
    assert not Path("ran").exists()


def test_an_argument_cannot_be_absurdly_large(without_losses):
    save(without_losses)
    with editing("argument.npz") as stored:
        stored["size"][1:] = 2**40
    assert "the argument is too large" in refusal()

    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<i8", "fortran_order": False, "shape": (10**15,)}
    )
    with zipfile.ZipFile("proof/argument.npz", "w") as archive:
        for name in checker.ARRAYS:
            archive.writestr(f"{name}.npy", header.getvalue())
    assert "cannot be read" in refusal()

    with zipfile.ZipFile("proof/argument.npz", "w") as archive:
        archive.writestr("size.npy", b"")
        archive.infolist()[0].file_size = 10**12
    assert "the limit is 512 MB, unpacked" in refusal()

    with zipfile.ZipFile("proof/argument.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("size.npy", b"")
    assert "not compressed in the way" in refusal()

    with zipfile.ZipFile("proof/argument.npz", "w") as archive:
        for number in range(1001):
            archive.writestr(f"{number}.npy", b"")
    assert "too many entries" in refusal()


@pytest.mark.parametrize(
    ("name", "megabytes"), [("claim.json", 64), ("trees.json", 256), ("argument.npz", 256)]
)
def test_a_file_cannot_be_absurdly_large(without_losses, name, megabytes):
    save(without_losses)
    os.truncate(Path("proof", name), megabytes * 2**20 + 1)
    assert refusal() == f"{name} is too large: the limit is {megabytes} MB"


def test_json_is_measured_before_it_is_parsed(without_losses):
    save(without_losses)
    Path("proof/claim.json").write_text("[" + "[]," * 5_000_000)
    assert refusal() == "claim.json is too large: the limit is 10,000,000 values"
    Path("proof/claim.json").write_text("[" * 100_000)
    assert "cannot be read" in refusal()


@pytest.mark.parametrize(
    ("guesses", "solutions", "phrase"),
    [(10**5, 10**5, "4,096 MB of scores"), (2 * 10**6, 1, "2,000,000 words")],
)
def test_lists_are_measured_before_their_words_are_read(without_losses, guesses, solutions, phrase):
    save(without_losses)
    with editing("claim.json") as claim:
        claim.update(guesses=["batch"] * guesses, solutions=["batch"] * solutions, weights=None)
    assert f"too large: the limit is {phrase}" in refusal()


def test_lists_that_the_checker_would_refuse_get_no_certificate():
    words = tuple(f"{number:05}" for number in range(70_000))
    with pytest.raises(InputError, match="4,096 MB of scores"):
        check_verifiable(WordLists(words, words, None, Spelling()))


def test_the_checker_catches_an_unsound_bound_in_the_solver(original, monkeypatch):
    """The fault: a sweep that finds no guess, as if the candidates were dominant.

    The prover borrows that sweep, and so can be fooled along with the solver.
    """
    case, layout_of = family(original, "wound", "normal"), solver.layout_of

    def unsound(game):
        layout = layout_of(game)
        nothing = np.zeros_like(layout.grid.allowed)
        return layout._replace(grid=layout.grid._replace(undominated_stripes=0, allowed=nothing))

    monkeypatch.setattr(solver, "layout_of", unsound)
    monkeypatch.setattr(prover, "layout_of", unsound)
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
        make_certificate(search, objective, {"batch": tree}, None)


def test_a_proof_that_outgrows_its_room_is_an_error(original, monkeypatch):
    monkeypatch.setattr(prover, "ROOM", 2)
    with pytest.raises(WordleError, match="too large"):
        certify(family(original, "shake", "normal"), 5, ["shake"])


def test_the_workers_do_not_change_the_certificate(original, monkeypatch):
    monkeypatch.setattr(prover, "CANDIDATES_PER_TASK", 4)
    case = family(original, "shake", "hard")
    openers = ranked(case, 6)[:3]
    assert certificate_of(case, 6, openers, 3, 1) == certificate_of(case, 6, openers, 3, 3)


def test_the_checker_stands_alone():
    text = Path(checker.__file__).read_text()
    imports = re.findall(r"(?m)^ *(?:from|import) (\w+)", ast.unparse(ast.parse(text).body[1:]))
    assert set(imports) - sys.stdlib_module_names == {"numba", "numpy"}
