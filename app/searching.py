"""The search action."""

from collections.abc import Sequence

from pagesieve.app.arguments import listed, site_names
from pagesieve.store.solr.search import SearchResult, search_index
from pagesieve.store.workspace import Workspace


def search(
    workspace: Workspace,
    words: str = "",
    *,
    relevant: bool = False,
    topics: Sequence[str] = (),
    sites: Sequence[str] = (),
    offset: int = 0,
    limit: int = 10,
) -> SearchResult:
    """Pages with all the words and all the topics, on any of the sites. No words means every page."""
    ids = list(map(workspace.topics().find, listed(topics))) if topics else []
    return search_index(workspace.index(), words, relevant, ids, site_names(sites), offset, limit)
