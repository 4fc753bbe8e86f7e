"""Reports a learner's progress, one step at a time."""

from collections.abc import Callable
from itertools import count

from pagesieve.store.progress import Progress


def step_counter(
    progress: Callable[[Progress], None],
    step: str,
    total: int,
    start: int = 0,
) -> Callable[[], None]:
    """Make a function that reports `start` steps as done, and one more each time after that."""
    done = count(start)

    def advance() -> None:
        progress(Progress(step, next(done), total))

    return advance
