"""Sites, their rules, and crawling them."""

import math
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote

from fastapi import Form, Response

import pagesieve
from pagesieve.app.actions.index.site_status import count_sites_pages
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, OptionalCount, Text, Texts, as_name, split_entries
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.indexer.site_lists.pace import read_delay, read_period, written_period
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.sites import Site, Sites
from pagesieve.store.solr.totals import NO_PAGES

router = routes("operator", "/operations/sites")
# It is not under /operations/sites, where it would hide a site named "new".
new_site_router = routes("operator", "/operations/new-site")

_ALL_SITES = "*"
"""What the form sends for every site. A crawl that is given no site visits them all."""


@new_site_router.get("")
def new_site_form(visit: CurrentVisit, name: str = "") -> Response:
    return visit.page("operations/new_site.html", name=name)


@router.post("")
def add_site(
    visit: CurrentVisit,
    name: Text,
    starts: Text,
    include: Text = "",
    exclude: Text = "",
    display_name: Text = "",
    provider: Text = "",
    delay: Text = "",
    every: Text = "",
) -> Response:
    """Add a site under a name that is still free."""
    name = as_name(name)
    if _sites(visit).get(name):
        raise PagesieveError(visit._("The site %(name)s exists. Choose another name.", name=name))

    pagesieve.add_site(
        visit.workspace,
        name,
        split_entries(starts),
        include=split_entries(include),
        exclude=split_entries(exclude),
        display_name=display_name,
        provider=provider,
        delay=read_delay(delay),
        every_days=read_period(every),
        from_web=True,
    )
    return visit.redirect(_page_of(name), visit._("The site is saved."))


@router.post("/crawl")
def crawl(
    visit: CurrentVisit,
    names: Texts,
    max_pages: OptionalCount = None,
    minutes: OptionalCount = None,
    allow_removals: Flag = False,
    seen: Annotated[float, Form()] = math.inf,
) -> Response:
    """Crawl sites from the list. A limit of 0 is no limit.

    Removals are allowed only for a loss that the user has `seen`, in seconds since 1970.
    """
    sites = _sites(visit)
    site_names = [sites.find(name).name for name in names if name != _ALL_SITES]
    if allow_removals:
        _require_held_back(visit, site_names, seen)
    arguments = {
        "urls": site_names,
        "allow_removals": allow_removals,
        "max_pages": max_pages or None,
        "max_seconds": 60 * minutes if minutes else None,
    }
    return visit.run_as_job("crawl", arguments)


def _require_held_back(visit: Visit, names: Sequence[str], seen: float) -> None:
    """Refuse a button on an old page, which would let through a loss that nobody has looked at."""
    held = set()
    for status in pagesieve.sites_status(visit.workspace):
        if status.state == "held" and status.last_crawl and status.last_crawl.timestamp() <= seen:
            held.add(status.name)

    if not names or not held.issuperset(names):
        raise PagesieveError(
            visit._("The site has been crawled since, so nothing was removed. Look at its page.")
        )


@router.get("/{name}")
def show_site(visit: CurrentVisit, name: str) -> Response:
    """Show a site. One that is off the list has a page while it has pages, a state or a removal."""
    site = _sites(visit).get(name)
    removed = Removals(visit.workspace.database, visit.workspace.index_name).now()
    removals = removed.keeping_out(site or Site(name, ()))
    statuses = {status.name: status for status in pagesieve.sites_status(visit.workspace)}
    health = statuses.get(name)

    if site is None:
        pages = _count_pages(visit, name)
        if pages != 0 or removals or health:
            return visit.page(
                "operations/unlisted_site.html",
                name=name,
                pages=pages,
                health=health,
                removals=removals,
            )

    site = _sites(visit).find(name)
    every = written_period(site.every_days)
    return visit.page(
        "operations/site.html", site=site, health=health, every=every, removals=removals
    )


@router.post("/{name}/rules")
def edit_site(
    visit: CurrentVisit,
    name: str,
    starts: Text,
    include: Text = "",
    exclude: Text = "",
    display_name: Text = "",
    provider: Text = "",
    delay: Text = "",
    every: Text = "",
) -> Response:
    """Save all of the site's form, or nothing."""
    with visit.workspace.database.transaction():
        site = pagesieve.set_site(
            visit.workspace,
            name,
            display_name=display_name,
            provider=provider,
            delay=read_delay(delay),
            every_days=read_period(every),
            from_web=True,
        )
        pagesieve.edit_site(
            visit.workspace,
            name,
            split_entries(starts),
            include=split_entries(include, stored=site.include),
            exclude=split_entries(exclude, stored=site.exclude),
            from_web=True,
        )
    return visit.redirect(_page_of(name), visit._("The site is saved."))


@router.post("/{name}/rendering")
def set_rendering(visit: CurrentVisit, name: str, render: Flag = False) -> Response:
    pagesieve.set_rendering(visit.workspace, name, render)
    if render:
        notice = visit._("From the next crawl on, a browser runs the scripts of these pages.")
    else:
        notice = visit._("From the next crawl on, these pages are read as they are served.")
    return visit.redirect(_page_of(name), notice)


@router.get("/{name}/forget")
def ask_before_forgetting(visit: CurrentVisit, name: str) -> Response:
    site = _sites(visit).find(name)
    return visit.page("operations/forget_site.html", site=site, pages=_count_pages(visit, name))


@router.post("/{name}/forget")
def forget_site(visit: CurrentVisit, name: str, remove_pages: Flag = False) -> Response:
    """Take a site off the list and, if that was chosen, its pages out of the index."""
    if remove_pages:
        site = _sites(visit).find(name)
        arguments = {"target": site.name, "forget": True}
        return visit.run_as_job("remove", arguments, then=_page_of(name))

    pagesieve.remove_site(visit.workspace, name)
    if _count_pages(visit, name) != 0:
        notice = visit._("%(name)s is off the list. Its pages stay in the index.", name=name)
        return visit.redirect(_page_of(name), notice)
    return visit.redirect("/operations/sites", visit._("%(name)s is off the list.", name=name))


def _sites(visit: Visit) -> Sites:
    return Sites(visit.workspace.database, visit.workspace.index_name)


def _page_of(name: str) -> str:
    return f"/operations/sites/{quote(name)}"


def _count_pages(visit: Visit, name: str) -> int | None:
    """Count a site's pages, or return None if Solr does not answer."""
    in_index = count_sites_pages(visit.workspace)
    return None if in_index is None else in_index.get(name, NO_PAGES).pages
