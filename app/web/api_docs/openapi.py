"""The OpenAPI document."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import iter_route_contexts

from pagesieve.app.web.access import ANYBODY, VISITOR, GuardedRoute
from pagesieve.store.accounts.users import ROLES
from pagesieve.store.settings import WebSettings

ROLE = "x-role"
"""The key under which an operation names the lowest role that may call it, if it needs one."""

_ERROR_SCHEMA = {
    "type": "object",
    "properties": {"error": {"type": "string"}},
    "required": ["error"],
}
_ERROR_RESPONSE = {
    "description": "A failure, with one line on its cause.",
    "content": {"application/json": {"schema": _ERROR_SCHEMA}},
}


def openapi_document(app: FastAPI, settings: WebSettings) -> dict[str, Any]:
    """Make FastAPI's document, corrected for our own errors and access rules."""
    document = get_openapi(
        title=app.title,
        version=app.version,
        routes=app.routes,
        servers=[{"url": settings.prefix or "/"}],
    )
    _describe_errors(document)
    _describe_tokens(document, _lowest_roles(app, settings))
    return document


def _lowest_roles(app: FastAPI, settings: WebSettings) -> dict[tuple[str | None, str], str]:
    """Find the role that each path and method needs. It is empty where anybody may ask."""
    roles_of_rules = {ANYBODY: "", VISITOR: "" if settings.public else ROLES[0]}
    roles = {}
    for route in iter_route_contexts(app.routes):
        assert isinstance(route.original_route, GuardedRoute)
        rule = route.original_route.access_rule
        for method in route.methods or ():
            roles[route.path_format, method.lower()] = roles_of_rules.get(rule, rule)
    return roles


def _describe_errors(document: dict[str, Any]) -> None:
    """Put our one kind of error in place of FastAPI's 422, which is never sent."""
    for operations in document["paths"].values():
        for operation in operations.values():
            responses = operation["responses"]
            responses.pop("422", None)
            responses["default"] = _ERROR_RESPONSE

    schemas = document["components"]["schemas"]
    schemas.pop("HTTPValidationError", None)
    schemas.pop("ValidationError", None)


def _describe_tokens(document: dict[str, Any], roles: dict[tuple[str | None, str], str]) -> None:
    """Say which operations need a bearer token, and of which role."""
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            operation["security"] = []
            if role := roles[path, method]:
                operation["security"] = [{"token": []}]
                operation[ROLE] = role

    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
