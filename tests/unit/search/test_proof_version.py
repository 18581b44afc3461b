"""Users' journals outlive the solver that wrote them, so no change to it may pass unremarked."""

import hashlib
import tomllib

from support.files import ROOT

from wordle_pipeline.steps.searching import PROOF_VERSION

RECORD = ROOT / "tests/fixtures/solver.toml"
# All that a total or a bound in a journal rests on.
SOURCES = [
    "scoring/kernel.py",
    "scoring/rules.py",
    "search/exact/*.py",
    *(f"search/{name}.py" for name in ("game", "prices", "sharing", "findings")),
    *(f"search/{name}.py" for name in ("best_moves", "fixed_pairs")),
]


def test_each_change_to_the_solver_says_whether_old_journals_still_hold():
    found = [sorted(ROOT.glob(f"pipeline/{pattern}")) for pattern in SOURCES]
    assert all(found)
    digest = hashlib.sha256(b"".join(path.read_bytes() for paths in found for path in paths))
    assert tomllib.loads(RECORD.read_text()) == {
        "proof_version": PROOF_VERSION,
        "sha256": digest.hexdigest(),
    }, (
        "The solver has changed. If the old one could give a wrong total or too high a bound, "
        f"raise PROOF_VERSION. Either way, then bring {RECORD.name} up to date."
    )
