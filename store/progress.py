"""How a long action tells its caller how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a long action has come. `total` is None where it is not known yet."""

    step: str
    done: int = 0
    total: int | None = None


OnProgress = Callable[[Progress], None]
