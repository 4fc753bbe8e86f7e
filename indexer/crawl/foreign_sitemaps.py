"""Keeps a sitemap on another server to the pages of the sites whose robots.txt names it.

That is the rule of sitemaps.org for "cross submits".
"""

from collections import defaultdict
from collections.abc import Iterable

from pagesieve.store.urls import server_of


class ForeignSitemaps:
    """Knows who has named which sitemap in this run.

    Several sites may name one sitemap, some of them only after it has been read.
    """

    def __init__(self) -> None:
        self._domains: dict[str, set[str]] = defaultdict(set)
        """By sitemap, the sites that it may speak for."""
        self._children: dict[str, set[str]] = defaultdict(set)

    def note_named(self, sitemap: str, robots_url: str) -> set[str]:
        """Note that a robots.txt names a sitemap. Returns the sitemaps that may now list more."""
        return self._pass_on(sitemap, {_domain(robots_url)})

    def note_child(self, sitemap: str, parent: str) -> set[str]:
        """Note that one sitemap leads to another. Returns the sitemaps that may now list more."""
        self._children[parent].add(sitemap)
        return self._pass_on(sitemap, self._domains[parent])

    def may_list(self, sitemap: str, url: str) -> bool:
        """Tell whether the URL's server, or a domain above it, has named the sitemap."""
        return _domain(url).endswith(tuple(self._domains[sitemap]))

    def _pass_on(self, sitemap: str, domains: Iterable[str]) -> set[str]:
        new_domains = set(domains) - self._domains[sitemap]
        if not new_domains:
            return set()

        self._domains[sitemap] |= new_domains
        changed = {sitemap}
        for child in self._children[sitemap]:
            changed |= self._pass_on(child, new_domains)
        return changed


def _domain(url: str) -> str:
    """Return ".example.org" for a URL on example.org or www.example.org, with any port."""
    host_and_port = server_of(url)
    return "." + host_and_port.removeprefix("www.")
