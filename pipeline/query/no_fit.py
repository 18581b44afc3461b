"""Why no solution fits some clues. Often the game's answer is just not in this dataset's list."""

from dataclasses import replace

from wordle_pipeline.errors import first_few
from wordle_pipeline.query.asked import Asked

ALL_WORDS = "To count every legal guess as a possible answer, add --all-words."


def impossible_clue(asked: Asked) -> str | None:
    clues, whole = asked.clues, replace(asked, exclude=())
    return next(
        (c for n, c in enumerate(clues) if not whole.after(clues[: n + 1]).candidates()), None
    )


def explain_no_fit(asked: Asked, offer_all_words: bool = True) -> str:
    culprit = impossible_clue(asked)
    if culprit is None:
        return "No solution is left: --exclude rules out every one that fits."
    ruling = f"No solution fits: the clue {culprit} rules out the last of them."
    if fitting := replace(asked, all_words=True).candidates():
        return (
            f"{ruling} The answer may be outside this dataset's solutions, as these legal guesses "
            f"fit: {first_few(fitting, limit=8)}."
            + f"\n{ALL_WORDS}" * offer_all_words
            + asked.reader.bundled_hint(fitting, "solutions")
        )
    # The slip may be in any row, and not only in the one that exposed it.
    suspects = [
        clue
        for n, clue in enumerate(asked.clues)
        if asked.after([*asked.clues[:n], *asked.clues[n + 1 :]]).candidates()
    ]
    without = f" Some would fit without {' or without '.join(suspects)}." if suspects else ""
    return f"{ruling} Check the colours.{without}"
