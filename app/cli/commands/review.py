"""`pagesieve review`: find labels that are likely wrong, and settle them."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import (
    BaseOption,
)
from pagesieve.app.cli.output.review import (
    format_review_heading,
    format_review_item,
    format_settled,
)
from pagesieve.plugin.errors import PagesieveError

if TYPE_CHECKING:
    from pagesieve.app.actions.labels.review import ReviewItem

commands = group()

_Action = Literal["confirm", "move", "remove"]


@command(commands, "review")
def review(
    run: Run,
    set: Annotated[list[str] | None, Option(help="Only the pages of this set. Repeatable.")] = None,
    topic: Annotated[str | None, Option(help="Ask about this topic, not about relevance.")] = None,
    base: BaseOption = None,
    limit: Annotated[int, Option(min=1, help="How many pages of each kind to list.")] = 20,
    confirm: Annotated[
        list[str] | None, Option(help="This URL's label is right: pin it. Repeatable.")
    ] = None,
    move: Annotated[
        list[str] | None, Option(help="This URL's label is wrong: pin the opposite. Repeatable.")
    ] = None,
    remove: Annotated[
        list[str] | None, Option(help="Take this URL out of training. Repeatable.")
    ] = None,
) -> None:
    """List likely wrong labels, and the pages most worth a label."""
    if confirm or move or remove:
        urls_by_action: dict[_Action, list[str]] = {
            "confirm": confirm or [],
            "move": move or [],
            "remove": remove or [],
        }
        _settle(run, urls_by_action, topic)
    else:
        items = pagesieve.review(run.workspace, sets=set or (), topic=topic, base=base, limit=limit)
        _show_items(run, items)


def _settle(run: Run, urls_by_action: dict[_Action, list[str]], topic: str | None) -> None:
    """Confirm, move or remove the label of each URL."""
    named = list(chain.from_iterable(urls_by_action.values()))
    if len(set(named)) < len(named):
        raise PagesieveError("A URL is named twice. Give each once: to confirm, move or remove.")

    for action, urls in urls_by_action.items():
        for url in urls:
            result = pagesieve.settle(run.workspace, url, action, topic=topic)
            run.show(result, format_settled)


def _show_items(run: Run, items: "Sequence[ReviewItem]") -> None:
    """Print the pages to review, with a heading above each kind."""
    previous_kind = None
    for item in items:
        if item.kind != previous_kind and not run.as_json:
            run.show(item, format_review_heading)
        run.show(item, format_review_item)
        previous_kind = item.kind

    if not items:
        run.note("No label is in doubt, and no page lacks one.")
