"""What the portal is called."""

import textwrap
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagesieve.app.web.visit import Visit

_MAX_SHORT_NAME = 16
"""OpenSearch allows a short name so many characters."""


def portal_name(visit: "Visit") -> str:
    """Return the name in the settings, or else ours in the visitor's language."""
    return visit.workspace.settings.web.name.strip() or visit._("Environmental portal")


def short_name(name: str) -> str:
    """Keep as many words of a name as a browser's list of search engines takes."""
    return textwrap.wrap(name, _MAX_SHORT_NAME)[0]
