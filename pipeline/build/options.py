"""Everything that a user can say about a build."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path

from wordle_pipeline.vocabulary import TURNS
from wordle_pipeline.wordlists.read import ListOptions

# These say where and how hard to work; the rest say what to build.
_NOT_CONTENT = ("name", "artifacts", "extras", "force", "workers", "scheduler")


@dataclass(frozen=True, kw_only=True)
class BuildOptions(ListOptions):
    """Each field is the command-line flag of the same name, but `extras` is `--with`."""

    name: str | None = None
    artifacts: Path | None = None
    extras: tuple[str, ...] = ()
    openers: tuple[str, ...] = ()
    modes: tuple[str, ...] = ("normal",)
    max_guesses: int = TURNS
    language: str | None = None
    force: bool = False
    workers: int | None = None
    scheduler: str | None = None

    def arguments(self) -> list[str]:
        """The flags that would build the same content again.

        >>> BuildOptions(lists="nyt-2023", header=False, openers=("a", "b"), force=True).arguments()
        ['--lists', 'nyt-2023', '--no-header', '--openers', 'a,b']
        """
        values, arguments = asdict(self), []
        for field in fields(self):
            value, flag = values[field.name], field.name.replace("_", "-")
            if value == field.default or field.name in _NOT_CONTENT:
                continue
            if isinstance(value, bool):
                arguments.append(f"--{flag}" if value else f"--no-{flag}")
            elif isinstance(value, tuple):
                arguments += [f"--{flag}", ",".join(value)]
            else:
                arguments += [
                    f"--{flag}",
                    str(value.absolute() if isinstance(value, Path) else value),
                ]
        return arguments
