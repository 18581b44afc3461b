"""Work that outlives builds: an append-only file for each set of facts, under `proofs/`.

Each line carries a seal over its content and those facts. So a torn or changed line is dropped
alone, and no line can serve other facts, even if its file is renamed.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordle_pipeline.base.files import fingerprint, remove_temporaries, replacing, sync
from wordle_pipeline.base.progress import counted, notice
from wordle_pipeline.store.layout import Store


@dataclass(frozen=True)
class Journal:
    path: Path
    key: str

    def read(self) -> list[Any]:
        lines = self.path.read_bytes().split(b"\n") if self.path.exists() else []
        entries = []
        for line in filter(None, lines):
            with suppress(ValueError, TypeError):
                seal, entry = json.loads(line)
                if seal == fingerprint(self.key, entry):
                    entries.append(entry)
        if lost := len(list(filter(None, lines))) - len(entries):
            notice(f"{self.path} has {counted(lost, 'damaged line')}. That work is done again.")
        return entries

    def append(self, entry: Any) -> None:
        self._make_folder()
        with self.path.open("a", encoding="utf-8") as file:
            file.write(self._line(entry))
            file.flush()
            os.fsync(file.fileno())

    def rewrite(self, entries: Iterable[Any]) -> None:
        self._make_folder()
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

    def _make_folder(self) -> None:
        if not self.path.parent.exists():
            self.path.parent.mkdir()
            sync(self.path.parent.parent)


def open_journal(store: Store, *facts: object) -> Journal:
    key = fingerprint(*facts)
    return Journal(store.folder / "proofs" / f"{key[:16]}.jsonl", key)
