"""Drops connections whose clients send or read too slowly, so that they cannot keep others out."""

import asyncio
import resource

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

SEND_SECONDS = 10
"""How far a client may fall behind the least rate while it sends a request."""
LEAST_RATE = 1024
"""Bytes a second. The slowest mobile connections carry several times as much."""
READ_SECONDS = 60
"""How long a client may leave an answer unread. It is nginx's default too."""
MAX_HEAD = 128 * 1024
"""Bytes of URL and headers: twice the longest URL that the parser takes."""
_HEAD_IS_TOO_LARGE = f"The address and the headers have more than {MAX_HEAD >> 10} KiB, the limit."
MAX_UNANSWERED = 32
"""Requests that a client may send ahead without reading the answers. Browsers send none ahead."""
MAX_CONNECTIONS = 1000
"""Open connections at a time, where the system allows that many files."""
_FILES_A_CONNECTION = 4
"""A connection may hold a file as well, and Solr, the database and jobs need theirs."""


def connection_limit() -> int:
    """Return how many connections this process can hold without running out of files."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if files == resource.RLIM_INFINITY:
        return MAX_CONNECTIONS
    return min(MAX_CONNECTIONS, files // _FILES_A_CONNECTION)


class TimedConnection(HttpToolsProtocol):
    """Uvicorn's connection, which would wait for a client for ever, with limits on that wait.

    It counts ticks and reads no clock, so that a busy server's delay is not held against a client.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._unanswered = 0  # Whole requests that the application has yet to answer.
        self._head_size: int | None = 0  # None while a body is coming.
        self._seconds_behind = 0.0
        self._seconds_unread = 0
        self._unsent = 0  # Bytes of the answer that still waited at the last tick.
        self._waiting_since = self.loop.time()
        self._timer = self.loop.call_later(1, self._tick)
        if len(self.connections) > connection_limit():
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        seconds_earned = len(data) / LEAST_RATE
        self._seconds_behind = max(0, self._seconds_behind - seconds_earned)
        if self._head_size is not None:
            self._head_size += len(data)

        super().data_received(data)

        head_is_too_large = self._head_size is not None and self._head_size > MAX_HEAD
        if self._unanswered > MAX_UNANSWERED:
            self._drop()
        elif head_is_too_large and not self.transport.is_closing():
            self.send_400_response(_HEAD_IS_TOO_LARGE)

    def on_headers_complete(self) -> None:
        self._head_size = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_size = 0
        self._unanswered += 1
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        self._seconds_behind = 0
        self._waiting_since = self.loop.time()
        super().on_response_complete()

    def _waits_for_client(self) -> bool:
        """Tell whether it is the client's turn, to send a request or to read an answer."""
        return self._unanswered <= 0 or self.transport.get_write_buffer_size() > 0

    def _tick(self) -> None:
        """Count one second against the client, if it is the client's turn."""
        unsent = self.transport.get_write_buffer_size()
        if unsent and unsent == self._unsent:
            self._seconds_unread += 1
        else:
            self._seconds_unread = 0
        self._unsent = unsent

        if self._unanswered <= 0 and not unsent:
            self._seconds_behind += 1

        if self._seconds_behind > SEND_SECONDS or self._seconds_unread > READ_SECONDS:
            self._drop()
        else:
            self._timer = self.loop.call_later(1, self._tick)

    def _make_room(self) -> None:
        """Drop the connection that has waited longest for its client, which may be this one."""
        waiting = [
            connection
            for connection in self.connections
            if isinstance(connection, TimedConnection) and connection._waits_for_client()
        ]
        slowest = min(waiting, key=lambda connection: connection._waiting_since)
        slowest._drop()

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()  # close() would wait until the client has read everything.
