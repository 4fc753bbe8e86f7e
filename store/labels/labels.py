"""The label: what people have said about a page or a set.

A label answers questions, which are called aspects:

- "relevant": is the page relevant?
- "topics": which are all of its topics?
- "topic:wasser" and the like: does it have this one topic? A set's label can only say yes.

Every answer teaches the next model. A pinned answer also overrides the model in use. A withdrawn
aspect has no answer, whatever the page's sets say.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pagesieve.store.labels.topics import Topics

ASPECTS = ("relevant", "topics")
"""What a label can judge, beside single topics: see `aspect_of`."""

_TOPIC_PREFIX = "topic:"


def aspect_of(topic: str | None) -> str:
    """Name the aspect that judges only this topic or, without a topic, relevance."""
    if topic:
        return _TOPIC_PREFIX + topic
    return "relevant"


def topic_of(aspect: str) -> str | None:
    """Return the one topic that an aspect judges, or None for "relevant" and "topics"."""
    if aspect.startswith(_TOPIC_PREFIX):
        return aspect.removeprefix(_TOPIC_PREFIX)
    return None


@dataclass(frozen=True, slots=True)
class Label:
    """What people have said about a page or a set. None is "not judged"."""

    relevant: bool | None = None
    topics: tuple[str, ...] | None = None
    """All of the page's topics, which says no to every other. No topics is `()`."""
    pinned: tuple[str, ...] = ()
    """The aspects that also override the model: "relevant", "topics", or like "topic:wasser"."""
    withdrawn: tuple[str, ...] = ()
    """The aspects in which a review took the page out of training."""
    also_topics: tuple[str, ...] = ()
    """Topics that the page has, each judged alone. They say nothing about other topics."""
    not_topics: tuple[str, ...] = ()
    """Topics that the page lacks, each judged alone."""

    def __bool__(self) -> bool:
        return bool(self.answers())

    @classmethod
    def from_answers(cls, answers: Mapping[str, Any], pinned: Collection[str] = ()) -> "Label":
        """Make a label from the value of each aspect. A value of None withdraws the aspect."""
        pinned_aspects = []
        withdrawn = []
        also_topics = []
        not_topics = []

        # A fixed order makes labels that say the same compare as equal.
        for aspect in sorted(answers, key=lambda aspect: (aspect not in ASPECTS, aspect)):
            answer = answers[aspect]
            if answer is None:
                withdrawn.append(aspect)
                continue
            if aspect in pinned:
                pinned_aspects.append(aspect)

            topic = topic_of(aspect)
            if topic and answer:
                also_topics.append(topic)
            elif topic:
                not_topics.append(topic)

        topics = answers.get("topics")
        if topics is not None:
            topics = tuple(sorted(set(topics)))

        return cls(
            relevant=answers.get("relevant"),
            topics=topics,
            pinned=tuple(pinned_aspects),
            withdrawn=tuple(withdrawn),
            also_topics=tuple(also_topics),
            not_topics=tuple(not_topics),
        )

    def answers(self) -> dict[str, Any]:
        """Return the value of each aspect that is judged."""
        answers: dict[str, Any] = {}
        if self.relevant is not None:
            answers["relevant"] = self.relevant
        if self.topics is not None:
            answers["topics"] = self.topics
        for topic in self.not_topics:
            answers[aspect_of(topic)] = False
        for topic in self.also_topics:
            answers[aspect_of(topic)] = True
        return answers

    def answer(self, topic: str | None) -> bool | None:
        """Tell whether the page has this topic or, without a topic, is relevant."""
        if not topic:
            return self.relevant
        if aspect_of(topic) in self.withdrawn:
            return None
        if topic in self.given_topics():
            return True
        if topic in self.not_topics or self.topics is not None:
            return False
        return None

    def given_topics(self) -> tuple[str, ...]:
        """List every topic that the page is said to have."""
        if self.topics is None:
            return self.also_topics
        return self.topics

    def named_topics(self) -> list[str]:
        """List every topic that the label gives, denies or withdraws."""
        named = set(self.topics or ())
        named.update(self.also_topics, self.not_topics, self._withdrawn_topics())
        return sorted(named)

    def judges_topics(self) -> bool:
        """Tell whether the label says yes or no to any topic."""
        return self.topics is not None or bool(self.also_topics or self.not_topics)

    def pins(self, topic: str | None) -> bool:
        """Tell whether a pin decides this topic or, without a topic, relevance."""
        return _covers(self.pinned, topic) and aspect_of(topic) not in self.withdrawn

    def withdraws(self, topic: str | None) -> bool:
        """Tell whether the page is out of training for this topic or, without one, relevance."""
        return _covers(self.withdrawn, topic) and self.answer(topic) is None

    def all_pinned(self) -> "Label":
        """Return this label with every judged aspect pinned."""
        answers = self.answers()
        withdrawals = dict.fromkeys(self.withdrawn)
        return Label.from_answers(answers | withdrawals, pinned=answers)

    def with_ids(self, id_of: Callable[[str], str]) -> "Label":
        """Replace each topic by its id. Where two become one, a yes beats a no."""

        def renamed(aspect: str) -> str:
            topic = topic_of(aspect)
            if topic:
                return aspect_of(id_of(topic))
            return aspect

        # Later entries overwrite earlier ones, and `answers` lists every no before any yes.
        answers: dict[str, Any] = {}
        for aspect in self.withdrawn:
            answers[renamed(aspect)] = None
        for aspect, value in self.answers().items():
            answers[renamed(aspect)] = value
        if self.topics is not None:
            answers["topics"] = [id_of(topic) for topic in self.topics]

        pinned = [renamed(aspect) for aspect in self.pinned]
        return Label.from_answers(answers, pinned)

    def with_implied(self, topics: Topics) -> "Label":
        """Add what follows from the topic tree: a yes for parents, and a no for subtopics."""
        given = topics.with_parents(self.given_topics())

        denied: set[str] = set()
        for topic in self.not_topics:
            denied.update(topics.under(topic))

        # If a subtopic is in doubt, so are its parents, unless another answer settles them.
        withdrawn = set(self.withdrawn)
        for topic in topics.with_parents(self._withdrawn_topics()):
            if topic not in given and topic not in denied:
                withdrawn.add(aspect_of(topic))

        # What follows from a pinned answer is pinned too.
        pinned = set(self.pinned)
        for topic in self.also_topics:
            if self.pins(topic):
                pinned.update(map(aspect_of, topics.with_parents([topic])))
        for topic in self.not_topics:
            if self.pins(topic):
                pinned.update(map(aspect_of, topics.under(topic)))

        return replace(
            self,
            topics=None if self.topics is None else given,
            pinned=tuple(sorted(pinned)),
            withdrawn=tuple(sorted(withdrawn)),
            also_topics=topics.with_parents(self.also_topics),
            not_topics=tuple(sorted(denied.difference(given))),
        )

    def _withdrawn_topics(self) -> list[str]:
        """List the topics that were withdrawn one by one."""
        topics = []
        for aspect in self.withdrawn:
            if topic := topic_of(aspect):
                topics.append(topic)
        return topics


NO_LABEL = Label()


def without_topics(given: Iterable[str], denied: Collection[str], topics: Topics) -> list[str]:
    """Leave out the denied topics, and their subtopics, which would bring them back."""
    denied_ids = set(denied)
    kept = []
    for topic in given:
        if denied_ids.isdisjoint(topics.with_parents([topic])):
            kept.append(topic)
    return kept


def _covers(aspects: Collection[str], topic: str | None) -> bool:
    """Tell whether one of the aspects judges this topic or, without a topic, relevance."""
    if aspect_of(topic) in aspects:
        return True
    return bool(topic) and "topics" in aspects
