"""Real processes, stopped or killed at a chosen step of their work in the folder `proof`."""

import psutil

# Python announces each opening, listing, renaming and removal of a file just before it happens.
_WATCH = """
import os, sys
steps = 0
def watch(event, arguments):
    global steps
    if event.startswith({events!r}) and "proof" in str(arguments[:1]):
        steps += 1
        if steps == {step}:
            os.kill(os.getpid(), {signal})
sys.addaudithook(watch)
"""


def interrupted(code, signal, step, events=("open", "os.")):
    """Arguments for `forks`, which run some code and send it a signal before its n-th step."""
    return "-c", _WATCH.format(events=events, step=step, signal=int(signal)) + code


def is_stopped(process):
    return process.status() == psutil.STATUS_STOPPED
