"""The Prefect flow, its server and its schedule: the only code that imports Prefect."""

import os

# Prefect decides whether to report usage as it is imported, so this cannot wait.
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
if os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"].lower() not in ("true", "1"):
    os.environ.setdefault("DO_NOT_TRACK", "1")
