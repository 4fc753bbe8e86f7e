"""`pagesieve label`, which labels one set or page. Files of labels are in labels.py."""

from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.output.labels import format_labelled
from pagesieve.plugin.errors import PagesieveError

commands = group()


@command(commands, "label")
def label(
    run: Run,
    target: Annotated[str, Argument(help="A set's name or a page's URL.")],
    relevant: Annotated[bool, Option("--relevant", help="The pages are relevant.")] = False,
    irrelevant: Annotated[bool, Option("--irrelevant", help="The pages are not relevant.")] = False,
    topic: Annotated[
        list[str] | None, Option(help="The pages have this topic, and no others. Repeatable.")
    ] = None,
    no_topics: Annotated[bool, Option("--no-topics", help="The pages have no topic.")] = False,
    also_topic: Annotated[
        list[str] | None,
        Option(help="The pages have this topic; their others stay as they are. Repeatable."),
    ] = None,
    not_topic: Annotated[
        list[str] | None,
        Option(help="The page lacks this topic; its others stay as they are. Repeatable."),
    ] = None,
    pin: Annotated[
        bool, Option("--pin", help="Also override the model. A label on a URL always does.")
    ] = False,
    clear: Annotated[bool, Option("--clear", help="Take the label off.")] = False,
) -> None:
    """Say what a set or a page is about."""
    gives_topics = topic or also_topic
    says_something = relevant or irrelevant or gives_topics or no_topics or not_topic
    if (relevant and irrelevant) or (gives_topics and no_topics) or (clear and says_something):
        raise PagesieveError(
            "These options contradict each other."
            " Give one for relevance, one for topics, or --clear."
        )

    if clear:
        if pagesieve.clear_label(run.workspace, target) is None:
            text = f"{target} has no label of its own, so nothing changed."
        else:
            text = f"Took the label off {target}."
        run.say(text, json={"cleared": target})
        return

    # None means that the label says nothing about relevance, or about topics.
    relevance = relevant if relevant or irrelevant else None
    topics = tuple(topic) if topic else None
    if no_topics:
        topics = ()

    result = pagesieve.label(
        run.workspace,
        target,
        relevant=relevance,
        topics=topics,
        also_topics=also_topic or (),
        not_topics=not_topic or (),
        pin=pin,
    )
    run.show(result, format_labelled)
