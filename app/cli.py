"""The subcommands, each loaded only when it is run, and how each kind of failure ends."""

import inspect
import logging
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from wordle_pipeline import InputError, WordleError, __version__
from wordle_pipeline.app.flags import with_option_flags
from wordle_pipeline.base.errors import FLAGS, with_flags
from wordle_pipeline.base.notes import log, note_in, notice

# Each command's module in `commands/`, and its summary. Its docstring is the rest of its help.
_GROUPS = {
    "Build": {
        "build": ("build", "Score every pair, audit the result and publish it."),
        "add": ("build", "Publish the live build's words and tables, plus some more."),
        "nightly": ("build", "Keep builds running on a schedule, until Ctrl-C."),
        "status": ("upkeep", "How each dataset's last run ended."),
    },
    "Compare openers": {
        "openers": ("openers", "The true ranking of openers, by the guesses that they need."),
        "top": ("openers", "The best openers, by information or another measure."),
        "rank": ("openers", "The best openers for any two lists, with nothing stored."),
        "pairs": ("openers", "The best fixed pairs of openers, up to 100."),
        "buckets": ("openers", "How a guess splits the solutions, as a bar chart."),
    },
    "Play": {
        "score": ("play", "Score one guess against one solution."),
        "solutions": ("play", "The solutions that fit every clue."),
        "suggest": ("play", "The best next guesses."),
        "review": ("play", "The skill and luck in each turn of a finished game."),
        "strategy": ("play", "Play every solution, from fixed words, clues or a file."),
    },
    "Prove": {
        "certify": ("certificates", "Write a proof of openers' totals that anyone can check."),
        "check": ("certificates", "Check such a proof, without the solver."),
    },
    "Explore": {
        "sql": ("explore", "Run a query or standard input, or else open the duckdb shell."),
        "dashboard": ("explore", "Explore the builds in a browser, on this machine only."),
    },
    "Look after builds": {
        "builds": ("upkeep", "List a dataset's builds, newest first."),
        "diff": ("upkeep", "What changed: tables, options, words and the top openers."),
        "verify": ("upkeep", "Check a build's hashes and run its audits again."),
        "rollback": ("upkeep", "Make the previous build, or the one named, current again."),
        "prune": ("upkeep", "Remove old builds, records and proofs that nothing uses."),
        "export": ("upkeep", "Write the live build as one DuckDB file that needs nothing else."),
        "push": ("upkeep", "Copy the live build to object storage or another folder."),
        "pull": ("upkeep", "Fetch a pushed build, and make it the live one here."),
    },
}
COMMANDS = {name: entry for group in _GROUPS.values() for name, entry in group.items()}
_SETTINGS: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


class _LazyGroup(TyperGroup):
    """Lists the commands by their summaries, and imports only the one that is chosen."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, (_, summary) in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, group in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, (_, text) in group.items()])

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        command = load_command(str(name))
        _note_repeats(command, rest)
        return name, command, rest


def load_command(name: str) -> Any:
    module, summary = COMMANDS[name]
    function = getattr(import_module(f"wordle_pipeline.app.commands.{module}"), name)
    # Click leaves a paragraph that starts with this mark as it is.
    text = f"{summary}\n\n{inspect.getdoc(function)}".replace("Example: ", "\b\nExample:\n  ")
    alone = typer.Typer(**_SETTINGS)
    alone.command(name, help=text)(with_option_flags(function))
    return typer.main.get_command(alone)


def _note_repeats(command: Any, arguments: list[str]) -> None:
    """A second `--lists` looks as if it would build both."""
    typed = [argument.partition("=")[0] for argument in arguments]
    for parameter in command.params:
        flag = parameter.opts[0]
        if flag.startswith("--") and typed.count(flag) > 1 and not parameter.multiple:
            text = f"{flag} is given more than once, and only the last counts."
            if flag == "--lists":
                text += " For several datasets, use `wordle build --config`."
            notice(text)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"wordle-pipeline {__version__}")
        raise typer.Exit


def _wordle(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Score every Wordle guess against every solution, and ask questions of the result.

    \b
    Example:
      wordle build
    """


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar stands in for standard error while it shows.
        print(note_in(record).worded(FLAGS), file=sys.stderr, flush=True)


def dispatch(arguments: list[str]) -> int:
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    app = typer.Typer(cls=_LazyGroup, callback=_wordle, no_args_is_help=True, **_SETTINGS)
    try:
        app(arguments, prog_name="wordle")
    except SystemExit as ending:
        return int(ending.code or 0)
    except (WordleError, OSError, UnicodeError) as error:
        if os.environ.get("WORDLE_DEBUG"):
            raise
        print(f"Error: {with_flags(error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError | UnicodeError) else 1
    return 0
