"""Work that outlives builds: an append-only file for each set of facts, under `proofs/`.

Each line carries a seal over its content and those facts. So a torn or changed line is dropped
alone, and no line can serve other facts, even if its file is renamed.
"""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordle_pipeline.base.files import (
    append,
    fingerprint,
    read_json,
    remove_temporaries,
    replacing,
    sync,
    write_json,
)
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.store.builds import MANIFEST, Inputs
from wordle_pipeline.store.layout import Store

# The lists of each journal, which its name and its lines do not show.
INDEX = "proofs.json"
IDLE_DAYS = 30


@dataclass(frozen=True)
class Journal:
    path: Path
    key: str
    # Names the word lists that it is about.
    lists: str

    def read(self) -> list[Any]:
        if not self.path.exists():
            return []
        lines = [line for line in self.path.read_bytes().split(b"\n") if line]
        entries = []
        for line in lines:
            with suppress(ValueError, TypeError, RecursionError):
                seal, entry = json.loads(line)
                if seal == fingerprint(self.key, entry):
                    entries.append(entry)
        if lost := len(lines) - len(entries):
            notice(f"{self.path} has {counted(lost, 'damaged line')}. That work is done again.")
        return entries

    def append(self, entry: Any) -> None:
        self._prepare()
        append(self.path, self._line(entry))

    def rewrite(self, entries: Iterable[Any]) -> None:
        self._prepare()
        remove_temporaries(self.path.parent)
        with replacing(self.path) as temporary:
            temporary.write_text("".join(map(self._line, entries)), "utf-8")

    def set_aside(self) -> None:
        """Stop using it, but keep it for whoever looks into why."""
        if self.path.exists():
            aside = self.path.replace(self.path.with_suffix(".rejected"))
            notice(f"The work that led to this is set aside, as {aside}.")

    def _line(self, entry: Any) -> str:
        # The newline comes first, so that a line torn by a kill cannot swallow the next one.
        return "\n" + json.dumps([fingerprint(self.key, entry), entry], separators=(",", ":"))

    def _prepare(self) -> None:
        if not self.path.parent.exists():
            self.path.parent.mkdir()
            sync(self.path.parent.parent)
        labels = read_json(index := self.path.parent.with_name(INDEX))
        if labels.get(self.path.stem) != self.lists:
            write_json(index, labels | {self.path.stem: self.lists})


def open_journal(store: Store, step: str, inputs: Inputs, facts: object) -> Journal:
    key = fingerprint(step, _words(inputs), facts)
    return Journal(store.folder / "proofs" / f"{key[:16]}.jsonl", key, fingerprint(_words(inputs)))


def prune_journals(store: Store) -> list[str]:
    """Remove those for lists that no kept build has, and that have long had no work done on them.

    The lists that were worked on last stay, as their run may have ended before it could publish. So
    does any journal whose lists are not known.
    """
    labels, files = read_json(store.folder / INDEX), sorted(store.folder.glob("proofs/*"))
    lists_of = {path: str(labels[path.stem]) for path in files if path.stem in labels}
    worked = {
        lists_of[path]: path.stat().st_mtime for path in sorted(lists_of, key=os.path.getmtime)
    }
    builds = store.builds()
    # A build that cannot be read may be of any lists.
    if not worked or len(builds) < len([*store.builds_folder.glob(f"*/{MANIFEST}")]):
        return []
    kept = {fingerprint(_words(build.manifest.inputs)) for build in builds}
    kept |= {max(worked, key=worked.__getitem__)}
    kept |= {lists for lists in worked if time.time() - worked[lists] < IDLE_DAYS * 86400}
    if removed := [path for path, lists in lists_of.items() if lists not in kept]:
        for path in removed:
            path.unlink()
        write_json(store.folder / INDEX, {k: v for k, v in labels.items() if str(v) in kept})
    return [f"proofs/{path.name}" for path in removed]


def _words(inputs: Inputs) -> tuple[str, ...]:
    return inputs.guesses.sha256, inputs.solutions.sha256, inputs.spelling.letters
