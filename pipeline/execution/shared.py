"""A value that many tasks need, such as the scored matrix, made once in each process."""

import secrets
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Shared(Generic[T]):
    """Sent to a cluster, it carries its recipe and leaves its value behind."""

    def __init__(self, make: Callable[[], T], token: str | None = None) -> None:
        self.make, self.token = make, token or secrets.token_hex(8)
        self._lock = threading.Lock()
        self._made: list[T] = []

    def get(self) -> T:
        with self._lock:
            if not self._made:
                self._made.append(self.make())
        return self._made[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Shared, (self.make, self.token)
