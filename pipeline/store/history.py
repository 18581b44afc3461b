"""The pointer's history: which builds have been live, and which build each one replaced.

Rollback, `diff` and pruning go by this, and not by the clock, which can be set back.
"""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

from wordle_pipeline.base.errors import DamagedError, WordleError
from wordle_pipeline.base.files import read_json, write_json
from wordle_pipeline.base.notes import notice
from wordle_pipeline.store.builds import Build, read_build
from wordle_pipeline.store.layout import Store

HISTORY = "history.json"
# When each build last stopped being the current one.
SUPERSEDED = "superseded.json"

_A_MOMENT = timedelta(minutes=1)

Times = dict[str, datetime]
# In the order that they first went live, each build's id with that of the one it replaced.
Links = dict[str, str | None]


@dataclass(frozen=True)
class History:
    store: Store
    replaced: Links

    def builds(self) -> list[Build]:
        """The builds that have been live and that this release can read, oldest first."""
        readable = {build.id: build for build in self.store.builds()}
        return [readable[build_id] for build_id in self.replaced if build_id in readable]

    def before(self, build_id: str) -> Build | None:
        """The build that this one replaced or, if that is gone, the one before that."""
        readable = {build.id: build for build in self.store.builds()}
        return readable.get(self.earlier_id(build_id, readable) or "")

    def earlier_id(self, build_id: str, among: Container[str]) -> str | None:
        return next((name for name in _ancestors(self.replaced, build_id) if name in among), None)

    def with_live(self, build_id: str, old_id: str | None) -> "History":
        """The history once a build has gone live. Returning to one leaves its place as it was."""
        return History(self.store, self.replaced | {build_id: self.replaced.get(build_id, old_id)})

    def save(self) -> None:
        """Builds that are gone are left out, and their neighbours joined."""
        kept = {folder.name for folder in self.store.build_folders()}
        links = {name: self.earlier_id(name, kept) for name in self.replaced if name in kept}
        write_json(self.store.folder / HISTORY, {"replaced": links})


def read_history(store: Store) -> History:
    """The stored history, and any build that went live but is not in it.

    The file can be missing or damaged, and a kill can fall just before it is saved.
    """
    stored = read_json(store.folder / HISTORY).get("replaced")
    entries = stored.items() if isinstance(stored, dict) else ()
    links = {new: old for new, old in entries if isinstance(old, str | None)}

    superseded = read_superseded(store)
    ever_live = {*links, *superseded, store.current_id()}
    folders = [folder for folder in store.build_folders() if folder.name in ever_live]
    if any(folder.name not in links for folder in folders):
        derived = _derive({folder.name: _published_at(folder) for folder in folders}, superseded)
        links |= {new: old for new, old in derived.items() if new not in links}
    return History(store, links)


def describe_builds(store: Store) -> list[dict[str, Any]]:
    """The rows of `wordle builds`: those that are kept, from the last to go live to the first."""
    store.check_exists()
    history, current_id = read_history(store), store.current_id()
    builds = history.builds()
    # The list matters most when the current build is damaged and another must be chosen.
    try:
        if current_id not in {build.id for build in builds}:
            builds.append(store.current())
    except DamagedError as error:
        notice(f"The live build is not listed. {error.text}", *error.remedies)
    readable = {build.id for build in builds}
    left = {n: time.isoformat() for n, time in read_superseded(store).items() if n != current_id}
    return [
        {
            "id": build.id,
            "is_current": build.id == current_id,
            "published_at": build.manifest.published_at.isoformat(timespec="seconds"),
            "guesses": build.manifest.inputs.guesses.count,
            "solutions": build.manifest.inputs.solutions.count,
            "seconds": round(sum(build.manifest.stage_seconds.values()), 2),
            "extras": build.manifest.inputs.extras,
            "replaced": history.earlier_id(build.id, readable),
            "superseded_at": left.get(build.id),
        }
        for build in reversed(builds)
    ]


def read_superseded(store: Store) -> Times:
    times = {}
    for name, time in read_json(store.folder / SUPERSEDED).items():
        with suppress(TypeError, ValueError):
            times[name] = datetime.fromisoformat(time).astimezone(UTC)
    return times


def write_superseded(store: Store, times: Times) -> None:
    kept = {
        name: t.isoformat() for name, t in times.items() if (store.builds_folder / name).exists()
    }
    write_json(store.folder / SUPERSEDED, kept)


def _ancestors(links: Links, build_id: str) -> list[str]:
    line = [build_id]
    while (earlier := links.get(line[-1])) and earlier not in line:
        line.append(earlier)
    return line[1:]


def _published_at(folder: Path) -> datetime:
    try:
        return read_build(folder).manifest.published_at
    except WordleError:
        return datetime.fromisoformat(folder.name.partition("-")[0])


def _derive(published: Times, superseded: Times) -> Links:
    """Work out which build each one replaced from the times alone."""
    events = [(time, "published", name) for name, time in published.items()]
    events += [(time, "superseded", name) for name, time in superseded.items()]
    links: Links = {}
    # A publish supersedes the live build a moment later, whatever the clock says.
    for (time, first, new), (later, second, old) in pairwise(sorted(events)):
        if (
            (first, second) == ("published", "superseded")
            and new != old
            and later - time < _A_MOMENT
        ):
            links[new] = old

    # That moment is overwritten if the old build goes live again and is left again. The best
    # evidence then is the last build published that had not yet been left for good.
    by_time = sorted(published, key=published.__getitem__)
    for place, new in enumerate(by_time):
        candidates = (
            old
            for old in reversed(by_time[:place])
            if superseded.get(old, published[new]) >= published[new]
            and new not in _ancestors(links, old)
        )
        links.setdefault(new, next(candidates, None))

    # By time, except that no build comes before one that it replaced.
    order = (name for last in by_time for name in [*reversed(_ancestors(links, last)), last])
    return {name: links.get(name) for name in order}
