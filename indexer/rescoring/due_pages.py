"""Tells a watch which pages it has still to judge."""

from pagesieve.store.database import Database
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.recent_writes import (
    RecentWrites,
    count_written_after,
    list_writes,
    sum_up_writes,
)

# A page of Nutch's costs about 10 ms by itself, and far less in a re-score of all pages. So from
# roughly this share of the index on, that is quicker.
_MANY_SHARE = 0.1
_MANY_AT_LEAST = 1000


class DuePages:
    """The pages of one index that were written since they were last judged.

    Writes do not become visible in the order of their versions, least of all on several shards.
    So each round goes back to where the round before began, and passes over what that one has
    seen. A page without a verdict is found whatever its version.
    """

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._key = f"watched:{index}"
        self._settled = int(database.recall(self._key) or 0)
        """All pages up to this version are judged. The next watch goes on from there."""
        self._newest = self._settled
        """The highest version that the last round has met."""
        self._last_writes: RecentWrites | None = None
        self._last_versions: dict[str, int] = {}

    def look(self, index: Index) -> RecentWrites:
        """Make all writes visible, and sum up the recent ones."""
        index.commit()
        return sum_up_writes(index, self._settled)

    def is_news(self, writes: RecentWrites) -> bool:
        """Tell whether a round would find anything other than the last one did."""
        return writes != self._last_writes or self._settled != self._newest

    def are_many(self, index: Index) -> bool:
        """Tell whether so much has been written that all pages had better be re-scored."""
        written = count_written_after(index, self._newest)
        return written > max(_MANY_AT_LEAST, _MANY_SHARE * index.count())

    def versions(self, index: Index) -> dict[str, int]:
        """Return the version of each page that is recent or has no verdict, by its id."""
        return list_writes(index, self._settled)

    def unseen(self, versions: dict[str, int]) -> list[str]:
        """List those of the ids that the last round has not seen in this version."""
        return [id for id, version in versions.items() if self._last_versions.get(id) != version]

    def finish_round(self, writes: RecentWrites, versions: dict[str, int]) -> None:
        """Note that the pages with these versions have been dealt with."""
        self._settle(self._newest)
        self._newest = max(self._newest, writes.newest)
        self._last_writes = writes
        self._last_versions = versions

    def finish_all(self, writes: RecentWrites) -> None:
        """Note that all pages have been re-scored since `writes` were summed up."""
        self._newest = max(self._newest, writes.newest)
        self.finish_round(writes, versions={})

    def _settle(self, version: int) -> None:
        if version != self._settled:
            self._database.remember(self._key, str(version))
            self._settled = version
