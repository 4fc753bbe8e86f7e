"""`pagesieve dictionary`: the lists of terms that a learner can be limited to."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.export import export_table
from pagesieve.app.cli.options import WORDS_ARGUMENT, SetsOption, one_of
from pagesieve.app.cli.output.dictionaries import (
    format_best_terms,
    format_dictionary_change,
    format_dictionary_line,
    format_terms,
)
from pagesieve.training.dictionary.methods import METHODS

commands = group("dictionary", "Choose the terms that a learner sees.")


@command(commands, "build")
def build_dictionary(
    run: Run,
    name: str,
    set: SetsOption = None,
    method: Annotated[str, Option(help=f"{one_of(METHODS)}.")] = "chi2",
    size: Annotated[int, Option(min=1, help="Terms for each class.")] = 200,
    stemmer: Annotated[str, Option(help="snowball, porter (for English) or none.")] = "snowball",
    language: Annotated[
        str, Option(help="Whose stems and stop words, such as de. Default: the pages'.")
    ] = "",
    stop_words: Annotated[
        bool, Option("--stop-words/--no-stop-words", help="Use the stop list.")
    ] = True,
    min_length: Annotated[int, Option(min=1, help="Leave out words with fewer letters.")] = 3,
) -> None:
    """Pick the terms that mark each class, from Solr's term vectors."""
    dictionary = pagesieve.build_dictionary(
        run.workspace,
        name,
        sets=set or (),
        method=method,
        size=size,
        stemmer=stemmer,
        language=language,
        stop_words=stop_words,
        min_length=min_length,
    )
    run.show(dictionary, format_best_terms)


@command(commands, "show")
def show_dictionary(
    run: Run,
    name: str,
    marks: Annotated[
        str | None, Option("--class", help="Only this class: relevant, irrelevant or a topic.")
    ] = None,
    merged: Annotated[
        bool, Option("--merged", help="Each term once, with all its classes.")
    ] = False,
) -> None:
    """List a dictionary's terms."""
    dictionary = pagesieve.get_dictionary(run.workspace, name, marks=marks, merged=merged)
    run.show(dictionary, format_terms)


@command(commands, "list")
def list_dictionaries(run: Run) -> None:
    """List the dictionaries."""
    for dictionary in pagesieve.list_dictionaries(run.workspace):
        run.show(dictionary, format_dictionary_line)


@command(commands, "add-terms")
def add_terms(
    run: Run,
    name: str,
    words: Annotated[list[str], WORDS_ARGUMENT],
    marks: Annotated[str, Option("--class", help="The class to list them under.")] = "",
) -> None:
    """Add words to a dictionary."""
    change = pagesieve.add_terms(run.workspace, name, words, marks=marks)
    run.show(change, format_dictionary_change)


@command(commands, "remove-terms")
def remove_terms(
    run: Run,
    name: str,
    words: Annotated[list[str] | None, WORDS_ARGUMENT] = None,
    one_site: Annotated[
        bool, Option("--one-site", help="Remove every term that marks only one site.")
    ] = False,
    block: Annotated[bool, Option("--block", help="Also put them on the blacklist.")] = False,
) -> None:
    """Take words out of a dictionary."""
    change = pagesieve.remove_terms(
        run.workspace, name, words or (), one_site=one_site, block=block
    )
    run.show(change, format_dictionary_change)


@command(commands, "export")
def export_dictionary(
    run: Run,
    name: str,
    file: Annotated[Path | None, Argument(help="Default: standard output.")] = None,
) -> None:
    """Write a dictionary as CSV, to edit it in a spreadsheet."""
    export_table(run, file, partial(pagesieve.export_dictionary, run.workspace, name), "term")


@command(commands, "import")
def import_dictionary(
    run: Run,
    name: str,
    file: Path,
    language: Annotated[
        str, Option(help="The words' language, such as de, if the file does not say.")
    ] = "",
) -> None:
    """Make or replace a dictionary from CSV, XLSX, ODS or XLS with a column named word."""
    change = pagesieve.import_dictionary(run.workspace, name, file, language=language)
    run.show(change, format_dictionary_change)


@command(commands, "remove")
def remove_dictionary(run: Run, name: str) -> None:
    """Delete a dictionary. Models that were trained with it keep working."""
    pagesieve.remove_dictionary(run.workspace, name)
    run.say(f"Removed the dictionary {name}.", json={"removed": name})
