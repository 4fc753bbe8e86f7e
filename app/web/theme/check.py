"""Tries a theme's templates before the server starts, so that no visitor meets a broken one."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from fastapi import FastAPI, Request
from jinja2 import Environment, TemplateNotFound, TemplateSyntaxError, nodes
from jinja2.meta import find_referenced_templates

from pagesieve.app.web.languages import LANGUAGES
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.search.result_page import ResultPage
from pagesieve.app.web.templating import OUR_TEMPLATES, templates
from pagesieve.app.web.theme.theme import Theme
from pagesieve.app.web.visit import Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.solr.search.result import Hit, SearchResult

_SAMPLE_HIT = Hit(
    url="https://www.example.org/",
    site="example",
    title="Example",
    snippet="Example",
    highlights=(),
    relevance=1.0,
    relevant=True,
    topics=(),
    date=datetime(2024, 1, 1, tzinfo=UTC),
)
_SAMPLE_RESULT = SearchResult(total=1, hits=(_SAMPLE_HIT,), topics={}, sites={"example": 1})
_TAKE_A_STATIC_FILE = (
    nodes.Name("asset", "load"),
    nodes.Getattr(nodes.Name("ui", "load"), "style", "load"),
    nodes.Getattr(nodes.Name("ui", "load"), "script", "load"),
)


def check_theme(app: FastAPI) -> None:
    """Compile each of the theme's templates, and render the portal's pages with a sample hit."""
    theme: Theme = app.state.theme
    if not theme.folder or not theme.templates:
        return

    folder = theme.folder / "templates"
    settings = app.state.workspace.settings.web
    environment = templates(settings.language, settings.zone, theme)
    for name, source in theme.templates:
        with _reporting_faults(folder, name):
            environment.get_template(name)
            _check_references(environment, name, source)
            _check_static_files(theme, environment.parse(source))

    for language in LANGUAGES:
        visit = _sample_visit(app, language)
        result_page = ResultPage(visit, SearchParams(q="example"), _SAMPLE_RESULT, index=None)
        with _reporting_faults(folder):
            visit.page("portal/start.html", result_page=result_page)
            visit.page("portal/results.html", result_page=result_page)
            visit.page("failure.html", code=404, message="")


def _check_references(environment: Environment, name: str, source: str) -> None:
    """Raise if a template extends, includes or imports itself, or one that does not exist."""
    for other in find_referenced_templates(environment.parse(source)):
        if other == name:
            raise PagesieveError(
                "it refers to itself; to extend the one that it replaces, write {name!r}",
                name=f"{OUR_TEMPLATES}/{name}",
            )
        if other:  # It is None if the name is worked out while rendering.
            environment.get_template(other)


def _check_static_files(theme: Theme, template: nodes.Template) -> None:
    """Raise if a template names a static file that does not exist."""
    for call in template.find_all(nodes.Call):
        if call.node not in _TAKE_A_STATIC_FILE:
            continue
        for name in call.args:
            if isinstance(name, nodes.Const) and not theme.static_file(str(name.value)):
                raise PagesieveError("there is no file {name!r}", name=f"static/{name.value}")


def _sample_visit(app: FastAPI, language: str) -> Visit:
    scope = {
        "type": "http",
        "app": app,
        "method": "GET",
        "path": "/",
        "query_string": f"lang={language}".encode(),
        "headers": [(b"host", b"localhost")],
    }
    return Visit(Request(scope), app.state.workspace)


@contextmanager
def _reporting_faults(folder: Path, name: str = "") -> Iterator[None]:
    """Turn whatever a template raises into one line, with its file and line if they are known."""
    try:
        yield
    except Exception as error:
        place = str(folder / name)
        # Jinja puts the lines of templates into the traceback.
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).is_relative_to(folder):
                place = f"{frame.filename}:{frame.lineno}"
        raise PagesieveError(
            "The theme is broken at {place}: {cause}.", place=place, cause=_cause(error)
        ) from None


def _cause(error: Exception) -> str | Message:
    if isinstance(error, PagesieveError):
        return error.message
    if isinstance(error, TemplateNotFound):
        return Message("there is no template {name!r}", name=error.name)

    text = error.message if isinstance(error, TemplateSyntaxError) else error
    return str(text).partition("\n")[0].rstrip(".")
