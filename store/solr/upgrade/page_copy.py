"""Makes an index's successor hold the same pages, with what the new schema adds to them.

Documents are copied as Solr stores them, so nothing in them is computed anew.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.store.batches import batches, in_slices
from pagesieve.store.database import Database
from pagesieve.store.labels.decision import Decision
from pagesieve.store.solr import fields
from pagesieve.store.solr.fields import Fields
from pagesieve.store.solr.index import DECISIONS_A_REQUEST, Index
from pagesieve.store.solr.query import EVERYTHING
from pagesieve.store.solr.updates import CHANGED, DELETED

ChooseVectors = Callable[[Iterable[tuple[Page, Decision]]], Mapping[str, bytes]]
"""Returns the vectors to write with some pages, by URL."""

# Few enough for their texts to fit into one answer.
_PAGES_A_STEP = 200
# A copy has a version of its own, and only it can have a vector.
_COMPARED = [name for name in fields.STATE if name not in ("_version_", "encoded")]
_WITHOUT_TERMS = "*:* -text_terms:*"


@dataclass(frozen=True, slots=True)
class _Pair:
    """A page's state in the old index and in its successor. It is empty where the page is not."""

    id: str
    original: Fields
    copy: Fields


class PageCopy:
    """The copy of one index.

    The database notes which version of each page was copied. A page counts as done only if the
    successor also shows the same state, so the two may be lost or restored apart.
    """

    def __init__(
        self, database: Database, index: Index, successor: Index, choose_vectors: ChooseVectors
    ) -> None:
        self._database = database
        self._index = index
        self._successor = successor
        self._choose_vectors = choose_vectors
        self.copied = 0
        """How many pages were written to the successor. One that changed since counts again."""

    def catch_up(self, on_progress: Callable[[int], None], add_vectors: bool = False) -> int:
        """Compare all pages, copy or delete those that differ, and return how many did.

        With `add_vectors`, a page is also copied again if it can now have the vector that it lacks.
        `on_progress` is told how many pages have been compared.
        """
        self._index.commit()  # A scan misses what has only just been written.
        self._successor.commit()

        compared = 0
        differing = 0
        # Solr takes one step's pages while the next are read and prepared.
        with ThreadPoolExecutor(1) as background:
            writing: Future[dict[str, int]] | None = None
            for pairs in in_slices(self._pairs(), _PAGES_A_STEP):
                outdated = self._outdated(pairs)
                documents, gone = self._prepare(pairs, outdated, add_vectors)
                if writing:
                    self._note_versions(writing.result())
                writing = background.submit(self._write, documents, gone)

                on_progress(compared)
                compared += len(pairs)
                differing += len(outdated)

            if writing:
                self._note_versions(writing.result())
        return differing

    def _pairs(self) -> Iterator[_Pair]:
        """Walk both indexes side by side. Solr sorts keys as Python does."""

        def states(index: Index) -> Iterator[tuple[Fields, Index]]:
            wanted = index.solr_names(fields.STATE)
            for batch in index.scan(EVERYTHING, wanted, rows=DECISIONS_A_REQUEST):
                yield from ((state, index) for state in batch)

        def key(found: tuple[Fields, Index]) -> str:
            return str(found[0]["id"])

        merged = heapq.merge(states(self._index), states(self._successor), key=key)
        for page_id, found in groupby(merged, key):
            by_index = {index: state for state, index in found}
            yield _Pair(page_id, by_index.get(self._index, {}), by_index.get(self._successor, {}))

    def _outdated(self, pairs: Sequence[_Pair]) -> set[str]:
        """Find the pages whose copy is missing, differs, or is that of an earlier version."""
        rows = self._database.query(
            "SELECT page, version FROM upgraded_pages WHERE index_name = ?"
            " AND page IN (SELECT value FROM json_each(?))",
            self._index.name,
            msgspec.json.encode([pair.id for pair in pairs]).decode(),
        )
        copied_versions = dict(rows)

        outdated = set()
        for pair in pairs:
            is_alike = all(pair.original.get(name) == pair.copy.get(name) for name in _COMPARED)
            if not is_alike or pair.original["_version_"] != copied_versions.get(pair.id):
                outdated.add(pair.id)
        return outdated

    def _prepare(
        self, pairs: Sequence[_Pair], outdated: set[str], add_vectors: bool
    ) -> tuple[list[Fields], list[str]]:
        """Return the documents to write, with the old index's versions, and the keys to delete."""
        ids = set(outdated)
        if add_vectors:
            ids.update(pair.id for pair in pairs if not pair.copy.get("encoded"))

        originals = self._index.stored_documents(sorted(ids))
        gone = ids - {original["id"] for original in originals}
        documents = [
            document
            for document in _with_search_fields(originals, self._choose_vectors)
            if document["id"] in outdated or document.get("encoded")
        ]
        return documents, sorted(gone)

    def _write(self, documents: list[Fields], gone: Sequence[str]) -> dict[str, int]:
        """Write to the successor, and return the versions that the pages had in the old index."""
        versions = {document["id"]: document.pop("_version_") for document in documents}
        store_whole(self._successor, documents)
        self._successor.delete(gone)
        return versions

    def _note_versions(self, versions: Mapping[str, int]) -> None:
        if versions:
            rows = [(self._index.name, page, version) for page, version in versions.items()]
            sql = "INSERT OR REPLACE INTO upgraded_pages VALUES (?, ?, ?)"
            self._database.execute_many(sql, rows)
            self.copied += len(rows)


def forget_copied_versions(database: Database, index: str) -> None:
    """Delete what the database has noted for an upgrade."""
    if database.path.exists():
        database.execute("DELETE FROM upgraded_pages WHERE index_name = ?", index)


def add_missing_terms(index: Index, choose_vectors: ChooseVectors) -> int:
    """Complete the pages that came into a current index as schema 1 has them, and count them.

    That happens when an older backup is restored into it.
    """
    index.commit()
    completed = 0
    for keys in index.scan(_WITHOUT_TERMS, fields.KEY, rows=_PAGES_A_STEP):
        stored = index.stored_documents([key["id"] for key in keys])
        # A page without a word has no terms by right.
        lacking = [old for old in stored if "text_terms" in _search_fields(old)]
        # They keep their versions, so a newer write wins.
        completed += store_whole(index, _with_search_fields(lacking, choose_vectors))

    if completed:
        index.commit()
    return completed


def _search_fields(document: Fields) -> Fields:
    return fields.search_fields(fields.read(document).page)


def _with_search_fields(documents: Sequence[Fields], choose_vectors: ChooseVectors) -> list[Fields]:
    """Add terms and vectors to stored documents."""
    pages = [fields.read(document) for document in documents]
    vectors = choose_vectors((indexed.page, indexed.decision) for indexed in pages)

    completed = []
    for document, indexed in zip(documents, pages, strict=True):
        added = fields.search_fields(indexed.page)
        if indexed.id in vectors:
            added |= fields.vector_fields(vectors[indexed.id])
        completed.append(document | added)
    return completed


def store_whole(index: Index, documents: Sequence[Fields]) -> int:
    """Write documents, and count those that no newer write has overtaken."""
    stored = 0
    for batch in batches(documents, lambda document: len(document.get("content", ""))):
        refused = index.store_documents(batch)
        for page, cause in refused.items():
            if cause not in (CHANGED, DELETED):
                raise PagesieveError(
                    "The new schema does not take the page {page}. {cause}"
                    " Correct or remove the page, and try again.",
                    page=page,
                    cause=cause,
                )
        stored += len(batch) - len(refused)
    return stored
