"""`pagesieve sets`: named groups of pages."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.options import ByOption, SeedOption, TestOption, share_to_test
from pagesieve.app.cli.output.sets import (
    format_set,
    format_set_in_full,
    format_set_removed,
    format_set_renamed,
    format_split,
)

commands = group("sets", "Name groups of pages.")


@command(commands, "add")
def add_set(
    run: Run,
    name: str,
    url: Annotated[
        list[str] | None, Option(help="Pages whose URL has this pattern. Repeatable.")
    ] = None,
    not_url: Annotated[
        list[str] | None, Option(help="But none with this pattern. Repeatable.")
    ] = None,
    site: Annotated[list[str] | None, Option(help="Pages of this site. Repeatable.")] = None,
    not_site: Annotated[list[str] | None, Option(help="But none of this site. Repeatable.")] = None,
    query: Annotated[str, Option(help="The pages that these search words find now.")] = "",
    file: Annotated[
        Path | None,
        Option(
            "--list", help="The pages in this file: a URL a line, or a table with a url column."
        ),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show what the set would hold.")
    ] = False,
) -> None:
    """Make a set of the pages that meet all the options given."""
    from pagesieve.app.actions.labels.files import read_page_list

    action = pagesieve.preview_set if dry_run else pagesieve.add_set
    info = action(
        run.workspace,
        name,
        urls=url or (),
        not_urls=not_url or (),
        sites=site or (),
        not_sites=not_site or (),
        query=query,
        pages=read_page_list(run.workspace, file) if file else None,
    )
    run.show(info, format_set_in_full if dry_run else format_set)

    named_sites = info.rule.sites + info.rule.not_sites
    if named_sites:
        _note_unknown_sites(run, named_sites)


def _note_unknown_sites(run: Run, sites: tuple[str, ...]) -> None:
    """Point out the sites that have no page. That is no error, as they may be crawled later."""
    from pagesieve.store.names import unknown

    overview = pagesieve.overview(run.workspace)
    pages_on_listed_sites = sum(total.pages for total in overview.by_site.values())
    if pages_on_listed_sites != overview.pages:
        return  # The overview's list of sites is incomplete.

    for site in sites:
        if site not in overview.by_site:
            run.note(str(unknown("page on the site", site, overview.by_site)))


@command(commands, "show")
def show_set(
    run: Run, name: str, sample: Annotated[int, Option(help="How many pages to show.")] = 10
) -> None:
    """Show a set's rule, size and label, and pages from all over it."""
    info = pagesieve.get_set(run.workspace, name, sample=sample)
    run.show(info, format_set_in_full)


@command(commands, "list")
def list_sets(run: Run) -> None:
    """List the index's sets with their sizes, labels and first pages."""
    sets = pagesieve.list_sets(run.workspace)
    for info in sets:
        run.show(info, format_set)
    if not sets:
        run.note(f"The index {run.workspace.index_name} has no sets. `sets add` makes one.")


@command(commands, "rename")
def rename_set(run: Run, name: str, new_name: str) -> None:
    """Give a set another name. Its pages and its label stay."""
    info = pagesieve.rename_set(run.workspace, name, new_name)
    run.say(format_set_renamed(name, info), json=info)


@command(commands, "remove")
def remove_set(run: Run, name: str) -> None:
    """Remove a set and its label. Its pages stay."""
    lost_label = pagesieve.remove_set(run.workspace, name)
    run.say(format_set_removed(name, lost_label), json={"removed": name})


@command(commands, "split")
def split_set(
    run: Run,
    set: Annotated[str | None, Argument(help="Default: every labelled page.")] = None,
    name: Annotated[
        str | None, Option(help="The new sets' NAME. Default: the set's, else the index's.")
    ] = None,
    by: ByOption = "page",
    test: TestOption = None,
    seed: SeedOption = 0,
) -> None:
    """Divide labelled pages into the sets NAME-train and NAME-test."""
    split = pagesieve.split_set(
        run.workspace, set, name=name, by=by, test=share_to_test(test), seed=seed
    )
    run.show(split, format_split)
