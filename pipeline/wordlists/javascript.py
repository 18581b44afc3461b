"""The array literals in a JavaScript file. Nothing is run."""

import json
import re

from wordle_pipeline.wordlists.entries import MAX_WORDS, Entry, Source

_OPENING = re.compile(
    r"""(?:\s++|(?://|\#)[^\n]*+|/\*.*?\*/)*+
    (?: \[ | export\s+default\s*[\[{] | import\s[^\n]*["'] | ["']use\ strict
      | (?:export\s+)?(?:const|let|var)[ \t]+[\w$]+[^=\n]*= | [\w$.]+\s*=\s*[\[{] )""",
    re.DOTALL | re.VERBOSE,
)
_TOKEN = re.compile(
    r"""(?P<comment> (?://|\#)[^\n]*+ | /\*.*?(?:\*/|\Z) )
      | (?P<string> "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | `(?:[^`\\]|\\.)*+` )
      | (?P<name> [\w$.]++ ) | [^\s,]""",
    re.DOTALL | re.VERBOSE,
)


def is_javascript(text: str, source: Source) -> bool:
    suffixes = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx")
    return source.has_suffix(*suffixes) or _OPENING.match(text, 0, 100_000) is not None


def find_arrays(text: str, source: Source) -> dict[str, list[Entry]]:
    """Each array that holds strings, under the name it is given. Its other items are faults."""
    arrays: dict[str, list[Entry]] = {}
    items: list[Entry] = []
    name, named, depth, line, counted_to = "default", False, 0, 1, 0
    for count, token in enumerate(_TOKEN.finditer(text)):
        if count > 2 * MAX_WORDS or len(items) > MAX_WORDS:
            raise source.too_many()
        line += text.count("\n", counted_to, token.start())
        counted_to = token.start()
        if token.lastgroup == "comment":
            continue
        depth += (token[0] == "[") - (token[0] == "]" and depth > 0)
        if token[0] == "]" and depth == 0:
            if any(item.fault is None for item in items):
                arrays[f"{name}@{len(arrays) + 1}" if name in arrays else name] = items
            items = []
        elif depth == 0:
            # A declared name holds until its `=`, past any type such as `: string[]`.
            if token.lastgroup and not named:
                named = name in ("const", "let", "var")
                name = token[0].strip("\"'")
            named = named and token[0] != "="
        elif token.lastgroup == "string":
            items.append(Entry(_unquote(token[0]), line))
        elif token[0] != "[" or depth > 1:
            items.append(Entry(token[0], line, fault="is not a quoted word"))
    if depth:
        raise source.error("an array is never closed. Is the file cut short?", line)
    return arrays


def _unquote(literal: str) -> str:
    text = literal[1:-1]
    if "\\" not in text:
        return text.strip()
    as_json = text.replace("\\'", "'").replace("\\x", "\\u00")
    try:
        return str(json.loads(f'"{as_json}"')).strip()
    except ValueError:
        return text
