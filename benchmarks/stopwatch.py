"""Times commands, API functions and web requests in one workspace, and lists them all."""

import html
import inspect
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil
import requests
import typer
from bench import PROGRAM

import pagesieve
from pagesieve.app.cli.main import cli
from pagesieve.app.web.application import routers

PASSWORD = "three long words"


class Time(NamedTuple):
    """`cpu` leaves out Solr's."""

    wall: float
    cpu: float


def _commands(found: Any, name: str = "pagesieve") -> Iterator[str]:
    if not hasattr(found, "commands"):
        yield name
    for word, below in getattr(found, "commands", {}).items():
        yield from _commands(below, f"{name} {word}")


_ROUTES: list[Any] = [route for router in routers() for route in router.routes]
COMMANDS = set(_commands(typer.main.get_command(cli)))
FUNCTIONS = {
    f"{name}()"
    for name in vars(pagesieve)["__all__"]
    if inspect.isfunction(getattr(pagesieve, name))
}
ROUTES = {f"{method} {route.path}" for route in _ROUTES for method in route.methods - {"HEAD"}}


def complaint(answer: requests.Response) -> str:
    """Return the message with which the server has refused a request."""
    text = answer.text
    for pattern in (r'class="message error".*?>(.*?)</div>', r'<p class="lead">(.*?)</p>'):
        if match := re.search(pattern, text, re.DOTALL):
            text = match[1]
            break
    words = html.unescape(re.sub("<[^>]*>", " ", text[:10_000])).split()
    return " ".join(words)[:400]


class Stopwatch:
    """Each item counts with its first run. A `note` makes another item of it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.times = folder, dict[str, Time]()
        self.environment = dict(os.environ)
        self.failures: list[str] = []
        self.server: psutil.Process | None = None
        self.csrf = ""

    def write_settings(self, solr: str, website: str) -> None:
        """Give the workspace an index of its own, and let the web fetch from a loopback site."""
        self.folder.mkdir(exist_ok=True)
        (self.folder / "pagesieve.toml").write_text(
            f'solr = "{solr}"\n'
            f'index = "{self.folder.name}"\n'
            f'[web]\nprivate_hosts = ["{urlsplit(website).netloc}"]\n'
        )

    def fail(self, message: str) -> None:
        """The run goes on, as it is long."""
        self.failures.append(message)
        print(f"Failed: {message}", file=sys.stderr, flush=True)

    def _keep(self, name: str, note: str, taken: Time) -> None:
        self.times.setdefault(f"{name}, {note}" if note else name, taken)

    def _cpu(self) -> float:
        return sum((self.server.cpu_times() if self.server else os.times())[:4])

    @contextmanager
    def timing(self, name: str, note: str = "") -> Iterator[None]:
        cpu, wall = self._cpu(), time.perf_counter()
        yield
        self._keep(name, note, Time(time.perf_counter() - wall, self._cpu() - cpu))

    def command(self, line: str, *more: object, note: str = "") -> str:
        """Also times the API functions that it calls."""
        words, report = [*line.split(), *map(str, more)], self.folder / "spent.json"
        name = next(
            (x for x in COMMANDS if f"pagesieve {line} ".startswith(f"{x} ")), f"pagesieve {line}"
        )
        program = [
            sys.executable,
            "-P",
            str(Path(__file__).absolute().with_name("timed_command.py")),
            str(report),
        ]
        with self.timing(name, note):
            done = subprocess.run(
                program + words,
                cwd=self.folder,
                env=self.environment,
                input=PASSWORD,
                capture_output=True,
                text=True,
            )
        if done.returncode:
            self.fail(f"{line}: {done.stderr[-1000:]}")
        for function, spent in json.loads(report.read_text()).items():
            self._keep(f"{function}()", note, Time(*spent))
        return done.stdout

    def call(self, function: str, *arguments: Any, **options: Any) -> Any:
        workspace = pagesieve.Workspace(self.folder)
        with self.timing(f"{function}()"):
            return getattr(pagesieve, function)(workspace, *arguments, **options)

    @contextmanager
    def serving(self, user: str) -> Iterator[None]:
        """Requests go to a server that has just started, as this user."""
        start, self.session = time.perf_counter(), requests.Session()
        self.session.trust_env = False
        command = [str(PROGRAM), "serve", "--port", "0", "--json"]
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                self.url = re.findall(r"http://[\d.:]+", server.stdout.readline())[0]
                self.server = psutil.Process(server.pid)
                self._keep("pagesieve serve", "", Time(time.perf_counter() - start, self._cpu()))
                self.sign_in(user)
                yield
            finally:
                self.server = None
                server.terminate()

    def sign_in(self, user: str) -> None:
        self._read_csrf()
        self.post("/sign-in", name=user, password=PASSWORD)
        self._read_csrf()

    def _read_csrf(self) -> None:
        self.csrf = self.field(self.get("/sign-in"), "csrf")

    @staticmethod
    def field(page: requests.Response, name: str) -> str:
        return str(re.findall(rf'name="{name}" value="([^"]*)"', page.text)[0])

    def send(self, method: str, path: str, note: str = "", **options: Any) -> requests.Response:
        bare = urlsplit(path).path
        route = next(
            (x.path for x in _ROUTES if method in x.methods and x.path_regex.match(bare)), bare
        )
        headers = options.pop("headers", {}) | {"X-CSRF-Token": self.csrf}
        with self.timing(f"{method} {route}", note):
            answer = self.session.request(
                method,
                self.url + path,
                allow_redirects=False,
                headers=headers,
                **options,
            )
        if not answer.ok or answer.headers.get("Location", "").startswith("/sign-in"):
            self.fail(f"{method} {path}: {answer.status_code} {complaint(answer)}")
        return answer

    def get(self, path: str, note: str = "", **query: Any) -> requests.Response:
        self.send("GET", path, f"{note}, first time".removeprefix(", "), params=query)
        return self.send("GET", path, note, params=query)

    def post(self, path: str, /, file: Path | None = None, **form: Any) -> requests.Response:
        """A job that it starts is cancelled: its work is timed as a command."""
        files = file and {"file": (file.name, file.read_bytes())}
        answer = self.send("POST", path, data=form | {"csrf": self.csrf}, files=files)
        if (job := answer.headers.get("Location", "")).startswith("/jobs/") and not path.endswith(
            "/cancel"
        ):
            self.post(f"{job}/cancel")
        return answer
