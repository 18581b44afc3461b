"""`wordle strategy --export` destroys nothing."""

import stat
from pathlib import Path

import pytest
from support.files import snapshot
from support.processes import WORDLE, run
from support.words import WORDS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("data")]

EXPORT = ["strategy", "cigar", "--export"]


@pytest.mark.parametrize(
    "ending", ["/dev/stdout >> log.txt", "log.txt >> log.txt", "/dev/fd/3 3>> log.txt"]
)
def test_a_file_that_the_shell_has_opened_is_added_to(ending):
    Path("log.txt").write_text("earlier\n")
    run("sh", "-c", f"{WORDLE} {' '.join(EXPORT)} {ending}").ok()
    lines = Path("log.txt").read_text().splitlines()
    assert lines[0] == "earlier"
    assert [line.split(",")[-1] for line in lines[1:9]] == WORDS


def test_a_file_keeps_its_mode_and_a_link_to_it_stays(wordle):
    (file := Path("private.txt")).touch(0o600)
    Path("link.txt").symlink_to(file)
    wordle(*EXPORT, "link.txt").ok()
    assert (stat.S_IMODE(file.stat().st_mode), Path("link.txt").is_symlink()) == (0o600, True)
    assert len(file.read_text().splitlines()) == len(WORDS)


def test_no_file_of_a_dataset_or_its_copy_is_written(wordle):
    wordle("push", "remote").ok()
    Path("link").symlink_to("artifacts/custom/current/words.parquet")
    before = snapshot(".")
    for target in (
        "artifacts/custom/current/manifest.json",
        "artifacts/custom/history.json",
        "remote/custom/current.json",
        "link",
    ):
        wordle(*EXPORT, target).refused("inside the dataset")
    assert snapshot(".") == before


def test_the_strategy_that_is_read_is_not_replaced(wordle):
    wordle(*EXPORT, "mine.txt").ok()
    Path("mine.txt").write_text(text := "# Notes.\n" + Path("mine.txt").read_text())
    wordle("strategy", "--from", "mine.txt", "--export", "./mine.txt").refused("--from reads")
    piped = run("sh", "-c", f"{WORDLE} strategy --from - --export mine.txt < mine.txt")
    piped.refused("this command's input")
    assert Path("mine.txt").read_text() == text


def test_a_path_that_leads_nowhere_is_refused(wordle):
    Path("loop").symlink_to("loop")
    for target in ("loop", "loop/inner.txt", "missing/inner.txt", "words.txt/inner.txt", "."):
        wordle(*EXPORT, target).refused(f"Cannot write to {target}")
