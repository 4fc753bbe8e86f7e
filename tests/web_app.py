"""The web application on a real port, clients for each role, and a real browser that checks every
page it opens.
"""

import html
import os
import re
import shutil
import socket
import threading
import time
from functools import cache
from importlib.resources import files

import pytest
import requests
from playwright.sync_api import sync_playwright

import pagesieve
from pagesieve.app.web.application import create_app
from pagesieve.app.web.cookies import cookie_name
from pagesieve.app.web.server import http_server
from pagesieve.store.accounts.credentials import Credentials
from pagesieve.store.accounts.users import Users, hashed

PASSWORD = "drei lange Wörter"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
_hashed = cache(hashed)


class Client(requests.Session):
    """Takes paths. `submit` posts a form as a browser on the page `back` would."""

    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False
        self.headers["Accept-Language"] = "en"

    def request(self, method, url, *args, **options):
        return super().request(
            method, self.url + url if url.startswith("/") else url, *args, **options
        )

    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]

    def submit(self, path, back="/", files=None, **fields):
        return self.post(path, data={"csrf": self.csrf(), "back": back, **fields}, files=files)


class Web:
    """`settings` are lines for the [web] section."""

    def __init__(self, workspace, settings=""):
        file = workspace.folder / "pagesieve.toml"
        file.write_text(f"{file.read_text().partition('[web]')[0]}\n[web]\n{settings}\n")
        self.workspace = pagesieve.Workspace(
            workspace.folder, index=workspace.index_name, solr=workspace.named_solr
        )
        self.app, listener = create_app(self.workspace), socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = (
            f"http://127.0.0.1:{listener.getsockname()[1]}{self.workspace.settings.web.prefix}"
        )
        self._server = http_server(self.app)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def user(self, role):
        """Named after the role."""
        users = Users(self.workspace.database)
        return next((user for user in users.all() if user.name == role), None) or users.add(
            role, role, _hashed(PASSWORD)
        )

    def session_cookie(self, role):
        secret = Credentials(self.workspace.database, "session").issue(self.user(role))
        return cookie_name(self.workspace, "session"), secret

    def client(self, role=None):
        client = Client(self.url)
        if role:
            client.cookies.set(
                *self.session_cookie(role),
                domain="127.0.0.1",
                path=self.workspace.settings.web.prefix or "/",
            )
        return client

    def api(self, role):
        client = Client(self.url)
        client.headers["Authorization"] = (
            f"Bearer {Credentials(self.workspace.database, 'token').issue(self.user(role))}"
        )
        return client

    def close(self):
        self._server.should_exit = True
        self._thread.join()
        for job in pagesieve.list_jobs(self.workspace):
            pagesieve.cancel_job(self.workspace, job.id)


@pytest.fixture
def start_web(workspace):
    started = []

    def start(settings="", workspace=workspace):
        started.append(Web(workspace, settings))
        return started[-1]

    yield start
    for web in started:
        web.close()


@pytest.fixture
def web(start_web, workspace):
    workspace.index(create=True)
    return start_web()


@pytest.fixture(scope="module")
def chromium():
    # The headless shell is the same engine, and opens a page with a third of the work.
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("No Chromium or Chrome is on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def browse(chromium):
    """Opens a page as a role.

    The test fails on any script error or breach of the content security policy.
    """
    contexts, problems = [], []

    def browse(web, role=None, path="/", **options):
        contexts.append(
            context := chromium.new_context(
                **{"locale": "en-GB", "base_url": f"{web.url}/"} | options
            )
        )
        context.set_default_timeout(int(os.environ.get("PAGESIEVE_TEST_PATIENCE", 90)) * 1000)
        if role:
            name, value = web.session_cookie(role)
            context.add_cookies([{"name": name, "value": value, "url": f"{web.url}/"}])
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "console",
            lambda said: "Content Security Policy" in said.text and problems.append(said.text),
        )
        page.goto(web.url + path)
        return page

    yield browse
    for context in contexts:
        context.close()
    assert problems == []


def assert_accessible(page):
    """axe-core finds no violation of WCAG 2.1 AA, and nothing sticks out of a phone's screen."""
    page.wait_for_load_state()
    page.evaluate(files("axe_playwright_python").joinpath("axe.min.js").read_text())
    violations = page.evaluate(
        "tags => axe.run({runOnly: tags, resultTypes: ['violations']})", WCAG
    )["violations"]
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == [], page.url
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320, page.url
    page.set_viewport_size(size)


def press(page, button, then):
    """Waits for the text `then`, and checks that page."""
    page.get_by_role("button", name=button).first.click()
    page.get_by_text(then).first.wait_for()
    assert_accessible(page)


def said(answer):
    return " ".join(html.unescape(re.sub("<.*?>", " ", answer.text, flags=re.S)).split())


def finished(client, answer):
    deadline = time.monotonic() + 90
    while 'id="progress"' in answer.text:
        assert time.monotonic() < deadline
        time.sleep(0.1)
        answer = client.get(answer.url)
    return answer
