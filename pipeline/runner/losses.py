"""What a new build lacks that the one before it had."""

from typing import Any

from wordle_pipeline.base.schema import public
from wordle_pipeline.runner.keys import word_facts
from wordle_pipeline.steps import SCHEMA
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.layout import Store


def losses(store: Store, old: Build, new: Build) -> str:
    """What went and how to get it back, or nothing."""
    before, now, lines = old.manifest, new.manifest, []
    has_same_words = word_facts(before.inputs) == word_facts(now.inputs)
    for table in public(SCHEMA, old.tables):
        step = SCHEMA[table].step
        if table not in new.tables:
            lines.append(f"This build has no {table}, which the last had.")
            continue
        had, has = (sum(f.rows for f in build.files_of(table).values()) for build in (old, new))
        changes = _narrowed(before.parameters.get(step, {}), now.parameters.get(step, {}))
        if changes or (has_same_words and has < had):
            why = f", with other {' and '.join(changes)}" * bool(changes)
            lines.append(f"{table} has lost rows{why}: it had {had:,}, and has {has:,}.")
    if not lines:
        return ""
    lines.append(f"To get back what went:\n{store.command('rollback', old.id)}")
    if dropped := [extra for extra in before.inputs.extras if extra not in now.inputs.extras]:
        lines.append(f"Or to add it to this build:\n{store.command('add', ','.join(dropped))}")
    return "\n".join(lines)


def _narrowed(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """The options by which a step's old rows are not among its new ones, whatever their number."""
    # With no openers named, a step picks its own.
    lists = (n for n in ("openers", "modes") if n in old and old[n] != new.get(n))
    changed = [f"--{n}" for n in lists if not old[n] or {*old[n]} - {*new.get(n, ())}]
    is_other = old.get("objective", new.get("objective")) != new.get("objective")
    return changed + ["rules of play"] * is_other
