"""Finds labelled sets that share pages and disagree about them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.sets import PageKey, PageSet
from pagesieve.store.workspace import Workspace

_EXAMPLES = 3
"""How many of the shared pages a conflict names."""


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two sets that share some `pages`, and whose labels disagree in one aspect.

    On these pages, the label of the set `holds` beats that of the set `loses`.
    """

    aspect: str
    holds: str
    holding_label: Label
    loses: str
    losing_label: Label
    pages: int
    examples: tuple[str, ...]


class _LabelledSet(NamedTuple):
    page_set: PageSet
    label: Label


@dataclass(slots=True)
class _Disagreement:
    """Two labels that disagree. That is a conflict only if their sets share pages."""

    aspect: str
    winner: _LabelledSet
    loser: _LabelledSet
    pages: int = 0
    examples: list[str] = field(default_factory=list)

    def sets(self) -> tuple[PageSet, PageSet]:
        return self.winner.page_set, self.loser.page_set

    def add_shared(self, pages: set[str]) -> None:
        self.pages += len(pages)
        self.examples = sorted([*self.examples, *pages])[:_EXAMPLES]

    def as_conflict(self) -> Conflict:
        return Conflict(
            aspect=self.aspect,
            holds=self.winner.page_set.name,
            holding_label=self.winner.label,
            loses=self.loser.page_set.name,
            losing_label=self.loser.label,
            pages=self.pages,
            examples=tuple(self.examples),
        )


def find_conflicts(
    workspace: Workspace,
    batches: Iterable[Sequence[PageKey]],
    involving: PageSet | None = None,
) -> list[Conflict]:
    """List the conflicts on these pages, the largest first, perhaps only those of one set.

    No page is read unless two labels disagree.
    """
    disagreements = [
        *_on_relevance(workspace),
        *_on_topics(workspace),
        *_on_single_topics(workspace),
    ]
    if involving:
        disagreements = [pair for pair in disagreements if involving in pair.sets()]
    if not disagreements:
        return []

    _count_shared_pages(workspace, disagreements, batches)

    conflicts = [pair.as_conflict() for pair in disagreements if pair.pages]
    return sorted(conflicts, key=lambda conflict: conflict.pages, reverse=True)


def _count_shared_pages(
    workspace: Workspace,
    disagreements: Sequence[_Disagreement],
    batches: Iterable[Sequence[PageKey]],
) -> None:
    """Tell each disagreement which of the pages are in both of its sets."""
    sets: set[PageSet] = set()
    for pair in disagreements:
        sets.update(pair.sets())

    for batch in batches:
        members = {}
        for page_set in sets:
            members[page_set.id] = workspace.sets.members(page_set, batch)

        for pair in disagreements:
            winner, loser = pair.sets()
            pair.add_shared(members[winner.id] & members[loser.id])


def _on_relevance(workspace: Workspace) -> Iterator[_Disagreement]:
    """Yield the pairs of sets of which one is labelled relevant, and the other irrelevant."""
    for weak, strong in combinations(_weakest_first(workspace, "relevant"), 2):
        if weak.label.relevant != strong.label.relevant:
            yield _Disagreement("relevant", winner=strong, loser=weak)


def _on_topics(workspace: Workspace) -> Iterator[_Disagreement]:
    """Yield the pairs of sets in which one list of topics would overrule the other."""
    topics = workspace.topics()
    for weak, strong in _pairs_on_topics(_weakest_first(workspace, "topics")):
        weak_topics = set(weak.label.topics or ())
        strong_topics = set(topics.with_parents(strong.label.topics or ()))
        weak_is_pinned = "topics" in weak.label.pinned
        strong_is_pinned = "topics" in strong.label.pinned

        if strong_topics and not weak_topics:
            yield _Disagreement("topics", winner=strong, loser=weak)
        elif weak_is_pinned == strong_is_pinned:
            # Topics of equal strength add up, which contradicts only "no topics".
            if weak_topics and not strong_topics:
                yield _Disagreement("topics", winner=weak, loser=strong)
        elif not weak_topics.issubset(strong_topics):
            yield _Disagreement("topics", winner=strong, loser=weak)


def _on_single_topics(workspace: Workspace) -> Iterator[_Disagreement]:
    """Yield the pairs in which one set gives single topics, and the other's list rules them out."""
    topics = workspace.topics()
    sets = _weakest_first(workspace)
    without_list = [labelled for labelled in sets if labelled.label.topics is None]
    with_list = [labelled for labelled in sets if labelled.label.topics is not None]
    for ticked, listed in product(without_list, with_list):
        allowed = topics.with_parents(listed.label.topics or ())
        lacking = set(ticked.label.also_topics) - set(allowed)
        if not lacking:
            continue

        ticks_are_pinned = all(ticked.label.pins(topic) for topic in lacking)
        if "topics" in listed.label.pinned and not ticks_are_pinned:
            yield _Disagreement("topics", winner=listed, loser=ticked)
        elif not listed.label.topics:
            yield _Disagreement("topics", winner=ticked, loser=listed)


def _weakest_first(workspace: Workspace, aspect: str | None = None) -> list[_LabelledSet]:
    """List the sets that are judged in this aspect, or in any."""
    labelled = workspace.labels().labelled_sets(aspect)
    return [_LabelledSet(page_set, label) for page_set, label in labelled]


def _pairs_on_topics(sets: Sequence[_LabelledSet]) -> Iterator[tuple[_LabelledSet, _LabelledSet]]:
    """Pair each set with each stronger one, unless both only add topics.

    InGrid's lists give thousands of sets that do.
    """
    only_adds = [bool(label.topics) and "topics" not in label.pinned for _, label in sets]
    others = [position for position in range(len(sets)) if not only_adds[position]]

    for weak in range(len(sets)):
        partners = others if only_adds[weak] else range(len(sets))
        for strong in partners:
            if strong > weak:
                yield sets[weak], sets[strong]
