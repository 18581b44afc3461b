"""The steps. Each is a module or a package here that has a `STEP`, and is named after it.

Every command loads them all, to learn their options and tables. So a step imports its heavy
libraries inside the functions that use them.
"""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.steps.step import AnyStep

# What `--with all` stands for. It never grows, as that would slow down users' scheduled builds.
ALL_EXTRAS = ("frequencies", "second-guesses", "pairs", "strategies")


def _gathered() -> dict[str, AnyStep]:
    found = {
        module.name.replace("_", "-"): step
        for module in iter_modules(__path__)
        if (step := getattr(import_module(f"{__name__}.{module.name}"), "STEP", None))
    }

    def after_needs(names: Iterable[str]) -> list[str]:
        return [one for name in names for one in [*after_needs(found[name].needs), name]]

    return {
        name: replace(found[name], name=name) for name in after_needs([CORE, *ALL_EXTRAS, *found])
    }


# In the order that they run.
STEPS = _gathered()
EXTRAS = list(STEPS)[1:]


def steps_for(extras: Iterable[str]) -> list[AnyStep]:
    """The steps of a build with these extras, and with any that they need."""
    wanted = {CORE, *extras}
    if "all" in wanted:
        wanted.remove("all")
        wanted.update(ALL_EXTRAS)
    if unknown := wanted - STEPS.keys():
        raise InputError(f"Unknown extra {min(unknown)!r}. Choose from {', '.join(EXTRAS)}, all.")
    for step in reversed(STEPS.values()):
        if step.name in wanted:
            wanted.update(step.needs)
    return [step for step in STEPS.values() if step.name in wanted]
