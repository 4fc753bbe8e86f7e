"""Works out which label holds for a page, of its own and those of its sets.

Each aspect is settled apart. Pinned beats unpinned, and then page beats set. Among sets the latest
relevance holds, and topics add up. Answers on single topics amend the list of topics, if there is
one.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pagesieve.store.labels.labels import ASPECTS, Label, aspect_of, topic_of, without_topics
from pagesieve.store.labels.topics import Topics


class Strength(NamedTuple):
    """How much an answer counts. Strengths compare as tuples, so the pin matters most."""

    pinned: bool
    on_page: bool


class Claim(NamedTuple):
    """One answer in one aspect, from a page's own label or from that of a set."""

    strength: Strength
    value: Any


PageClaim = tuple[str, str, Claim]
"""A page's id, an aspect, and a claim on that aspect of the page."""


def strongest_claims(claims: Iterable[PageClaim]) -> dict[str, dict[str, Claim]]:
    """Find the claim that holds, by page and aspect. The claims must come oldest first."""
    by_page: defaultdict[str, dict[str, Claim]] = defaultdict(dict)
    for page, aspect, claim in claims:
        strongest = by_page[page]
        earlier = strongest.get(aspect)
        if earlier is None:
            strongest[aspect] = claim
        elif aspect == "topics" and claim.strength == earlier.strength:
            both_lists = (*earlier.value, *claim.value)
            strongest[aspect] = Claim(claim.strength, both_lists)
        elif claim.strength >= earlier.strength:
            strongest[aspect] = claim
    return by_page


def labels_from(by_page: Mapping[str, dict[str, Claim]], topics: Topics) -> dict[str, Label]:
    """Make each page's label of its strongest claims."""
    # Most pages share their label with others, so each label is made only once.
    made: dict[tuple[tuple[str, Claim], ...], Label] = {}
    labels = {}
    for page, claims in by_page.items():
        key = tuple(claims.items())
        label = made.get(key)
        if label is None:
            label = label_from(claims, topics)
            made[key] = label
        labels[page] = label
    return labels


def label_from(claims: dict[str, Claim], topics: Topics) -> Label:
    """Make one label of the strongest claim on each aspect."""
    topic_list = claims.get("topics")

    answers = {}
    pinned = []
    for aspect, claim in claims.items():
        is_single_topic = aspect not in ASPECTS
        if is_single_topic and topic_list and claim.strength < topic_list.strength:
            continue
        if _is_denied_by_page(aspect, claims, topics):
            continue
        answers[aspect] = claim.value
        if claim.strength.pinned:
            pinned.append(aspect)

    label = Label.from_answers(answers, pinned).with_ids(topics.surviving)
    return _with_amended_list(label, topics)


def _is_denied_by_page(aspect: str, claims: dict[str, Claim], topics: Topics) -> bool:
    """Tell whether a set gives a single topic, and the page says no to it or to a parent."""
    topic = topic_of(aspect)
    strength = claims[aspect].strength
    if not topic or strength.on_page:
        return False

    implied = topics.with_parents([topic])
    for other_aspect, other in claims.items():
        denied = topic_of(other_aspect)
        is_stronger_no = other.value is False and other.strength > strength
        if denied and is_stronger_no and topics.surviving(denied) in implied:
            return True
    return False


def _with_amended_list(label: Label, topics: Topics) -> Label:
    """Work a label's answers on single topics into its list of topics."""
    if label.topics is None:
        return label

    amended = set(label.also_topics)
    for topic in without_topics(label.topics, label.not_topics, topics):
        if aspect_of(topic) not in label.withdrawn:
            amended.add(topic)
    return replace(label, topics=tuple(sorted(amended)))
