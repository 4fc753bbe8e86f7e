"""`pagesieve rescore`."""

from typing import Annotated

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import SetOption
from pagesieve.app.cli.output.indexing import format_rescore

commands = group()


@command(commands, "rescore")
def rescore(
    run: Run,
    model: Annotated[
        str | None,
        Option(
            help=(
                "The model to apply. Default: that of a re-score that crashed, else the one in use."
            )
        ),
    ] = None,
    set: SetOption = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Write nothing, and show what would change.")
    ] = False,
    cluster: Annotated[
        str | None, Option(help="Count words and encode on the Dask scheduler at this address.")
    ] = None,
) -> None:
    """Apply a model to the indexed pages, and put it in use."""
    summary = pagesieve.rescore(
        run.workspace, model=model, set=set, dry_run=dry_run, cluster=cluster
    )
    run.show(summary, format_rescore)
