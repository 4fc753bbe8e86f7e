"""Puts a backup's pages into an index that has none."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.backup.manifest import SavedIndex
from pagesieve.store.backup.page_file import PageFile
from pagesieve.store.batches import batches
from pagesieve.store.progress import OnProgress, Progress
from pagesieve.store.solr.open_index import open_to_count
from pagesieve.store.solr.owner_record import Owner, OwnerRecord
from pagesieve.store.solr.server import SolrServer
from pagesieve.store.solr.upgrade.page_copy import store_whole


@dataclass(frozen=True, slots=True)
class RestoredIndex:
    """An index of a backup, on the server that it is restored to."""

    server: SolrServer
    name: str
    saved: SavedIndex

    def require_free(self) -> None:
        """Raise unless there is no such index yet, or an empty one that can take the pages."""
        if self.server.schema_name(self.name) is None:
            return

        index = open_to_count(self.server, self.name)
        if index.schema_version < self.saved.schema:
            raise PagesieveError(
                "The index {name!r} at {url} has an older schema than the backup, or another"
                " tool's. Delete it, or restore to another Solr with --solr or --local.",
                name=self.name,
                url=self.server.url,
            )

        if not index.count():
            index.commit()  # A search misses what has only just been written.
        if index.count():
            raise PagesieveError(
                "The index {name!r} at {url} has pages, and a restore overwrites nothing. Give"
                " the default index a new name with --index, restore to another Solr with --solr or"
                " --local, or keep the index with --workspace-only.",
                name=self.name,
                url=self.server.url,
            )

    def has_owner(self, workspace_id: str) -> bool:
        """Tell whether the index exists, and has this workspace among its owners."""
        if self.server.schema_name(self.name) is None:
            return False
        owners = OwnerRecord(self.server, self.name).read()
        return any(owner.id == workspace_id for owner in owners)

    def put_owners(self, original_id: str, successor: Owner) -> None:
        """Record the owners as they were, but with the successor in the original's place."""
        owners = {owner.id: owner for owner in self.saved.owners}
        original = owners.pop(original_id, successor)
        owners[successor.id] = replace(original, id=successor.id, name=successor.name)

        record = OwnerRecord(self.server, self.name)
        record.delete([owner for owner in record.read() if owner.id not in owners])
        for owner in owners.values():
            record.save(owner)

    def put_pages(self, path: Path, progress: OnProgress) -> None:
        """Write the pages of a file as they are, and make them searchable."""
        index = open_to_count(self.server, self.name)
        done = 0
        with closing(PageFile.read(path)) as file:
            for batch in batches(file.documents(), lambda page: len(page.get("content", ""))):
                done += store_whole(index, batch)
                progress(Progress("Restoring pages", done, self.saved.pages, self.name))
        index.commit()
