"""Progress on standard error: a live bar on a terminal, and a line now and then in a log."""

import sys
import time
from typing import TYPE_CHECKING

from pagesieve.store.progress import Notice, Progress

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BETWEEN_LOG_LINES = 10
_LONGEST_SUBJECT = 100


class ProgressLine:
    """Shows how far a command has come."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._last_logged = time.monotonic()
        self._last_line = ""

    def update(self, progress: Progress) -> None:
        """Show the step that is running, and how much of it is done."""
        if isinstance(progress, Notice):
            self._say(progress.step)
            return

        text = f"{progress.step}: {progress.done:,}"
        if progress.total is not None:
            text += f" of {progress.total:,}"
        if progress.subject:
            text += f" ({_one_line(progress.subject)})"

        if sys.stderr.isatty():
            self._draw(text, progress)
        else:
            self._log(text)

    def close(self) -> None:
        """Take the bar off the screen. The next update brings it back."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _draw(self, text: str, progress: Progress) -> None:
        if self._bar is None:
            self._bar = _start_bar()
        task = self._bar.task_ids[0]
        self._bar.update(task, description=text, completed=progress.done, total=progress.total)

    def _log(self, text: str) -> None:
        is_due = time.monotonic() - self._last_logged > _SECONDS_BETWEEN_LOG_LINES
        if is_due and text != self._last_line:
            self._say(text)

    def _say(self, text: str) -> None:
        """Print a line that stays."""
        self.close()
        self._last_logged = time.monotonic()
        self._last_line = text
        print(text, file=sys.stderr, flush=True)


def _one_line(subject: str) -> str:
    """Cut a subject short, and take out what could steer the terminal."""
    if len(subject) > _LONGEST_SUBJECT:
        subject = subject[:_LONGEST_SUBJECT] + "…"
    return "".join(character if character.isprintable() else " " for character in subject)


def _start_bar() -> "rich.progress.Progress":
    """Put an empty bar on the screen. Rich is slow to import, so that waits until now."""
    import rich.progress
    from rich.console import Console

    bar = rich.progress.Progress(
        rich.progress.BarColumn(),
        rich.progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
