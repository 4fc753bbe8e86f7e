"""Who may use which route. Every route is made by `routes`, and so has a rule."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Any, ClassVar

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from pagesieve.app.web.error_pages import answer_failure
from pagesieve.app.web.failures import ExpiredForm
from pagesieve.app.web.unsent_forms import forget_unsent_form, unsent_form_to_show
from pagesieve.app.web.visit import Visit
from pagesieve.store.accounts.users import ROLES

MAX_BODY = 8 * 1024 * 1024
"""The most bytes that a request may carry. The error page for a larger one names this limit."""
_MAX_FIELDS = 20_000
"""A form may have a tick box for every site or term."""
_MAX_FIELD_OF_A_STRANGER = 2 * 1024 * 1024
"""Decoding a field can take 80 times its size in memory, and all requests wait meanwhile."""

ANYBODY = "anybody"
VISITOR = "visitor"
"""Anybody or, where the portal is closed, members."""


def routes(rule: str, prefix: str = "", in_api: bool = False) -> APIRouter:
    """Make a router for ANYBODY, for a VISITOR, or for a role and those above it.

    With `in_api`, its routes are listed in the OpenAPI document.
    """
    assert rule in (ANYBODY, VISITOR, *ROLES)

    class RouteWithRule(GuardedRoute):
        access_rule = rule

    return APIRouter(prefix=prefix, route_class=RouteWithRule, include_in_schema=in_api)


def require(visit: Visit, rule: str) -> None:
    """Refuse the request unless its sender meets the rule."""
    if rule == ANYBODY:
        return
    if rule == VISITOR and visit.workspace.settings.web.public:
        return

    lowest_role = ROLES[0] if rule == VISITOR else rule
    if not visit.may(lowest_role):
        raise HTTPException(403 if visit.user else 401)


class GuardedRoute(APIRoute):
    """A route that checks a request before its handler runs, and answers every failure."""

    access_rule: ClassVar[str]

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guard(request: Request) -> Response:
            visit = Visit(
                request=request,
                workspace=request.app.state.workspace,
                refusal=request.scope.get("refusal"),
            )
            request.scope["visit"] = visit

            try:
                await _admit(visit, self.access_rule)
                unsent = unsent_form_to_show(visit)
                visit.refusal = visit.refusal or unsent

                response = await handle(request)
                if unsent:
                    forget_unsent_form(visit)
                return visit.cookies.put_on(response)
            except ClientDisconnect:  # Nobody is left to answer, and it is no fault to log.
                return Response(status_code=400)
            except Exception as error:
                return await answer_failure(visit, error)

        return guard


async def _admit(visit: Visit, rule: str) -> None:
    """Read the request's form, so that a refusal can give it back, and check its sender."""
    _require_small_body(visit.request)
    if visit.changes_something and not visit.is_api:
        field_size = MAX_BODY if visit.user else _MAX_FIELD_OF_A_STRANGER
        visit.sent = await visit.request.form(max_fields=_MAX_FIELDS, max_part_size=field_size)

    require(visit, rule)
    # A browser sends cookies by itself, on another site's behalf too, but no token.
    if visit.changes_something and not visit.bearer:
        _require_own_form(visit)


def _require_small_body(request: Request) -> None:
    """Refuse a body that is too large, or that does not state its size in advance."""
    if "transfer-encoding" in request.headers:
        raise HTTPException(411)

    size = int(request.headers.get("content-length", 0))
    if size > MAX_BODY:
        raise HTTPException(413)


def _require_own_form(visit: Visit) -> None:
    """Refuse a change that no page of ours has asked for (cross-site request forgery)."""
    sent: object
    if visit.is_api:
        sent = visit.request.headers.get("x-csrf-token", "")
    else:
        sent = visit.sent.get("csrf")

    expected = visit.csrf
    if not expected or not isinstance(sent, str):
        raise ExpiredForm
    if not hmac.compare_digest(sent.encode(), expected.encode()):
        raise ExpiredForm
