"""Finding advice that cannot be followed."""

import re
from functools import cache

from wordle_pipeline.app.cli import COMMANDS, load_command

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z]")
# A command that a message spells out: on a line of its own, or between backticks.
QUOTED = re.compile(rf"\b(wordle ({'|'.join(COMMANDS)})|pip install)\b([^`\n]*)")


@cache
def flags_of(command):
    parameters = load_command(command).params
    return {"--help", *(flag for p in parameters for flag in [*p.opts, *p.secondary_opts])}


def unknown_flags(arguments, message):
    """The flags in a message that belong neither to the command run nor to one that it quotes."""
    if not arguments or arguments[0] not in COMMANDS:
        return set()
    quoted = [(command, rest) for _, command, rest in QUOTED.findall(message) if command]
    # `status` repeats what a build said.
    commands = {arguments[0].replace("status", "build"), *(command for command, _ in quoted)}
    known = set(FLAG.findall(" ".join(arguments))).union(*map(flags_of, commands))
    unknown = set(FLAG.findall(QUOTED.sub("", message))) - known
    return unknown.union(*(set(FLAG.findall(rest)) - flags_of(name) for name, rest in quoted))
