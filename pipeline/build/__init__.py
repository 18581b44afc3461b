"""From two word lists to a published build. `stages.py` gives the order."""
