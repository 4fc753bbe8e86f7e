"""Checked pages that wait to be stored or discarded.

They are only in memory, so a discarded one leaves nothing.
"""

import secrets
import threading
from dataclasses import dataclass, field

from pagesieve.app.actions.index.check_page import CheckedPage, StoredPage
from pagesieve.app.web.short_memory import ShortMemory
from pagesieve.store.accounts.users import User


@dataclass(slots=True)
class Draft:
    """A checked page. It remembers what became of it, for a double click or another tab."""

    url: str
    checked: CheckedPage | None
    """None once it is discarded."""
    stored: StoredPage | None = None
    stored_with: tuple[bool | None, tuple[str, ...]] | None = None
    """The relevance and the topics that were sent."""
    deciding: threading.Lock = field(default_factory=threading.Lock)


_drafts: ShortMemory[Draft] = ShortMemory(seconds=3600, most_per_owner=10, most=1000)


def add_draft(user: User, checked: CheckedPage) -> str:
    """Keep a checked page for a while, and return its key, which cannot be guessed."""
    key = secrets.token_hex(16)
    _drafts.keep(user.id, key, Draft(checked.page.url, checked))
    return key


def find_draft(user: User, key: str) -> Draft | None:
    """Return a draft, unless it is somebody else's or has expired."""
    return _drafts.find(user.id, key)
