"""How the relevant passage of a hit reads on the portal and in feeds."""

from pagesieve.app.web.visit import Visit
from pagesieve.plugin.text.passages import PassageName


def passage_text(visit: Visit, passage: PassageName) -> str:
    """Write a passage's title as plain text, with its page if it has one."""
    if passage.pdf_page is None:
        return passage.title
    return visit._("%(title)s (page %(page)s)", title=passage.title, page=passage.pdf_page)
