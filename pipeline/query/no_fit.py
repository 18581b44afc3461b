"""Why no solution fits some clues.

Often the game's answer is just not among this dataset's solutions. Otherwise a colour is wrong, and
the clues may be such as no word could give together, whatever the lists. A clue that is impossible
by itself has been refused already, by the macro `internal.clues`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wordle_pipeline.base.errors import Check, ColoursError, InputError, Remedy, Use, first_few
from wordle_pipeline.base.notes import Note, Topic
from wordle_pipeline.query.question import Clue, Question

ALL_WORDS = Use("all_words", purpose="to count every legal guess as a possible answer")


def widened(question: Question) -> Question:
    """The question over all words, if only words outside the solutions fit its clues."""
    if question.candidates or question.all_words or not question.clues:
        return question
    wide = question.over_all_words()
    if not wide.candidates:
        return question
    text = "No solution is left, so this goes on with the other words that fit."
    remedies = question.reader.other_lists(wide.candidates, "solutions")
    return wide.noting(Note(text, remedies, Topic.READING))


def impossible_clue(question: Question) -> Clue | None:
    """The first after which no solution fits, whatever is excluded."""
    whole = replace(question, exclude=())
    for turn, clue in enumerate(question.clues, start=1):
        try:
            if not whole.after(question.clues[:turn]).candidates:
                return clue
        except ColoursError:
            return clue
    return None


def check_fit(question: Question) -> None:
    """For a question that has no answer at all unless a solution is left."""
    if not question.lists.solutions:
        reason = why_no_fit(question, can_widen=False)
        raise InputError(reason.text, *reason.remedies)


def why_no_fit(question: Question, can_widen: bool = True) -> Note:
    """`can_widen` says whether the same question could be asked of all words."""
    text, remedies = _diagnosis(question)
    offered = [remedy for remedy in remedies if can_widen or remedy != ALL_WORDS]
    return Note(text, offered, Topic.CANDIDATES)


def _diagnosis(question: Question) -> tuple[str, list[Remedy]]:
    culprit, clues = impossible_clue(question), question.clues
    if culprit is None:
        return "No solution is left: every one that fits is excluded.", [Check("exclude")]
    ruling = f"No solution fits: the clue {culprit.typed} rules out the last of them."
    if reason := _explain_contradiction(clues):
        return f"{ruling} {reason}", ["check the colours"]
    if fitting := question.over_all_words().candidates:
        text = (
            f"{ruling} The answer may be outside this dataset's solutions, as these legal guesses "
            f"fit: {first_few(fitting, limit=8)}."
        )
        return text, [ALL_WORDS, *question.reader.other_lists(fitting, "solutions")]
    # The slip may be in any row, and not only in the one that exposed it.
    suspects = [
        clue.typed
        for turn, clue in enumerate(clues)
        if question.after([*clues[:turn], *clues[turn + 1 :]]).candidates
    ]
    if suspects:
        ruling += f" Some would fit without {' or without '.join(suspects)}."
    return ruling, ["check the colours"]


def _explain_contradiction(clues: Sequence[Clue]) -> str | None:
    """A sentence that names as few of the clues as contradict each other, if any do."""
    if contradiction(clues) is None:
        return None
    suspects = list(clues)
    for clue in clues:
        others = [other for other in suspects if other is not clue]
        if contradiction(others):
            suspects = others
    named = " and ".join(map(str, suspects))
    return f"No word at all gives {named} together: {contradiction(suspects)}."


def contradiction(clues: Sequence[Clue]) -> str | None:
    """Why no word gives all these clues, if none does.

    >>> contradiction([Clue("crane", "GBBBB"), Clue("slick", "BBBBB")])
    'they disagree on how often c occurs'
    """
    greens: dict[int, str] = {}
    barred: set[tuple[int, str]] = set()
    # How often each letter must occur, and how often it may.
    least, most = Counter[str](), dict[str, int]()
    for letters, pattern, _ in clues:
        tiles = list(zip(letters, pattern, strict=True))
        shown = Counter(letter for letter, colour in tiles if colour != "B")
        least |= shown
        for place, (letter, colour) in enumerate(tiles):
            if colour != "G":
                barred.add((place, letter))
            elif greens.setdefault(place, letter) != letter:
                return f"tile {place + 1} is green for both {greens[place]} and {letter}"
            if colour == "B":
                most[letter] = min(shown[letter], most.get(letter, len(tiles)))

    for place, letter in greens.items():
        if (place, letter) in barred:
            return f"{letter} is green in tile {place + 1} in one row, and not in another"
    placed = Counter(greens.values())
    for letter, count in (least | placed).items():
        if count > most.get(letter, count):
            return f"they disagree on how often {letter} occurs"

    open_places = [p for p in range(len(clues[0].letters)) if p not in greens] if clues else []
    if homeless := _unplaceable(list((least - placed).elements()), open_places, barred):
        return f"they leave no place for the yellow {homeless}"
    return None


def _unplaceable(letters: list[str], places: list[int], barred: set[tuple[int, str]]) -> str | None:
    """A letter that is left over, however the letters are matched to the places."""
    holders: dict[int, str] = {}

    def seat(letter: str, tried: set[int]) -> bool:
        """Take an empty place, or one whose holder can move."""
        for place in places:
            if place not in tried and (place, letter) not in barred:
                tried.add(place)
                if place not in holders or seat(holders[place], tried):
                    holders[place] = letter
                    return True
        return False

    return next((letter for letter in letters if not seat(letter, set())), None)
