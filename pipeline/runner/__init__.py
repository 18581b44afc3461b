"""Plan, run the steps, audit, publish. `stages.py` gives the order."""
