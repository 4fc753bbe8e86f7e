"""Remembers which kept vector belongs to which labelled page, as model files hold no addresses."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.text.encoder import DIMENSIONS, Vectors
from pagesieve.store.database import Database
from pagesieve.store.vectors.kept import vector_key


@dataclass(frozen=True, slots=True)
class RecordedPages:
    """Pages as training last saw them. Each field has an entry for each page."""

    indexes: list[str]
    urls: list[str]
    vectors: Vectors


class LabelledVectors:
    """The vectors of the pages that were learned from, in all indexes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, index: str, openings: Iterable[tuple[str, str]]) -> None:
        """Note pages, each by its URL and its opening. One without a kept vector is left out."""
        rows = [(index, url, vector_key(opening)) for url, opening in openings]
        self._database.execute_many(
            "INSERT OR REPLACE INTO labelled_vectors SELECT ?, ?, key FROM vectors WHERE key = ?",
            rows,
        )

    def urls(self, index: str) -> list[str]:
        """List the recorded pages of one index."""
        sql = "SELECT page FROM labelled_vectors WHERE index_name = ?"
        return [url for (url,) in self._database.query(sql, index)]

    def all(self) -> RecordedPages:
        """Read every recorded page. Some may since have moved, or lost their label."""
        rows = self._database.query(
            "SELECT index_name, page, vector FROM labelled_vectors JOIN vectors USING (key)"
        )
        joined = b"".join(vector for _, _, vector in rows)
        return RecordedPages(
            indexes=[index for index, _, _ in rows],
            urls=[url for _, url, _ in rows],
            vectors=np.frombuffer(joined, np.int8).reshape(len(rows), DIMENSIONS),
        )
