"""`wordle`, stopped at a chosen point of a real build.

    python crash.py kill|pause STAGE SYNCS ARGUMENT...

The point is the start of STAGE, or its SYNCS-th flush to disk. `pause` makes the file `paused`
and waits for it to be removed. Partitions are made small, so that small lists have several.
"""

import os
import signal
import sys
import time
from pathlib import Path

from wordle_pipeline.app.main import main
from wordle_pipeline.runner import stages
from wordle_pipeline.steps.scores import partitions

action, chosen, syncs = sys.argv[1:4]
del sys.argv[1:4]
partitions.PARTITION_ROWS = 400
run_stage, fsync, countdown = stages._Stages.__call__, os.fsync, None


def count():
    global countdown
    if countdown is None:
        return
    countdown -= 1
    if countdown == -1 and action == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if countdown == -1:
        Path("paused").touch()
        while Path("paused").exists():
            time.sleep(0.01)


def watch_stage(self, name, *arguments):
    global countdown
    countdown = int(syncs) if name == chosen else None
    count()
    return run_stage(self, name, *arguments)


def watch_fsync(descriptor):
    count()
    fsync(descriptor)


stages._Stages.__call__, os.fsync = watch_stage, watch_fsync
main()
