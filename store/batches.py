"""Cuts streams and lists into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")

# A batch is full at so many pages or so much text. That bounds memory, and each write to Solr.
PAGES = 500
CHARACTERS = 4_000_000


def batches(items: Iterable[_Item], characters: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """Cut a stream of pages into batches. `characters` measures the text of one.

    If the stream fails, what it gave before still comes out.
    """
    batch: list[_Item] = []
    batch_characters = 0
    try:
        for item in items:
            batch.append(item)
            batch_characters += characters(item)
            if len(batch) >= PAGES or batch_characters >= CHARACTERS:
                yield batch
                batch = []
                batch_characters = 0
    except Exception:
        if batch:
            yield batch
        raise

    if batch:
        yield batch


def in_batches(items: Sequence[_Item], size: int = 200) -> Iterator[Sequence[_Item]]:
    """Cut a list into pieces. By default, so many pages' texts fit into one request."""
    for start in range(0, len(items), size):
        yield items[start : start + size]


def in_slices(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    """Cut a stream into lists of one size, but for the last."""
    stream = iter(items)
    while some_items := list(islice(stream, size)):
        yield some_items
