"""Fetches one page for a person who waits, and says how pagesieve presents itself to servers."""

import time
from collections.abc import Callable
from importlib.metadata import version
from urllib.parse import unquote, urlsplit

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.robots import NAME
from pagesieve.indexer.extract.skip_reasons import UNTRUSTED
from pagesieve.indexer.http.client import (
    MAX_RESPONSE,
    TOO_LARGE,
    UNKNOWN_HOST,
    Answer,
    get,
)
from pagesieve.indexer.http.cookies import Cookies
from pagesieve.indexer.http.guarded_connection import Guard
from pagesieve.indexer.http.head import HEAD_TOO_LARGE, MAX_HEAD
from pagesieve.indexer.http.private_addresses import PRIVATE
from pagesieve.indexer.http.redirects import (
    REDIRECTS,
    is_named_like_check,
    redirect_target,
    refresh_target,
)
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.settings import Settings
from pagesieve.store.urls import page_id

MAX_REDIRECTS = 5
# For a URL that the operator has named. Browsers follow as many.
_MAX_NAMED_REDIRECTS = 20
SUBMITTED_SECONDS = 20
"""The time for a URL submitted on the web, with all its redirects."""


def user_agent(contact: str) -> str:
    """Return the User-Agent header, with the operator's contact if there is one."""
    agent = f"{NAME}/{version(NAME)}"
    if not contact:
        return agent
    on_one_line = " ".join(contact.split())
    return f"{agent} (+{on_one_line})"


def fetch(url: str, contact: str) -> Answer:
    """Fetch a URL that the operator has named."""
    headers = {"User-Agent": user_agent(contact)}

    def ask(address: str, cookie: dict[str, str]) -> Answer:
        return get(address, headers | cookie, guard=None, only_documents=False)

    _, answer = _follow(url, ask, _MAX_NAMED_REDIRECTS)
    if answer.status != 200:
        raise PagesieveError(
            "{url} answered {status} {reason}. Check the address.",
            url=url,
            status=answer.status,
            reason=answer.reason,
        )
    return answer


def fetch_submitted(url: str, settings: Settings) -> tuple[str, Answer]:
    """Fetch a URL that was submitted on the web, and guard every step.

    Returns the URL at which its redirects end, and the answer there.
    """
    headers = {"User-Agent": user_agent(settings.crawl.contact)}
    deadline = time.monotonic() + SUBMITTED_SECONDS

    def ask(address: str, cookie: dict[str, str]) -> Answer:
        guard = Guard(settings.web.private_hosts, seconds=deadline - time.monotonic())
        return get(address, headers | cookie, guard=guard, only_documents=True)

    address, answer = _follow(url, ask, MAX_REDIRECTS)
    if answer.status != 200:
        raise PagesieveError(
            "{url} answered {status}. Check the address.", url=url, status=answer.status
        )
    return page_id(address), answer


def _follow(
    url: str, ask: Callable[[str, dict[str, str]], Answer], limit: int
) -> tuple[str, Answer]:
    """Follow redirects and checks for cookies. Returns the last address and its answer."""
    cookies = Cookies()
    address = previous = url
    for _ in range(limit + 1):
        try:
            answer = ask(address, cookies.header(address))
        except Skipped as skipped:
            # A certificate is that of the server to which the redirects have led.
            failed_url = address if str(skipped) == UNTRUSTED else url
            raise _failure(failed_url, str(skipped)) from None
        has_new_cookie = cookies.take(address, answer.lines("Set-Cookie"))

        if answer.status in REDIRECTS and answer.headers.get("Location"):
            target = redirect_target(address, answer.status, answer.lines("Location"))
            if not target:
                raise _failure(url, PRIVATE)
        else:
            target = _check_by_refresh(address, answer, has_new_cookie)
            if not target:
                return address, answer

        is_check = has_new_cookie and is_named_like_check(urlsplit(address).path)
        if is_check and urlsplit(target).path == "/":  # It sends everybody to the home page.
            target = previous
        previous, address = address, target

    raise PagesieveError(
        "{url} redirects more than {limit} times. Check the address.", url=url, limit=limit
    )


def _check_by_refresh(address: str, answer: Answer, has_new_cookie: bool) -> str:
    """Return where a meta refresh leads, if it is a step of a check for cookies. Else ""."""
    target = refresh_target(address, answer.status, answer.lines("Refresh"), answer.body or b"")
    if has_new_cookie or not target:
        return target
    if target == address:
        return ""

    here = urlsplit(address)
    there = urlsplit(target)
    names_way_back = here.path in unquote(there.query)
    if names_way_back or is_named_like_check(here.path) or is_named_like_check(there.path):
        return target
    return ""


def _failure(url: str, reason: str) -> PagesieveError:
    """Word the reason why a request failed."""
    # One message for both, so that nobody learns which internal names exist.
    if reason in (PRIVATE, UNKNOWN_HOST):
        return PagesieveError(
            "{url} does not lead to a public website. Check the address.", url=url
        )
    if reason == TOO_LARGE:
        return PagesieveError(
            "{url} is larger than {limit} MiB, the limit for one page.",
            url=url,
            limit=MAX_RESPONSE >> 20,
        )
    if reason == HEAD_TOO_LARGE:
        return PagesieveError(
            "The headers of {url} are larger than {limit} KiB, the limit for one page.",
            url=url,
            limit=MAX_HEAD >> 10,
        )
    if reason == UNTRUSTED:
        return PagesieveError(
            "The certificate of {url} is not trusted, has expired, or is for another name."
            " If your own authority has issued it, name that in SSL_CERT_FILE.",
            url=url,
        )
    return PagesieveError("{url} did not answer. Check the address.", url=url)
