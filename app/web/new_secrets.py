"""Remembers a new token or link for a short time, so that its page can be reloaded.

The database has only a digest. The secret is in memory, and only for the session that made it.
"""

from pagesieve.app.web.short_memory import ShortMemory
from pagesieve.app.web.visit import Visit
from pagesieve.store.accounts.credentials import Credentials, Kind

MINUTES = 10

_secrets: ShortMemory[str] = ShortMemory(seconds=60 * MINUTES, most_per_owner=50, most=1000)


def keep_secret(visit: Visit, kind: Kind, name: str, secret: str) -> None:
    """Remember a secret by the name of its token, or of the user whose link it is."""
    _secrets.keep(visit.cookies["session"], (kind, name), secret)


def new_secret_of(visit: Visit, kind: Kind, name: str) -> str | None:
    """Return the secret that this session has just made under this name, if it still works."""
    secret = _secrets.find(visit.cookies["session"], (kind, name))
    if secret and Credentials(visit.workspace.database, kind).find(secret):
        return secret
    return None
