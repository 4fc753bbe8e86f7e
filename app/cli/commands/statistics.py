"""`pagesieve statistics`: what visitors search for."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.export import export_table
from pagesieve.app.cli.output.statistics import format_month, format_statistics

commands = group("statistics", "See what visitors search for, month by month.")


@command(commands, "show")
def show_statistics(
    run: Run,
    month: Annotated[str | None, Option(help="Like 2027-01. Default: the latest.")] = None,
    limit: Annotated[int, Option(min=0, help="How many queries to show in each list.")] = 20,
) -> None:
    """Show a month's commonest queries, those with no hits, and its topics."""
    run.show(pagesieve.get_statistics(run.workspace, month, limit=limit), format_statistics)


@command(commands, "list")
def list_statistics(run: Run) -> None:
    """Count the searches of each month."""
    months = pagesieve.list_statistics(run.workspace)
    for month in months:
        run.show(month, format_month)
    if not months:
        run.note("No search has been counted. `serve` counts those of visitors.")


@command(commands, "export")
def export_statistics(
    run: Run,
    file: Annotated[Path | None, Argument(help="Default: standard output.")] = None,
    table: Annotated[str, Option(help="queries, no-hits, topics or months.")] = "queries",
    month: Annotated[str | None, Option(help="Like 2027-01. Default: all.")] = None,
) -> None:
    """Write one of the tables as CSV."""
    write = partial(pagesieve.export_statistics, run.workspace, table=table, month=month)
    export_table(run, file, write, "row")
