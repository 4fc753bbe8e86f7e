"""Turns what a person typed, or changed in a prefilled form, into a label of only that."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from pagesieve.app.actions.arguments import listed
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.labels.labels import Label, topic_of, without_topics
from pagesieve.store.labels.topics import Topics


@dataclass(frozen=True, slots=True)
class ShownVerdict:
    """The verdict that a form showed. What a person leaves of it is not their judgement."""

    relevant: bool | None
    topics: tuple[str, ...]


def typed_label(
    known: Topics,
    *,
    id_of: Callable[[str], str],
    relevant: bool | None,
    topics: Sequence[str] | None,
    also_topics: Sequence[str],
    not_topics: Sequence[str],
) -> Label:
    """Make a label of an action's arguments. `id_of` finds the topics that it gives."""
    # `id_of` may add topics. Those that are denied must have been there before.
    denied = _ids(known.find, not_topics)
    label = Label(
        relevant=relevant,
        topics=None if topics is None else _ids(id_of, topics),
        also_topics=_ids(id_of, also_topics),
        not_topics=denied,
    )
    require_consistent(label, known)
    return label


def require_consistent(label: Label, known: Topics) -> None:
    """Refuse a label that denies a topic while it gives that topic or one of its subtopics."""
    given = known.with_parents([*label.given_topics(), *label.also_topics])
    for topic in label.not_topics:
        if topic in given:
            raise PagesieveError(
                "The label says both yes and no to the topic {topic!r}."
                " A yes to a subtopic counts as a yes.",
                topic=known.named(topic),
            )


def correction(
    known: Topics,
    shown: ShownVerdict,
    relevant: bool | None,
    topics: Sequence[str] | None,
) -> Label:
    """Return what somebody changed: the relevance, and each topic that they ticked or unticked."""
    if relevant == shown.relevant:
        relevant = None
    if topics is None:
        return Label(relevant)

    # Topics may have been merged or removed since the form was shown.
    surviving = {known.surviving(topic) for topic in shown.topics}
    before = surviving.intersection(known.by_id)
    after = set(_ids(known.find, topics))

    label = Label(
        relevant=relevant,
        also_topics=tuple(sorted(after - before)),
        not_topics=tuple(sorted(before - after)),
    )
    require_consistent(label, known)
    return label


def corrected_topics(topics: Collection[str], label: Label, known: Topics) -> tuple[str, ...]:
    """Apply a label to a page's topics, which gives the boxes that a form ticks."""
    if label.topics is not None:
        topics = label.topics
    kept = without_topics(known.with_parents(topics), label.not_topics, known)
    return known.with_parents([*kept, *label.also_topics])


def amended(earlier: Label, later: Label, known: Topics) -> Label:
    """Join two labels. Where they disagree, the later one holds."""
    implied = later.with_implied(known)

    answers = {}
    for aspect, value in earlier.answers().items():
        # A list of topics stays, since answers on single topics only amend it.
        if aspect == "topics" or implied.answer(topic_of(aspect)) in (None, value):
            answers[aspect] = value

    answers.update(later.answers())
    return Label.from_answers(answers)


def overrules_unseen(given: Label, seen: Label, now: Label, known: Topics) -> bool:
    """Tell whether a label contradicts a pin that came after its author had seen the page.

    `seen` is the page's own label as the author saw it, and `now` is that label at present.
    """
    given = _spelt_out(given.all_pinned(), known)
    seen = _spelt_out(seen, known)
    now = _spelt_out(now, known)

    for topic in (None, *known.by_id):  # None stands for relevance.
        wanted = _pinned_answer(given, topic)
        standing = _pinned_answer(now, topic)
        if wanted is None or standing is None:
            continue
        if standing != wanted and standing != _pinned_answer(seen, topic):
            return True
    return False


def _spelt_out(label: Label, known: Topics) -> Label:
    """Bring a label up to date with merges, and add what follows from the topic tree."""
    return label.with_ids(known.surviving).with_implied(known)


def _pinned_answer(label: Label, topic: str | None) -> Literal["yes", "no", "withdrawn"] | None:
    """Return what a label firmly says on a topic or, without a topic, on relevance."""
    if label.withdraws(topic):
        return "withdrawn"

    answer = label.answer(topic)
    if answer is None or not label.pins(topic):
        return None
    return "yes" if answer else "no"


def _ids(id_of: Callable[[str], str], names: Sequence[str]) -> tuple[str, ...]:
    """Turn typed names of topics into ids, sorted and each once."""
    ids = {id_of(name) for name in listed(names)}
    return tuple(sorted(ids))
