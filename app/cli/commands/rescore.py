"""`pagesieve rescore`."""

import signal
from typing import Annotated

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import SetOption
from pagesieve.app.cli.output.indexing import format_rescore
from pagesieve.app.cli.output.jobs import format_watch
from pagesieve.plugin.errors import PagesieveError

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
    watch: Annotated[
        bool,
        Option("--watch", help="Keep judging what another program writes, until it is stopped."),
    ] = False,
) -> None:
    """Apply a model to the indexed pages, and put it in use."""
    if watch and (set or dry_run or cluster):
        raise PagesieveError("--watch does not go with --set, --dry-run or --cluster.")
    if watch:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So systemd ends a service.
        run.show(pagesieve.watch(run.workspace, model=model), format_watch)
        return

    summary = pagesieve.rescore(
        run.workspace, model=model, set=set, dry_run=dry_run, cluster=cluster
    )
    run.show(summary, format_rescore)
