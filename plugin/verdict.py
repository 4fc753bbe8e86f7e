"""What a model says about a page."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Evidence:
    """A word's share in the log-odds of relevance: for it if positive, against it if negative."""

    word: str
    weight: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """`relevance` and `relevant` are None where the page is `unclassified`, or the model knows only topics."""

    url: str
    relevance: float | None
    relevant: bool | None
    topics: tuple[str, ...] = ()
    words: tuple[Evidence, ...] = ()
    unclassified: str | None = None
