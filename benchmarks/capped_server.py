"""Sends requests to a server that is killed if it takes too much memory or time."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import requests
from caps import POLL_SECONDS, enforce_caps
from stopwatch import Stopwatch, complaint

NO_ANSWER = 0
"""Stands for the status of a request whose connection was closed."""

_SHOWN_LENGTH = 100


@dataclass
class Cost:
    """What a request has cost the server and the processes that it has started."""

    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: int = 0
    others_wait: float = 0
    """The longest that another visitor has waited for a static file meanwhile."""


class CappedServer:
    """Tries inputs on the server that a stopwatch has started, and prints a row for each."""

    def __init__(self, watch: Stopwatch) -> None:
        assert watch.server
        self._watch = watch
        self._server = watch.server
        self.limit = ""
        """The limit that the next inputs are about."""

    def get(self, input: str, path: str, expect: int = 200, **query: Any) -> requests.Response:
        return self.measure(input, expect, lambda: self.send("GET", path, params=query))

    def post(
        self, input: str, path: str, expect: int = 303, file: bytes = b"", **form: Any
    ) -> requests.Response:
        return self.measure(input, expect, lambda: self.send_form(path, file, **form))

    def send_form(self, path: str, file: bytes = b"", **form: Any) -> requests.Response:
        files = {"file": ("upload.csv", file)} if file else None
        return self.send("POST", path, data=form | {"csrf": self._watch.csrf}, files=files)

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        """Send a request as the user who has signed in."""
        headers = {"X-CSRF-Token": self._watch.csrf, "Accept-Language": "en"}
        headers |= options.pop("headers", {})
        return self.send_as_stranger(
            method, path, headers=headers, cookies=self._watch.session.cookies, **options
        )

    def send_as_stranger(self, method: str, path: str, **options: Any) -> requests.Response:
        with requests.Session() as session:
            session.trust_env = False
            try:
                url = self._watch.url + path
                return session.request(method, url, allow_redirects=False, **options)
            except requests.ConnectionError:
                closed = requests.Response()
                closed.status_code = NO_ANSWER
                return closed

    def measure(
        self, input: str, expect: int, send: Callable[[], requests.Response]
    ) -> requests.Response:
        """Print the answer and its cost. Any status but the expected one fails the run."""
        cost = Cost()
        done = threading.Event()
        watchers = [
            threading.Thread(target=watcher, args=(cost, done))
            for watcher in (self._enforce_caps, self._visit_meanwhile)
        ]
        cpu_before = self._cpu_seconds()
        start = time.perf_counter()
        for watcher in watchers:
            watcher.start()
        try:
            answer = send()
            cost.seconds = time.perf_counter() - start
        finally:
            done.set()
            for watcher in watchers:
                watcher.join()
        cost.cpu_seconds = self._cpu_seconds() - cpu_before

        self._print_row(input, answer, cost)
        if answer.status_code != expect:
            self._watch.fail(f"{self.limit}, {input}: {answer.status_code}, and not {expect}")
        return answer

    def _print_row(self, input: str, answer: requests.Response, cost: Cost) -> None:
        if answer.status_code == NO_ANSWER:
            outcome = "no answer"
        elif answer.ok:
            outcome = f"{answer.status_code}, {len(answer.content) >> 10:,} KiB"
        else:
            outcome = f"{answer.status_code}: {complaint(answer)[:_SHOWN_LENGTH]}"
        print(
            f"| {self.limit} | {input} | {outcome} | {cost.seconds:.2f} | {cost.megabytes:,}"
            f" | {cost.cpu_seconds:.2f} | {cost.others_wait:.2f} |",
            flush=True,
        )

    def _enforce_caps(self, cost: Cost, done: threading.Event) -> None:
        began = time.monotonic()
        while True:
            cost.megabytes = max(cost.megabytes, enforce_caps(self._server, began))
            if done.wait(POLL_SECONDS):
                return

    def _visit_meanwhile(self, cost: Cost, done: threading.Event) -> None:
        while not done.wait(POLL_SECONDS):
            start = time.perf_counter()
            self.send_as_stranger("GET", "/logo")
            cost.others_wait = max(cost.others_wait, time.perf_counter() - start)

    def _cpu_seconds(self) -> float:
        return sum(self._server.cpu_times()[:4])


def print_heading() -> None:
    print("| limit | input | answer | seconds | peak MB | CPU, s | others wait, s |")
    print("|---|---|---|--:|--:|--:|--:|", flush=True)
