"""The action that gives a vector to every indexed page."""

import time
from dataclasses import replace

from pagesieve.app.actions.index.outdated import tell_if_outdated
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.encoding import EncodeSummary, IndexEncoder
from pagesieve.indexer.rescoring.slices import workers
from pagesieve.store.labels.set_pages import PageScan
from pagesieve.store.workspace import Workspace


@recorded
def encode(
    workspace: Workspace, *, set: str | None = None, cluster: str | None = None
) -> EncodeSummary:
    """Give a vector to every indexed page with text that lacks one.

    The vectors are kept in the workspace, and written to the index if it has a field for them.
    No verdict changes.
    """
    started = time.monotonic()
    page_set = workspace.sets.find(workspace.index_name, set) if set else None
    index = workspace.index()
    scan = PageScan(workspace, index, page_set)

    with workers(cluster) as encoding:
        encoding.require_encoder()
        vectors = replace(workspace.models.vectors(), encode=encoding.encode)
        summary = IndexEncoder(workspace, index, scan, vectors).run()

    tell_if_outdated(workspace, index)
    summary.seconds = round(time.monotonic() - started, 1)
    return summary
