"""What a model says about a page."""

from dataclasses import dataclass

from pagesieve.plugin.text.passages import PassageName


@dataclass(frozen=True, slots=True)
class Evidence:
    """A word's share in the log-odds of relevance: for it if positive, against it if negative."""

    word: str
    weight: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a model says about one page.

    `relevance` and `relevant` are None if the page is unclassified, or the model knows only topics.
    """

    url: str
    relevance: float | None
    """The probability that the page is relevant."""
    relevant: bool | None
    topics: tuple[str, ...] = ()
    words: tuple[Evidence, ...] = ()
    unclassified: str | None = None
    """Why the page could not be judged, such as "other language"."""
    meaning: float | None = None
    """What meaning added to the log-odds of the words. None if it played no part, or if no words
    were asked for."""
    passage: PassageName | None = None
    """The passage that makes a long document relevant, where most of it is not."""


def strongest_evidence(words: list[str], weights: list[float], most: int) -> tuple[Evidence, ...]:
    """Choose the `most` words with the largest weights, strongest first.

    Up to a third of the places is kept for words that speak against the strongest one.
    """
    # Tuples that sort by strength, and then by word.
    ranked = sorted(
        (-abs(weight), word, weight) for word, weight in zip(words, weights, strict=True) if weight
    )
    if not ranked:
        return ()

    _, _, top_weight = ranked[0]
    opposing = [entry for entry in ranked if entry[2] * top_weight < 0]
    reserved = opposing[: most // 3]
    others = [entry for entry in ranked[:most] if entry not in reserved]
    chosen = reserved + others[: most - len(reserved)]
    return tuple(Evidence(word, weight) for _, word, weight in sorted(chosen))
