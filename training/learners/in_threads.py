"""Runs the fits of several outputs side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

_Result = TypeVar("_Result")

# Bounds the memory, as each thread holds a sample of the pages.
_MAX_THREADS = 4


def in_threads(fits: Sequence[Callable[[], _Result]], advance: Callable[[], None]) -> list[_Result]:
    """Return the results of the fits in their order, and call `advance` after each."""
    threads = min(os.cpu_count() or 1, _MAX_THREADS)
    results = []
    # The threads of BLAS would only wait for the cores that ours are using.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        for result in pool.map(lambda fit: fit(), fits):
            results.append(result)
            advance()
    return results
