"""What reaches a terminal or a pipe: formats, colours and the duckdb shell."""

import sys
from pathlib import Path

import pytest
from support.files import copy_fixture
from support.processes import WORDLE, on_a_terminal, run


@pytest.mark.usefixtures("data")
def test_sql_formats(wordle):
    query = """select sum(2) as a, 'x,"y' as a, ['p', 'q'] as l, null as n,
        'nan'::double as f, true as t"""
    row = {"a": 2, "a_": 'x,"y', "l": ["p", "q"], "n": None, "f": None, "t": True}
    assert wordle("sql", query, "--format", "json").json == [row]
    assert (
        wordle("sql", query, "--format", "csv").out
        == 'a,a,l,n,f,t\n2,"x,""y","[""p"", ""q""]",,nan,true\n'
    )
    assert (
        wordle("sql", "select '語' as w, 10 as n union all select 'abc', 2").out
        == "w     n\n語   10\nabc   2\n"
    )
    piped = run(WORDLE, "sql", "--format", "json", input="create table t as select 7 as n; from t;")
    assert piped.json == [{"n": 7}]


@pytest.mark.usefixtures("data")
def test_tiles_are_coloured_only_on_a_terminal(wordle):
    game = ["review", "cigar", "focal", "cigar"]
    assert "\x1b[1;30;42mG" in on_a_terminal(*game)
    for plain in (on_a_terminal(*game, NO_COLOR="1"), wordle(*game).out):
        assert "GGGGG" in plain
        assert "\x1b" not in plain


@pytest.mark.usefixtures("data")
def test_sql_alone_opens_the_shell_even_after_a_move():
    Path("artifacts").rename("moved")
    typed = "select count(*) * 1001 from scores;\n"
    typed += "select count(*) * 777 from opener_history;\n.quit\n"
    shown = on_a_terminal("sql", "--artifacts", "moved", typed=typed, TERM="dumb")
    assert "64064" in shown
    assert "6216" in shown
    assert "from help();" in shown


@pytest.mark.usefixtures("data")
def test_the_shell_spills_outside_the_build(tmp_path):
    (scratch := tmp_path / "it's temporary").mkdir()
    typed = "select current_setting('temp_directory') like '%temporary/wordle-%' as ok;\n.quit\n"
    assert "true" in on_a_terminal("sql", typed=typed, TERM="dumb", TMPDIR=str(scratch))
    assert not list(scratch.iterdir())


def test_the_shell_has_the_newest_macros_for_an_older_build():
    copy_fixture("format-1")
    typed = "select score('berth', 'frail') * 1001;\n.quit\n"
    assert "100100" in on_a_terminal("sql", typed=typed, TERM="dumb")


@pytest.mark.usefixtures("data")
def test_sql_says_how_to_install_the_shell(wordle, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    monkeypatch.setenv("PATH", "")
    wordle("sql", "").refused("pip install duckdb-cli", status=1)


@pytest.mark.usefixtures("data")
def test_a_closed_pipe_is_no_error_message():
    result = run("sh", "-c", f"{WORDLE} sql 'from range(100000)' --format csv | head -n 1")
    assert (result.out, result.err) == ("range\n", "")
