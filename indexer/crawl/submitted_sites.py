"""Tells which URLs a crawl asks for on behalf of a site that was submitted on the web."""

from collections.abc import Sequence

from pagesieve.store.crawl.sites import Scope, Site
from pagesieve.store.urls import domain_suffix, host_of, origin_of


class Trust:
    """Keeps the sites that the operator named apart from those that came from the web.

    One crawl may hold both kinds, even on one host. Neither then changes what the other may reach.
    """

    def __init__(self, sites: Sequence[Site]) -> None:
        named_sites = []
        submitted_sites = []
        named_starts: set[str] = set()
        submitted_starts: set[str] = set()
        for site in sites:
            if site.from_web:
                submitted_sites.append(site)
                submitted_starts.update(site.starts)
            else:
                named_sites.append(site)
                named_starts.update(site.starts)

        self._named = Scope(named_sites)
        self._submitted = Scope(submitted_sites)
        self._named_starts = named_starts
        self._submitted_domains = tuple({domain_suffix(url) for url in submitted_starts})
        self._sitemap_origins: set[str] = set()
        """The servers outside the crawl on which sites from the web keep their sitemaps."""
        self.named_hosts = frozenset(map(host_of, named_starts))
        """The hosts that may be on private addresses."""

    def guard_server(self, url: str) -> None:
        """Guard all requests to a server outside the crawl, which a site from the web has named."""
        self._sitemap_origins.add(origin_of(url))

    def guards(self, url: str) -> bool:
        """Tell whether a request for this URL must follow the rules for URLs from the web."""
        if not self._submitted_domains or url in self._named_starts:
            return False
        if origin_of(url) in self._sitemap_origins:
            return True
        if not f".{host_of(url)}".endswith(self._submitted_domains):
            return False

        named_site = self._named.site_of(url)
        if named_site and not named_site.excluding_rule(url):
            return False

        is_robots_txt = url == f"{origin_of(url)}/robots.txt"
        if not is_robots_txt and self._submitted.site_of(url):
            return True
        # The robots.txt and sitemaps of a named site may lie outside its folder.
        return not self._named.has_server(url)
