"""A pause outlasts the nightly, and then ends as it would have. The server and `prefect` are real.

These take the nightly's own steps in this process, as starting it again and again would be slow.
"""

import json
from pathlib import Path

import prefect
import pytest
from prefect.settings import PREFECT_API_URL, temporary_settings
from support import forks
from support.processes import BIN

from wordle_pipeline.flows.deployments import Deployment, checked_schedule, claim
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.runner.recording import recorder_for

pytestmark = pytest.mark.xdist_group("prefect")


class Nightly:
    def __init__(self, client):
        self.client = client

    def start(self, cron="0 3 1 1 *"):
        options = BuildOptions(artifacts=Path("artifacts").absolute())
        schedule = checked_schedule(cron, "UTC")
        self.deployment = Deployment("pausing", options, schedule, recorder_for(options))
        claim(self.client, [self.deployment], is_shared=False)

    def stop(self):
        self.deployment.stop(self.client)

    def restart(self):
        self.stop()
        self.start()

    def found(self):
        return self.deployment.read(self.client)

    def is_scheduling(self):
        """After a poll, and by the two things that the server's scheduler asks."""
        self.deployment.due(self.client)
        [schedule] = self.found().schedules
        return schedule.active and not self.found().paused

    def command(self, verb, *arguments):
        words = ["deployment", "schedule", verb, self.deployment.full_name, *arguments]
        return forks.run(BIN / "prefect", *words).ok().out

    def schedule_id(self):
        return self.found().schedules[0].id


@pytest.fixture
def served(api):
    with temporary_settings({PREFECT_API_URL: api}), prefect.get_client(sync_client=True) as client:
        served = Nightly(client)
        served.start()
        yield served
        client.delete_deployment(served.found().id)


def test_the_command_that_paused_is_undone_by_its_opposite(served):
    [schedule] = json.loads(served.command("ls", "--output", "json"))
    served.command("pause", schedule["id"])
    served.restart()
    assert not served.is_scheduling()
    served.command("resume", schedule["id"])
    assert served.is_scheduling()
    served.restart()
    assert served.is_scheduling()


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize("by", ["command", "switch"])
def test_a_pause_by_the_switch_in_the_ui_is_ended_either_way(served, by, is_running):
    served.client.pause_deployment(served.found().id)
    served.restart()
    served.restart()
    assert not served.is_scheduling()
    if not is_running:
        served.stop()
    if by == "command":
        served.command("resume", served.schedule_id())
    else:
        served.client.resume_deployment(served.found().id)
    if not is_running:
        served.start()
    assert served.is_scheduling()

    served.client.pause_deployment(served.found().id)
    assert not served.is_scheduling()


def test_a_pause_made_while_it_is_stopped_holds_for_a_new_schedule(served):
    served.stop()
    served.command("pause", served.schedule_id())
    served.start("0 4 1 1 *")
    assert not served.is_scheduling()
    assert served.found().schedules[0].schedule.cron == "0 4 1 1 *"
    served.command("resume", served.schedule_id())
    assert served.is_scheduling()
