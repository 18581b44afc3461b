"""Parsing JSON as people save it, with comments, single quotes or one value a line."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from wordle_pipeline.base.errors import excerpt
from wordle_pipeline.wordlists.source import Bare, Source

TOKEN = re.compile(
    r"""(?P<comment> (?://|\#)[^\n]* | /\*.*?(?:\*/|\Z) )
      | (?P<string> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | `(?:[^`\\]|\\.)*` )
      | [\w$.+-]+ | [^\s,]""",
    re.DOTALL | re.VERBOSE,
)


class Value(NamedTuple):
    text: str
    line: int


class Pairs(list[tuple[Value, Any]]):
    """An object's keys with their values. A dict would hide repeated keys."""


def parsed(text: str, source: Source) -> list[Any]:
    """The text's arrays and objects. `json` is shown each key and value as its place in a list."""
    values, line, counted_to = list[Value](), 1, 0

    def strict(token: re.Match[str]) -> str:
        nonlocal line, counted_to
        line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
        if token.lastgroup == "comment":
            return "\n" * token[0].count("\n")
        if token[0] in ("[", "]", "{", "}", ":"):
            return token[0] + "," * (token[0] in "]}")
        values.append(Value(_unquoted(token[0]) if token.lastgroup else Bare(token[0]), line))
        return f'"{len(values) - 1}",'

    def restored(node: Any) -> Any:
        if isinstance(node, dict):
            return Pairs((values[int(key)], restored(part)) for key, part in node.items())
        return values[int(node)] if isinstance(node, str) else [*map(restored, node)]

    # Each value is given a comma, whether or not it had one, and then the spare ones go.
    rewritten = re.sub(r",(?=\s*[],}:])", "", f"[{TOKEN.sub(strict, text)}]")
    try:
        found = restored(json.loads(rewritten))
    except RecursionError:
        raise source.error("JSON that is nested too deep", "Save a flat array.") from None
    except json.JSONDecodeError as error:
        raise source.error("not valid JSON", "Is the file cut short?", error.lineno) from None
    for stray in (value for value in found if type(value) is Value and value.text != ";"):
        raise source.error(f"not valid JSON at {excerpt(stray.text)}", "Fix it.", stray.line)
    return [value for value in found if type(value) is not Value]


def script_arrays(text: str, source: Source) -> dict[str, str]:
    """The text of each array that has a string in it, by name, with its lines where they were."""
    arrays, name, is_declared = dict[str, str](), "default", False
    depth, start, has_text = 0, 0, False
    for token in (token for token in TOKEN.finditer(text) if token.lastgroup != "comment"):
        if not depth:
            start, has_text = token.start(), False
            # A declared name holds until its `=`, past any type such as `: string[]`.
            if re.search(r"[\w$]", token[0]) and not is_declared:
                name, is_declared = token[0].strip("\"'"), name in ("const", "let", "var")
            is_declared &= token[0] != "="
        has_text |= bool(depth and token.lastgroup)
        depth = max(depth + (token[0] == "[") - (token[0] == "]"), 0)
        if has_text and not depth:
            key = f"{name}@{len(arrays) + 1}" if name in arrays else name
            arrays[key] = "\n" * text.count("\n", 0, start) + text[start : token.end()]
    if depth or not arrays:
        cause = "a bracket is never closed" if depth else "found no array of quoted words"
        raise source.error(cause, "Save the list as one word a line.")
    return arrays


def _unquoted(literal: str) -> str:
    text = literal[1:-1].replace("\\'", "'").replace("\\x", "\\u00")
    with suppress(ValueError):
        text = json.loads(f'"{text}"') if "\\" in text else text
    return text.strip()
