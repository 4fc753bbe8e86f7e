"""Copies the pages of another index into one of ours, and follows its changes and deletions."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from pagesieve.indexer.tally import Tally
from pagesieve.indexer.writer import write_pages
from pagesieve.plugin.counts import count_pages
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.store.database import Database
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Progress, Workspace

_BATCH = 1000


@dataclass(slots=True)
class CopySummary(Tally):
    """`written` pages were new or had changed. `deleted` ones have left the source."""

    source: str = ""
    written: int = 0
    deleted: int = 0


class _Copied:
    """The pages that came from one source, and whether this run has met them."""

    _OURS = "index_name = ? AND source = ?"

    def __init__(self, database: Database, index: str, source: str) -> None:
        self._database, self._key, self._run = database, (index, source), secrets.token_hex(8)

    def meet(self, pages: Sequence[Page]) -> list[Page]:
        """Note the pages, and return those that this run has not met yet under another spelling."""
        new = {page.url: page for page in reversed(pages)}
        sql = f"SELECT page FROM copied WHERE {self._OURS} AND run = ? AND page IN (SELECT value FROM json_each(?))"
        for (url,) in self._database.query(sql, *self._key, self._run, json.dumps(list(new))):
            del new[url]
        rows = ((*self._key, page.url, page.digest(), self._run) for page in new.values())
        self._database.execute_many("INSERT OR REPLACE INTO copied VALUES (?, ?, ?, ?, ?)", rows)
        return list(new.values())

    def some_not_met(self) -> list[tuple[str, str, bool]]:
        """Id, digest, and whether another source has the page too."""
        sql = (
            "SELECT page, digest, (SELECT count(*) > 1 FROM copied o WHERE o.index_name = c.index_name"
            f" AND o.page = c.page) FROM copied c WHERE {self._OURS} AND run != ? LIMIT ?"
        )
        return self._database.query(sql, *self._key, self._run, _BATCH)

    def forget(self, pages: Sequence[str]) -> None:
        sql = f"DELETE FROM copied WHERE {self._OURS} AND page = ?"
        self._database.execute_many(sql, ((*self._key, page) for page in pages))


def copy_pages(workspace: Workspace, model: Model, source: Index, source_name: str, index: Index) -> CopySummary:
    copied, summary = _Copied(workspace.database, index.name, source_name), CopySummary(source=source_name)
    total, read = source.count(), 0
    try:
        for batch in source.pages():
            # Of several spellings of one URL the first is copied, so the plain one goes first.
            pages = copied.meet([held.page for held in sorted(batch, key=lambda held: held.id != held.page.url)])
            if repeated := len(batch) - len(pages):
                summary.left_out["another spelling of a copied url"] += repeated
            if pages:
                verdicts = model.verdicts([page.url for page in pages], count_pages(pages))
                written = write_pages(workspace, index, model.id, list(zip(pages, verdicts, strict=True)))
                summary.written += written.changed
                summary.left_out.update(written.refused.values())
                for decision in written.decisions.values():
                    summary.count(decision)
            read += len(batch)
            workspace.progress(Progress("Copying", read, total))
        if total > read:
            summary.left_out["no usable url"] = total - read
        # An empty source is more likely being rebuilt than meant to empty the copy.
        while read and (gone := copied.some_not_met()):
            held = index.get([page for page, _, shared in gone if not shared])
            # A page with other text has been crawled or imported since, and is no copy any more.
            stale = [page for page, digest, _ in gone if page in held and held[page].digest == digest]
            index.delete(stale)
            copied.forget([page for page, _, _ in gone])
            summary.deleted += len(stale)
    finally:
        index.commit()
    return summary
