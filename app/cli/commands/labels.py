"""`pagesieve labels`: files of labels, and conflicts. `pagesieve label` is in label.py."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.export import export_table
from pagesieve.app.cli.output.labels import (
    SKIP_REASONS,
    format_conflict_with_examples,
    format_labels_imported,
)
from pagesieve.plugin.errors import PagesieveError

commands = group("labels", "Export and import labels, and find those that conflict.")

# A row that is skipped for one of these reasons is a lost edit, and makes the import fail.
_LOST_EDIT_REASONS = ("conflict", "from_set", "overruled")


@command(commands, "conflicts")
def label_conflicts(run: Run) -> None:
    """List the labelled sets that share pages and disagree, and say which label holds."""
    conflicts = pagesieve.label_conflicts(run.workspace)
    for conflict in conflicts:
        run.show(conflict, format_conflict_with_examples)
    if not conflicts:
        run.note("No labelled sets disagree about a page.")


@command(commands, "export")
def export_labels(
    run: Run,
    file: Annotated[
        Path | None, Argument(help="A .csv or .tsv file. Default: standard output.")
    ] = None,
) -> None:
    """Write the label that holds for each page as CSV."""
    write = partial(pagesieve.export_labels, run.workspace)
    export_table(run, file, write, "page", "Wrote the labels of {rows} to {file}.")


@command(commands, "import")
def import_labels(
    run: Run,
    file: Annotated[Path, Argument(help="A table with the columns url, relevant, topics, pinned.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only list what would change.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Apply every row, even over newer and pinned labels.")
    ] = False,
) -> None:
    """Label the pages in a CSV, XLSX, ODS or XLS file. Of an export, only your edits count."""
    result = pagesieve.import_labels(run.workspace, file, dry_run=dry_run, overwrite=overwrite)
    run.show(result, format_labels_imported)

    lost_edits = [row for row in result.skipped if row.reason in _LOST_EDIT_REASONS]
    if not lost_edits:
        return

    first = lost_edits[0]
    if len(lost_edits) == 1:
        raise PagesieveError(
            "1 edit cannot be made. {file} line {line}: {reason}",
            file=file,
            line=first.line,
            reason=SKIP_REASONS[first.reason],
        )
    raise PagesieveError(
        "{edits:,} edits cannot be made. {file} line {line}: {reason}",
        edits=len(lost_edits),
        file=file,
        line=first.line,
        reason=SKIP_REASONS[first.reason],
    )
