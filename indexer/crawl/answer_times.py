"""Measures how long each site takes to answer."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median_low

# The median of so many answers is steady enough.
_LATEST_ANSWERS = 200


class AnswerTimes:
    """The times of one crawl's requests. `site_of` names the site of a URL."""

    def __init__(self, site_of: Callable[[str], str]) -> None:
        self._site_of = site_of
        self._answered: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_LATEST_ANSWERS))
        self._cut_off: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, url: str) -> Iterator[None]:
        """Time the request that is made inside."""
        began = time.monotonic()
        site = self._site_of(url)
        try:
            yield
        except asyncio.CancelledError:
            self._cut_off[site] = max(self._cut_off[site], time.monotonic() - began)
            raise
        self._answered[site].append(time.monotonic() - began)

    def median(self, url: str) -> float:
        """Return the seconds that the answers of the URL's site took, or 0 if there was none."""
        return median_low(self._answered[self._site_of(url)] or [0.0])

    def waited_in_vain(self, url: str) -> float:
        """Return the longest wait for the URL's site that the crawl's time limit has cut off."""
        return self._cut_off[self._site_of(url)]
