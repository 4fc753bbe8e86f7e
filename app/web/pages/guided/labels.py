"""Step 2: labelling sets, and taking labels off."""

from typing import Annotated, Any

from fastapi import Form, Response
from pydantic import Json

import pagesieve
from pagesieve.app.actions.labels.corrections import typed_label
from pagesieve.app.actions.labels.counts import SMALL_INDEX, count_labels
from pagesieve.app.actions.labels.label import Labelled
from pagesieve.app.actions.labels.topics import refuse_known_name
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Flag, Text, Texts, split_entries
from pagesieve.app.web.pages.guided.sets import PREVIEW_PAGES, is_pinned, label_of_set, present_name
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.typed_page import typed_page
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
    set_info = pagesieve.get_set(visit.workspace, present_name(visit, name), sample=PREVIEW_PAGES)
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
    name = present_name(visit, name)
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
    current = label_of_set(visit, name)
    has_changed = seen is not None and seen != current
    is_sent_twice = has_changed and current == _label_of(visit, arguments)
    if has_changed and not is_sent_twice:
        raise PagesieveError(
            visit._(
                "Somebody has changed this label since you opened it, so yours was not saved."
                " Open the set again to see theirs."
            )
        )

    if not is_sent_twice:  # Else the first sending has added them.
        for new_topic in split_entries(new_topics):
            refuse_known_name(visit.topics, new_topic)

    rescores_pages = pin or current.pinned
    if rescores_pages or visit.workspace.index().count() > SMALL_INDEX:
        return visit.run_as_job("label", arguments)

    labelled = pagesieve.label(visit.workspace, **arguments)
    return visit.redirect("/training/labels", _summarise(visit, labelled))


@router.post("/clear")
def clear_set(visit: CurrentVisit, name: Text) -> Response:
    """Take the label off a set."""
    name = present_name(visit, name)
    if is_pinned(visit, name):
        return visit.run_as_job("clear_label", {"target": name})

    if pagesieve.clear_label(visit.workspace, name) is None:
        notice = visit._("The set %(name)s has no label, so nothing changed.", name=name)
    else:
        notice = visit._("The label is taken off.")
    return visit.redirect("/training/labels", notice)


@router.post("/clear-page")
def clear_page(visit: CurrentVisit, url: Text) -> Response:
    """Take a page's own label off."""
    page_url = typed_page(url.strip())
    if pagesieve.clear_label(visit.workspace, page_url) is None:
        raise PagesieveError(visit._("This page has no label of its own. Check the address."))

    notice = visit._("The page's own label is taken off. If a set labels it, that label holds.")
    return visit.redirect("/training/labels", notice)


def _label_of(visit: Visit, arguments: dict[str, Any]) -> Label:
    """Return the label that `pagesieve.label` would store with these arguments."""
    label = typed_label(
        visit.topics,
        id_of=visit.topics.id_for,
        relevant=arguments["relevant"],
        topics=arguments["topics"],
        also_topics=arguments["also_topics"],
        not_topics=(),
    )
    return label.all_pinned() if arguments["pin"] else label


def _summarise(visit: Visit, labelled: Labelled) -> str:
    """Say that a set is labelled, and which of its pages do not follow it."""
    sentences = [visit._("The set %(name)s is labelled.", name=labelled.target)]
    if pages := labelled.keep_own:
        sentences.append(visit._("Pages that keep a label of their own: %(pages)s.", pages=pages))
    if pages := labelled.outranked:
        overruled = visit._(
            "Pages where this label does not count,"
            " because their own or another set's says otherwise: %(pages)s.",
            pages=pages,
        )
        sentences.append(overruled)
    if labelled.new_topics:
        topics = visit.workspace.topics()  # `visit.topics` is from before they were added.
        names = [topics.named(topic).name(visit.language) for topic in labelled.new_topics]
        sentences.append(visit._("New topics: %(topics)s.", topics=", ".join(names)))
    return " ".join(sentences)
