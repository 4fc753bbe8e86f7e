"""One request as every handler sees it: who asks, in which language, and the ways to answer."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.datastructures import FormData

from pagesieve.app.actions.jobs import start_job
from pagesieve.app.web.cookies import Cookies
from pagesieve.app.web.invalid_entries import advice_on_entries
from pagesieve.app.web.languages import LANGUAGES, preferred_language, translations
from pagesieve.app.web.refusal import Refusal
from pagesieve.app.web.templating import templates
from pagesieve.app.web.theme.theme import Theme
from pagesieve.store.accounts.credentials import Credentials
from pagesieve.store.accounts.users import User
from pagesieve.store.jobs import Job
from pagesieve.store.labels.topics import Topics
from pagesieve.store.workspace import Workspace

_MAX_NOTICE = 600
"""The most characters of a notice, which travels to the next page in a cookie."""


@dataclass
class Visit:
    """One request. Handlers get it as a `CurrentVisit`, and templates as `visit`."""

    request: Request
    workspace: Workspace
    refusal: Refusal | None = None
    """Set when this page is shown again because one of its forms was refused."""
    typed: FormData | None = None
    """While a template writes the refused form: what was typed into it."""
    sent: FormData = field(default_factory=FormData)
    """The form that came with this request."""

    # The request

    @cached_property
    def cookies(self) -> Cookies:
        return Cookies(self.request, self.workspace)

    @property
    def is_api(self) -> bool:
        """Whether the address is for programs, which send tokens and get errors as JSON."""
        path: str = self.request.scope["path"]
        return path.startswith("/api/") or path == "/metrics"

    @property
    def changes_something(self) -> bool:
        return self.request.method not in ("GET", "HEAD")

    @property
    def query_string(self) -> str:
        """The query as it was sent."""
        sent: bytes = self.request.scope["query_string"]
        return sent.decode(errors="replace")

    # Who asks

    @property
    def bearer(self) -> str:
        """The API token, if any. Tokens count only in the API, so that one cannot make another."""
        header = self.request.headers.get("authorization", "")
        scheme, _, token = header.partition(" ")
        if self.is_api and scheme.lower() == "bearer":
            return token.strip()
        return ""

    @cached_property
    def user(self) -> User | None:
        """The owner of the token or, without a token, of the session."""
        token = self.bearer
        secret = token or self.cookies["session"]
        if not secret:
            return None

        credentials = Credentials(self.workspace.database, "token" if token else "session")
        credential = credentials.find(secret)
        return credential.user if credential else None

    @property
    def signed_in(self) -> User:
        """The user, on a route that needs a role."""
        assert self.user
        return self.user

    def may(self, role: str) -> bool:
        """Tell whether somebody is signed in with this role or a higher one."""
        return self.user is not None and self.user.may(role)

    @property
    def csrf(self) -> str:
        """The value that a form must send back.

        Only a page of ours can know it, as it follows from the session's cookie.
        """
        session = self.cookies["session"]
        if not session:
            return ""
        return hashlib.sha256(f"form {session}".encode()).hexdigest()

    # The visitor's language

    @cached_property
    def language(self) -> str:
        """The language that the visitor chose, else the browser's, else that of the settings."""
        just_chosen = self.request.query_params.get("lang", "")
        if just_chosen in LANGUAGES:
            self.cookies["language"] = just_chosen

        chosen = self.cookies["language"]
        if chosen in LANGUAGES:
            return chosen

        header = self.request.headers.get("accept-language", "")
        return preferred_language(header) or self.workspace.settings.web.language

    def _(self, text: str, **values: object) -> str:
        """Translate a text into the visitor's language, and fill in its %(name)s."""
        return translations(self.language).gettext(text) % values

    # Names for templates

    @cached_property
    def topics(self) -> Topics:
        return self.workspace.topics()

    def topic_name(self, id: str) -> str:
        """Name a topic in the visitor's language, even one that was merged or deleted."""
        return self.topics.named(id).name(self.language)

    @property
    def topic_names(self) -> list[tuple[str, str]]:
        """The id and the name of each topic, in the order of the alphabet."""
        ids = self.topics.sorted_by_name(self.topics.by_id, self.language)
        return [(id, self.topic_name(id)) for id in ids]

    @property
    def set_names(self) -> list[str]:
        """The names of the sets in the index that is served."""
        index_name = self.workspace.index_name
        sets = self.workspace.sets.all()
        return [page_set.name for page_set in sets if page_set.index == index_name]

    # Addresses

    def url(self, path: str, **query: object) -> str:
        """Return the address of one of our pages, under the path prefix.

        Empty values are left out of the query, and a list repeats its parameter.
        """
        parameters: dict[str, object] = {}
        for name, value in query.items():
            if isinstance(value, bool):
                parameters[name] = "true" if value else "false"
            elif value not in (None, ""):
                parameters[name] = value

        prefix = self.workspace.settings.web.prefix
        separator = "&" if "?" in path else "?"
        encoded = urlencode(parameters, doseq=True)
        return f"{prefix}{path}{separator}{encoded}".rstrip("?&")

    def full_url(self, path: str, **query: object) -> str:
        """Return an address with scheme and host, for feeds and for links that are passed on."""
        base_url = self.workspace.settings.web.url or str(self.request.base_url)
        origin = urlsplit(base_url)
        address = self.url(path, **query)
        return f"{origin.scheme}://{origin.netloc}{address}"

    @cached_property
    def here(self) -> str:
        """This page's path and query, without the prefix and the choice of a language.

        No link leads to the answer to a form, so there it is the page that the form was on.
        """
        if self.changes_something:
            form_page = self.sent.get("back")
            return own_path(form_page) if isinstance(form_page, str) else "/"

        path = quote(self.request.scope["path"])
        parameters = self.request.query_params.multi_items()
        query = urlencode([(name, value) for name, value in parameters if name != "lang"])
        return own_path(f"{path}?{query}" if query else path)

    @property
    def sign_in_path(self) -> str:
        """The path and query of a sign-in page that leads back to this page."""
        path = self.here.partition("?")[0]
        if path == "/sign-in":
            return self.here
        if self.here == "/" or path == "/welcome":
            return "/sign-in"
        return "/sign-in?" + urlencode({"next": self.here})

    # Answers

    @property
    def theme(self) -> Theme:
        theme: Theme = self.request.app.state.theme
        return theme

    def page(self, template: str, status: int = 200, **context: object) -> Response:
        """Answer with a template. It shows the notice that a redirect has left, once."""
        notice = self.cookies["notice"]
        if notice:
            self.cookies["notice"] = ""
        if self.refusal and status == 200:
            status = self.refusal.status

        environment = templates(self.language, self.workspace.settings.web.zone, self.theme)
        compiled = environment.get_template(template)
        html = compiled.render(context, notice=notice, visit=self)

        # The labels of the fields are known only once the page has been written.
        if self.refusal and self.refusal.invalid:
            advice = advice_on_entries(self, html)
            self.refusal = replace(self.refusal, message=advice or self.refusal.message)
            html = compiled.render(context, notice=notice, visit=self)
        return HTMLResponse(html, status)

    def redirect(self, path: str, notice: str = "", **query: object) -> Response:
        """Send the browser to one of our pages, whatever `path` is, and show the notice there."""
        if notice:
            self.cookies["notice"] = notice[:_MAX_NOTICE]
        address = self.url(own_path(path), **query)
        return RedirectResponse(address, 303)

    def run_as_job(self, action: str, arguments: Mapping[str, Any], then: str = "") -> Response:
        """Start an action as a job, and send the browser to its progress.

        Once it is done, the browser goes on to the path `then`, in which {job} is the job's number.
        """
        job = self.start_job(action, arguments, then)
        return self.redirect(f"/jobs/{job.id}")

    def start_job(self, action: str, arguments: Mapping[str, Any], then: str = "") -> Job:
        """Start an action as a job of this user."""
        arguments = dict(arguments)
        if action == "crawl":  # The sender must not be able to switch this guard off.
            arguments["from_web"] = True
        return start_job(self.workspace, action, arguments, user=self.signed_in.name, then=then)

    def enter_form(self, action: str, about: str | None = None) -> str:
        """Note which form a template is writing, so that a refused one gets its entries back.

        A template prints what it calls, so this returns an empty text.
        """
        self.typed = self.refusal.typed_into(action, about) if self.refusal else None
        return ""

    def shows_refused_form(self, html: str) -> bool:
        """Tell whether a piece of a page holds the refused form, or a filled-in field of it."""
        if not self.refusal:
            return False
        if not self.typed:
            return f'action="{self.url(self.refusal.action)}"' in html
        return self.refusal.has_entry_in(html)


def own_path(path: str) -> str:
    """Return the path, or "/" if a browser could take it for one outside the application."""
    if not path.startswith("/") or path.startswith("//"):
        return "/"
    # Browsers read a backslash as a slash, and skip tabs and line breaks.
    if "\\" in path or not path.isprintable():
        return "/"

    steps = unquote(urlsplit(path).path).split("/")
    if ".." in steps:  # It would lead out of the path prefix.
        return "/"
    return path


async def _current_visit(request: Request) -> Visit:
    """Return the visit that the route's guard has made."""
    visit: Visit = request.scope["visit"]
    return visit


CurrentVisit = Annotated[Visit, Depends(_current_visit)]
