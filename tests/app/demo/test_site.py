"""The demo town, as a crawler sees it over loopback HTTP."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import urljoin
from urllib.robotparser import RobotFileParser

import lxml.html
import pytest
import requests

from pagesieve.app.demo.site import serve_town

Pages = dict[str, lxml.html.HtmlElement]


@pytest.fixture(scope="module")
def base() -> Iterator[str]:
    with serve_town() as url:
        yield url


@pytest.fixture(scope="module")
def http() -> Iterator[requests.Session]:
    with requests.Session() as client:
        client.trust_env = False  # No proxy.
        yield client


@pytest.fixture(scope="module")
def pages(base: str, http: requests.Session) -> Pages:
    """Follow every link from the home page. Each must stay on the site and resolve."""
    found: Pages = {}
    waiting = {base}
    while waiting:
        url = waiting.pop()
        assert url.startswith(base)
        response = http.get(url, timeout=5)
        assert response.status_code == 200, url
        assert response.headers["Content-Type"] == "text/html; charset=utf-8"
        found[url] = lxml.html.document_fromstring(response.text)
        waiting |= {urljoin(url, link) for _, _, link, _ in found[url].iterlinks()} - found.keys()
    return {url.removeprefix(base): page for url, page in found.items()}


def test_links_reach_every_page(pages: Pages) -> None:
    articles = Counter(path.partition("/")[0] for path in pages if path.endswith(".html"))
    assert articles == {
        "umwelt": 16,
        "abfall": 6,
        "rathaus": 11,
        "familie": 7,
        "kultur": 6,
        "aktuelles": 11,
        "stadtleben": 12,
        "verkehr": 4,
        "intern": 1,
    }
    assert len(pages) == 83  # With the home page and eight overviews.


def test_every_page_says_that_it_is_fictional(pages: Pages) -> None:
    for path, page in pages.items():
        footer = page.xpath("string(//footer)")
        assert "fiktiv" in footer, path
        assert "fictional and model-written" in footer, path


def test_the_title_repeats_the_one_heading(pages: Pages) -> None:
    for page in pages.values():
        (heading,) = page.xpath("//h1/text()")
        assert page.findtext(".//title") == f"{heading} | Stadt Musterau"


def test_robots_txt_disallows_only_the_staff_page(
    base: str, http: requests.Session, pages: Pages
) -> None:
    robots = RobotFileParser()
    robots.parse(http.get(base + "robots.txt", timeout=5).text.splitlines())
    assert [path for path in pages if not robots.can_fetch("pagesieve", base + path)] == [
        "intern/dienstplan.html"
    ]


@pytest.mark.parametrize("path", ["umwelt/fehlt.html", "layout.jinja", "intern/"])
def test_anything_else_is_not_found(base: str, http: requests.Session, path: str) -> None:
    assert http.get(base + path, timeout=5).status_code == 404
