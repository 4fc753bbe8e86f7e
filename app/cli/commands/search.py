"""`pagesieve search`."""

from datetime import datetime
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.output.search import format_search_result
from pagesieve.plugin.errors import PagesieveError

commands = group()

_DAY = ["%Y-%m-%d"]


@command(commands, "search", ignore_unknown_options=True)
def search(
    run: Run,
    words: Annotated[
        list[str] | None,
        Argument(help='Words, "phrases" and -exclusions. Without any, it lists every page.'),
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Only pages that hold all the words, and no similar ones.")
    ] = False,
    relevant: Annotated[bool, Option("--relevant", help="Only relevant pages.")] = False,
    topic: Annotated[
        list[str] | None, Option(help="Only pages with this topic. Repeated, with all of them.")
    ] = None,
    any_topic: Annotated[
        list[str] | None, Option(help="Only pages with this topic. Repeated, with any of them.")
    ] = None,
    provider: Annotated[
        list[str] | None, Option(help="Only pages of this provider's sites. Repeatable.")
    ] = None,
    site: Annotated[list[str] | None, Option(help="Only pages of this site. Repeatable.")] = None,
    type: Annotated[
        list[str] | None, Option(help="Only documents of this type, such as pdf. Repeatable.")
    ] = None,
    language: Annotated[
        list[str] | None, Option(help="Only pages in this language, such as en. Repeatable.")
    ] = None,
    first: Annotated[
        datetime | None, Option("--from", formats=_DAY, help="Only pages of this day or later.")
    ] = None,
    last: Annotated[
        datetime | None, Option("--to", formats=_DAY, help="Only pages of this day or earlier.")
    ] = None,
    sort: Annotated[
        str, Option(help="best, newest (by the page's date) or added (to the index).")
    ] = "best",
    limit: Annotated[int, Option(min=0, help="How many hits to show.")] = 10,
    offset: Annotated[int, Option(min=0, help="How many hits to skip.")] = 0,
) -> None:
    """Search the index. Pages with all the words come first, then similar ones."""
    # Typer lets unknown options through, since -word excludes a word. So typos are caught here.
    words = words or []
    for word in words:
        if word.startswith("--"):
            raise PagesieveError("There is no option {option}. See --help.", option=word)

    result = pagesieve.search(
        run.workspace,
        " ".join(words),
        strict=strict,
        relevant=relevant,
        topics=topic or (),
        any_topics=any_topic or (),
        providers=provider or (),
        sites=site or (),
        types=type or (),
        languages=language or (),
        first_day=first.date() if first else None,
        last_day=last.date() if last else None,
        sort=sort,
        offset=offset,
        limit=limit,
    )

    if run.as_json:
        for hit in result.hits:
            run.show_json(hit)
    else:
        run.show(result, format_search_result)
