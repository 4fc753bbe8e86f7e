"""The words that no new dictionary or model may use."""

from fastapi import Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text, Texts
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import PagesieveError

router = routes("trainer", "/training/blacklist")


@router.get("")
def show_blacklist(visit: CurrentVisit) -> Response:
    words = pagesieve.get_blacklist(visit.workspace)
    return visit.page("advanced/blacklist.html", words=words)


@router.post("")
def block_words(visit: CurrentVisit, words: Text) -> Response:
    blocked = pagesieve.block_words(visit.workspace, words)
    notice = visit._("These words were blocked already.")
    if blocked:
        notice = visit._("Blocked: %(words)s", words=", ".join(blocked))
    return visit.redirect("/training/blacklist", notice)


@router.post("/remove")
def unblock_words(visit: CurrentVisit, freed: Texts = ()) -> Response:
    if not freed:
        raise PagesieveError(visit._("Tick the words that you want to unblock."))

    unblocked = pagesieve.unblock_words(visit.workspace, freed)
    notice = visit._("No longer blocked: %(words)s", words=", ".join(unblocked))
    return visit.redirect("/training/blacklist", notice)
