"""The API about the service itself: its health, and the OpenAPI document."""

from typing import Any, Literal

from pydantic import BaseModel

from pagesieve.app.web.access import ANYBODY, routes
from pagesieve.app.web.api_docs.openapi import openapi_document
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import NotFound
from pagesieve.store.solr.session import SolrDown

for_anybody = routes(ANYBODY, "/api", in_api=True)
for_members = routes("member", "/api")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@for_anybody.get("/health")
def health(visit: CurrentVisit) -> Health:
    """200 while the index answers, else 503."""
    try:
        visit.workspace.index().count()
    except NotFound as error:
        raise SolrDown(error.message) from None
    return Health()


@for_members.get("/openapi.json")
def openapi(visit: CurrentVisit) -> dict[str, Any]:
    return openapi_document(visit.request.app, visit.workspace.settings.web)
