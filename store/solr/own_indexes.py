"""Tells a workspace's indexes from those of others on the same Solr."""

from pagesieve.store.workspace import Workspace

_TABLES = ("sets", "page_labels", "samples", "sites", "removed", "copied", "crawl_runs")
"""The tables whose rows name an index."""


def own_indexes(workspace: Workspace) -> list[str]:
    """List the workspace's indexes.

    These are all indexes of the local Solr. On another Solr, they are the one in use and those
    that the workspace has a record of, be it under an alias.
    """
    if workspace.named_solr:
        server = workspace.server()
        names = set(server.indexes())
        if server.about().is_cloud:
            names.update(server.aliases())
        return sorted(names & _recorded_indexes(workspace))

    if not workspace.local_solr.home.is_dir():
        return []
    return workspace.server().indexes()


def _recorded_indexes(workspace: Workspace) -> set[str]:
    """Collect the names of indexes from the workspace's settings and database."""
    selects = [f"SELECT DISTINCT index_name FROM {table}" for table in _TABLES]
    selects.append("SELECT value FROM state WHERE key LIKE 'index:%'")
    rows = workspace.database.query(" UNION ".join(selects))

    names = {name for (name,) in rows}
    return names | {workspace.index_name, workspace.settings.index}
