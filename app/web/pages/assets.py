"""The static files, ours and the theme's, and the operator's logo."""

from pathlib import Path

from fastapi import HTTPException, Response
from starlette.staticfiles import StaticFiles

from pagesieve.app.web.access import ANYBODY, routes
from pagesieve.app.web.visit import CurrentVisit, Visit

router = routes(ANYBODY)

_KEEP_FOR_A_YEAR = "max-age=31536000, immutable"
_ASK_EACH_TIME = "no-cache"


@router.get("/static/{name:path}")
async def static_file(visit: CurrentVisit, name: str, v: str = "") -> Response:
    """Answer with a file. Browsers may keep it if its address has the checksum of its content."""
    path = visit.theme.static_file(name)
    has_checksum = v == visit.theme.version(name)
    return _file(visit, path, _KEEP_FOR_A_YEAR if has_checksum else _ASK_EACH_TIME)


@router.get("/logo")
async def logo(visit: CurrentVisit) -> Response:
    """Answer with the logo that the settings name, or else with the theme's or our own."""
    path = visit.theme.static_file("logo.svg")
    operators_logo = visit.workspace.settings.web.logo
    if operators_logo:
        path = visit.workspace.folder / operators_logo
    return _file(visit, path, "max-age=3600")


def _file(visit: Visit, path: Path | None, cache_control: str) -> Response:
    """Answer with the file, or with 304 if the browser has it already."""
    if not path:
        raise HTTPException(404)

    response = StaticFiles().file_response(path, path.stat(), visit.request.scope)
    response.headers["Cache-Control"] = cache_control
    return response
