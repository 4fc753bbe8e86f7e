"""Actions on the Solr server."""

from dataclasses import dataclass

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class SolrStatus:
    """`indexes` gives the number of pages in each."""

    running: bool
    local: bool
    url: str | None
    version: str | None
    indexes: dict[str, int]


def solr_status(workspace: Workspace) -> SolrStatus:
    """Starts nothing."""
    if not workspace.named_solr and not workspace.local_solr.url():
        return SolrStatus(False, True, None, None, {})
    server = workspace.server()
    indexes = {name: Index(server, name).count() for name in server.indexes()}
    return SolrStatus(True, server.local, server.url, server.about()[0], indexes)


def start_solr(workspace: Workspace) -> SolrStatus:
    """Install and start the local Solr if none is named, and create the index."""
    workspace.index(create=True)
    return solr_status(workspace)


def stop_solr(workspace: Workspace) -> bool:
    """Stop the local Solr. False if it was not running."""
    stopped = workspace.local_solr.stop()
    if workspace.named_solr and not stopped:
        raise PagesieveError("This workspace uses a Solr that pagesieve did not start. Stop it on its own server.")
    return stopped
