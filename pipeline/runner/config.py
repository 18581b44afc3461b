"""A configuration file: every dataset's options, a schedule, and whom to tell of failures.

A dataset's keys are the fields of `BuildOptions`, which alone says what the options are.
"""

import json
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import TypeAdapter, ValidationError

from wordle_pipeline.base.errors import InputError, conceal
from wordle_pipeline.base.options import listed, options_of
from wordle_pipeline.base.urls import Location, is_url, locate
from wordle_pipeline.base.vocabulary import BundledLists
from wordle_pipeline.runner.options import (
    BuildOptions,
    content_flags,
    given,
    refuse_beside_config,
)
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.wordlists.read import LOCATIONS

T = TypeVar("T")

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# The keys of a dataset that are no options of its build.
_COPIES = ("push", "export")


@dataclass(frozen=True)
class _File:
    datasets: dict[str, dict[str, Any]]
    artifacts: str = "artifacts"
    cron: str | None = None
    timezone: str | None = None
    notify: str | tuple[str, ...] = ()


@dataclass(frozen=True)
class Config:
    """Each dataset is checked only when it is asked for, so a mistake in one stops no other."""

    path: Path
    _file: _File

    @property
    def names(self) -> list[str]:
        return list(self._file.datasets)

    @property
    def schedule(self) -> tuple[str | None, str | None]:
        cron, timezone = self._file.cron, self._file.timezone
        return cron and self._expanded(cron), timezone and self._expanded(timezone)

    @property
    def notify(self) -> list[str]:
        """The addresses as written. Each may hold a secret, and is expanded only to be used."""
        addresses = self._file.notify
        return [addresses] if isinstance(addresses, str) else list(addresses)

    def store(self, name: str, artifacts: Path | None = None) -> Store:
        folder = self._table(name).get("artifacts", self._file.artifacts)
        return find_store(name, artifacts or self._path(self._expanded(str(folder))))

    def copy_target(self, name: str, key: str) -> Location | None:
        """Where a dataset's `push` or `export` goes after each run."""
        if (target := self._table(name).get(key)) is None:
            return None
        if not isinstance(target, str) or not target:
            raise InputError(f"{self.path}, dataset {name}: the key {key!r} must be a URL.")
        return locate(self._path(self._expanded(target)))

    def time(self, name: str, key: str) -> str | None:
        """A dataset's `timeout` or `budget`, which must be known before anything else is read."""
        return None if (value := self._table(name).get(key)) is None else self._expanded(str(value))

    def options(self, asked: BuildOptions) -> tuple[BuildOptions, list[str]]:
        """One dataset's options, and its flags as written. `asked` says which, and how to run."""
        name = asked.name or ""
        store, written = self.store(name, asked.artifacts), self._written(name)
        for variable in _VARIABLE.findall(json.dumps(self._table(name), default=str)):
            # The folder is no secret: it is printed in commands that have to work.
            if (value := os.environ.get(variable, "")) not in str(store.folder):
                conceal(value, f"${{{variable}}}")
        for key in _COPIES:
            self.copy_target(name, key)  # A mistake in it should stop the run before it builds.
        values = {key: self._expanded(value) for key, value in written.items()}
        for key in LOCATIONS:
            if isinstance(values.get(key), str):
                values[key] = str(self._path(values[key]))
        stored = _validated(BuildOptions, values, f"{self.path}, dataset {name}")

        refuse_beside_config(overrides := given(asked))
        overrides |= {"artifacts": store.folder.parent, "config": None}
        options = replace(stored, **overrides)
        unexpanded: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in written.items()
            if _VARIABLE.search(json.dumps(value, default=str))
        }
        return options, content_flags(options, unexpanded)

    def _table(self, name: str) -> dict[str, Any]:
        if name not in self._file.datasets:
            raise InputError(
                f"{self.path} has no dataset {name!r}. Name one of {', '.join(self.names)}."
            )
        return self._file.datasets[name]

    def _written(self, name: str) -> dict[str, Any]:
        """A dataset's table, under the names of the options' fields."""
        known = {option.key: option for option in options_of(BuildOptions).values()}
        del known["name"], known["config"]
        _refuse_unknown(self._table(name), [*known, *_COPIES], f"{self.path}, dataset {name}")
        values: dict[str, Any] = {}
        for key, value in self._table(name).items():
            if key in _COPIES:
                continue
            if isinstance(value, str) and known[key].is_list:
                value = list(listed([value]))
            is_column_number = key.endswith("column") and type(value) is int
            values[known[key].name] = str(value) if is_column_number else value
        if name in get_args(BundledLists) and not values.keys() & {"lists", "guesses", "solutions"}:
            values["lists"] = name
        return values

    def _expanded(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._expanded, value))
        return expanded(value, self.path) if isinstance(value, str) else value

    def _path(self, text: str) -> Location:
        return text if is_url(text) else self.path.parent / Path(text).expanduser()


def read_config(path: Path) -> Config:
    path = path.expanduser().absolute()
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check --config.") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8, which TOML must be. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Fix that line.") from None
    _refuse_unknown(document, [field.name for field in fields(_File)], str(path))
    if not document.get("datasets"):
        raise InputError(f"{path} has no datasets. Add a table such as [datasets.original].")
    return Config(path, _validated(_File, document, str(path)))


def expanded(text: str, source: Path) -> str:
    """Text with each `${NAME}` read from the environment."""
    for name in _VARIABLE.findall(text):
        if not os.environ.get(name):
            raise InputError(f"{source} uses ${{{name}}}. Set that in the environment.")
    return _VARIABLE.sub(lambda variable: os.environ[variable[1]], text)


def _refuse_unknown(table: Mapping[str, Any], known: Collection[str], place: str) -> None:
    for key in table:
        if key not in known:
            [nearest] = get_close_matches(key.lower(), known, 1, 0)
            raise InputError(f"{place}: unknown key {key!r}. The nearest valid key is {nearest!r}.")


def _validated(kind: type[T], values: Mapping[str, Any], place: str) -> T:
    try:
        # As JSON, so that a string may be a path and a list a tuple, but "5" is no number.
        return TypeAdapter(kind).validate_json(json.dumps(values, default=str), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        key = {"extras": "with"}.get(str(fault["loc"][0]), fault["loc"][0])
        raise InputError(f"{place}: the key {key!r} has a wrong value. {fault['msg']}.") from None
