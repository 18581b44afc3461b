"""Several datasets from one file, and word of their failures."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from support.files import ROOT, runs_of
from support.servers import SECRET, free_port, webhook
from support.words import WORDS, random_words, write_list

import wordle_pipeline as wp
from wordle_pipeline.base import errors
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build

ONE = "[datasets.one]\nsolutions = 'words.txt'\n"


@pytest.fixture(autouse=True)
def _no_secrets_from_other_tests(monkeypatch):
    monkeypatch.setattr(errors, "_concealed", {})


@pytest.fixture
def configured(wordle):
    """Build from a file that is in another folder than the command."""
    Path("team").mkdir()
    write_list("team/words.txt", WORDS)

    def call(text, *flags):
        Path("team/wordle.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return wordle("build", "--direct", "--config", "team/wordle.toml", *flags)

    return call


def test_one_failure_stops_no_other_dataset(configured, wordle):
    text = f"""artifacts = "out"
        [datasets.missing]
        solutions = "missing.txt"
        [datasets.mistyped]
        solution = "words.txt"
        {ONE}
        with = "frequencies"
        language = "fr"
        column = 1
        [datasets.two]
        guesses = "words.txt"
        fold = "é=e"
    """
    result = configured(text, "--format", "json")
    assert result.status == 2
    assert [row["outcome"] for row in json.loads(result.out)] == ["failed"] * 2 + ["built"] * 2
    assert "Could not build missing, mistyped" in result.err
    with wp.open_dataset("one", "team/out") as data:
        assert (data.candidates(), data.manifest["inputs"]["language"]) == (WORDS, "fr")

    status = wordle("status", "--config", "team/wordle.toml", "--format", "json")
    assert [row["outcome"] for row in json.loads(status.out)] == ["failed"] * 2 + ["built"] * 2
    assert "up to date" in configured(text, "--name", "two").ok().err
    assert "Published" in configured(text, "--name", "two", "--force").ok().err
    configured(text, "--name", "three").refused("no dataset 'three'", "one, two")
    configured(text, "--prove", 100).refused("--prove cannot be given with --config")
    with pytest.raises(wp.InputError, match="Set with in the dataset's table"):
        wp.build(config="team/wordle.toml", name="two", extras="all")
    with wp.build(config="team/wordle.toml", name="two") as data:
        assert data.spell("É") == "e"


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (f"{ONE}max-guesses = 5", ["'max-guesses'", "nearest valid key is 'max_guesses'"]),
        (f"{ONE}extras = []", ["unknown key 'extras'"]),
        (f"{ONE}length = '5'", ["dataset one", "'length'", "integer"]),
        (f"{ONE}force = 1", ["'force'", "boolean"]),
        (f"{ONE}with = [1]", ["'with'", "string"]),
        (f"{ONE}guesses = 5", ["'guesses'"]),
        (f"{ONE}lists = 'times'", ["'lists'", "nyt-2022"]),
        (f"{ONE}max_shrink = 120", ["from 0 to 100"]),
        (f"{ONE}guesses = '${{UNSET}}/a.txt'", ["${UNSET}", "environment"]),
        (f"corn = '* * * * *'\n{ONE}", ["'corn'", "'cron'"]),
        (f"notify = 5\n{ONE}", ["'notify'"]),
        ("[dataset.one]", ["'dataset'", "'datasets'"]),
        ("datasets = ['one']", ["'datasets'"]),
        ("", ["has no datasets"]),
        ("[datasets.one\n", ["not valid TOML", "line 1"]),
        (ONE.encode("utf-16"), ["Save it as UTF-8"]),
    ],
)
def test_a_mistake_is_refused_by_name(configured, text, phrases):
    configured(text, "--name", "one").refused(*phrases)
    assert wp.datasets("team/artifacts") == []


def test_a_file_saved_on_windows(configured):
    configured(ONE.replace("\n", "\r\n").encode("utf-8-sig")).ok()


def test_the_example_is_valid_with_or_without_its_comments():
    shutil.copy(ROOT / "wordle.example.toml", "plain.toml")
    uncommented = re.sub(r"(?m)^# (?=\w+ = |\[)", "", Path("plain.toml").read_text())
    Path("whole.toml").write_text(uncommented)
    plans = [
        plan_build(BuildOptions(config=Path("plain.toml"), name=n)) for n in ("original", "live")
    ]
    assert [plan.inputs.solutions.count for plan in plans] == [2315, 3166]
    config = read_config(Path("whole.toml"))
    limits = [config.options(BuildOptions(name=n))[0].max_shrink for n in config.names]
    assert limits == [None, None, 5]


@pytest.mark.slow
def test_a_half_written_list_is_refused(configured, build):
    words = random_words(1, 300)
    write_list("team/words.txt", words)
    configured(ONE).ok()
    write_list("team/words.txt", words[:40])
    configured(ONE, "--name", "one").refused("shrank by 87%, from 300 words to 40", "--max-shrink")
    write_list("team/words.txt", words[:240])
    configured(ONE).ok()
    write_list("team/words.txt", words[:40])
    configured(ONE, "--max-shrink", 100).ok()

    build(words).ok()
    build(words[:299], "--max-shrink", 0).refused("solutions shrank")
    assert "shrank" not in build(words[:240], guesses=words).ok().err
    build(words[:240], "--max-shrink", 10).refused("guesses shrank by 20%")
    build(words[:40]).refused("shrank by 83%", "--max-shrink 100")


def test_a_failure_and_its_recovery_are_sent(configured, monkeypatch):
    with webhook() as (address, messages):
        monkeypatch.setenv("HOOK", address)
        text = f"notify = ['${{HOOK}}']\n{ONE}"
        configured(text).ok()
        Path("team/words.txt").rename("aside")
        assert configured(text).status == 2
        Path("aside").rename("team/words.txt")
        configured(text).ok()
        configured(text).ok()
    assert [(message["type"], message["title"]) for message in messages] == [
        ("failure", "Wordle dataset one failed"),
        ("success", "Wordle dataset one recovered"),
    ]
    assert "words.txt: No such file" in messages[0]["message"]


def test_a_message_is_text_even_to_a_service_that_takes_html(configured):
    with webhook() as (address, messages):
        configured(f"notify = '{address}?format=html'\n[datasets.one]\nsolutions = '<b>.txt'")
    assert "&lt;b&gt;.txt" in messages[0]["message"]


def test_a_run_that_hangs_times_out_and_the_others_go_on(configured):
    os.mkfifo("team/pipe")
    with webhook() as (address, messages):
        stuck = "[datasets.stuck]\nsolutions = 'pipe'\ntimeout = '0.2s'\n"
        result = configured(f"notify = '{address}'\n{stuck}{ONE}")
    assert result.status == 1
    assert [run["outcome"] for run in runs_of("one", "team/artifacts")] == ["built"]
    assert "timed out" in runs_of("stuck", "team/artifacts")[0]["message"]
    assert [message["title"] for message in messages] == ["Wordle dataset stuck failed"]


def test_a_failed_notification_fails_nothing_and_stops_no_other(configured, monkeypatch):
    with webhook(500) as (refusing, _), webhook() as (working, messages):
        closed = f"json://127.0.0.1:{free_port()}/{SECRET}"
        addresses = [refusing, closed, f"nonsense://{SECRET}", "${UNSET}", working]
        text = f"notify = {json.dumps(addresses)}\n{ONE}"
        assert configured(f"{text}length = 9").status == 2
        recovery = configured(text).ok()
    assert (recovery.err.count("Could not notify"), len(messages)) == (4, 2)
    assert SECRET not in recovery.err


def test_a_secret_reaches_no_message_record_or_manifest(configured, monkeypatch):
    monkeypatch.setenv("TOKEN", SECRET)
    text = "[datasets.one]\nsolutions = '${TOKEN}.txt'"
    failed = configured(text)
    write_list(f"team/{SECRET}.txt", [*WORDS, WORDS[0]])
    built = configured(text).ok()
    assert "${TOKEN}.txt: No such file" in runs_of("one", "team/artifacts")[0]["message"]
    assert "${TOKEN}.txt: dropped 1 duplicate" in built.err
    files = [path for path in Path("team/artifacts").rglob("*") if path.is_file()]
    assert not [path for path in files if SECRET.encode() in path.read_bytes()]
    assert SECRET not in failed.err + built.err
