"""Damage is named, never answered from, and repaired by the next build."""

import json
import os
import shlex
import shutil
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from support.files import copy_fixture, damage, edit_json
from support.processes import WORDLE, needs, on_a_terminal, run
from support.words import WORDS

import wordle_pipeline as wp
from wordle_pipeline.base.errors import DamagedError
from wordle_pipeline.store import builds
from wordle_pipeline.store.builds import NewerFormatError

# One of each kind: to a key, an input, a file's record, the format, and what no build compares.
REPAIRED = [
    ('"with"', '"vith"'),
    ('"word_length": 5', '"word_length": 6'),
    ('"rows": 8', '"rows": 9'),
    ('"format_version": 4', '"format_version": 2'),
    ('"python": "3', '"python": "4'),
]
EDITS = [
    *REPAIRED,
    ('"weighted": false', '"weighted": true'),
    ('"max_guesses": 6', '"max_guesses": 7'),
    ('"fold": {}', '"fold": {"a": "e"}'),
    ('"published_at": "2', '"published_at": "3'),
    ('"checksums"', '"checksumz"'),
    ('"words.parquet"', '"../words.parquet"'),
    ('"format_version": 4', '"format_version": 0'),
]


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize(("old", "new"), EDITS)
def test_a_changed_manifest_is_named(built, wordle, current, old, new):
    built()
    answer = wordle("buckets", "cigar").ok().out
    replace(current / "manifest.json", old, new)
    wordle("verify").refused("manifest.json is damaged", status=1)
    assert wordle("builds").status == 0
    asked = wordle("buckets", "cigar")
    assert asked.out == answer or asked.refused("manifest.json is damaged", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), REPAIRED)
def test_a_changed_manifest_is_repaired(built, build, wordle, current, old, new):
    built()
    replace(current / "manifest.json", old, new)
    assert "Rebuilding" in build().ok().err
    assert "intact" in wordle("verify").ok().err


@pytest.mark.parametrize("fault", ["words.parquet", "manifest.json", "a newer format"])
def test_the_rollback_that_is_offered_is_of_the_dataset_that_was_asked(
    build, wordle, monkeypatch, fault
):
    for name, words in product(["original", "mine"], [WORDS, WORDS[1:]]):
        build(words, "--name", name).ok()
    usual, mine = (Path("artifacts", name, "current") for name in ("original", "mine"))
    usual_before = usual.resolve()
    if fault == "a newer format":
        replace(mine / "manifest.json", '"format_version": 4', '"format_version": 99')
    else:
        damage(mine / fault)

    monkeypatch.setenv("WORDLE_NAME", "mine")
    command = wordle("top").refused("wordle rollback", status=1).err.splitlines()[-1]
    wordle(*shlex.split(command)[1:]).ok()
    assert wp.open_dataset().candidates() == WORDS
    assert usual.resolve() == usual_before


def test_no_rollback_is_offered_for_a_build_that_is_not_live(build, current):
    build(WORDS).ok()
    earlier = current.resolve()
    build(WORDS[1:]).ok()
    damage(earlier / "manifest.json")
    with pytest.raises(DamagedError) as raised:
        wp.open_dataset(build=earlier.name)
    assert "rollback" not in str(raised.value)


def test_no_flipped_bit_in_a_manifest_goes_unnoticed(built, current):
    built()
    path = current / "manifest.json"
    whole, unnoticed = path.read_bytes(), []
    for place in range(len(whole)):
        flipped = whole[:place] + bytes([whole[place] ^ 1 << place % 7]) + whole[place + 1 :]
        path.write_bytes(flipped)
        with suppress(DamagedError, NewerFormatError):
            if not builds.read_build(current).manifest_damage():
                unnoticed.append(flipped)
    # Another kind of space, or another way to write the same number, is no damage.
    assert [text for text in unnoticed if json.loads(text) != json.loads(whole)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"with"', '"vith"'),
        ('"word_length": 5', '"word_length": 6'),
        ('"weighted": true', '"weighted": false'),
        ('"count": 8', '"count": 9'),
        ('"fold"', '"gold"'),
        ('"pairs.parquet"', '"pains.parquet"'),
    ],
)
def test_a_manifest_without_checksums_is_checked_against_its_files(build, wordle, old, new):
    replace(copy_fixture("format-1") / "manifest.json", old, new)
    wordle("verify").refused("manifest.json is damaged", status=1)
    wordle("top").refused("manifest.json is damaged", status=1)
    build(WORDS, "--name", "tiny").ok()
    wordle("verify").ok()


def test_an_unknown_field_is_ignored(built, wordle, current):
    built()
    edit_json(current / "manifest.json", from_a_later_release={"a": 1})
    wordle("verify").ok()
    with wp.open_dataset() as data:
        assert data.manifest["from_a_later_release"] == {"a": 1}


@pytest.mark.parametrize(
    ("table", "command"),
    [
        ("guess_stats", ["top"]),
        ("guess_stats", ["suggest"]),
        ("guess_stats", ["sql", "FROM Next_Guesses('')"]),
        ("buckets", ["buckets", "cigar"]),
        ("words", ["solutions"]),
        ("word_frequencies", ["top", "--common"]),
        ("pairs", ["pairs", "--no-weighted"]),
        ("strategy_games", ["strategy", "cigar", "--no-weighted"]),
        ("second_guesses", ["sql", ""]),
    ],
)
def test_a_small_table_is_checked_before_it_is_used(wordle, table, command):
    path = copy_fixture("format-1") / f"{table}.parquet"
    # Within the first page, where DuckDB would notice nothing as it opened the file.
    data = bytearray(path.read_bytes())
    data[40] ^= 1
    path.write_bytes(data)
    wordle(*command).refused(f"{table}.parquet does not match", status=1)


def test_diff_checks_the_old_build_too(built, build, wordle, current):
    built(WORDS[:3])
    old = current.resolve()
    build().ok()
    damage(old / "guess_stats.parquet")
    wordle("diff").refused(f"{old.name}/guess_stats.parquet", status=1)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["solutions", "zzzzz:BBBBB"], ["words"]),
        (["solutions", "cigar:BB"], ["words"]),
        (["review", "cigar", "zzzzz"], ["words"]),
        (["sql", "select to_score(3)"], ["words"]),
        # It fails as it reads `scores`, and only the hash can tell a mistake from damage there.
        (["sql", "from solutions_for('cigar', 3)"], ["words", "part-00000"]),
        (["sql", "select nonsense"], ["words"]),
        (["suggest", "cigar:BBBBB"], ["words"]),
        (["suggest", "--by", "max_bucket"], ["words", "guess_stats"]),
    ],
)
def test_only_the_tables_in_use_are_hashed_and_only_once(
    built, wordle, monkeypatch, command, expected
):
    built()
    hashed, sha256 = [], builds.sha256
    monkeypatch.setattr(builds, "sha256", lambda path: hashed.append(path.stem) or sha256(path))
    wordle(*command)
    assert hashed == expected


@pytest.mark.slow
@pytest.mark.parametrize("file", ["current/buckets.parquet", "current/manifest.json", "."])
def test_an_unreadable_file_is_not_called_missing(built, current, file):
    # Root reads anything, unless it gives up the capabilities that let it.
    as_user = []
    if os.geteuid() == 0:
        as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    needs(not as_user or shutil.which("setpriv"), "setpriv, to do without root's rights")
    built()
    (current.parent / file).chmod(0)
    try:
        result = run(*as_user, WORDLE, "verify", "--name", "custom")
    finally:
        (current.parent / file).chmod(0o700)
    result.refused("cannot be read (Permission denied", status=1)


HOSTILE = "a\x1b[2Jb\x9bc"


@pytest.mark.parametrize(
    "command",
    [
        ["buckets", HOSTILE],
        ["solutions", f"{HOSTILE}:BBBBB"],
        ["review", "cigar", HOSTILE],
        ["rank", "--solutions", HOSTILE],
        ["top", "--artifacts", HOSTILE],
        ["top", f"--{HOSTILE}"],
        ["sql", f"select {HOSTILE}"],
        *(
            ["sql", f"select '{HOSTILE}' as \"{HOSTILE}\"", "--format", f]
            for f in ("table", "json")
        ),
    ],
)
def test_control_codes_are_spelled_out(built, wordle, command):
    built()
    result = wordle(*command)
    assert "[2Jb" in result.out + result.err
    assert not {"\x1b", "\x9b"} & set(result.out + result.err)


def test_csv_is_exact_in_a_file_and_harmless_on_a_terminal(built, wordle):
    built()
    command = ["sql", f"select '{HOSTILE}' as \"{HOSTILE}\"", "--format", "csv"]
    assert wordle(*command).csv == [{HOSTILE: HOSTILE}]
    assert "\x1b" not in on_a_terminal(*command)
    assert wordle(*command[:-1], "json").json == [{HOSTILE: HOSTILE}]
