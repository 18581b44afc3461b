"""A dataset's remote copy, and pushing the live build to it. It must have one writer at a time.

Beside its builds, a copy has a `Pointer` to the live one and a ledger of what pushes have written.
Both are checked as they are read. The local dataset lists the builds that it has pushed or pulled,
so that a push cannot replace someone else's unawares. That list goes by the hash of each manifest,
and not by URL, as one store can have many URLs.
"""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
)

from wordle_pipeline.base.errors import InputError, RunCommand, WordleError
from wordle_pipeline.base.files import append, sha256, sync
from wordle_pipeline.base.notes import counted, notice, progress
from wordle_pipeline.base.remote import MissingError, Remote
from wordle_pipeline.base.vocabulary import GRACE_HOURS, KEEP
from wordle_pipeline.store.builds import MANIFEST, PACKAGE, Build, Sha256, TableFile, damaged
from wordle_pipeline.store.data_package import OWN_PROPERTY, package_text
from wordle_pipeline.store.history import read_history
from wordle_pipeline.store.layout import BUILD_ID, Store
from wordle_pipeline.store.opener_history import FOLDER, history_files, is_whole
from wordle_pipeline.store.runs import recent_runs
from wordle_pipeline.store.schema import public

POINTER = "current.json"
LEDGER = "pushed.json"
# The local list, with one hash a line. It is only added to, since a push holds no lock.
EXCHANGED = "exchanged.txt"
# A manifest for the largest lists allowed would still fit.
JSON_BYTES = 64 * 2**20

_BuildId = Annotated[str, StringConstraints(pattern=f"^{BUILD_ID}$")]


class _Document(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Pointer(_Document):
    """Names the live build. It is written last, so that build is always whole."""

    build: _BuildId
    manifest_sha256: Sha256
    # Each Parquet file's bytes: a download stops there.
    sizes: dict[TableFile, NonNegativeInt]
    # Later at each change, a rollback included, so that a cache's stale copy can be told from one.
    pushed_at: AwareDatetime | None = None
    # The hash of each file of `opener_history`, by its build. A web server cannot list them.
    history: dict[_BuildId, Sha256] = {}


class _Pushed(_Document):
    files: list[TableFile]
    # When it was last pushed or, if later, stopped being the live build.
    used_at: AwareDatetime
    was_live: bool = False


class _Ledger(_Document):
    """What pushes have written, noted before they write it. Nothing else is replaced or removed."""

    builds: dict[_BuildId, _Pushed] = {}
    # The hash of each file in `latest/`, or None while it is being changed.
    latest: dict[TableFile, Sha256 | None] = {}
    # For each of the live build's copies: the hash that it was found to have, and its stamp then.
    stamps: dict[str, tuple[Sha256, str]] = {}


Document = TypeVar("Document", bound=_Document)


def read_document(remote: Remote, name: str, kind: type[Document]) -> Document | None:
    try:
        return kind.model_validate_json(remote.read(name, JSON_BYTES))
    except MissingError:
        return None
    except ValidationError:
        raise WordleError(
            f"{remote.name(name)} is not what `wordle push` writes. Check the URL. If it is right, "
            "remove that dataset's remote folder, and push again."
        ) from None


def remember(store: Store, pointer: Pointer) -> None:
    """Note that a build was pushed or pulled here, so that a later push may replace it."""
    path = store.folder / EXCHANGED
    try:
        if not _is_listed(store, pointer):
            # The newline comes first, so that a line torn by a kill cannot swallow the next one.
            append(path, f"\n{pointer.manifest_sha256}")
            sync(store.folder)
    except OSError as error:
        # Someone who may only read a dataset can still push it.
        notice(f"Could not note build {pointer.build} in {path}: {error.strerror}.")


def push(store: Store, url: str, force: bool = False) -> None:
    """Copy what is missing, then `latest/`, and last the pointer. `url` is from `urls.locate`.

    Only with `force` does it replace a live build that was never pushed or pulled here.
    """
    build, remote = store.current(), Remote(url)
    if remote.is_http:
        raise InputError(f"{remote.url} can only be read. Push to the store behind it.")
    folder = remote.local_folder
    if folder and (folder / store.name).resolve() == store.folder.resolve():
        raise InputError(f"{remote.url} is the artifacts folder itself. Push to another.")
    if damage := build.damage():
        raise damaged(build.folder, damage)
    ledger = read_document(remote, f"{store.name}/{LEDGER}", _Ledger) or _Ledger()
    old = read_document(remote, f"{store.name}/{POINTER}", Pointer)
    if old and _is_known(store, old):
        remember(store, old)  # It may be known only by a record that will expire.
    elif old and not force:
        raise _refusal(store, remote, old)
    pointer = Pointer(
        build=build.id,
        manifest_sha256=sha256(build.folder / MANIFEST),
        sizes={name: (build.folder / name).stat().st_size for name in build.files},
        pushed_at=old.pushed_at if old else None,
        history=old.history if old else {},
    )
    # Noted first, as a kill can fall just after the remote pointer has moved.
    remember(store, pointer)
    history = _unsent_history(store, pointer, force)
    pointer.history = pointer.history | {file.stem: sha256(file) for file in history}
    sent = _Push(remote, store.name, build, ledger).run(old, pointer, history)
    done = f"sent {counted(sent, 'file')}" if sent else "nothing to send"
    notice(f"{remote.name(store.name)} has build {build.id}: {done}.")


def _unsent_history(store: Store, pointer: Pointer, again: bool) -> list[Path]:
    """The readable files of `opener_history` that the pointer lacks or, with `again`, all."""
    files = [file for file in history_files(store) if re.fullmatch(BUILD_ID, file.stem)]
    unsent = [file for file in files if again or file.stem not in pointer.history]
    return list(filter(is_whole, unsent))


def _is_known(store: Store, pointer: Pointer) -> bool:
    """Whether a remote build was pushed or pulled here, or is on record as once live here."""
    return (
        _is_listed(store, pointer)
        or pointer.build in read_history(store).replaced
        or any(run.build == pointer.build for run in recent_runs(store))
    )


def _is_listed(store: Store, pointer: Pointer) -> bool:
    path = store.folder / EXCHANGED
    return path.exists() and pointer.manifest_sha256.encode() in path.read_bytes().split()


def _write_document(remote: Remote, name: str, document: _Document) -> None:
    remote.write(name, f"{document.model_dump_json(indent=2)}\n".encode())


def _refusal(store: Store, remote: Remote, old: Pointer) -> InputError:
    url = str(remote.local_folder or remote.url)
    cause = (
        f"{remote.name(store.name)} has build {old.build}, which was never pushed from here or "
        "pulled to here, so nothing was sent."
    )
    if remote.hides_credentials:
        cause += " In either command below, write the URL in full: its credentials are not shown."
    pull, replace = store.command("pull", url), store.command("push", url, force=True)
    return InputError(
        cause,
        RunCommand("Pull it first, and then build and push again", pull),
        RunCommand("Or replace it with the build that is live here", replace),
    )


@dataclass
class _Push:
    """One push's work on the remote files. Names are relative to the dataset's remote folder."""

    remote: Remote
    dataset: str
    build: Build
    ledger: _Ledger
    # What the ledger's stamps will be once the push is done.
    stamps: dict[str, tuple[str, str]] = field(default_factory=dict)

    def run(self, old: Pointer | None, pointer: Pointer, history: list[Path]) -> int:
        """Returns how many files were sent."""
        remote, build = self.remote, self.build
        # Each copy, by its remote name. The manifest follows the files that it vouches for.
        copies = {
            f"builds/{build.id}/{name}": name
            for name in (*build.files, MANIFEST)
            if self._differs(f"builds/{build.id}/{name}", name)
        }
        whole = {f"{table}.parquet" for table in public(build.tables)} & build.files.keys()
        latest = {name: build.files[name].sha256 for name in sorted(whole)}
        stale = [name for name in latest if self._is_stale(name, latest[name])]
        dropped = self.ledger.latest.keys() - latest.keys()
        copies |= {f"latest/{name}": name for name in stale}

        for file in history:
            remote.write(self._at(f"{FOLDER}/{file.name}"), file, may_change=False)
        if copies or dropped or pointer != old:
            self._note_intent(old, [*stale, *dropped])
            self._send(copies)
            for name in dropped:
                remote.remove(self._at(f"latest/{name}"))
            # Later than the last, even if the clock has been set back.
            now, then = datetime.now(UTC), pointer.pushed_at
            pointer.pushed_at = max(now, then + timedelta(microseconds=1)) if then else now
            _write_document(remote, self._at(POINTER), pointer)
        self._describe(f"builds/{build.id}/{PACKAGE}", "")
        self._describe(PACKAGE, f"builds/{build.id}/")
        self._settle(latest)
        return len(history) + len(copies)

    def _describe(self, name: str, prefix: str) -> None:
        """Bring a data package up to date. `prefix` leads from there to the build."""
        folder, manifest, at = self.build.folder, self.build.manifest, self._at(name)
        text = package_text(folder, manifest.files, manifest.inputs, manifest.parameters, prefix)
        present = b"" if self.remote.size(at) is None else self.remote.read(at, JSON_BYTES)
        if prefix and present and f'"{OWN_PROPERTY}": {{'.encode() not in present:
            notice(f"{self.remote.name(at)} was not written by a push, and is left as it is.")
        elif present != text.encode():
            self.remote.write(at, text.encode())

    def _send(self, copies: dict[str, str]) -> None:
        with progress("Pushing", len(copies)) as advance:
            for target, name in copies.items():
                may_change = target.startswith("latest/")
                self.remote.write(self._at(target), self.build.folder / name, may_change)
                self.stamps[target] = self._digest(name), self.remote.stamp(self._at(target))
                advance(1)

    def _differs(self, target: str, name: str) -> bool:
        """A copy of the right size is read back, unless it is untouched since last time."""
        at, size = self._at(target), (self.build.folder / name).stat().st_size
        if self.remote.size(at) != size:
            return True
        self.stamps[target] = known = self._digest(name), self.remote.stamp(at)
        return self.ledger.stamps.get(target) != known and self.remote.sha256(at, size) != known[0]

    def _digest(self, name: str) -> str:
        files = self.build.files
        return files[name].sha256 if name in files else sha256(self.build.folder / name)

    def _is_stale(self, name: str, digest: str) -> bool:
        target = f"latest/{name}"
        if name not in self.ledger.latest and self.remote.size(self._at(target)) is not None:
            raise InputError(
                f"{self.remote.name(self._at(target))} was not written by a push, and this would "
                "replace it. Move it away, or push to another URL."
            )
        return self.ledger.latest.get(name) != digest or self._differs(target, name)

    def _note_intent(self, old: Pointer | None, changing: list[str]) -> None:
        builds, now = self.ledger.builds, datetime.now(UTC)
        if old and old.build in builds:
            builds[old.build].used_at, builds[old.build].was_live = now, True
        self._own_entry().used_at = now
        self.ledger.latest |= dict.fromkeys(changing)
        _write_document(self.remote, self._at(LEDGER), self.ledger)

    def _settle(self, latest: dict[str, str]) -> None:
        """Prune by the local rules, and bring the ledger up to date."""
        before = self.ledger.model_copy(deep=True)
        self.ledger.latest, self.ledger.stamps = dict(latest), self.stamps
        self._own_entry().was_live = True

        builds, now = self.ledger.builds, datetime.now(UTC)
        once_live = [name for name in builds if builds[name].was_live]
        kept = {self.build.id, *once_live[-KEEP:]}
        for name in builds.keys() - kept:
            # A time in the future shows that a clock was set back.
            builds[name].used_at = min(builds[name].used_at, now)
            if now - builds[name].used_at >= timedelta(hours=GRACE_HOURS):
                self._remove_build(name, builds.pop(name).files)
        if self.ledger != before:
            _write_document(self.remote, self._at(LEDGER), self.ledger)

    def _own_entry(self) -> _Pushed:
        new = _Pushed(files=list(self.build.files), used_at=datetime.now(UTC))
        return self.ledger.builds.setdefault(self.build.id, new)

    def _remove_build(self, build_id: str, files: list[str]) -> None:
        folder = self._at(f"builds/{build_id}")
        for file in (MANIFEST, PACKAGE, *files):
            self.remote.remove(f"{folder}/{file}")
        for inner in (f"{folder}/scores", folder):
            self.remote.remove_if_empty(inner)

    def _at(self, name: str) -> str:
        return f"{self.dataset}/{name}"
