"""Says how long encoding will take, from how fast it has gone so far."""

import time
from collections.abc import Callable

from pagesieve.store.progress import Notice, OnProgress, Progress, duration

# The speed is measured for so long before anything is said.
_TRIAL_SECONDS = 1
# Less than this is not worth a word.
_WORTH_SAYING_SECONDS = 5


class Forecast:
    """Follows the encoding of one run: gives notice of it once, and then reports its progress.

    A run that walks an index tells with `expected_pages` how many pages it will meet in all.
    """

    def __init__(self, progress: OnProgress, expected_pages: Callable[[], int] = lambda: 0) -> None:
        self._progress = progress
        self._expected_pages = expected_pages
        self._pages_met = 0
        self._pages_since_first_text = 0
        self._texts_found = 0
        self._texts_encoded = 0
        self._seconds = 0.0
        self._last_counted = 0.0
        self.has_given_notice = False

    def add(self, texts: int, pages: int = 0) -> None:
        """Note so many more texts to encode, and among how many pages they were found."""
        self._texts_found += texts
        self._pages_met += pages
        # A resumed run first meets all that was done, which says nothing about the rest.
        if self._texts_found:
            self._pages_since_first_text += pages

    def start_clock(self) -> None:
        """Note that encoding begins, or goes on after other work."""
        self._last_counted = time.monotonic()

    def count(self, texts: int) -> None:
        """Note that so many more texts are encoded, and say how long the rest will take."""
        now = time.monotonic()
        self._seconds += now - self._last_counted
        self._last_counted = now
        self._texts_encoded += texts
        if self._seconds < _TRIAL_SECONDS:
            return

        done = self._texts_encoded
        total = max(self._expected_texts(), done)
        seconds_left = (total - done) * self._seconds / done
        time_left = duration(seconds_left)

        if not self.has_given_notice and seconds_left >= _WORTH_SAYING_SECONDS:
            self.has_given_notice = True
            sentence = f"Encoding will take about {time_left}, for some {total:,} texts."
            self._progress(Notice(sentence))
        if self.has_given_notice:
            self._progress(Progress(f"Encoding, about {time_left} to go", done, total))

    def _expected_texts(self) -> int:
        """Assume that the pages to come lack as many vectors as those so far."""
        if not self._pages_since_first_text:
            return self._texts_found
        pages_to_come = max(self._expected_pages() - self._pages_met, 0)
        texts_a_page = self._texts_found / self._pages_since_first_text
        return self._texts_found + round(pages_to_come * texts_a_page)
