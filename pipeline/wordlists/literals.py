"""The arrays and objects in JSON or a script, with the line of each value. Nothing is run.

The `json` module gives no lines, and refuses the comments and single quotes that saved lists have.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from wordle_pipeline.base.errors import InputError, excerpt
from wordle_pipeline.wordlists.source import MAX_WORDS, Bare, Source

MAX_DEPTH = 20
ARRAY, OBJECT = Bare("[…]"), Bare("{…}")
CONSTANT = re.compile(r"true|false|null|NaN|-?Infinity|-?\d+(\.\d+)?([eE][-+]?\d+)?")

_TOKEN = re.compile(
    r"""(?P<comment> (?://|\#)[^\n]* | /\*.*?(?:\*/|\Z) )
      | (?P<string> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | `(?:[^`\\]|\\.)*` )
      | [\w$.+-]+ | [^\s,]""",
    re.DOTALL | re.VERBOSE,
)
_SCRIPT = re.compile(
    r"""export\s+default\s*[\[{] | import\s[^\n]*["'] | ["']use\ strict
      | (?:export\s+)?(?:const|let|var)[ \t]+[\w$][^=\n]*= | [\w$.]+\s*=\s*[\[{]""",
    re.VERBOSE,
)


class Value(NamedTuple):
    text: str
    line: int
    # What an array or an object holds. An object's keys, colons and values follow one another.
    items: list["Value"] | None = None


def find_literals(text: str, source: Source) -> dict[str, Value] | None:
    """JSON's one value, or a script's arrays of strings by name. None if the text is neither."""
    start = next((t.start() for t in _TOKEN.finditer(text) if t.lastgroup != "comment"), 0)
    if text.startswith(("[", "{"), start):
        return {"": _nested(text, source, is_json=True)[0]}
    suffixes = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx")
    if not (source.has_suffix(*suffixes) or _SCRIPT.match(text, start)):
        return None
    arrays: dict[str, Value] = {}
    name, is_declared = "default", False
    for value in _nested(text, source, is_json=False):
        if value.items and _holds_text(value):
            arrays[f"{name}@{len(arrays) + 1}" if name in arrays else name] = value
        # A declared name holds until its `=`, past any type such as `: string[]`.
        elif value.items is None and re.search(r"[\w$]", value.text) and not is_declared:
            name, is_declared = value.text, name in ("const", "let", "var")
        is_declared = is_declared and value.text != "="
    if not arrays:
        raise source.error("found no array of quoted words", "Save the list as one word a line.")
    return arrays


def pairs(value: Value, source: Source) -> Iterator[tuple[Value, Value]]:
    """An object's keys with their values. A dict would hide repeated keys."""
    items = value.items or []
    for at in range(0, len(items), 3):
        key, *rest = items[at : at + 3]
        if len(rest) < 2 or rest[0].text != ":":
            raise _invalid(key.text, key.line, source)
        yield Value(str(key.text), key.line), rest[1]


def _nested(text: str, source: Source, is_json: bool) -> list[Value]:
    """Outside its arrays, a script's braces hold code, so they are passed over."""
    stack: list[tuple[str, list[Value]]] = [("", [])]
    line, counted_to = 1, 0
    for token in (token for token in _TOKEN.finditer(text) if token.lastgroup != "comment"):
        line += text.count("\n", counted_to, token.start())
        counted_to, mark, (closer, items) = token.start(), token[0], stack[-1]
        if is_json and (items and mark != ";" if not closer else _is_stray(token, closer)):
            raise _invalid(text[max(counted_to - 2, 0) : counted_to + 41].strip(), line, source)
        if len(items) > 3 * MAX_WORDS:
            raise source.too_many()
        if mark == "[" or (mark == "{" and (is_json or closer)):
            stack.append(("]" if mark == "[" else "}", []))
            items.append(Value(ARRAY if mark == "[" else OBJECT, line, stack[-1][1]))
            if is_json and len(stack) > MAX_DEPTH + 1:
                raise source.error(f"JSON nested over {MAX_DEPTH} deep", "Save a flat array.")
        elif mark == closer or (mark == "]" and closer):
            while stack.pop()[0] != mark and len(stack) > 1:
                continue  # A brace in a script's regular expression need not be closed.
        else:
            items.append(Value(_unquoted(mark) if token.lastgroup else Bare(mark), line))
    if len(stack) > 1:
        cause = f"{'not valid JSON: ' * is_json}a bracket is never closed"
        raise source.error(cause, "Is the file cut short?", line)
    return stack[0][1]


def _is_stray(token: re.Match[str], closer: str) -> bool:
    is_key = closer == "}" and (token[0] == ":" or token.string.startswith(":", token.end()))
    is_value = token.lastgroup or token[0] in ("[", "{", closer) or CONSTANT.fullmatch(token[0])
    return not (is_key or is_value)


def _holds_text(value: Value) -> bool:
    level = [value]
    while level and all(isinstance(inner.text, Bare) for inner in level):
        level = [item for inner in level for item in inner.items or ()]
    return bool(level)


def _unquoted(literal: str) -> str:
    text = literal[1:-1]
    if "\\" not in text:
        return text.strip()
    as_json = text.replace("\\'", "'").replace("\\x", "\\u00")
    try:
        return str(json.loads(f'"{as_json}"')).strip()
    except ValueError:
        return text


def _invalid(text: str, line: int, source: Source) -> InputError:
    cause = f"not valid JSON at {excerpt(text)}"
    return source.error(cause, "Fix it, or list one word a line.", line)
