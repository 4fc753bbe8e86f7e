"""Keeps a form that came after its sign-in had expired, until its sender has signed in again.

It is never carried out. It only fills in the page that it was on, for the user to send once more.
"""

from collections.abc import Hashable
from urllib.parse import parse_qsl, unquote

from starlette.datastructures import FormData

from pagesieve.app.web.forms import typed_entries
from pagesieve.app.web.refusal import Refusal
from pagesieve.app.web.short_memory import ShortMemory
from pagesieve.app.web.visit import Visit
from pagesieve.store.accounts.credentials import new_secret

MAX_CHARACTERS = 1_000_000
"""The size of the largest form that is kept. A pasted list of 10,000 addresses fits."""

_SIZE_OF_A_FIELD = 100  # An empty field takes memory too.

_COOKIE = "unsent"
# Anybody can send a form, so the memory that they take is bounded.
_forms: ShortMemory[Refusal] = ShortMemory(seconds=3600, most_per_owner=5, most=50)


def comes_from_our_page(visit: Visit) -> bool:
    """Tell whether a form without a valid token was ours. No other site may fill in our forms."""
    headers = visit.request.headers
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] == "same-origin"

    # Over plain HTTP browsers send only Origin, which our referrer policy turns into "null".
    # But they send no cookie with another site's form.
    origin = headers.get("origin")
    if origin == "null":
        return bool(visit.cookies["session"])
    return origin is None or visit.full_url("/").startswith(f"{origin}/")


def not_sent_yet(visit: Visit) -> str:
    """Tell the user that the form which they see again still has to be sent."""
    message = visit._(
        "This form has not been sent yet, as it had expired. Check it, and send it again."
    )
    has_file = any(not isinstance(value, str) for value in visit.sent.values())
    if has_file:
        message += " " + visit._("Choose its file once more.")
    return message


def keep_unsent_form(visit: Visit) -> None:
    """Keep the form of this request for this browser."""
    action = visit.request.scope["path"]
    entries = typed_entries(visit.sent)
    message = not_sent_yet(visit)

    size = 0
    for name, value in entries.multi_items():
        size += len(name) + len(str(value)) + _SIZE_OF_A_FIELD
    if size > MAX_CHARACTERS:
        action = ""
        entries = FormData()
        message = visit._("This form has not been sent, and was too long to keep. Fill it in anew.")

    visit.cookies[_COOKIE] = visit.cookies[_COOKIE] or new_secret()
    refusal = Refusal(action=action, typed=entries, message=message, status=200, is_unsent=True)
    _forms.keep(visit.cookies[_COOKIE], _page_key(visit.here), refusal)


def unsent_form(visit: Visit, page: str) -> Refusal | None:
    """Return the form that this browser has left unsent on a page."""
    return _forms.find(visit.cookies[_COOKIE], _page_key(page))


def unsent_form_to_show(visit: Visit) -> Refusal | None:
    """Return the form that this user had to leave on this page in order to sign in."""
    if visit.changes_something or not visit.cookies[_COOKIE]:
        return None

    unsent = unsent_form(visit, visit.here)
    if not unsent or not visit.user:
        return None

    # On a shared computer, somebody else may be the next to sign in.
    sender = unsent.typed.get("sender")
    return None if sender and sender != visit.user.name else unsent


def forget_unsent_form(visit: Visit) -> None:
    _forms.forget(visit.cookies[_COOKIE], _page_key(visit.here))


def _page_key(page: str) -> Hashable:
    """Return a short value that is the same for every spelling of a page's address."""
    path, _, query = page.partition("?")
    return hash((unquote(path), *parse_qsl(query)))
