"""Tells a job what has started it. Every command imports this, so it imports nothing slow."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagesieve.store.jobs import Origin

_ORIGIN: ContextVar["Origin"] = ContextVar("origin", default="python")


@contextmanager
def started_from(origin: "Origin") -> Iterator[None]:
    """Have the actions that are called meanwhile recorded with this origin."""
    before = _ORIGIN.set(origin)
    try:
        yield
    finally:
        _ORIGIN.reset(before)


def current_origin() -> "Origin":
    return _ORIGIN.get()
