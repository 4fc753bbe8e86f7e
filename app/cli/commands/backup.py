"""`pagesieve backup` and `pagesieve restore`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.output.backup import format_backup, format_restore

commands = group()


@command(commands, "backup")
def backup(
    run: Run, folder: Annotated[Path, Argument(help="A new folder for the backup.")]
) -> None:
    """Back up the workspace and all its indexes, while they stay in use."""
    summary = pagesieve.backup(run.workspace, folder)
    run.show(summary, format_backup)


@command(commands, "restore")
def restore(
    run: Run,
    folder: Annotated[Path, Argument(help="The folder of a backup.")],
    local: Annotated[
        bool, Option("--local", help="Use the local Solr, whichever the backup's settings name.")
    ] = False,
    workspace_only: Annotated[
        bool, Option("--workspace-only", help="Restore no pages, and work on those that Solr has.")
    ] = False,
) -> None:
    """Restore a backup into this empty folder, and by default to the Solr of its settings.

    With --index, the backup's default index gets that name.
    """
    summary = pagesieve.restore_backup(
        run.workspace, folder, local=local, workspace_only=workspace_only
    )
    run.show(summary, partial(format_restore, zone=run.workspace.settings.web.zone))
