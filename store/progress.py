"""How a long action tells its caller how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass

from pagesieve.plugin.messages import Message

_MINUTE = 60
_HOUR = 3600


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a long action has come. `total` is None where it is not known yet."""

    step: str
    done: int = 0
    total: int | None = None
    subject: str = ""
    """What the step is working on, such as the names of sites. It is never translated."""


@dataclass(frozen=True, slots=True)
class Notice(Progress):
    """Progress that must not be missed. Its `step` is a sentence, to be shown at once."""


OnProgress = Callable[[Progress], None]


def duration(seconds: float) -> Message:
    """Word a rough time in seconds, minutes or hours."""
    if seconds >= 1.5 * _HOUR:
        return Message("{hours:,.0f} hours", hours=seconds / _HOUR)
    if seconds >= 1.5 * _MINUTE:
        return Message("{minutes:.0f} minutes", minutes=seconds / _MINUTE)
    return Message("{seconds} seconds", seconds=5 * max(round(seconds / 5), 1))
