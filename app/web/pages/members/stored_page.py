"""A page as the index holds it, and reporting its verdict as wrong."""

from typing import Annotated

from fastapi import Form, Response
from pydantic import Json

from pagesieve.app.actions.index.check_page import WORDS
from pagesieve.app.actions.index.public_addresses import page_at, page_for_visitor, public_urls
from pagesieve.app.actions.index.why import NEAREST_PAGES, why
from pagesieve.app.actions.labels.corrections import ShownVerdict, corrected_topics, correction
from pagesieve.app.actions.labels.reports import MAX_NOTE, member_reports, report_verdict
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import OptionalFlag, Text, Texts
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.store.labels.labels import NO_LABEL

router = routes("member", "/page")


@router.get("")
def stored_page(visit: CurrentVisit, url: str) -> Response:
    """Show a page's text and verdict, with a form to correct the verdict."""
    workspace = visit.workspace
    nearest = NEAREST_PAGES if visit.may("trainer") else 0  # Labels are for trainers to see.
    explanation = why(workspace, _indexed_url(visit, url), words=WORDS, nearest=nearest)
    page_url = explanation.url
    indexed = workspace.index().get([page_url], text=True).get(page_url)
    if not indexed:
        return visit.page("members/no_page.html", status=404, url=page_url)

    reports = member_reports(workspace)
    own_report = reports.find(page_url, visit.signed_in.name)
    own_label = own_report.label if own_report else NO_LABEL

    # The form starts with the verdict, changed by what this member has reported before.
    shown = ShownVerdict(indexed.decision.relevant, indexed.decision.topics)
    relevant = shown.relevant if own_label.relevant is None else own_label.relevant
    topics = corrected_topics(shown.topics, own_label, visit.topics)

    return visit.page(
        "members/page.html",
        indexed=indexed,
        address=public_urls(workspace).of(page_url),
        explanation=explanation,
        reported=own_report,
        shown=shown,
        relevant=relevant,
        topics=topics,
        max_note=MAX_NOTE,
    )


@router.post("/report")
def report(
    visit: CurrentVisit,
    url: Text,
    relevant: OptionalFlag = None,
    topics: Texts = (),
    note: Text = "",
    shown: Annotated[Json[ShownVerdict] | None, Form()] = None,
) -> Response:
    """Report to the trainers where the member's answer differs from the verdict `shown`."""
    current = why(visit.workspace, _indexed_url(visit, url), words=0, nearest=0)
    if shown is None:
        shown = ShownVerdict(current.relevant, current.topics)

    earlier = member_reports(visit.workspace).find(current.url, visit.signed_in.name)
    difference = correction(visit.topics, shown, relevant, topics)
    report_verdict(
        visit.workspace,
        current.url,
        visit.signed_in.name,
        relevant=difference.relevant,
        also_topics=difference.also_topics,
        not_topics=difference.not_topics,
        note=note,
    )

    if earlier:
        notice = visit._("Thank you. A trainer will look at this report, in place of your last.")
    else:
        notice = visit._("Thank you. A trainer will look at your report.")
    address = public_urls(visit.workspace).of(current.url)
    return visit.redirect("/page", notice, url=address)


def _indexed_url(visit: Visit, url: str) -> str:
    """Return the URL under which the index holds a page.

    Trainers know imported documents by their paths, and members must not.
    """
    if visit.may("trainer"):
        return page_at(visit.workspace, url)
    return page_for_visitor(visit.workspace, url)
