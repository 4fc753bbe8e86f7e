import asyncio

import pytest
import requests
from scrapy.http import Response

from pagesieve.indexer.crawl import politeness as host
from pagesieve.indexer.crawl.answer_times import AnswerTimes
from pagesieve.indexer.crawl.politeness import Host, Pace
from pagesieve.indexer.crawl.robots_txt import read_robots_txt
from pagesieve.store.urls import host_of


class PlainNetwork:
    """Scrapy's reactor cannot run in the tests' process."""

    async def get(self, url, *_):
        answer = requests.get(url, timeout=10)
        return Response(url, answer.status_code, body=answer.content)


def test_robots_txt_is_read_again_after_a_day(website, monkeypatch):
    async def allowed():
        await server.renew_robots()
        return server.allows(f"{website.url}/a")

    server = Host(website.url, PlainNetwork(), Pace(0), lambda url: False, AnswerTimes(host_of))
    asyncio.run(server.read_robots())
    website.pages = {"/robots.txt": "User-agent: *\nDisallow: /a"}
    assert asyncio.run(allowed())
    monkeypatch.setattr(host, "_ROBOTS_SECONDS", 0)
    assert not asyncio.run(allowed())


def test_rule_that_the_size_limit_cuts_in_two_is_not_read(website):
    rules = "User-agent: *\nDisallow: /a\n#".ljust((512 << 10) - len("\nDisallow: /"), "#")
    website.pages = {"/robots.txt": f"{rules}\nDisallow: /geheim\n"}
    server = Host(website.url, PlainNetwork(), Pace(0), lambda url: False, AnswerTimes(host_of))
    asyncio.run(server.read_robots())
    assert [server.allows(website.url + path) for path in ("/a", "/b")] == [False, True]


@pytest.mark.parametrize(
    ("agents", "applies"),
    [
        (["pagesieve", "PageSieve/0.2.0", "pagesieve/1", "pagesieve 0.2", "pagesieve*"], True),
        (["pagesieve/0.2.0 (+me@example.org)", "Googlebot, pagesieve", "pagesieve # us"], True),
        (["Page", "p", "page*", "sieve", "pagesieve-news", "pagesieve2", "mypagesieve"], False),
        (["", "*bot", "other (like pagesieve)", "other # not pagesieve", "0.2.0"], False),
    ],
)
def test_group_applies_by_the_whole_product_token(agents, applies):
    for agent in agents:
        text = f"User-agent: *\rDisallow: /all\r\ruser-agent : {agent}\rDisallow: /own"
        rules = read_robots_txt(text.encode())
        assert rules.can_fetch("http://a.test/own", "pagesieve") != applies, agent
        assert rules.can_fetch("http://a.test/all", "pagesieve") == applies, agent


def test_groups_for_our_name_with_and_without_a_version_add_up():
    rules = read_robots_txt(
        b"User-agent: pagesieve\nDisallow: /a\n"
        b"User-agent: Page\nUser-agent: pagesieve/0.1\nDisallow: /b\nCrawl-delay: 2"
    )
    allowed = [rules.can_fetch(f"http://a.test/{path}", "pagesieve") for path in "abc"]
    assert allowed == [False, False, True]
    assert rules.crawl_delay("pagesieve") == 2
