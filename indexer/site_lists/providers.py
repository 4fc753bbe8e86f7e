"""Chooses each site's provider among those that InGrid's metadata names for its host."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pagesieve.store.crawl.sites import Site


@dataclass(frozen=True, slots=True)
class ProviderEntry:
    """A provider that the metadata names for some pages of a host."""

    provider: str
    host: str
    prefix: str
    """Empty for a regex."""


def with_providers(
    sites: Iterable[Site], entries: Iterable[ProviderEntry]
) -> tuple[list[Site], list[str]]:
    """Give sites that are named by their host a provider, and describe the providers left over."""
    by_domain = defaultdict(list)
    for entry in entries:
        by_domain[_without_www(entry.host)].append(entry)

    provided = []
    unused = []
    used_domains = set()
    for site in sites:
        domain = _without_www(site.name)
        used_domains.add(domain)
        on_host = by_domain.get(domain, [])
        provider = _provider_of(site, on_host)
        provided.append(replace(site, ingrid_provider=provider))

        if others := [other for other in _providers(on_host) if other != provider]:
            outcome = f"it has {provider}" if provider else "none holds for all of it"
            unused.append(f"the providers {', '.join(others)} of {site.name} ({outcome})")

    if unlisted := sorted(by_domain.keys() - used_domains):
        unused.append(f"the providers of {', '.join(unlisted)} (no start URL is there)")
    return provided, unused


def _provider_of(site: Site, entries: Sequence[ProviderEntry]) -> str:
    """Return the host's only provider, or else the first that holds at every start URL, or ""."""
    candidates = _providers(entries)
    if len(candidates) > 1:
        by_prefix = defaultdict(set)
        for entry in entries:
            by_prefix[_address(entry.prefix)].add(entry.provider)

        for start in site.starts:
            at_start = _at_longest_prefix(_address(start), by_prefix)
            candidates = [provider for provider in candidates if provider in at_start]
    return candidates[0] if candidates else ""


def _at_longest_prefix(address: str, by_prefix: dict[str, set[str]]) -> set[str]:
    address += "/"  # The start URL /umwelt is the folder /umwelt/.
    for length in range(len(address), 0, -1):
        if providers := by_prefix.get(address[:length]):
            return providers
    return set()


def _providers(entries: Iterable[ProviderEntry]) -> list[str]:
    """List the providers, each once, in the order of the file."""
    return list(dict.fromkeys(entry.provider for entry in entries))


def _address(url: str) -> str:
    return _without_www(url.partition("://")[2])


def _without_www(host: str) -> str:
    return host.removeprefix("www.")
