"""Telling people of a failure, and of the recovery, through Apprise."""

import logging
import socket
from typing import Any

from wordle_pipeline.base.errors import InputError, conceal
from wordle_pipeline.base.progress import notice
from wordle_pipeline.runner.config import Config, expanded
from wordle_pipeline.store.runs import Run


def check_addresses(config: Config) -> None:
    for number in range(len(config.notify)):
        _recipient(config, number)


def announce(config: Config, run: Run) -> None:
    """Whatever goes wrong here is a notice, and leaves the run as it ended."""
    has_failed = run.outcome == "failed"
    title = f"Wordle dataset {run.dataset} {'failed' if has_failed else 'recovered'}"
    body = (
        f"{run.message}\nOn {socket.gethostname()}, started at {run.started_at:%Y-%m-%d %H:%M} UTC."
    )
    for number in range(len(config.notify)):
        try:
            kind = "failure" if has_failed else "success"
            # Told that it is plain text, Apprise escapes it for services that take HTML.
            how = {"title": title, "notify_type": kind, "body_format": "text"}
            is_sent = _recipient(config, number).notify(body, **how)
            fault = None if is_sent else "it did not accept the message"
        except InputError as error:
            fault = str(error)
        except Exception as error:
            fault = type(error).__name__  # Its text could quote the address.
        if fault:
            notice(f"Could not notify address {number + 1} in {config.path}: {fault}")


def _recipient(config: Config, number: int) -> Any:
    # Only a failure or a recovery waits for Apprise to load.
    from apprise import Apprise

    # These would log the address, which is usually a secret.
    for name in ("apprise", "urllib3"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    address, recipient = expanded(config.notify[number], config.path), Apprise()
    conceal(address, f"notify address {number + 1}")
    if not recipient.add(address):
        raise InputError(
            f"Apprise does not know the kind of notify address {number + 1} in {config.path}. "
            "For a plain webhook, write jsons://host/path in place of https://host/path."
        )
    return recipient
