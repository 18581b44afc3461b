"""A DuckDB catalog over a build's Parquet: in memory for queries, or saved as `wordle.duckdb`."""

import glob
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import regex

from wordle_pipeline import __version__, sql
from wordle_pipeline.base.files import TEMPORARY, replacing, sha256, write_json
from wordle_pipeline.sql import literal, parquet
from wordle_pipeline.store.builds import (
    DATABASE,
    DATABASE_NOTE,
    MANIFEST,
    PACKAGE,
    Build,
    Files,
    Inputs,
    Parameters,
    Shape,
    by_table,
    damaged,
    shape_of,
)
from wordle_pipeline.store.connection import (
    Connection,
    add_macros,
    add_optional,
    add_views,
    connect,
)
from wordle_pipeline.store.data_package import package_text
from wordle_pipeline.store.schema import TABLES, Table, public
from wordle_pipeline.wordlists.spelling import Spelling

# DuckDB checks a macro as it is created, so each comes after those that it calls. Macros use
# neither lambdas nor if(): as stored, the first makes DuckDB 2 warn and the second makes 1.x fail.
MACRO_FILES = (
    "to_score",
    "pattern",
    "tiles",
    "known_guess",
    "solutions_for",
    "clues",
    "candidates",
    "probabilities",
    "statistics",
    "allows",
    "legal_guesses",
    "weight_of",
    "zipf_of",
    "next_guesses",
    "best_move",
    "board_guesses",
    "buckets",
    "is_legal",
    "joint_stats",
    "matching",
    "score",
    "tree",
    "decision_tree",
    "help",
)
# Macros that a build has only if it has the table that they read.
OPTIONAL_MACROS = {"decision_tree": "strategy_games"}
# Tables that macros use if the build has them.
_OPTIONAL_TABLES = ("word_frequencies", "opener_costs", "book")
ELSEWHERE = (
    "This macro is from an attached dataset, and DuckDB would answer it from the default one. "
    "Run USE with the attached dataset's name first."
)


def fill(connection: Connection, folder: Path, files: Collection[str], shape: Shape) -> None:
    """Create all that users see: views of the tables, and the macros, each with its comment."""
    names = by_table(files)
    viewed = [name for table in public(names) if table != "words" for name in names[table]]
    connection.begin()
    try:
        add_views(connection, folder, viewed)
        # Every macro looks words up, which is quicker in a table than in a file.
        connection.execute(f"create table words as from {parquet([folder / 'words.parquet'])}")
        complete(connection, folder, files, shape)
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


def complete(connection: Connection, folder: Path, files: Collection[str], shape: Shape) -> None:
    """Add the macros and the comments to a connection that has a build's tables."""
    names = by_table(files)
    tables = public(names)
    check_shape(connection, folder, shape)
    for table in _OPTIONAL_TABLES:
        add_optional(connection, table, tables)
    add_macros(connection, ["spell", "whole_weight"])
    connection.execute(_spelling_macros(shape.spelling))
    connection.execute(_objective_macros(folder, shape))
    connection.execute(f"create macro internal.build() as {literal(folder.name)}")
    macros = [name for name in MACRO_FILES if OPTIONAL_MACROS.get(name, "words") in tables]
    for name in macros:
        connection.execute(_guarded(name, folder, shape))
    for table in tables:
        described = _with_objective(connection, TABLES[table], folder / names[table][0])
        comment_on_table(connection, table, described)
    _comment_on_macros(connection, macros)


def write_database(target: Path, folder: Path, files: Collection[str], shape: Shape) -> None:
    # Drafted beside the target, where a kill's leavings get cleared up, unless DuckDB cannot
    # write there: it takes a `?` in a folder's name for the start of a query string.
    beside = None if "?" in str(target) else target.parent
    prefix, suffix = TEMPORARY.split("{}")
    with tempfile.TemporaryDirectory(suffix, prefix, beside) as drafts:
        with connect(shape, draft := Path(drafts, DATABASE)) as connection:
            fill(connection, folder, files, shape)
            # Closing would do this too, but would keep quiet if the disk were full.
            connection.checkpoint()
        # An open shell locks the old file, even read-only, so it is replaced and never changed.
        with replacing(target) as temporary:
            shutil.move(draft, temporary)


def save_derived(
    folder: Path, files: Files, inputs: Inputs, parameters: Mapping[str, Parameters]
) -> None:
    """Write a build's database and data package, and the note by which damage or a move shows."""
    write_database(folder / DATABASE, folder, files, shape_of(inputs, parameters))
    with replacing(folder / PACKAGE) as temporary:
        temporary.write_text(package_text(folder, files, inputs, parameters), "utf-8")
    hashes = {"sha256": sha256(folder / DATABASE), "package_sha256": sha256(folder / PACKAGE)}
    write_json(folder / DATABASE_NOTE, {"folder": str(folder), **hashes})


def derive_again(build: Build) -> None:
    manifest = build.manifest
    save_derived(build.folder, manifest.files, manifest.inputs, manifest.parameters)


@contextmanager
def usable_database(build: Build) -> Iterator[Path]:
    """A build's `wordle.duckdb`, or a temporary one if that would not serve."""
    build.check(*(table for table in build.tables if table != "scores"))
    # A database that an earlier release wrote lacks the newer macros.
    is_older = build.manifest.versions.get("wordle-pipeline") != __version__
    if not (is_older or build.has_moved() or build.derived_damage()):
        yield build.folder / DATABASE
        return
    if damage := build.table_damage():
        raise damaged(build.folder, damage)
    with tempfile.TemporaryDirectory(prefix="wordle-") as folder:
        write_database(Path(folder, DATABASE), build.folder, build.files, build.shape)
        yield Path(folder, DATABASE)


def check_shape(connection: Connection, folder: Path, shape: Shape) -> None:
    """Raise an error unless `words` has the shape that the manifest states."""
    query = "select max(len(letters)), count(*), count(weight) > 0 from words where is_solution"
    stated = shape.word_length, shape.solution_count, shape.is_weighted
    if connection.execute(query).fetchall() != [stated]:
        path = folder / MANIFEST
        raise damaged(folder, [f"{path} is damaged: its inputs and words.parquet disagree."])


def names_in(query: str) -> set[str]:
    """The words of some SQL and of the macros that it calls. Any table that it reads is among them.

    >>> names_in("from Buckets, next_guesses('')") >= {"buckets", "guess_stats", "scores", "words"}
    True
    """
    names = set(re.findall(r"\w+", query.lower()))
    for macro in reversed(MACRO_FILES):
        if macro in names:
            names.update(re.findall(r"\w+", re.sub(r"--.*", "", sql.load(f"macros/{macro}"))))
    return names


def public_macros(names: Iterable[str] = MACRO_FILES) -> list[str]:
    return [name for name in names if f"create macro {name}(" in sql.load(f"macros/{name}")]


def _guarded(name: str, folder: Path, shape: Shape) -> str:
    """A file of macros, with its public one made to fail if another dataset would answer it.

    DuckDB looks up the names in a macro in the default database, even if the macro is from an
    attached one. Nor can they be qualified, as the user chooses the attached one's name.
    """
    text = sql.load(f"macros/{name}")
    if not (found := re.fullmatch(rf"(?s)(.*create macro {name}\(.*?\) as)( table)?(.*)", text)):
        return text
    head, is_table, body = found.groups()
    # Those that read no table are right in any dataset with words of the same length.
    is_home = (
        f"internal.build() = {literal(folder.name)}"
        if is_table or "words" in names_in(name)
        else f"internal.word_length() = {shape.word_length:d}"
    )
    fail = f"error({literal(ELSEWHERE)})"
    if not is_table:
        return f"{head} case when {is_home} then {body} else {fail} end"
    # A table function's argument is worked out first, so no filter or limit can skip this.
    guard = f"select null as guard from range(case when {is_home} then 0 else {fail} end)"
    return f"{head} table select * exclude (guard) from (from ({body}) union all by name {guard})"


def _with_objective(connection: Connection, table: Table, file: Path) -> Table:
    """The table, described with any objective that its file's metadata states."""
    if "total_guesses" not in table.columns:
        return table
    query = "select decode(value) from parquet_kv_metadata(?) where decode(key) = 'objective'"
    stated = connection.execute(query, [glob.escape(str(file))]).fetchone() or ()
    return replace(table, description=" ".join([table.description, *stated]))


def comment_on_table(connection: Connection, name: str, table: Table) -> None:
    # DuckDB takes a view for a table here, and refuses a comment on a column that the file lacks.
    comments = {f"table {name}": table.description}
    for column in connection.table(name).columns & table.columns.keys():
        comments[f"column {name}.{column}"] = table.columns[column].description
    _comment(connection, comments)


def _comment_on_macros(connection: Connection, macros: Iterable[str]) -> None:
    comments = {}
    for name in public_macros(macros):
        is_table = re.search(r"\) as table\b", sql.load(f"macros/{name}"))
        kind = "macro table" if is_table else "macro"
        comments[f"{kind} {name}"] = sql.purpose(f"macros/{name}")
    _comment(connection, comments)


def _comment(connection: Connection, comments: Mapping[str, str]) -> None:
    statements = [f"comment on {subject} is {literal(text)}" for subject, text in comments.items()]
    connection.execute(";".join(statements))


def _objective_macros(folder: Path, shape: Shape) -> str:
    """The SQL that gives the limit of turns, and what a solution of some weight counts as."""
    counted = "1"
    if shape.objective.weighted:
        # Only weighted lists wait for NumPy and PyArrow.
        from wordle_pipeline.search.prices import prices_of
        from wordle_pipeline.store.tables import stored_lists

        scale = prices_of(shape.objective, stored_lists(folder, shape.spelling)).scale
        counted = f"internal.whole_weight(weight, {scale!r}::double)"
    return f"""create macro internal.turn_limit() as {shape.objective.max_guesses:d};
        create macro internal.counted_as(weight) as {counted}"""


def _spelling_macros(spelling: Spelling) -> str:
    """The SQL that reads a typed word as the lists were read, and splits it into letters."""
    kind = "_grapheme" if spelling.letters == "grapheme" else ""
    return f"""create macro internal.spell(text) as {_spell(spelling)};
        create macro internal.letter_count(text) as length{kind}(text);
        create macro internal.letter(text, place) as substring{kind}(text, place, 1)"""


def _spell(spelling: Spelling) -> str:
    """An expression that puts `text` in lower case, and applies any folds.

    >>> _spell(Spelling("codepoint", "tr"))
    'internal.lowered(internal.turkish(trim(text)))'
    """
    compose = ["nfc_normalize"] if spelling.letters == "grapheme" else []
    turkish = ["internal.turkish"] if spelling.is_turkish else []
    text = "text"
    for function in ["trim", *compose, *turkish, "internal.lowered", *compose]:
        text = f"{function}({text})"
    if not spelling.fold:
        return text
    if spelling.letters == "codepoint":
        letters, folded = "".join(spelling.fold), "".join(spelling.fold.values())
        return f"translate({text}, {literal(letters)}, {literal(folded)})"
    # Each letter is fenced in, so that a fold of `e` leaves an `e` with an accent alone.
    text = f"internal.fenced({text})"
    for letter, folded in spelling.folds:
        fenced = literal(regex.sub(r"\P{M}\p{M}*", "\x02\\g<0>\x03", letter))
        text = f"replace({text}, {fenced}, {literal(folded)})"
    return f"internal.unfenced({text})"
