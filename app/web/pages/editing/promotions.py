"""The editors' list of promoted pages."""

from fastapi import Response

import pagesieve
from pagesieve.app.actions.editing.promotions import find_promotions
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import OptionalCount, Text
from pagesieve.app.web.visit import CurrentVisit

_PATH = "/editing/promoted"
_PROMOTIONS_SHOWN = 100

router = routes("trainer", _PATH)


@router.get("")
def list_promotions(visit: CurrentVisit, find: str = "", words: str = "") -> Response:
    """List the promotions whose words or URLs contain `find`. The form starts with `words`."""
    return visit.page(
        "editing/promotions.html",
        promotions=find_promotions(visit.workspace, find, _PROMOTIONS_SHOWN),
        total=len(visit.workspace.promotions.all()),
        find=find,
        words=words,
    )


@router.post("")
def promote(
    visit: CurrentVisit, words: Text, url: Text, position: OptionalCount = None
) -> Response:
    """Promote a page or give it another place, and show the list for those words."""
    promotion = pagesieve.promote(visit.workspace, words, [url], position=position)
    notice = visit._("The pages for “%(words)s” are saved.", words=promotion.words)

    not_relevant = [page for page in promotion.pages if page.state == "not relevant"]
    if not_relevant:
        notice += " " + visit._(
            "The usual search leaves out those that are not relevant (%(count)s of %(total)s)."
            " Label them as relevant to have them shown.",
            count=len(not_relevant),
            total=len(promotion.pages),
        )
    return visit.redirect(_PATH, notice, find=promotion.words)


@router.post("/remove")
def remove_promotion(visit: CurrentVisit, words: Text, url: Text, find: Text = "") -> Response:
    [removed] = pagesieve.remove_promotion(visit.workspace, words, [url])
    return visit.redirect(_PATH, visit._("No longer promoted: %(url)s", url=removed), find=find)
