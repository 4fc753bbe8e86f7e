"""What a run has put into the index, and what it has left out."""

from collections import Counter
from dataclasses import dataclass, field

from pagesieve.store.labels.decision import Decision


@dataclass(slots=True)
class IndexingSummary:
    """What crawls, imports and copies all count. `unclassified` and `left_out` are by reason."""

    indexed: int = 0
    relevant: int = 0
    unclassified: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)

    def count(self, decision: Decision) -> None:
        """Count a page that is in the index."""
        self.indexed += 1
        if decision.relevant:
            self.relevant += 1
        if decision.unclassified:
            self.unclassified[decision.unclassified] += 1


@dataclass(slots=True)
class CopySummary(IndexingSummary):
    """What a copy has done."""

    source: str = ""
    written: int = 0
    """Pages that were new or had changed."""
    deleted: int = 0
    """Pages that have left the source."""
    held_back: Counter[str] = field(default_factory=Counter)
    """By site, the pages that stay as they were because too many would have been lost."""
