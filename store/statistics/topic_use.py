"""Sums a month's searches up by the topics as they are today."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pagesieve.store.labels.topics import Topics
from pagesieve.store.statistics.counts import TopicsCount


@dataclass(frozen=True, slots=True)
class TopicUse:
    """How many searches were about a topic, its subtopics, or those that were merged into it."""

    id: str
    name: str
    searches: int
    chosen: int
    """In so many of them the visitor chose the topic. In the others, the best hits had it."""
    removed: bool


def topic_use(topics: Topics, counts: Iterable[TopicsCount], language: str) -> list[TopicUse]:
    """List the topics that were wanted, the most wanted first."""
    searches: Counter[str] = Counter()
    chosen: Counter[str] = Counter()
    for count in counts:
        for id in topics.with_parents(count.topics):
            searches[id] += count.searches
            chosen[id] += count.chosen

    uses = []
    for id in searches:
        is_removed = topics.is_removed(id)
        # An index may also have topics that only another workspace knows.
        if id in topics.by_id or is_removed:
            name = topics.named(id).name(language)
            uses.append(TopicUse(id, name, searches[id], chosen[id], is_removed))
    return sorted(uses, key=lambda use: (-use.searches, use.name))
