"""A dataset's rules for letters, as SQL macros."""

from functools import reduce

import regex

from wordle_pipeline.sql import literal
from wordle_pipeline.wordlists.spelling import Spelling


def spelling_macros(spelling: Spelling) -> str:
    kind = "_grapheme" if spelling.letters == "grapheme" else ""
    return f"""create macro internal.spell(text) as {_spell(spelling)};
        create macro internal.letter_count(text) as length{kind}(text);
        create macro internal.letter(text, place) as substring{kind}(text, place, 1)"""


def _spell(spelling: Spelling) -> str:
    """
    >>> _spell(Spelling("codepoint", "tr"))
    'internal.lowered(internal.turkish(trim(text)))'
    """
    compose = ["nfc_normalize"] if spelling.letters == "grapheme" else []
    turkish = ["internal.turkish"] if spelling.is_turkish else []
    steps = ["trim", *compose, *turkish, "internal.lowered", *compose]
    text = reduce(lambda inner, step: f"{step}({inner})", steps, "text")
    if not spelling.fold:
        return text
    if spelling.letters == "codepoint":
        sides = ("".join(side) for side in (spelling.fold, spelling.fold.values()))
        return f"translate({text}, {', '.join(map(literal, sides))})"
    text = f"internal.fenced({text})"
    for letter, folded in spelling.folds:
        fenced = literal(regex.sub(r"\P{M}\p{M}*", "\x02\\g<0>\x03", letter))
        text = f"replace({text}, {fenced}, {literal(folded)})"
    return f"internal.unfenced({text})"
