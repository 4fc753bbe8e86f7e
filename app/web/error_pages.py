"""Turns whatever goes wrong in a request into a plain answer."""

from urllib.parse import unquote

from fastapi import Response
from fastapi.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from pagesieve.app.web.failures import ExpiredForm, Failure, explain
from pagesieve.app.web.forms import typed_entries
from pagesieve.app.web.refusal import Refusal
from pagesieve.app.web.unsent_forms import comes_from_our_page, keep_unsent_form, not_sent_yet
from pagesieve.app.web.visit import Visit

_CONNECTION_KEYS = ("type", "asgi", "http_version", "scheme", "server", "client", "headers")
"""The parts of an ASGI scope that stay the same when another page is asked for."""


async def answer_failure(visit: Visit, error: Exception) -> Response:
    """Answer with JSON in the API, else with the sign-in page, the form again or an error page."""
    response = _answer(visit, error)
    return visit.cookies.put_on(response)


def _answer(visit: Visit, error: Exception) -> Response:
    failure = explain(visit, error)
    if visit.is_api:
        headers = {"WWW-Authenticate": "Bearer"} if failure.status == 401 else None
        return JSONResponse({"error": failure.message}, failure.status, headers)

    has_form = "back" in visit.sent
    if failure.status == 401:
        if has_form and comes_from_our_page(visit):
            keep_unsent_form(visit)
        return visit.redirect(visit.sign_in_path)

    if has_form and isinstance(error, ExpiredForm) and comes_from_our_page(visit):
        if visit.request.scope["path"] == "/sign-out" and not visit.user:
            return visit.redirect(visit.here, visit._("You are signed out."))
        return _form_again(visit, Failure(failure.status, not_sent_yet(visit)), is_unsent=True)
    if has_form and failure.status != 403:
        return _form_again(visit, failure)
    return _error_page(visit, failure)


def _form_again(visit: Visit, failure: Failure, is_unsent: bool = False) -> Response:
    refusal = Refusal(
        action=visit.request.scope["path"],
        typed=typed_entries(visit.sent),
        message=failure.message,
        status=failure.status,
        invalid=failure.invalid,
        is_unsent=is_unsent,
    )
    return _FormAgain(visit.url(visit.here), refusal)


def _error_page(visit: Visit, failure: Failure) -> Response:
    """Show the message. If an outage hit a form and then its page, offer to send it again."""
    refusal = visit.refusal
    visit.refusal = None
    waiting_form = refusal if refusal and refusal.status == failure.status == 503 else None
    return visit.page(
        "failure.html",
        failure.status,
        code=failure.status,
        message=failure.message,
        waiting_form=waiting_form,
    )


class _FormAgain(Response):
    """Answers with the page that a refused form was on.

    It sends the application a GET request for that page, with the refusal in its scope. So the
    page shows the message and keeps what was typed, and no handler has to provide for that.
    """

    def __init__(self, page: str, refusal: Refusal) -> None:
        super().__init__()
        self._page = page
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, _, query = self._page.partition("?")
        connection = {key: scope.get(key) for key in _CONNECTION_KEYS}
        page_scope = {
            **connection,
            "method": "GET",
            "path": unquote(path),
            "query_string": query.encode(),
            "refusal": self._refusal,
        }
        await scope["app"](page_scope, receive, send)
