"""Chooses the status and the words for whatever goes wrong in a request."""

import logging
import sqlite3
from http import HTTPStatus
from typing import NamedTuple

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from pagesieve.app.web.invalid_entries import InvalidEntry
from pagesieve.app.web.translation import translate
from pagesieve.app.web.visit import Visit
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.store.accounts.sign_in_limit import TooManyAttempts
from pagesieve.store.solr.credentials import without_passwords
from pagesieve.store.solr.session import SolrDown, SolrError

_ADVICE_FOR_PROGRAMS = {
    403: "The user's role does not allow this. An administrator can change it.",
    411: "The request does not state its size. Send it with a Content-Length.",
    413: "The request has more than 8 MiB, the limit. Send less at once.",
}

_log = logging.getLogger("pagesieve.web")


class ExpiredForm(HTTPException):
    """A request lacks its CSRF token, or has that of an earlier session."""

    def __init__(self) -> None:
        super().__init__(403)


class Failure(NamedTuple):
    status: int
    message: str
    invalid: tuple[InvalidEntry, ...] = ()


def explain(visit: Visit, error: Exception) -> Failure:
    """Choose the status and the message for an error.

    What the operator needs goes into the log. Visitors learn nothing about the server.
    """
    if isinstance(error, SolrError | sqlite3.OperationalError | OSError):
        _log.error("%s", error)
        return _explain_outage(visit, error)
    if isinstance(error, PagesieveError):
        return _explain_user_error(visit, error)
    if isinstance(error, RequestValidationError):
        return _explain_invalid_entries(visit, error)
    if isinstance(error, HTTPException):
        return _explain_http_error(visit, error)

    _log.error("%s failed.", visit.request.scope["path"], exc_info=error)
    return Failure(500, visit._("Something went wrong on our side. Please try again later."))


def _explain_outage(visit: Visit, error: Exception) -> Failure:
    """Give the cause and the remedy to those who can mend Solr, and to nobody else."""
    if isinstance(error, SolrError) and not visit.is_api and visit.may("operator"):
        cause = without_passwords(translate(error.message, visit.language))
        return Failure(503, f"{cause} {_solr_remedy(visit, error)}".strip())

    message = visit._("The service is not available at the moment. Please try again later.")
    return Failure(503, message)


def _solr_remedy(visit: Visit, error: SolrError) -> str:
    """Say what to do on the server. An error's own advice on commands is not translated."""
    is_down = isinstance(error, SolrDown)
    if visit.workspace.named_solr:
        if not is_down:
            return ""
        return visit._(
            "pagesieve does not start this Solr. Start it on its server, or correct its address"
            " (solr in pagesieve.toml, or --solr) and restart the portal."
        )

    if is_down:
        return visit._("Run “pagesieve solr start” on the server, in the folder of the workspace.")
    return visit._(
        "If this lasts, check the free space on the server. Then run “pagesieve solr stop”"
        " and “pagesieve solr start” in the folder of the workspace."
    )


def _explain_user_error(visit: Visit, error: PagesieveError) -> Failure:
    """Pass on an error that is meant for users."""
    if isinstance(error, TooManyAttempts):
        status = 429
    elif isinstance(error, NotFound) and visit.request.path_params:
        status = 404  # The address names something. A wrong name in a form is a bad request.
    else:
        status = 400

    if visit.is_api:
        return Failure(status, str(error))
    return Failure(status, translate(error.message, visit.language))


def _explain_invalid_entries(visit: Visit, error: RequestValidationError) -> Failure:
    """Explain what FastAPI could not read. Only programs get the name of a parameter."""
    problems = error.errors()
    places = {problem["loc"][0] for problem in problems}
    if "path" in places:
        return _explain_http_error(visit, HTTPException(404))

    invalid = tuple(InvalidEntry.from_error(problem) for problem in problems)
    if visit.is_api:
        return Failure(400, f"{invalid[0].name}: {problems[0]['msg']}.")
    if "query" in places:
        message = visit._("This address is incomplete or damaged. Check the link that led here.")
        return Failure(400, message)

    # The form's page replaces this with advice on each field that it shows.
    message = visit._("Something in the form is missing or wrong. Check it, and send it again.")
    return Failure(400, message, invalid)


def _explain_http_error(visit: Visit, error: HTTPException) -> Failure:
    """Put a bare status into words."""
    status = error.status_code
    if visit.is_api and status in _ADVICE_FOR_PROGRAMS:
        message = _ADVICE_FOR_PROGRAMS[status]
    elif visit.is_api:
        message = f"{HTTPStatus(status).phrase}."
    elif isinstance(error, ExpiredForm):
        message = visit._("The form has expired. Go back, reload the page and send it again.")
    elif status == 403:
        message = visit._("Your role does not allow this. An administrator can change it.")
    elif status == 413:
        message = visit._("That is more than 8 MiB, the limit. Go back, and split the file.")
    elif status in (400, 411):
        message = visit._("The form could not be read. Go back, and send less at once.")
    else:
        message = visit._("There is no page at this address.")
    return Failure(status, message)
