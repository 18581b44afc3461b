"""A dataset's remote copy: its two small files, neither of which is trusted."""

from typing import Annotated, TypeVar

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
)

from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.base.remote import MissingError, Remote
from wordle_pipeline.store.layout import BUILD_ID
from wordle_pipeline.store.manifest import Sha256, TableFile

POINTER = "current.json"
LEDGER = "pushed.json"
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


class Pushed(_Document):
    files: list[TableFile]
    # When it was last pushed or, if later, stopped being the live build.
    used_at: AwareDatetime
    was_live: bool = False


class Ledger(_Document):
    """What pushes have written, noted before they write it. Nothing else is replaced or removed."""

    builds: dict[_BuildId, Pushed] = {}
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


def write_document(remote: Remote, name: str, document: _Document) -> None:
    remote.write(name, f"{document.model_dump_json(indent=2)}\n".encode())
