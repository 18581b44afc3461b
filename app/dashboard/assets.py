"""The style sheets and scripts beside this module."""

from importlib.resources import files


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
