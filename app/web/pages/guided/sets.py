"""Step 1: building, showing and removing sets."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Response

import pagesieve
from pagesieve.app.actions.labels.counts import suggest_sections
from pagesieve.app.actions.labels.sets import SetInfo
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text, Texts, as_name, split_entries
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.sets import SetRule

router = routes("trainer", "/training/sets")

PREVIEW_PAGES = 6
"""How many of a set's pages are shown beside a form."""
_SAMPLE_PAGES = 20
"""How many are shown on the set's own page."""


@dataclass(frozen=True)
class SetForm:
    """The fields of the form for a new set."""

    name: Text = ""
    sections: Texts = ()
    """The suggested parts of sites that were ticked. They count like typed `urls`."""
    sites: Texts = ()
    urls: Text = ""
    not_urls: Text = ""
    query: Text = ""
    pages: Text = ""

    def rule(self) -> dict[str, Any]:
        """Return the set's rule, as the keywords of `add_set` and `preview_set`."""
        urls = [*self.sections, *split_entries(self.urls)]
        distinct_urls = list(dict.fromkeys(urls))
        return {
            "urls": distinct_urls,
            "not_urls": split_entries(self.not_urls),
            "sites": self.sites,
            "query": self.query,
            "pages": split_entries(self.pages) or None,
        }


@router.get("")
def list_sets(visit: CurrentVisit) -> Response:
    sets = pagesieve.list_sets(visit.workspace)
    return visit.page("guided/sets.html", sets=sets)


@router.get("/new")
def new_set(visit: CurrentVisit) -> Response:
    return _show_form(visit, SetForm(), set_info=None)


@router.post("/new")
def add_set(
    visit: CurrentVisit,
    form: Annotated[SetForm, Depends()],
    preview: Text = "",
) -> Response:
    """Save a new set or, with `preview`, only show the pages that it would hold."""
    name = as_name(form.name)
    if not name and not preview:
        raise PagesieveError(visit._("Give the set a name."))

    rule = form.rule()
    set_info = pagesieve.preview_set(visit.workspace, **rule, sample=PREVIEW_PAGES)
    if preview == "live":  # The form's script asks while the user types, and needs no whole page.
        return visit.page("guided/preview.html", found=set_info)
    if preview:
        return _show_form(visit, form, set_info)

    if not set_info.pages and not set_info.not_indexed:
        raise PagesieveError(
            visit._("No page meets all of this. Ask for less, and look at the preview.")
        )
    if _is_saved(visit, name, set_info.rule):  # As after a double click.
        notice = visit._("The set %(name)s was saved already.", name=name)
        return visit.redirect("/training/sets", notice)

    pagesieve.add_set(visit.workspace, name, **rule)
    if set_info.rule == SetRule():
        notice = visit._(
            "The set %(name)s is saved. You ticked and entered nothing, so it holds all pages of"
            " the index, also future ones. If you meant only some, remove it and add it again.",
            name=name,
        )
    else:
        notice = visit._("The set %(name)s is saved.", name=name)
    return visit.redirect("/training/sets", notice)


@router.get("/show")
def show_set(visit: CurrentVisit, name: str) -> Response:
    set_info = pagesieve.get_set(visit.workspace, present_name(visit, name), sample=_SAMPLE_PAGES)
    return visit.page("guided/set.html", found=set_info)


@router.post("/rename")
def rename_set(visit: CurrentVisit, name: Text, new_name: Text = "") -> Response:
    new_name = as_name(new_name)
    if not new_name:
        raise PagesieveError(visit._("Give the set a name."))

    name = present_name(visit, name)
    pagesieve.rename_set(visit.workspace, name, new_name)
    if new_name == name:
        notice = visit._("The set is called %(name)s already.", name=name)
    else:
        notice = visit._("The set %(name)s is now called %(new)s.", name=name, new=new_name)
    return visit.redirect("/training/sets/show", notice, name=new_name)


@router.post("/remove")
def remove_set(visit: CurrentVisit, name: Text) -> Response:
    if is_pinned(visit, name):
        return visit.run_as_job("remove_set", {"name": name})

    pagesieve.remove_set(visit.workspace, name)
    notice = visit._("The set %(name)s is removed.", name=name)
    return visit.redirect("/training/sets", notice)


def present_name(visit: Visit, name: str) -> str:
    """Return a set's name, which may have changed since a page was opened or bookmarked."""
    workspace = visit.workspace
    (present,) = workspace.sets.present_names(workspace.index_name, [name])
    return present


def label_of_set(visit: Visit, name: str) -> Label:
    workspace = visit.workspace
    page_set = workspace.sets.find(workspace.index_name, name)
    return workspace.labels().of_set(page_set)


def is_pinned(visit: Visit, name: str) -> bool:
    """Tell whether a set's label is pinned. Then a change re-scores pages, which takes a job."""
    return bool(label_of_set(visit, name).pinned)


def _is_saved(visit: Visit, name: str, rule: SetRule) -> bool:
    """Tell whether this very set exists. The rule does not show whether two lists are alike."""
    if rule.listed:
        return False
    sets = visit.workspace.sets.of_index(visit.workspace.index_name)
    return any(page_set.name == name and page_set.rule == rule for page_set in sets)


def _show_form(visit: Visit, form: SetForm, set_info: SetInfo | None) -> Response:
    """Show the form for a new set, with the sections and sites that can be ticked."""
    suggestions = suggest_sections(visit.workspace)
    sections = [(path, unquote(path), pages) for path, pages in suggestions.items()]
    sites = pagesieve.search(visit.workspace, limit=0, all_sites=True).sites
    return visit.page(
        "guided/new_set.html",
        form=form,
        found=set_info,
        sections=sections,
        sites=sites,
    )
