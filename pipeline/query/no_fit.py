"""Why no solution fits some clues. Often the game's answer is just not in this dataset's list."""

from dataclasses import replace

from wordle_pipeline.base.errors import first_few
from wordle_pipeline.query.question import Question

ALL_WORDS = "To count every legal guess as a possible answer, add --all-words."


def impossible_clue(question: Question) -> str | None:
    clues, whole = question.clues, replace(question, exclude=())
    return next(
        (c for n, c in enumerate(clues) if not whole.after(clues[: n + 1]).candidates()), None
    )


def explain_no_fit(question: Question, offer_all_words: bool = True) -> str:
    culprit = impossible_clue(question)
    if culprit is None:
        return "No solution is left: --exclude rules out every one that fits."
    ruling = f"No solution fits: the clue {culprit} rules out the last of them."
    if fitting := replace(question, all_words=True).candidates():
        return (
            f"{ruling} The answer may be outside this dataset's solutions, as these legal guesses "
            f"fit: {first_few(fitting, limit=8)}."
            + f"\n{ALL_WORDS}" * offer_all_words
            + question.reader.bundled_hint(fitting, "solutions")
        )
    # The slip may be in any row, and not only in the one that exposed it.
    suspects = [
        clue
        for n, clue in enumerate(question.clues)
        if question.after([*question.clues[:n], *question.clues[n + 1 :]]).candidates()
    ]
    without = f" Some would fit without {' or without '.join(suspects)}." if suspects else ""
    return f"{ruling} Check the colours.{without}"
