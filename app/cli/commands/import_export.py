"""`pagesieve import` and `pagesieve export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import ModelOption, SetOption
from pagesieve.app.cli.output.indexing import format_import

commands = group()


@command(commands, "import")
def import_pages(
    run: Run,
    files: Annotated[
        list[Path],
        Argument(help="JSON, tables, WARC, documents or folders. - is standard input."),
    ],
    model: ModelOption = None,
    public_url: Annotated[
        str | None, Option(help="The folder's web address, for the portal's links. It is kept.")
    ] = None,
) -> None:
    """Judge and index pages from files, with their labels."""
    summary = pagesieve.import_pages(run.workspace, files, model=model, public_url=public_url)
    run.show(summary, format_import)
    run.fail_if(summary.failure)


@command(commands, "export")
def export_pages(run: Run, set: SetOption = None) -> None:
    """Print pages and labels as JSON Lines that import reads back."""
    for line in pagesieve.export_pages(run.workspace, set=set):
        run.show_json(line)
