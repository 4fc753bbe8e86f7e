"""The action that gives a vector to every indexed page."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pagesieve.indexer.rescoring.slices import workers
from pagesieve.plugin.text.passages import opening_of
from pagesieve.store.labels.set_pages import PageScan
from pagesieve.store.progress import Progress
from pagesieve.store.vectors.forecast import Forecast
from pagesieve.store.workspace import Workspace


@dataclass(slots=True)
class EncodeSummary:
    """What `encode` has done."""

    pages: int = 0
    """The pages with text, which all have a vector now."""
    encoded: int = 0
    """The vectors that are new. Pages with the same opening share one."""
    seconds: float = 0


def encode(
    workspace: Workspace, *, set: str | None = None, cluster: str | None = None
) -> EncodeSummary:
    """Give a vector to every indexed page with text that lacks one.

    The vectors are kept in the workspace. Nothing is written to Solr, and no verdict changes.
    """
    started = time.monotonic()
    page_set = workspace.sets.find(workspace.index_name, set) if set else None
    scan = PageScan(workspace, workspace.index(), page_set)
    forecast = Forecast(workspace.progress, scan.expected_pages)
    summary = EncodeSummary()

    def openings() -> Iterator[list[str]]:
        for batch in scan.batches():
            texts = [opening_of(indexed.page) for indexed in batch]
            texts = [text for text in texts if text]
            summary.pages += len(texts)
            yield texts
            if not forecast.has_given_notice:
                workspace.progress(Progress("Finding pages", scan.scanned, scan.total))

    with workers(cluster) as encoding:
        encoding.require_encoder()
        vectors = replace(workspace.models.vectors(), encode=encoding.encode)
        summary.encoded = vectors.fill(openings(), forecast)

    summary.seconds = round(time.monotonic() - started, 1)
    return summary
