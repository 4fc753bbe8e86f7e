"""What visitors know sites by: their display names and their providers.

Solr holds neither. To a search, a provider is the list of its sites.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from pagesieve.store.crawl.former_providers import FormerProviders
from pagesieve.store.database import Database
from pagesieve.store.editing.edit_cache import EditCache
from pagesieve.store.names import unknown


@dataclass(frozen=True, slots=True)
class SiteDirectory:
    """The display names and providers of the sites of one index."""

    display_names: dict[str, str] = field(default_factory=dict)
    """By the name of each site that has one."""
    providers: dict[str, str] = field(default_factory=dict)
    """By the name of each site that has one."""
    sites_by_provider: dict[str, list[str]] = field(default_factory=dict)
    provider_names: dict[str, str] = field(default_factory=dict)
    """The provider that each case-folded name stands for, be it a present or a former one."""

    def display_name(self, site: str) -> str:
        """Name a site for visitors. Without a display name, it goes by its name."""
        return self.display_names.get(site, site)

    def provider_named(self, name: str) -> str:
        """Return a provider's present name, given any that it has had, in any letter case."""
        return self.provider_names.get(name.casefold(), name)

    def sites_of(self, providers: Iterable[str]) -> list[str]:
        """List the sites of these providers, and refuse a provider that has none."""
        sites = []
        for provider in map(self.provider_named, providers):
            if provider not in self.sites_by_provider:
                raise unknown("provider", provider, self.sites_by_provider)
            sites += self.sites_by_provider[provider]
        return sites

    def count_by_provider(self, by_site: Mapping[str, int]) -> dict[str, int]:
        """Add up the counts of each provider's sites, the highest sum first."""
        sums: Counter[str] = Counter()
        for site, count in by_site.items():
            if provider := self.providers.get(site):
                sums[provider] += count
        return dict(sums.most_common())


def cached_site_directory(database: Database, index: str) -> EditCache[SiteDirectory]:
    """Keep the directory until a site changes. The database's triggers renew the stamp."""
    read = partial(_read_directory, database, index)
    return EditCache(database, "sites", read, SiteDirectory())


def _read_directory(database: Database, index: str) -> SiteDirectory:
    """Read only the two fields, as making a `Site` would compile its patterns."""
    sql = """
        SELECT
            name,
            trim(json_extract(content, '$.display_name')),
            trim(json_extract(content, '$.provider'))
        FROM sites WHERE index_name = ? ORDER BY name
    """
    rows = database.query(sql, index)
    spellings = _usual_spellings(provider for _, _, provider in rows if provider)

    directory = SiteDirectory()
    for site, display_name, provider in rows:
        if display_name:
            directory.display_names[site] = display_name
        if provider:
            provider = spellings[provider.casefold()]
            directory.providers[site] = provider
            directory.sites_by_provider.setdefault(provider, []).append(site)

    for name, successor in FormerProviders(database, index).successors().items():
        if successor in spellings:
            directory.provider_names[name] = spellings[successor]
    directory.provider_names.update(spellings)
    return directory


def _usual_spellings(providers: Iterable[str]) -> dict[str, str]:
    """Choose the commonest spelling of each case-folded name. In a tie, capitals win."""
    spellings: dict[str, str] = {}
    for provider, _count in Counter(sorted(providers)).most_common():
        spellings.setdefault(provider.casefold(), provider)
    return spellings
