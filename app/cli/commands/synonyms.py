"""`pagesieve synonyms`: the rules by which a search for one word also finds another."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.export import export_table
from pagesieve.app.cli.output.editing import (
    format_rule,
    format_synonym_change,
    format_synonyms_imported,
)

commands = group("synonyms", "Let a search for one word also find another.")

# Longer than any rule's number, and far shorter than what `int` refuses to read.
_MAX_DIGITS = 18


@command(commands, "add")
def add_synonyms(
    run: Run,
    rule: Annotated[
        str,
        Argument(help='In quotes: "Müll, Abfall", or one way: "Gelber Sack => Verpackungsmüll".'),
    ],
    replaces: Annotated[
        int | None, Option(help="The number of a rule whose place it takes.")
    ] = None,
) -> None:
    """Add a rule. It holds from the next search on."""
    change = pagesieve.add_synonyms(run.workspace, rule, replaces=replaces)
    run.show(change, format_synonym_change)


@command(commands, "list")
def list_synonyms(run: Run) -> None:
    """List the rules with their numbers."""
    rules = pagesieve.list_synonyms(run.workspace)
    for rule in rules:
        run.show(rule, format_rule)
    if not rules:
        run.note("There are no synonyms. `synonyms add` and `synonyms import` make them.")


@command(commands, "remove")
def remove_synonyms(
    run: Run,
    rules: Annotated[list[str], Argument(help="Each a rule's number, or the rule in quotes.")],
) -> None:
    """Remove rules."""
    change = pagesieve.remove_synonyms(run.workspace, map(_number_or_text, rules))
    run.show(change, format_synonym_change)


@command(commands, "import")
def import_synonyms(
    run: Run,
    file: Annotated[Path, Argument(help="Solr's synonyms.txt, or a table with a rule a row.")],
    replace: Annotated[
        bool, Option("--replace", help="Also remove the rules that the file lacks.")
    ] = False,
) -> None:
    """Add the rules of a file to those that are there."""
    change = pagesieve.import_synonyms(run.workspace, file, replace=replace)
    run.show(change, format_synonyms_imported)


@command(commands, "export")
def export_synonyms(
    run: Run,
    file: Annotated[Path | None, Argument(help="Default: standard output.")] = None,
) -> None:
    """Write the rules as Solr's synonyms.txt, or as a table if the name ends in .csv."""
    export_table(run, file, partial(pagesieve.export_synonyms, run.workspace), "rule")


def _number_or_text(rule: str) -> int | str:
    return int(rule) if rule.isdecimal() and len(rule) <= _MAX_DIGITS else rule
