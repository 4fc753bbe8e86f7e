"""The rules that every change to a site must meet, be it from a command, a form or a sheet."""

from dataclasses import replace
from functools import cached_property

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.former_providers import FormerProviders
from pagesieve.store.crawl.site_change import SiteChange
from pagesieve.store.crawl.sites import Site, Sites, StartUrls
from pagesieve.store.names import checked_name
from pagesieve.store.workspace import Workspace


class SiteEditor:
    """Changes sites within one transaction.

    Make all changes first, and then store them. So one site can take a start URL that another
    gives up.
    """

    def __init__(self, workspace: Workspace, from_web: bool) -> None:
        self._sites = Sites(workspace.database, workspace.index_name)
        self._former_providers = FormerProviders(workspace.database, workspace.index_name)
        self._from_web = from_web
        self._usual_delay = workspace.settings.crawl.delay
        self.before = {site.name: site for site in self._sites.all()}
        self._after = dict(self.before)

    def existing_or_new(self, name: str) -> Site:
        """Return the site of this name. A new one has no start URL yet."""
        return self.before.get(name) or Site(checked_name("site", name), ())

    def change(self, site: Site, change: SiteChange) -> Site:
        """Return a site with the change made. One that gains a start URL on the web is guarded."""
        changed = change.applied_to(site)
        if self._from_web:
            gains_start = not set(changed.starts) <= set(site.starts)
            if gains_start or changed.delay != site.delay:
                self._require_usual_delay(changed)
            if gains_start:
                changed = replace(changed, from_web=True)

        self._after[changed.name] = changed
        return changed

    def store(self, site: Site) -> None:
        """Store a changed site, unless another starts at one of its new start URLs."""
        old = self.before.get(site.name)
        old_starts = set(old.starts if old else ())
        for start in site.starts:
            other = self._start_urls.site_at(start, but=site.name)
            if other and start not in old_starts:
                raise PagesieveError(
                    "The site {other!r} already starts at {start}, and a page belongs to one site."
                    " Change that site, or give this one a start URL further down.",
                    other=other,
                    start=start,
                )
        self._sites.add(site)
        self._note_provider_change(old.provider if old else "", site.provider)

    def _note_provider_change(self, old: str, new: str) -> None:
        """Let the name of a provider that has lost its last site lead to that site's new one."""
        if not new or new == old:
            return

        self._former_providers.remove(new)
        if old and old.casefold() not in self._providers:
            self._former_providers.add(old, new)

    @cached_property
    def _providers(self) -> set[str]:
        return {site.provider.casefold() for site in self._after.values()}

    @cached_property
    def _start_urls(self) -> StartUrls:
        return StartUrls(self._after.values())

    def _require_usual_delay(self, site: Site) -> None:
        """Refuse a delay by which users of the web would crawl faster than the settings say."""
        if site.delay is not None and site.delay < self._usual_delay:
            raise PagesieveError(
                "The site {name!r} would be crawled faster than the settings allow."
                " Give it a delay of {least:g} s or more, or none.",
                name=site.name,
                least=self._usual_delay,
            )
