"""How topics, and changes to them, read in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagesieve.app.cli.output.text import (
    counted,
)

if TYPE_CHECKING:
    from pagesieve.app.actions.labels.topics import TopicChange
    from pagesieve.store.labels.topics import Topic, Topics

_ID_COLUMN_WIDTH = 24


def format_topic(topic: Topic, depth: int) -> str:
    """Show a topic's id, indented by its depth in the tree, and its names."""
    indented_id = "  " * depth + topic.id
    line = f"{indented_id.ljust(_ID_COLUMN_WIDTH)} {_names(topic)}"
    if topic.merged:
        line += f" (also {', '.join(topic.merged)})"
    return line.rstrip()


def format_topic_added(topic: Topic, typed_name: str, before: Topics) -> str:
    """Say that a topic was added, or which one had the name. `before` is the earlier list."""
    if topic.id not in before.by_id:
        return f"Added the topic. Its id is {topic.id}."

    text = f"The topic exists already, so nothing changed. It is {_called(topic.id, before)}."
    former = before.id_before_merges(typed_name)
    if former != topic.id:
        text += f" {_called(former, before)} was merged into it."
    return text


def format_topic_renamed(topic: Topic) -> str:
    return f"The topic {topic.id} is now called {_names(topic)}."


def format_topics_merged(typed_name: str, change: TopicChange, before: Topics) -> str:
    merged = before.id_before_merges(typed_name)
    verb = "Merged" if merged in before.by_id else "Had already merged"
    survivor = _called(change.topic.id, before)
    return f"{verb} {_called(merged, before)} into {survivor}. {_pages_updated(change)}"


def format_topic_nested(change: TopicChange, before: Topics) -> str:
    topic = change.topic
    verb = "stays" if topic.parent == before.by_id[topic.id].parent else "is now"
    place = f"under {_called(topic.parent, before)}" if topic.parent else "at the top"
    return f"The topic {_called(topic.id, before)} {verb} {place}. {_pages_updated(change)}"


def format_topic_removed(typed_name: str, before: Topics) -> str:
    return f"Removed the topic {_called(before.find(typed_name), before)}."


def _called(topic: str, topics: Topics) -> str:
    """Give a topic's names, and the id that commands take."""
    names = " / ".join(topics.named(topic).names.values())
    return f"{names} ({topic})" if names else topic


def _names(topic: Topic) -> str:
    return " / ".join(topic.names.values())


def _pages_updated(change: TopicChange) -> str:
    where = ", ".join(f"{counted(pages)} in {index}" for index, pages in change.written.items())
    return f"Updated {where or 'no index'}."
