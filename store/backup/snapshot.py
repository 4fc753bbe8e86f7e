"""The copy of the database in a backup, made fit to work without the original's processes."""

import json
from collections.abc import Sequence

from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.database import Database
from pagesieve.store.jobs import Jobs
from pagesieve.store.labels.pending_changes import PendingChanges

_CUT_OFF = Message(
    "This workspace is from a backup that was made while the job ran. Start it again."
)


def end_running_work(snapshot: Database, own_job: int) -> None:
    """End the jobs that ran, and have a crawl that ran look at all its pages again.

    The jobs' processes are the original's, which the copy must neither wait for nor cancel. And a
    resumed crawl would pass over what it has lately fetched. Wherever the copy is read, the
    backup's `own_job` has succeeded.
    """
    for job, index in snapshot.query("SELECT id, index_name FROM jobs WHERE state = 'running'"):
        if job == own_job:
            Jobs(snapshot, index).end(job, "done")
        else:
            Jobs(snapshot, index).end(job, "failed", _CUT_OFF)

    snapshot.execute(
        "UPDATE crawl_urls SET waiting = 1 WHERE state != 'not followed'"
        " AND run IN (SELECT id FROM crawl_runs WHERE ended IS NULL)"
    )


def known_pages(snapshot: Database, index: str, urls: Sequence[str]) -> set[str]:
    """Return those of the pages that, by the database, a crawl or `solr copy` keeps up to date."""
    among = "IN (SELECT value FROM json_each(?2))"
    rows = snapshot.query(
        f"SELECT url FROM crawl_urls WHERE index_name = ?1 AND url {among} AND state = 'indexed'"
        f" UNION SELECT page FROM copied WHERE index_name = ?1 AND page {among}",
        index,
        json.dumps(urls),
    )
    return {url for (url,) in rows}


def note_changed(snapshot: Database, index: str, urls: Sequence[str]) -> None:
    """Have pages decided and visited again, since the backup may hold them as of another moment."""
    PendingChanges(snapshot, index).add("page", urls, released=True)
    CrawlTable(snapshot, index).revisit(urls)
