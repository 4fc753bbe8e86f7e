"""Visits the web application's pages by their links, so that a new page needs no new test."""

import re
from collections import deque
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

import lxml.html


def walk(client):
    """Yield the answers for all that can be reached from the start page, redirects included.

    Of the addresses that differ only in their parameters' values, one is visited.
    """
    root = f"{client.url}/"
    waiting = deque([root])
    seen = {_kind(root)}
    while waiting:
        answer = client.get(waiting.popleft(), allow_redirects=False)
        yield answer

        for address in addresses_in(answer, forms=False):
            if address.startswith(root) and _kind(address) not in seen:
                seen.add(_kind(address))
                waiting.append(address)


def addresses_in(answer, forms=True):
    """List where an answer redirects, links or, with `forms`, sends to, and what it loads."""
    media_type = answer.headers.get("Content-Type", "")
    if answer.is_redirect:
        links = [answer.headers["Location"]]
    elif media_type.startswith("text/html"):
        page = lxml.html.fromstring(answer.text)
        links = page.xpath("//@href | //@src")
        links += page.xpath("//@*[starts-with(name(), 'data-') and starts-with(., '/')]")
        if forms:
            links += page.xpath("//@action | //@formaction")
    elif media_type.startswith("text/css"):
        links = re.findall(r"""url\(["']?([^"')]+)""", answer.text)
    elif "xml" in media_type:
        document = lxml.html.fromstring(answer.content)
        links = document.xpath("//@href | //@template")
    else:
        links = []
    return [urldefrag(urljoin(answer.url, link)).url for link in links]


def _kind(address):
    parts = urlsplit(address)
    names = {name for name, _ in parse_qsl(parts.query)}
    if len(names) > 2:  # The combinations of a search's filters are too many, and all alike.
        return parts.path, None
    return parts.path, frozenset(names)
