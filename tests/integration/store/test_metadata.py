"""A build describes itself: in each Parquet file, and in `datapackage.json`."""

import json
from pathlib import Path

import frictionless
import polars as pl
import pyarrow.parquet as pq
import pytest
from support.files import copy_fixture, damage
from support.words import WORDS

from wordle_pipeline.steps import EXTRAS
from wordle_pipeline.steps.scores import partitions
from wordle_pipeline.store.schema import OPENER_HISTORY, TABLES, public

WEIGHTED = [f"{word} {weight}" for weight, word in enumerate(WORDS, 1)]
EVERY_EXTRA = ["--with", ",".join(EXTRAS), "--openers", "cigar", "--prove", 2]


def package_of(folder):
    """It must be valid, which takes reading every table against its types, key and count."""
    report = frictionless.validate(Path(folder, "datapackage.json"))
    assert report.valid, report.flatten(["type", "note"])
    return json.loads(Path(folder, "datapackage.json").read_text())


@pytest.mark.slow
def test_each_file_stands_alone(built, current):
    built(WEIGHTED, *EVERY_EXTRA)
    manifest = json.loads((current / "manifest.json").read_text())
    [history] = Path("artifacts/custom/history").iterdir()
    seen = set()
    for path in [history, *(current / name for name in manifest["files"])]:
        schema = pq.read_schema(path)
        stated = {key.decode(): text.decode() for key, text in schema.metadata.items()}
        seen.add(name := stated["table"])
        table = TABLES[name]
        assert stated["description"] == table.description
        assert [(field.name, field.metadata[b"description"].decode()) for field in schema] == [
            (column, known.description) for column, known in table.columns.items()
        ]
        for role in ("guesses", "solutions"):
            assert stated[f"{role}_sha256"] == manifest["inputs"][role]["sha256"]
        step = "opener-costs" if name == OPENER_HISTORY else table.step
        assert stated.get("objective") == manifest["parameters"][step].get("objective")
        # Polars trusts the copy of the schema, and so would misread a file that differed from it.
        assert pl.read_parquet(path).to_dicts() == pq.read_table(path).to_pylist()
    assert seen == TABLES.keys()


def test_the_same_lists_give_the_same_bytes(build):
    def files(*flags):
        build(WEIGHTED, *flags).ok()
        return json.loads(Path(flags[1], "custom/current/manifest.json").read_text())["files"]

    assert files("--artifacts", "one", "--workers", 1) == files("--artifacts", "other")


@pytest.mark.slow
def test_the_package_has_every_table(built, current):
    built(WEIGHTED, *EVERY_EXTRA)
    package, manifest = package_of(current), json.loads((current / "manifest.json").read_text())
    resources = {resource["name"]: resource for resource in package["resources"]}
    assert list(resources) == [table for table in public(TABLES) if table != OPENER_HISTORY]
    for name, resource in resources.items():
        record, schema = manifest["files"][resource["path"]], resource["schema"]
        assert (resource["rows"], resource["hash"]) == (
            record["rows"],
            f"sha256:{record['sha256']}",
        )
        assert schema["primaryKey"]
        assert {field["name"]: field["description"] for field in schema["fields"]} == {
            column: known.description for column, known in TABLES[name].columns.items()
        }
    assert "by its weight" in resources["book"]["objective"]
    made_by = package["wordle"]
    assert made_by["lists"]["solutions"] == manifest["inputs"]["solutions"]
    assert made_by["objective"] == {"weighted": True, "allow_losses": False, "max_guesses": 6}


def test_a_table_in_several_files_here_and_in_a_pushed_copy(build, wordle, current, monkeypatch):
    monkeypatch.setattr(partitions, "PARTITION_ROWS", 32)
    build().ok()
    wordle("push", "far").ok()
    wordle("pull", "far", "--name", "custom", "--artifacts", "there").ok()
    pushed = f"far/custom/builds/{current.resolve().name}"
    for folder in (current, "far/custom", pushed, "there/custom/current"):
        parts = [each for each in package_of(folder)["resources"] if each["table"] == "scores"]
        assert [part["rows"] for part in parts] == [32, 32]


def test_a_push_describes_a_build_of_the_first_release_and_spares_another_package(wordle):
    current = copy_fixture("format-1")
    Path("far/tiny").mkdir(parents=True)
    Path("far/tiny/datapackage.json").write_text('{"name": "mine"}')
    assert "left as it is" in wordle("push", "far").ok().err
    assert Path("far/tiny/datapackage.json").read_text() == '{"name": "mine"}'
    resources = package_of(f"far/tiny/builds/{current.resolve().name}")["resources"]
    [pairs] = (resource for resource in resources if resource["name"] == "pairs")
    assert pairs["schema"]["fields"][-1]["name"] == "expected_information"


def test_a_damaged_package_is_named_and_made_again(built, build, wordle, current):
    built()
    damage(current / "datapackage.json")
    wordle("verify").refused("datapackage.json does not match", status=1)
    build().ok()
    assert package_of(current)
