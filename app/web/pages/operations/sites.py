"""Sites, their rules, and crawling them."""

from fastapi import Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, OptionalCount, Text, Texts, as_name, split_entries
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.sites import Sites

router = routes("operator", "/operations/sites")

_ALL_SITES = "*"
"""What the form sends for every site. A crawl that is given no site visits them all."""


@router.post("")
def add_site(
    visit: CurrentVisit,
    name: Text,
    starts: Text,
    include: Text = "",
    exclude: Text = "",
) -> Response:
    """Add a site under a name that is still free."""
    name = as_name(name)
    taken = {site.name for site in pagesieve.list_sites(visit.workspace)}
    if name in taken:
        raise PagesieveError(visit._("The site %(name)s exists. Choose another name.", name=name))

    pagesieve.add_site(
        visit.workspace,
        name,
        split_entries(starts),
        include=split_entries(include),
        exclude=split_entries(exclude),
        from_web=True,
    )
    return visit.redirect(f"/operations/sites/{name}", visit._("The site is saved."))


@router.post("/crawl")
def crawl(
    visit: CurrentVisit,
    names: Texts,
    max_pages: OptionalCount = None,
    minutes: OptionalCount = None,
    allow_removals: Flag = False,
) -> Response:
    """Crawl sites from the list. A limit of 0 is no limit."""
    sites = Sites(visit.workspace.database, visit.workspace.index_name)
    site_names = [sites.find(name).name for name in names if name != _ALL_SITES]
    arguments = {
        "urls": site_names,
        "allow_removals": allow_removals,
        "max_pages": max_pages or None,
        "max_seconds": 60 * minutes if minutes else None,
    }
    return visit.run_as_job("crawl", arguments)


@router.get("/{name}")
def show_site(visit: CurrentVisit, name: str) -> Response:
    sites = Sites(visit.workspace.database, visit.workspace.index_name)
    return visit.page("operations/site.html", site=sites.find(name))


@router.post("/{name}/rules")
def edit_site(
    visit: CurrentVisit,
    name: str,
    starts: Text,
    include: Text = "",
    exclude: Text = "",
) -> Response:
    pagesieve.edit_site(
        visit.workspace,
        name,
        split_entries(starts),
        include=split_entries(include),
        exclude=split_entries(exclude),
        from_web=True,
    )
    return visit.redirect(f"/operations/sites/{name}", visit._("The site is saved."))


@router.post("/{name}/rendering")
def set_rendering(visit: CurrentVisit, name: str, render: Flag = False) -> Response:
    pagesieve.set_rendering(visit.workspace, name, render)
    if render:
        notice = visit._("From the next crawl on, a browser runs the scripts of these pages.")
    else:
        notice = visit._("From the next crawl on, these pages are read as they are served.")
    return visit.redirect(f"/operations/sites/{name}", notice)


@router.post("/{name}/forget")
def forget_site(visit: CurrentVisit, name: str) -> Response:
    pagesieve.remove_site(visit.workspace, name)
    notice = visit._("%(name)s is off the list. Its pages stay in the index.", name=name)
    return visit.redirect("/operations/sites", notice)
