"""`pagesieve crawl`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import (
    AllowRemovalsOption,
    ModelOption,
)
from pagesieve.app.cli.output.indexing import format_crawl
from pagesieve.plugin.errors import PagesieveError

commands = group()

_DURATION = re.compile(
    r"(?:(?P<hours>[\d.]+) ?h)? ?"
    r"(?:(?P<minutes>[\d.]+) ?m(?:in)?)? ?"
    r"(?:(?P<seconds>[\d.]+) ?s?)?"
)


@command(commands, "crawl")
def crawl(
    run: Run,
    urls: Annotated[
        list[str] | None, Argument(help="Start URLs or names of sites. Default: all that are due.")
    ] = None,
    seeds: Annotated[Path | None, Option(help="A file with a start URL on each line.")] = None,
    include: Annotated[
        list[str] | None, Option(help="Follow only URLs with this pattern. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(help="Follow no URL with this pattern. Repeatable.")
    ] = None,
    delay: Annotated[
        float | None, Option(min=0, help="Seconds between requests to one host. Default: 1.")
    ] = None,
    max_pages: Annotated[int | None, Option(min=1, help="Stop after this many URLs.")] = None,
    max_time: Annotated[
        str | None, Option(help="Stop after this long, such as 6h, 90m or 30s.")
    ] = None,
    allow_removals: AllowRemovalsOption = False,
    model: ModelOption = None,
) -> None:
    """Crawl websites, and bring the index up to date."""
    summary = pagesieve.crawl(
        run.workspace,
        urls or (),
        seeds=seeds,
        include=include or (),
        exclude=exclude or (),
        delay=delay,
        max_pages=max_pages,
        max_seconds=_seconds(max_time) if max_time else None,
        allow_removals=allow_removals,
        model=model,
    )
    run.show(summary, format_crawl)
    run.fail_if(summary.failure)


def _seconds(duration: str) -> float:
    """Convert a duration such as 1h30m to seconds. A bare number is seconds, and 0 is refused."""
    total = 0.0
    match = _DURATION.fullmatch(duration.strip().lower())
    if match:
        with suppress(ValueError):  # The pattern lets a number such as 1.2.3 through.
            hours, minutes, seconds = map(float, match.groups(default="0"))
            total = hours * 3600 + minutes * 60 + seconds

    if not total:
        raise PagesieveError(
            "{duration!r} is no duration. Write --max-time like 6h, 1h30m or 90s.",
            duration=duration,
        )
    return total
