"""Writes what the crawl found into Solr in batches, and only then marks it done in the crawl table."""

import asyncio
import time
from dataclasses import dataclass, replace

from pagesieve.indexer.batches import CHARACTERS, PAGES
from pagesieve.indexer.crawl.plan import CrawlSummary
from pagesieve.indexer.writer import write_pages
from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.crawl_table import CrawlTable, Row
from pagesieve.store.decision import Decision
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Outcome:
    row: Row
    judged: tuple[Page, Verdict] | None = None


def _rank(row: Row) -> tuple[bool, bool, int, str]:
    """Among duplicates the canonical URL wins, else the shortest and smallest."""
    return row.canonical not in ("", row.url), row.canonical != row.url, len(row.url), row.url


class Recorder:
    def __init__(self, workspace: Workspace, table: CrawlTable, model: int) -> None:
        self._workspace, self._table, self._model = workspace, table, model
        self._index = workspace.index()
        self._waiting: list[Outcome] = []
        self._characters = 0
        self._decisions: dict[str, Decision] = {}
        self._flushed = time.monotonic()
        self._turn = asyncio.Lock()

    def add(self, outcome: Outcome) -> None:
        self._waiting.append(outcome)
        self._characters += len(outcome.judged[0].text) if outcome.judged else 0

    @property
    def is_full(self) -> bool:
        return len(self._waiting) >= PAGES or self._characters >= CHARACTERS

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._flushed > 2

    async def flush(self) -> None:
        async with self._turn:
            self._flushed = time.monotonic()
            batch, self._waiting, self._characters = self._waiting, [], 0
            if batch:
                await asyncio.to_thread(self._write, batch)

    async def close(self, summary: CrawlSummary) -> None:
        await self.flush()
        await asyncio.to_thread(self._index.commit)
        for decision in self._decisions.values():
            summary.count(decision)
        summary.left_out = self._table.left_out()

    def _write(self, batch: list[Outcome]) -> None:
        rows = {outcome.row.url: outcome.row for outcome in batch}
        duplicates = self._duplicates([outcome.row for outcome in batch if outcome.judged])
        rows |= {row.url: replace(row, state="left out", reason="duplicate") for row in duplicates}
        judged = [outcome.judged for outcome in batch if outcome.judged and rows[outcome.row.url].state == "indexed"]
        pages, verdicts = [page for page, _ in judged], [verdict for _, verdict in judged]
        written = write_pages(self._workspace, self._index, self._model, pages, verdicts)
        self._index.delete([row.url for row in duplicates])
        for url in {page.url for page in pages} - written.keys():
            rows[url] = replace(rows[url], state="left out", reason="refused by Solr")
        self._decisions |= written
        for row in duplicates:
            self._decisions.pop(row.url, None)
        self._table.finish(rows.values())

    def _duplicates(self, rows: list[Row]) -> list[Row]:
        winners: dict[tuple[str, str], Row] = {}
        losers = []
        for row in rows:
            rival = winners.get((row.site, row.digest)) or self._table.original(row.site, row.digest, row.url)
            winners[row.site, row.digest], *beaten = sorted([row, rival] if rival else [row], key=_rank)
            losers += beaten
        return losers
