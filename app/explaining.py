"""Says why a page has its verdict, or why it is not in the index."""

from dataclasses import dataclass

from pagesieve.plugin.counts import count_pages
from pagesieve.plugin.verdict import Evidence
from pagesieve.store.labels import NO_LABEL, Label
from pagesieve.store.sites import start_url
from pagesieve.store.urls import page_id
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Explanation:
    """What the index holds, and the `words` that `model` judged by. `reason` is why the page is not `indexed`."""

    url: str
    indexed: bool
    reason: str | None = None
    relevance: float | None = None
    relevant: bool | None = None
    topics: tuple[str, ...] = ()
    words: tuple[Evidence, ...] = ()
    unclassified: str | None = None
    model: str | None = None
    label: Label = NO_LABEL


def why(workspace: Workspace, url: str, *, words: int = 10) -> Explanation:
    """Why a page has its verdict, or why it is not in the index. Fetches nothing."""
    page = page_id(url) if "://" in url else start_url(url)
    held = workspace.index().get([page], text=True).get(page)
    if not held:
        return Explanation(page, False, "never crawled or imported")
    decision, evidence = held.decision, tuple[Evidence, ...]()
    name = workspace.models.with_id(decision.model)
    if name:
        evidence = workspace.models.load(name).verdicts([page], count_pages([held.page]), words)[0].words
    label = workspace.labels().of_pages([held.key]).get(page, NO_LABEL)
    verdict = decision.relevance, decision.relevant, decision.topics, evidence, decision.unclassified
    return Explanation(page, True, None, *verdict, name, label)
