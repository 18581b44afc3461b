"""Keeping web pages away from our servers.

Listening on loopback keeps other machines out, but any page in the user's browser can still send
requests there: under its own origin, or under a name of its own that it points at this machine.
"""

import re
from collections.abc import Awaitable, Callable, MutableMapping
from dataclasses import dataclass
from typing import Any

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# Any port, so that a tunnel works.
_OWN_HOST = rb"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?"


@dataclass(frozen=True)
class OwnPagesOnly:
    """ASGI middleware that refuses a request unless it names this machine and no other origin."""

    app: Callable[[Message, Receive, Send], Awaitable[None]]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(dict(scope["headers"])):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": []})
            await send({"type": "http.response.body", "body": b"Open this at 127.0.0.1.\n"})


def _is_own(headers: dict[bytes, bytes]) -> bool:
    host = headers.get(b"host", b"").lower()
    origin = headers.get(b"origin", b"http://" + host).lower()
    return bool(re.fullmatch(_OWN_HOST, host)) and origin == b"http://" + host
