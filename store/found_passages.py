"""Remembers the passages by which models have found long documents relevant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from pagesieve.plugin.text.passages import PassageName
from pagesieve.store.database import Database


@dataclass(frozen=True, slots=True)
class FoundPassage:
    """A passage, and the id of the model whose verdict names it."""

    model: int
    name: PassageName


class FoundPassages:
    """The passages of one index. Pages go by Solr's keys, which in our own indexes are URLs."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def of_pages(self, pages: Sequence[str]) -> dict[str, FoundPassage]:
        """Read the passages of the pages that have one. Asking creates no workspace."""
        if not pages or not self._database.path.exists():
            return {}

        rows = self._database.query(
            "SELECT page, model, title, pdf_page FROM found_passages WHERE index_name = ?"
            " AND page IN (SELECT value FROM json_each(?))",
            self._index,
            msgspec.json.encode(pages).decode(),
        )
        return {
            page: FoundPassage(model, PassageName(title, pdf_page))
            for page, model, title, pdf_page in rows
        }

    def record(self, model: int, passages: Mapping[str, PassageName | None]) -> None:
        """Keep the passage that a model names for each page, and forget it where it names none.

        Only what differs is written.
        """
        before = {} if self._is_empty() else self.of_pages(list(passages))
        self.forget([page for page in before if passages[page] is None])

        rows = []
        for page, name in passages.items():
            if name and before.get(page) != FoundPassage(model, name):
                rows.append((self._index, page, model, name.title, name.pdf_page))
        if rows:
            sql = "INSERT OR REPLACE INTO found_passages VALUES (?, ?, ?, ?, ?)"
            self._database.execute_many(sql, rows)

    def forget(self, pages: Sequence[str]) -> None:
        """Forget the passages of these pages."""
        if pages:
            sql = "DELETE FROM found_passages WHERE index_name = ? AND page = ?"
            self._database.execute_many(sql, ((self._index, page) for page in pages))

    def _is_empty(self) -> bool:
        sql = "SELECT 1 FROM found_passages WHERE index_name = ? LIMIT 1"
        return not self._database.query(sql, self._index)
