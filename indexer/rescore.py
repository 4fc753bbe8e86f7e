"""Re-scoring: works out what each page should hold, compares, and writes the difference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pagesieve.indexer.writer import decide_all
from pagesieve.plugin.counts import count_pages
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model import Model
from pagesieve.store.decision import Decision
from pagesieve.store.solr.fields import Held
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace

_ATTEMPTS = 5


@dataclass(slots=True)
class RescoreSummary:
    """`gained` pages became relevant and `lost` ones stopped being so. A dry run counts what it would write."""

    model: str
    dry_run: bool = False
    pages: int = 0
    written: int = 0
    relevant: int = 0
    gained: int = 0
    lost: int = 0
    topics_changed: int = 0
    unclassified: int = 0

    def count(self, before: Decision, after: Decision) -> None:
        self.pages += 1
        self.written += before != after
        self.relevant += bool(after.relevant)
        self.gained += bool(after.relevant and not before.relevant)
        self.lost += bool(before.relevant and not after.relevant)
        self.topics_changed += before.topics != after.topics
        self.unclassified += bool(after.unclassified)


def rescore_pages(
    workspace: Workspace, index: Index, model: Model, batches: Iterable[Sequence[Held]], summary: RescoreSummary
) -> RescoreSummary:
    for batch in batches:
        for _ in range(_ATTEMPTS):
            refused = _rescore_batch(workspace, index, model, batch, summary)
            # Those pages were written or deleted meanwhile. The ones that remain are judged by their new text.
            if not (batch := list(index.get(list(refused), text=True).values())):
                break
        else:
            page, cause = refused.popitem()
            raise PagesieveError(f"Solr keeps refusing the verdict on {page}: {cause}")
    if not summary.dry_run:
        index.commit()
    return summary


def _rescore_batch(
    workspace: Workspace, index: Index, model: Model, batch: Sequence[Held], summary: RescoreSummary
) -> dict[str, str]:
    verdicts = model.verdicts([held.page.url for held in batch], count_pages(held.page for held in batch))
    decided = list(zip(batch, decide_all(workspace, model.id, [held.key for held in batch], verdicts), strict=True))
    refused = (
        {} if summary.dry_run else index.change((held, new) for held, new in decided if new != held.decision).refused
    )
    for held, decision in decided:
        if held.page.url not in refused:
            summary.count(held.decision, decision)
    return refused
