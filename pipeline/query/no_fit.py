"""Why no solution fits some clues. Often the game's answer is just not in this dataset's list."""

from dataclasses import replace

from wordle_pipeline.base.errors import ColoursError, first_few
from wordle_pipeline.base.progress import notice
from wordle_pipeline.query.contradictions import Clue, explain_contradiction
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import reference

ALL_WORDS = "To count every legal guess as a possible answer, add --all-words."


def widened(question: Question) -> Question:
    """The question over all words, if only words outside the solutions fit its clues."""
    if question.candidates or question.all_words or not question.clues:
        return question
    wide = question.over_all_words()
    if not wide.candidates:
        return question
    hint = question.reader.bundled_hint(wide.candidates, "solutions")
    notice(f"No solution is left, so this goes on with the other words that fit.{hint}")
    return wide


def impossible_clue(question: Question) -> str | None:
    clues, whole = question.clues, replace(question, exclude=())
    return next((c for n, c in enumerate(clues) if not _has_fit(whole.after(clues[: n + 1]))), None)


def _has_fit(question: Question) -> bool:
    try:
        return bool(question.candidates)
    except ColoursError:
        return False


def explain_no_fit(question: Question, offer_all_words: bool = True) -> str:
    culprit = impossible_clue(question)
    if culprit is None:
        return "No solution is left: --exclude rules out every one that fits."
    ruling = f"No solution fits: the clue {culprit} rules out the last of them."
    if contradiction := explain_contradiction(_parsed(question)):
        return f"{ruling} {contradiction} Check the colours."
    if fitting := question.over_all_words().candidates:
        offer = f"\n{ALL_WORDS}" if offer_all_words else ""
        return (
            f"{ruling} The answer may be outside this dataset's solutions, as these legal guesses "
            f"fit: {first_few(fitting, limit=8)}.{offer}"
            + question.reader.bundled_hint(fitting, "solutions")
        )
    # The slip may be in any row, and not only in the one that exposed it.
    suspects = [
        clue
        for n, clue in enumerate(question.clues)
        if question.after([*question.clues[:n], *question.clues[n + 1 :]]).candidates
    ]
    without = f" Some would fit without {' or without '.join(suspects)}." if suspects else ""
    return f"{ruling} Check the colours.{without}"


def _parsed(question: Question) -> list[Clue]:
    query = "select letters, score from internal.clues(?)"
    rows = (row for clue in question.clues for row in question.reader.rows(query, clue))
    return [Clue(letters, reference.pattern(score, len(letters))) for letters, score in rows]
