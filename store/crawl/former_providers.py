"""The names that providers once had. Each leads to the provider that got its last site."""

from pagesieve.store.database import Database


class FormerProviders:
    """Those of one index. All names are kept case-folded."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def successors(self) -> dict[str, str]:
        """Return the provider that each former name leads to."""
        sql = "SELECT name, successor FROM former_providers WHERE index_name = ?"
        return dict(self._database.query(sql, self._index))

    def add(self, name: str, successor: str) -> None:
        """Let a name, and those that led to it, lead to another provider."""
        values = (self._index, name.casefold(), successor.casefold())
        sql = "UPDATE former_providers SET successor = ?3 WHERE index_name = ?1 AND successor = ?2"
        self._database.execute(sql, *values)
        self._database.execute("INSERT OR REPLACE INTO former_providers VALUES (?, ?, ?)", *values)

    def remove(self, name: str) -> None:
        """Forget where a name led."""
        sql = "DELETE FROM former_providers WHERE index_name = ? AND name = ?"
        self._database.execute(sql, self._index, name.casefold())
