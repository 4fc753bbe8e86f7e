"""Writes batches of judged pages into an index."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.decision import Decision, decide
from pagesieve.store.labels import NO_LABEL
from pagesieve.store.sets import PageKey
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace


@dataclass(slots=True)
class Tally:
    """What a run has put into the index, and what it has left out, by reason."""

    indexed: int = 0
    relevant: int = 0
    unclassified: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)

    def count(self, decision: Decision) -> None:
        self.indexed += 1
        self.relevant += bool(decision.relevant)
        if decision.unclassified:
            self.unclassified[decision.unclassified] += 1


def decide_all(
    workspace: Workspace, model: int, keys: Sequence[PageKey], verdicts: Sequence[Verdict]
) -> list[Decision]:
    """Pins are read for each batch, so that one given during a long run holds."""
    pins, topics = workspace.labels().of_pages(keys, pinned_only=True), workspace.topics()
    return [decide(verdict, model, pins.get(verdict.url, NO_LABEL), topics) for verdict in verdicts]


def write_pages(
    workspace: Workspace, index: Index, model: int, pages: Sequence[Page], verdicts: Sequence[Verdict]
) -> dict[str, Decision]:
    """Returns the decision on every page that Solr now holds. One that it held just so is not written again."""
    decisions = decide_all(workspace, model, [(page.url, page.site) for page in pages], verdicts)
    latest = {page.url: (page, decision) for page, decision in zip(pages, decisions, strict=True)}
    before, now = index.get(list(latest)), datetime.now(UTC)
    changed = []
    for page, decision in latest.values():
        held = before.get(page.url)
        described = replace(page, title="", text="", headings="", emphasis="")
        if not (held and held.page == described and held.decision == decision and held.digest == page.digest()):
            changed.append((page, decision, (held and held.first_seen) or now))
    refused = index.add(changed)
    return {url: decision for url, (_, decision) in latest.items() if url not in refused}
