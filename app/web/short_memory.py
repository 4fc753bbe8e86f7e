"""Keeps things between two requests that must reach neither the disk nor an address."""

import threading
import time
from collections.abc import Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class ShortMemory(Generic[_Value]):
    """Values that only their owner finds again. Past a limit, the oldest are forgotten."""

    def __init__(self, *, seconds: float, most_per_owner: int, most: int) -> None:
        self._seconds = seconds
        self._most_per_owner = most_per_owner
        self._most = most
        # By owner and key: when it expires, and the value. The oldest comes first.
        self._entries: dict[tuple[Hashable, Hashable], tuple[float, _Value]] = {}
        self._lock = threading.Lock()

    def keep(self, owner: Hashable, key: Hashable, value: _Value) -> None:
        """Keep a value, in place of any that the owner has under this key."""
        now = time.monotonic()
        with self._lock:
            self._entries.pop((owner, key), None)
            self._entries[owner, key] = (now + self._seconds, value)

            own_places = [place for place in self._entries if place[0] == owner]
            for place in own_places[: -self._most_per_owner]:
                del self._entries[place]

            for place, (expires_at, _) in list(self._entries.items()):
                if expires_at <= now or len(self._entries) > self._most:
                    del self._entries[place]

    def find(self, owner: Hashable, key: Hashable) -> _Value | None:
        """Return a value, unless it has expired or was forgotten."""
        entry = self._entries.get((owner, key))
        if entry is None:
            return None

        expires_at, value = entry
        return value if time.monotonic() < expires_at else None

    def forget(self, owner: Hashable, key: Hashable) -> None:
        with self._lock:
            self._entries.pop((owner, key), None)
