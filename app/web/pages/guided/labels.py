"""Step 2: labelling sets, and taking labels off."""

from typing import Annotated, Any

from fastapi import Form, Response
from pydantic import Json

import pagesieve
from pagesieve.app.actions.arguments import typed_page
from pagesieve.app.actions.labels.counts import SMALL_INDEX, count_labels
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, Text, Texts, split_entries
from pagesieve.app.web.pages.guided.sets import PREVIEW_PAGES, is_pinned, label_of_set
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.labels.labels import Label

router = routes("trainer", "/training/labels")

_RELEVANCE_CHOICES = {"yes": True, "no": False}


@router.get("")
def list_labels(visit: CurrentVisit, conflicts: bool = False) -> Response:
    """Show the sets with their labels. In a large index, conflicts are only sought on request."""
    counts = count_labels(visit.workspace)
    sets = pagesieve.list_sets(visit.workspace)

    found_conflicts = None
    if conflicts or counts.exact:
        found_conflicts = pagesieve.label_conflicts(visit.workspace)
    return visit.page("guided/labels.html", sets=sets, counts=counts, conflicts=found_conflicts)


@router.get("/set")
def label_form(visit: CurrentVisit, name: str) -> Response:
    set_info = pagesieve.get_set(visit.workspace, name, sample=PREVIEW_PAGES)
    return visit.page("guided/label.html", found=set_info)


@router.post("/set")
def label_set(
    visit: CurrentVisit,
    name: Text,
    relevant: Text = "",
    topics: Texts = (),
    new_topics: Text = "",
    no_other_topics: Flag = False,
    pin: Flag = False,
    seen: Annotated[Json[Label] | None, Form()] = None,
) -> Response:
    """Replace a set's label. `seen` is the label that the set had when the form was opened.

    A ticked topic says nothing about the others, unless the form says `no_other_topics`.
    """
    current = label_of_set(visit, name)
    if seen is not None and seen != current:
        raise PagesieveError(
            visit._(
                "Somebody has changed this label since you opened it, so yours was not saved."
                " Open the set again to see theirs."
            )
        )

    is_relevant = _RELEVANCE_CHOICES.get(relevant)
    given = [visit.topics.find(topic) for topic in topics]
    for new_topic in split_entries(new_topics):
        visit.topics.refuse_near_miss(new_topic)  # Here, as a failed job would lose the form.
        given.append(new_topic)
    if is_relevant is None and not given and not no_other_topics:
        raise PagesieveError(visit._("Say whether the pages are relevant, or choose a topic."))

    arguments: dict[str, Any] = {
        "target": name,
        "relevant": is_relevant,
        "topics": given if no_other_topics else None,
        "also_topics": [] if no_other_topics else given,
        "pin": pin,
        "replace": True,
    }
    rescores_pages = pin or current.pinned
    if rescores_pages or visit.workspace.index().count() > SMALL_INDEX:
        return visit.run_as_job("label", arguments)

    labelled = pagesieve.label(visit.workspace, **arguments)
    notice = visit._("The set %(name)s is labelled.", name=name)
    if labelled.outranked:
        notice = visit._(
            "The set %(name)s is labelled. Pages that keep a stronger label: %(pages)s.",
            name=name,
            pages=labelled.outranked,
        )
    return visit.redirect("/training/labels", notice)


@router.post("/clear")
def clear_set(visit: CurrentVisit, name: Text) -> Response:
    """Take the label off a set."""
    if is_pinned(visit, name):
        return visit.run_as_job("clear_label", {"target": name})

    pagesieve.clear_label(visit.workspace, name)
    return visit.redirect("/training/labels", visit._("The label is taken off."))


@router.post("/clear-page")
def clear_page(visit: CurrentVisit, url: Text) -> Response:
    """Take a page's own label off."""
    page_url = typed_page(url.strip())
    if not visit.workspace.labels().on_pages([page_url]):
        raise PagesieveError(visit._("This page has no label of its own. Check the address."))

    pagesieve.clear_label(visit.workspace, page_url)
    return visit.redirect("/training/labels", visit._("The label is taken off."))
