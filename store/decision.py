"""What Solr should hold for a page, given the model's verdict and people's pinned labels."""

from dataclasses import dataclass

from pagesieve.plugin.verdict import Verdict
from pagesieve.store.labels import Label
from pagesieve.store.topics import Topics


@dataclass(frozen=True, slots=True)
class Decision:
    relevance: float | None = None
    model: int | None = None
    relevant: bool | None = None
    topics: tuple[str, ...] = ()
    pinned: bool = False
    unclassified: str | None = None


def decide(verdict: Verdict, model: int, label: Label, topics: Topics) -> Decision:
    """Every writer goes through here, so a page holds the same whoever wrote it last."""
    return Decision(
        verdict.relevance,
        model,
        label.relevant if "relevant" in label.pinned else verdict.relevant,
        topics.with_parents(label.topics or () if "topics" in label.pinned else verdict.topics),
        bool(label.pinned),
        verdict.unclassified,
    )
