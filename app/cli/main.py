"""The `pagesieve` command: gathers the subcommands, and turns expected failures into one line."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from pagesieve.app.cli.command import group
from pagesieve.app.cli.commands import (
    backup,
    blacklist,
    classify,
    compare,
    crawl,
    demo,
    dictionary,
    encode,
    evaluate,
    import_export,
    jobs,
    label,
    labels,
    metrics,
    models,
    overview,
    promote,
    remove,
    rescore,
    review,
    sample,
    search,
    serve,
    sets,
    sites,
    solr,
    statistics,
    synonyms,
    tokens,
    topics,
    train,
    users,
    why,
)
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.solr.credentials import without_passwords

# Exit statuses. A shell reports an end by a signal as 128 plus the signal's number.
_BAD_USAGE = 2
_INTERRUPTED = 130  # SIGINT
_BROKEN_PIPE = 141  # SIGPIPE

# Commands make millions of small objects and hardly a cycle, so Python's 700 is far too eager.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_IN_ORDER_OF_HELP = (
    crawl,
    remove,
    import_export,
    search,
    synonyms,
    promote,
    statistics,
    classify,
    why,
    rescore,
    encode,
    sites,
    label,
    sets,
    topics,
    labels,
    dictionary,
    blacklist,
    train,
    models,
    evaluate,
    compare,
    review,
    sample,
    demo,
    serve,
    overview,
    metrics,
    jobs,
    solr,
    backup,
    users,
    tokens,
)

cli = group(
    help=(
        "Crawl websites into Solr, and mark every page with its environmental relevance and topics."
    )
)
for module in _IN_ORDER_OF_HELP:
    cli.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pagesieve {version('pagesieve')}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass  # It only declares --version.


def main() -> None:
    """Run the command that the arguments name, and exit."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")

    outcome = _run_command()
    if isinstance(outcome, str):
        outcome = without_passwords(outcome)

    gc.freeze()  # Spares the search for cycles at exit.
    sys.exit(outcome)  # Given a text, it prints that on standard error and exits with 1.


def _run_command() -> int | str | None:
    """Run the command, and return what `sys.exit` takes: a status, or the line of a failure."""
    try:
        status: int | None = cli(prog_name="pagesieve", standalone_mode=False)
        sys.stdout.flush()
        if status == _INTERRUPTED:  # Typer turns Ctrl-C into this status.
            print(
                "Interrupted. What was finished is kept, and the same command does the rest.",
                file=sys.stderr,
            )
        return status
    except typer.TyperException as error:
        print(_format_usage_error(error), file=sys.stderr)
        return _BAD_USAGE
    except BrokenPipeError:
        # Python flushes standard output at exit, which would fail once more.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        line = _format_failure(error)
        if line is None:
            raise
        return line


def _format_failure(error: Exception) -> str | None:
    """Word an expected failure in one line. Any other is a bug, and keeps its traceback."""
    import sqlite3  # Only here, since --help has no need of it.

    if isinstance(error, PagesieveError):
        return " ".join(str(error).splitlines())
    if isinstance(error, OSError):
        if error.filename:
            return f"{error.filename}: {error.strerror}."
        return f"{error.strerror or error}."
    if isinstance(error, sqlite3.DatabaseError):
        return f"The workspace database .pagesieve/workspace.db cannot be used: {error}."
    if isinstance(error, UnicodeEncodeError):
        return f"{error.object[:80]!a} is not valid text. Check the terminal's encoding."
    return None


def _format_usage_error(error: Exception) -> str:
    """Word what Typer has found wrong with the arguments."""
    # Errors about a parameter can name it. Typer's others, such as Abort, have only their text.
    message = error.format_message() if hasattr(error, "format_message") else str(error)
    message = without_passwords(message)

    if message.startswith("Usage:"):  # A group was called without a command: this is its help.
        return message
    return f"{message.rstrip('.')}. See --help."
