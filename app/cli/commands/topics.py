"""`pagesieve topics`: the workspace's tree of topics."""

from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.output.topics import (
    format_topic,
    format_topic_added,
    format_topic_nested,
    format_topic_removed,
    format_topic_renamed,
    format_topics_merged,
)

commands = group("topics", "List, add, rename, merge and nest topics.")

_Language = Annotated[
    str | None, Option(help="The language of the name, such as de. Default: all.")
]


@command(commands, "list")
def list_topics(run: Run) -> None:
    """List the topics' ids and names, with subtopics under their parents."""
    depths: dict[str, int] = {}
    for topic in pagesieve.list_topics(run.workspace):  # A parent comes before its subtopics.
        depth = 0 if topic.parent is None else depths[topic.parent] + 1
        depths[topic.id] = depth
        run.say(format_topic(topic, depth), json=topic)


@command(commands, "add")
def add_topic(
    run: Run,
    name: str,
    parent: Annotated[str | None, Option(help="The topic that it is a subtopic of.")] = None,
    language: _Language = None,
) -> None:
    """Add a topic."""
    before = run.workspace.topics()
    topic = pagesieve.add_topic(run.workspace, name, parent=parent, language=language)
    run.say(format_topic_added(topic, name, before), json=topic)


@command(commands, "rename")
def rename_topic(run: Run, topic: str, name: str, language: _Language = None) -> None:
    """Change a topic's display name. Its id stays."""
    renamed = pagesieve.rename_topic(run.workspace, topic, name, language=language)
    run.show(renamed, format_topic_renamed)


@command(commands, "merge")
def merge_topics(run: Run, topic: str, into: str) -> None:
    """Merge a topic into another, for good: in labels, verdicts and Solr."""
    before = run.workspace.topics()
    change = pagesieve.merge_topics(run.workspace, topic, into)
    run.say(format_topics_merged(topic, change, before), json=change)
    run.fail_if(change.failure)


@command(commands, "nest")
def nest_topic(
    run: Run,
    topic: str,
    parent: Annotated[str | None, Argument(help="Leave it out to un-nest the topic.")] = None,
) -> None:
    """Put a topic under a parent. Its pages are then in the parent too."""
    before = run.workspace.topics()
    change = pagesieve.nest_topic(run.workspace, topic, parent)
    run.say(format_topic_nested(change, before), json=change)
    run.fail_if(change.failure)


@command(commands, "remove")
def remove_topic(run: Run, topic: str) -> None:
    """Remove a topic that nothing uses."""
    before = run.workspace.topics()
    pagesieve.remove_topic(run.workspace, topic)
    run.say(format_topic_removed(topic, before), json={"removed": topic})
