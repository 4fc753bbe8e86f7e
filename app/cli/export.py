"""What the commands that export a table share: it goes to a file, or to standard output."""

from collections.abc import Callable
from pathlib import Path

from pagesieve.app.cli.command import Run
from pagesieve.app.cli.output.text import counted
from pagesieve.plugin.errors import PagesieveError


def export_table(
    run: Run,
    file: Path | None,
    write: Callable[[Path | None], int],
    noun: str,
    wording: str = "Wrote {rows} to {file}.",
) -> None:
    """Have `write` export the rows. If they go to a file, count them by their `noun`."""
    to_file = file is not None and str(file) != "-"
    if run.as_json and not to_file:
        raise PagesieveError("This export is a table, not JSON. Name a file, or leave out --json.")

    rows = write(file)
    if to_file:
        text = wording.format(rows=counted(rows, noun), file=file)
        run.say(text, json={"file": str(file), f"{noun}s": rows})
