"""`pagesieve encode`."""

from typing import Annotated

from typer import Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import SetOption
from pagesieve.app.cli.output.indexing import format_encode

commands = group()


@command(commands, "encode")
def encode(
    run: Run,
    set: SetOption = None,
    cluster: Annotated[
        str | None, Option(help="Encode on the Dask scheduler at this address.")
    ] = None,
) -> None:
    """Give a vector to every indexed page that lacks one."""
    summary = pagesieve.encode(run.workspace, set=set, cluster=cluster)
    run.show(summary, format_encode)
