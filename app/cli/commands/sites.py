"""`pagesieve sites`: the list of sites to crawl."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import pagesieve
from pagesieve.app.cli.command import Run, command, group
from pagesieve.app.cli.export import export_table
from pagesieve.app.cli.output.site_status import format_sites_status
from pagesieve.app.cli.output.sites import INSTALL_BROWSER, format_site, format_sites_imported
from pagesieve.indexer.render.installation import has_playwright
from pagesieve.indexer.site_lists.pace import read_delay, read_period
from pagesieve.plugin.errors import PagesieveError

if TYPE_CHECKING:
    from pagesieve.store.crawl.sites import Site

commands = group("sites", "Name the sites that `crawl` visits.")

_DisplayName = Annotated[str | None, Option(help="What visitors see in place of its name.")]
_Provider = Annotated[str | None, Option(help="Who publishes it. Visitors can filter by this.")]
_Delay = Annotated[
    str | None, Option(help="Seconds between requests to one host, in place of the setting.")
]
_Every = Annotated[str | None, Option(help="How often it is due for a crawl, such as 7d or 12h.")]


@command(commands, "add")
def add_site(
    run: Run,
    name: str,
    urls: Annotated[
        list[str], Argument(help="Where to start. A path limits the site to its folder.")
    ],
    include: Annotated[
        list[str] | None, Option(help="Follow only URLs with this pattern. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(help="Follow no URL with this pattern. Repeatable.")
    ] = None,
    render: Annotated[
        bool, Option("--render", help="Have a browser run the scripts of its pages.")
    ] = False,
    display_name: _DisplayName = None,
    provider: _Provider = None,
    delay: _Delay = None,
    every: _Every = None,
) -> None:
    """Add a site, or replace the start URLs and rules of the one of this name."""
    site = pagesieve.add_site(
        run.workspace,
        name,
        urls,
        include=include or (),
        exclude=exclude or (),
        render=render,
        **_given_details(display_name, provider, delay, every),
    )
    _show_changed(run, site)


@command(commands, "set")
def set_site(
    run: Run,
    name: str,
    start: Annotated[
        list[str] | None, Option(help="A start URL, in place of the old ones. Repeatable.")
    ] = None,
    display_name: _DisplayName = None,
    provider: _Provider = None,
    delay: _Delay = None,
    every: _Every = None,
) -> None:
    """Change some values of a site, and keep the rest. An empty value ("") clears one."""
    details = _given_details(display_name, provider, delay, every)
    if start:
        details["urls"] = start
    if not details:
        raise PagesieveError("Give --start, --display-name, --provider, --delay or --every.")
    site = pagesieve.set_site(run.workspace, name, **details)
    run.show(site, format_site)


def _given_details(
    display_name: str | None, provider: str | None, delay: str | None, every: str | None
) -> dict[str, Any]:
    """Turn the options that were given into arguments for `add_site` and `set_site`."""
    details: dict[str, Any] = {}
    if display_name is not None:
        details["display_name"] = display_name
    if provider is not None:
        details["provider"] = provider
    if delay is not None:
        details["delay"] = read_delay(delay)
    if every is not None:
        details["every_days"] = read_period(every)
    return details


@command(commands, "render")
def set_rendering(
    run: Run,
    name: str,
    off: Annotated[bool, Option("--off", help="Read its pages as they are served.")] = False,
) -> None:
    """Have a browser run the scripts of a site's pages, from the next crawl on."""
    site = pagesieve.set_rendering(run.workspace, name, render=not off)
    _show_changed(run, site)


def _show_changed(run: Run, site: "Site") -> None:
    """Show a site, and say so if it needs what is not installed."""
    run.show(site, format_site)
    if site.render and not has_playwright():
        run.note(INSTALL_BROWSER)


@command(commands, "list")
def list_sites(run: Run) -> None:
    """List the sites with their start URLs, rules and details."""
    sites = pagesieve.list_sites(run.workspace)
    for site in sites:
        run.show(site, format_site)
    if not sites:
        run.note("There are no sites. `sites add` and `sites import` make them.")


@command(commands, "status")
def sites_status(run: Run) -> None:
    """Show each site's state, last good crawl and pages, the worst first."""
    statuses = pagesieve.sites_status(run.workspace)
    if not statuses:
        run.note("There are no sites. `sites add` and `sites import` make them.")
    elif run.as_json:
        for status in statuses:
            run.show_json(status)
    else:
        run.show(statuses, partial(format_sites_status, zone=run.workspace.settings.web.zone))


@command(commands, "remove")
def remove_site(run: Run, name: str) -> None:
    """Forget a site. Its pages stay in the index."""
    pagesieve.remove_site(run.workspace, name)
    run.say(
        f"Forgot the site {name}. Any pages that it has stay in the index;"
        f" `pagesieve remove {name}` takes them out.",
        json={"removed": name},
    )


@command(commands, "export")
def export_sites(
    run: Run,
    file: Annotated[
        Path | None, Argument(help="A .csv or .tsv file. Default: standard output.")
    ] = None,
) -> None:
    """Write the sites as CSV, to edit in a spreadsheet and import again."""
    export_table(run, file, partial(pagesieve.export_sites, run.workspace), "site")


@command(commands, "import")
def import_sites(
    run: Run,
    source: Annotated[
        Path,
        Argument(help="A sheet of sites, a seed file or folder, or a folder of InGrid's lists."),
    ],
    filter: Annotated[
        Path | None, Option(help="Nutch's regex-urlfilter.txt, to narrow these sites.")
    ] = None,
) -> None:
    """Apply a sheet of sites, or add a site for each host in Nutch's or InGrid's lists."""
    report = pagesieve.import_sites(run.workspace, source, filter=filter)
    run.show(report, format_sites_imported)

    has_sites = report.added or report.updated or report.unchanged
    if not has_sites and report.format != "sheet":
        raise PagesieveError(
            "The imported rules reject every start URL in {source}. Check the rules named above.",
            source=source,
        )
