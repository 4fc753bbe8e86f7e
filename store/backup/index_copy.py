"""Copies the pages of an index that is in use, so that they fit the database of one moment.

The pages are read before that moment, and compared with Solr after it. A page whose version is the
same was just so at that moment. So only the few others need care.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from pagesieve.store.backup.page_file import PageFile
from pagesieve.store.backup.snapshot import known_pages, note_changed
from pagesieve.store.batches import in_batches
from pagesieve.store.database import Database
from pagesieve.store.progress import OnProgress, Progress
from pagesieve.store.solr.fields import Fields
from pagesieve.store.solr.index import DECISIONS_A_REQUEST, Index
from pagesieve.store.solr.query import EVERYTHING

_AFTER_EVERY_KEY = chr(sys.maxunicode)


@dataclass(frozen=True, slots=True)
class _Differences:
    """Some pages in which Solr differs from the file."""

    ids: list[str]
    added: list[Fields]
    changed: list[Fields]
    gone: list[str]


class IndexCopy:
    """The copy of one index in a backup."""

    def __init__(self, index: Index, file: PageFile, progress: OnProgress) -> None:
        self._index = index
        self._file = file
        self._progress = progress

    def catch_up(self, step: str) -> None:
        """Make the file hold what Solr holds."""
        for found in self._differences(step):
            self._file.store(found.added + found.changed)
            self._file.delete(found.gone)

    def fit_to(self, snapshot: Database, step: str) -> None:
        """Catch up once more, but let a page come or go only if the database has seen it do so.

        So a page that moves just now stays at the address where its labels are, and none comes in
        that no crawl would look at again.
        """
        name = self._index.name
        for found in self._differences(step):
            known = known_pages(snapshot, name, found.ids)
            added = [document for document in found.added if document["id"] in known]
            self._file.store(added + found.changed)
            self._file.delete(url for url in found.gone if url not in known)

            unsure = known.union(document["id"] for document in found.changed)
            note_changed(snapshot, name, sorted(unsure))

    def _differences(self, step: str) -> Iterator[_Differences]:
        """Compare the versions of all pages, and read those that differ."""
        total = self._index.count()

        def report(done: int) -> None:
            self._progress(Progress(step, done, max(total, done), self._index.name))

        report(0)
        self._index.commit()  # A scan misses what has only just been written.

        compared = 0
        for in_solr, in_file in self._versions():
            all_ids = in_solr.keys() | in_file.keys()
            differing = sorted(url for url in all_ids if in_solr.get(url) != in_file.get(url))
            compared += len(all_ids) - len(differing)

            for ids in in_batches(differing):
                report(compared)
                documents = {found["id"]: found for found in self._index.stored_documents(ids)}
                yield _Differences(
                    ids=list(ids),
                    added=[found for url, found in documents.items() if url not in in_file],
                    changed=[found for url, found in documents.items() if url in in_file],
                    gone=[url for url in ids if url not in documents],
                )
                compared += len(ids)
            report(compared)

    def _versions(self) -> Iterator[tuple[dict[str, int], dict[str, int]]]:
        """Yield the versions in Solr and in the file, range by range. Both sort keys alike."""
        last_id = ""
        for batch in self._index.scan(EVERYTHING, ["id", "_version_"], rows=DECISIONS_A_REQUEST):
            in_solr = {document["id"]: document["_version_"] for document in batch}
            yield in_solr, self._file.versions(after=last_id, up_to=batch[-1]["id"])
            last_id = batch[-1]["id"]
        yield {}, self._file.versions(after=last_id, up_to=_AFTER_EVERY_KEY)
