"""Ties a helper process to the command that has started it."""

import os
import sys
import threading
from collections.abc import Callable


def end_with_parent(end: Callable[[], None] = lambda: os._exit(1)) -> None:
    """Call `end` once standard input closes, which it does however the parent ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        end()

    threading.Thread(target=watch, daemon=True).start()
