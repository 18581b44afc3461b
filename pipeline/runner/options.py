"""Everything that a user can say about a build: of its lists, of the run, and to each step."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, make_dataclass
from pathlib import Path
from typing import Any

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.options import Option, option, options_of
from wordle_pipeline.base.urls import shown
from wordle_pipeline.runner.run_options import RunOptions, how
from wordle_pipeline.steps import ALL_EXTRAS, EXTRAS, STEPS
from wordle_pipeline.steps.frequencies import WeightOptions
from wordle_pipeline.store.builds import ObjectiveRecord
from wordle_pipeline.wordlists.read import ListOptions

# The percentage of a list whose loss is taken for a sign of damage, unless --max-shrink is given.
MAX_SHRINK = 20
_EXTRAS = f"More tables: {', '.join(EXTRAS)}; or all, which is the first {len(ALL_EXTRAS)}."

STEP_OPTIONS = {
    name: known for step in STEPS.values() for name, known in options_of(step.options).items()
}


def _as_class(options: Iterable[Option]) -> Any:
    def declared(name: str, type: Any, **facts: Any) -> tuple[str, Any, Any]:
        return name, type, option(**facts)

    fields = [declared(**vars(known)) for known in options]
    return make_dataclass("StepOptions", fields, frozen=True, kw_only=True)


# One that is left out keeps the live build's value, so none has a default here.
_StepOptions = _as_class(known.optional() for known in STEP_OPTIONS.values())


@dataclass(frozen=True, kw_only=True)
class BuildOptions(_StepOptions, RunOptions, WeightOptions, ListOptions):  # type: ignore[misc, valid-type]
    extras: tuple[str, ...] = option((), _EXTRAS, "A,B", alias="with")
    without: tuple[str, ...] = option((), "Drop these extras of the live build, or all.", "A,B")
    force: bool = option(False, "Build even if nothing changed; reuse nothing.", is_content=False)
    max_shrink: float | None = how(
        f"Refuse a list that has lost over {MAX_SHRINK}%, or this.", "PERCENT"
    )
    config: Path | None = how("Every dataset of this TOML file, or just --name.", "FILE")

    @property
    def dataset(self) -> str:
        return self.name if self.name is not None else self.bundled or "custom"


@dataclass(frozen=True, kw_only=True)
class AddOptions(_StepOptions, RunOptions, WeightOptions):  # type: ignore[misc, valid-type]
    """The options of `wordle add`."""


def as_inputs(values: Mapping[str, Any]) -> dict[str, Any]:
    """The steps' options among some values, in the places where the manifest's inputs keep them."""
    own = {name: value for name, value in values.items() if name in STEP_OPTIONS}
    objective = {name: own.pop(name) for name in ObjectiveRecord.model_fields}
    return own | {"objective": objective}


def given(options: BuildOptions | AddOptions) -> dict[str, Any]:
    """The options that are not at their defaults."""
    known = options_of(type(options))
    return {name: value for name, value in asdict(options).items() if value != known[name].default}


def content_flags(options: BuildOptions | AddOptions, written: Mapping[str, Any] = {}) -> list[str]:
    """The flags that would build the same content again, with any values as `written`.

    >>> content_flags(BuildOptions(lists="nyt-2023", header=False, openers=("a", "b"), force=True))
    ['--lists', 'nyt-2023', '--no-header', '--openers', 'a,b']
    """
    flags = []
    for name, value in {**given(options), **written}.items():
        known = options_of(type(options))[name]
        if not known.is_content or name in ("extras", "without"):
            continue
        if isinstance(value, bool):
            flags.append(known.flag if value else known.negated_flag)
        elif isinstance(value, tuple):
            flags += [known.flag, ",".join(map(str, value))]
        elif isinstance(value, Path):
            flags += [known.flag, str(value.absolute())]
        else:
            flags += [known.flag, shown(str(value))]
    return flags


def refuse_beside_config(names: Iterable[str]) -> None:
    """A file says what its datasets are, and options beside it may say only how to run."""
    for name in names:
        known = options_of(BuildOptions)[name]
        if known.is_content:
            raise InputError(
                f"{known.flag} cannot be given with --config. Set {known.key} in the dataset's "
                "table."
            )


def flow_parameters(options: BuildOptions) -> dict[str, Any]:
    """With paths that mean the same from any working directory."""
    values = asdict(options).items()
    return {name: v.absolute() if isinstance(v, Path) else v for name, v in values}
