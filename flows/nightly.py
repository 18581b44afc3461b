"""Keeping builds running on a schedule: checking what was asked for, and setting it going."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import prefect
from filelock import FileLock, Timeout
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, get_current_settings, temporary_settings

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.urls import STDIN
from wordle_pipeline.flows.deployments import Deployment, claim
from wordle_pipeline.flows.launcher import reads_a_pipe
from wordle_pipeline.flows.schedule import checked_schedule
from wordle_pipeline.flows.server import Server
from wordle_pipeline.flows.session import SERVER_FAULTS, complaint, connected, users_api
from wordle_pipeline.flows.supervisor import Supervisor
from wordle_pipeline.runner.config import read_config
from wordle_pipeline.runner.notify import check_addresses
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.plan import plan_build
from wordle_pipeline.runner.recording import recorder_for, scheduled
from wordle_pipeline.store.layout import artifacts_folder

DEFAULT_CRON = "0 3 * * *"


def serve(
    options: BuildOptions, cron: str | None, timezone: str | None, name: str, port: int
) -> None:
    """Run scheduled and on-demand builds until Ctrl-C, SIGTERM or SIGHUP."""
    # For a server, these are the ordinary ways to stop. Under `nohup`, a hang-up is none.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        deployments, server = _deployments(options, cron, timezone, name), None
        if not users_api():
            database = stack.enter_context(_own_database(deployments[0]))
            notice("Starting a Prefect server.")
            server = stack.enter_context(Server(port, database))
        stack.enter_context(connected(server))
        try:
            with prefect.get_client(sync_client=True) as client:
                claim(client, deployments, is_shared=server is None)
        except SERVER_FAULTS as error:
            raise WordleError(complaint(error)) from error
        notice(_banner(deployments, server))
        # The supervisor tries again by itself, and must not be held up meanwhile.
        stack.enter_context(temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 1}))
        Supervisor(deployments, server).serve()
    with suppress(OSError):  # After a hang-up, the terminal is gone.
        notice("Stopped.")


def _deployments(
    options: BuildOptions, cron: str | None, timezone: str | None, name: str
) -> list[Deployment]:
    """A mistake should show now, not in the small hours."""
    config = read_config(options.config) if options.config else None
    filed_cron, filed_timezone = config.schedule if config else (None, None)
    schedule = checked_schedule(
        cron if cron is not None else filed_cron or DEFAULT_CRON,
        timezone or filed_timezone or "UTC",
    )
    if not name or set(name) & set("/%&<>"):
        raise InputError(f"--deployment {name!r} must be a name without / % & < or >.")

    if STDIN in options.locations:
        raise InputError(
            "A nightly reads its lists anew for each run. Give files or URLs, not `-`."
        )
    if config is None:
        _try_out(options)
        named = {name: replace(options, artifacts=artifacts_folder(options.artifacts))}
    else:
        check_addresses(config)
        datasets = [options.name] if options.name else config.names
        named = {f"{name}-{dataset}": replace(options, name=dataset) for dataset in datasets}
        for dataset in named.values():
            config.options(dataset)
            # A list may be fixed by tonight, and must not keep the other datasets from building.
            try:
                _try_out(dataset)
            except WordleError as error:
                notice(f"As things stand, {dataset.name} will fail: {error}")
    deployments = [Deployment(n, own, schedule, recorder_for(own)) for n, own in named.items()]
    for deployment in deployments:
        deployment.recorder.store.create()
    return deployments


def _try_out(options: BuildOptions) -> None:
    """Even this must not hang. A pipe can be read only once, so it is left for the run."""
    with scheduled():
        recorder_for(options).in_time(lambda: reads_a_pipe(options) or plan_build(options))


@contextmanager
def _own_database(first: Deployment) -> Iterator[Path]:
    """One for each nightly and version of Prefect, so that no two ever share one."""
    what = first.options.config or first.recorder.store.folder
    key = fingerprint(str(what.resolve()), first.name if first.options.config is None else "")[:12]
    path = get_current_settings().home / "wordle" / f"{key}-{prefect.__version__}.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path.with_name(f"{key}.lock"), blocking=False).acquire()
    except Timeout:
        raise InputError(
            f"Another nightly is already building {what}. Stop that one first."
        ) from None
    with lock:
        yield path


def _banner(deployments: list[Deployment], server: Server | None) -> str:
    first, settings = deployments[0], get_current_settings()
    when = first.schedule
    names = ", ".join(deployment.recorder.store.name for deployment in deployments)
    return (
        f"Building {names} at '{when.cron}', {when.timezone}. Stop with Ctrl-C.\n"
        f"Prefect's UI: {server.address if server else settings.ui_url}\n"
        f"Build now:    PREFECT_API_URL={settings.api.url} prefect deployment run {first.full_name}"
    )
