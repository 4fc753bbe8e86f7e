"""Checking a page by its URL, and then storing or discarding it."""

import json
from urllib.parse import quote

from fastapi import Response

from pagesieve.app.actions.index.check_page import StoredPage, check_page, is_stored, store_page
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import OptionalFlag, Text, Texts
from pagesieve.app.web.pages.members.drafts import Draft, add_draft, find_draft
from pagesieve.app.web.visit import CurrentVisit, Visit

router = routes("member", "/check")


@router.get("")
def check_form(visit: CurrentVisit, url: str = "") -> Response:
    return visit.page("members/check.html", url=url, bookmarklet=_bookmarklet(visit))


@router.post("")
def check(visit: CurrentVisit, url: Text) -> Response:
    """Fetch and judge a page, and keep it as a draft."""
    checked = check_page(visit.workspace, url)
    key = add_draft(visit.signed_in, checked)
    return visit.redirect(f"/check/{key}")


@router.get("/{key}")
def show_draft(visit: CurrentVisit, key: str) -> Response:
    draft = find_draft(visit.signed_in, key)
    if not draft or not draft.checked:
        return _check_is_over(visit, draft)
    if draft.stored:
        return _show_stored(visit, draft, visit._("The page is already stored."))
    return visit.page("members/checked.html", key=key, checked=draft.checked)


@router.post("/{key}/store")
def store_draft(
    visit: CurrentVisit,
    key: str,
    relevant: OptionalFlag = None,
    topics: Texts = (),
) -> Response:
    """Store a checked page. Sending the same form again, as a double click does, is harmless."""
    draft = find_draft(visit.signed_in, key)
    if not draft:
        return _check_is_over(visit, draft)

    answer = (relevant, topics)
    with draft.deciding:
        if not draft.checked:
            return _check_is_over(visit, draft)
        if not draft.stored:
            draft.stored = store_page(
                visit.workspace,
                draft.checked,
                visit.signed_in,
                relevant=relevant,
                topics=topics,
            )
            draft.stored_with = answer

    if draft.stored_with != answer:
        notice = visit._(
            "The page was already stored, with other answers. These were not saved."
            " You can report a wrong verdict below."
        )
        return _show_stored(visit, draft, notice)
    return _show_stored(visit, draft, _stored_notice(visit, draft.stored))


@router.post("/{key}/discard")
def discard_draft(visit: CurrentVisit, key: str) -> Response:
    """Forget a checked page. That takes nothing out of the index."""
    draft = find_draft(visit.signed_in, key)
    if not draft:
        return _check_is_over(visit, draft)

    with draft.deciding:
        if not draft.stored:
            draft.checked = None

    if draft.stored or is_stored(visit.workspace, draft.url):
        notice = visit._("The page is already stored. Discarding the check does not take it out.")
        return _show_stored(visit, draft, notice)
    return visit.redirect("/check", visit._("The page is discarded. Nothing was stored."))


def _bookmarklet(visit: Visit) -> str:
    """Make a bookmark that opens the form with the address of the page that the user is on."""
    form_url = json.dumps(visit.full_url("/check"))
    script = f"void(location.href={form_url}+'?url='+encodeURIComponent(location.href))"
    return "javascript:" + quote(script, safe="():/=+?")


def _stored_notice(visit: Visit, stored: StoredPage) -> str:
    """Say what became of the page and of the user's correction, and where the page shows."""
    if stored.pinned:
        sentences = [visit._("The page is stored with your correction.")]
    else:
        sentences = [visit._("The page is stored.")]

    if stored.keeps_crawled_text:
        sentences.append(visit._("It keeps the text of the last crawl."))
    if stored.reported:
        sentences.append(visit._("Your correction has gone to the trainers as a report."))

    if stored.relevant:
        sentences.append(visit._("It can be found now."))
    else:
        sentence = visit._(
            "It does not count as relevant, so visitors find it only when they search all pages."
        )
        sentences.append(sentence)
    return " ".join(sentences)


def _show_stored(visit: Visit, draft: Draft, notice: str) -> Response:
    """Go to the stored page, unless an operator has taken it out meanwhile."""
    if not is_stored(visit.workspace, draft.url):
        notice = visit._("The page was stored, but has since left the index.")
    return visit.redirect("/page", notice, url=draft.url)


def _check_is_over(visit: Visit, draft: Draft | None) -> Response:
    """Answer for a draft that was discarded or, if there is none, has expired."""
    return visit.page("members/expired.html", status=404, draft=draft)
