"""Reads InGrid's start, limit, exclude and metadata lists."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from pagesieve.indexer.site_lists.lines import Line, read_lines
from pagesieve.indexer.site_lists.providers import ProviderEntry, with_providers
from pagesieve.indexer.site_lists.seeds import find_seeds
from pagesieve.indexer.site_lists.site_list import (
    SiteList,
    TopicSet,
    sites_by_host,
    unused_in_tables,
    unused_keys,
)
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.imported_rules import ingrid_pattern, ingrid_prefix
from pagesieve.store.crawl.site_change import checked_text
from pagesieve.store.crawl.sites import Scope, Site
from pagesieve.store.labels.sets import PageSet
from pagesieve.store.labels.topics import topic_id
from pagesieve.store.urls import BadUrl, host_of

SET_PREFIX = "ingrid-"
_LISTS = ("start", "limit", "exclude", "metadata")

# A prefix of whole folders, in up to 70 characters, gives a set's name with nothing lost.
_PLAIN_PREFIX = re.compile(r"(?=.{,70}$)(?:[\w.]+/)+")
# Any other name is cut, so that it has 70 characters at most with a hyphen and a digest.
_CUT_NAME_LENGTH = 63
_DIGEST_LENGTH = 6
# InGrid applies a regex only on the host that it starts with.
_HOST_OF_REGEX = re.compile(r"/?https?://((?:[a-z\d-]|\\?\.)+)(?::\d+)?/")


@dataclass(frozen=True, slots=True)
class _Rule:
    """A limit or an exclusion, which is a URL prefix or a regex."""

    line: Line
    prefix: str
    """Empty for a regex."""
    host: str
    """Empty for a regex that does not start with one."""


class _RulesByDomain:
    """Finds a site's limits or exclusions among many."""

    def __init__(self, rules: dict[str, _Rule]) -> None:
        self._entries = list(rules)
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, rule in enumerate(rules.values()):
            labels = rule.host.split(".")
            for first in range(len(labels)):
                self._positions[".".join(labels[first:])].append(position)

    def rules_for(self, site: Site) -> tuple[str, ...]:
        """Pick the rules that may concern a site: those in its domain, and those without a host."""
        in_domain = self._positions[site.name.removeprefix("www.")]
        without_host = self._positions[""]
        return tuple(self._entries[position] for position in sorted(in_domain + without_host))


@dataclass(frozen=True, slots=True)
class _Metadata:
    """What the metadata list says."""

    topic_sets: list[TopicSet]
    providers: list[ProviderEntry]
    unused: list[str]


def is_ingrid(path: Path) -> bool:
    """Tell whether a folder has any of InGrid's lists."""
    return any((path / name).is_dir() for name in _LISTS)


def read_ingrid(folder: Path) -> SiteList:
    """Read the lists as one site for each host, and one set for each prefix that has topics."""
    if not (folder / "start").exists():
        raise PagesieveError(
            "{folder} has InGrid's lists, but no start/. Add that folder with the start URLs.",
            folder=folder,
        )
    limits = _read_rules(folder / "limit")
    exclusions = _read_rules(folder / "exclude")

    seeds = find_seeds(folder / "start")

    limits_by_domain = _RulesByDomain(limits)
    exclusions_by_domain = _RulesByDomain(exclusions)
    # With no limit of its own, a site must still fail to match one.
    any_limit = tuple(limits)[:1]

    sites = []
    for site in sites_by_host(seeds.starts()):
        site_limits = limits_by_domain.rules_for(site) or any_limit
        site_exclusions = exclusions_by_domain.rules_for(site)
        sites.append(replace(site, ingrid_limits=site_limits, ingrid_exclusions=site_exclusions))

    unused_limits = _unused_limits(sites, limits)
    metadata = _read_metadata(folder / "metadata")
    sites, unused_providers = with_providers(sites, metadata.providers)
    return SiteList(
        format="ingrid",
        sites=tuple(sites),
        topic_sets=tuple(metadata.topic_sets),
        unused=(
            *unused_in_tables(seeds.unused),
            *unused_limits,
            *unused_providers,
            *metadata.unused,
        ),
    )


def made_for(page_set: PageSet, hosts: Iterable[str]) -> bool:
    """Tell whether an import made this set, for a prefix on one of these hosts."""
    if not page_set.name.startswith(SET_PREFIX):
        return False

    for host in hosts:
        # A host ends at its path, or at its port.
        patterns = (_prefix_pattern(f"{host}/"), _prefix_pattern(f"{host}:"))
        if any(url.startswith(patterns) for url in page_set.rule.urls):
            return True
    return False


def _optional_lines(path: Path) -> list[Line]:
    return read_lines(path) if path.exists() else []


def _read_rules(path: Path) -> dict[str, _Rule]:
    """Read the limits or the exclusions, each under its text."""
    rules = {}
    for line in _optional_lines(path):
        first_field = line.text.partition("\t")[0].strip()
        entry = first_field or line.text.strip()
        try:
            ingrid_pattern(entry)
        except ValueError as error:
            message = Message(
                "{entry} cannot be read: {cause}. Correct or remove it.",
                entry=entry[:100],
                cause=error,
            )
            raise line.error(message) from None

        prefix = ingrid_prefix(entry)
        host = host_of(prefix) if prefix else _host_of_regex(entry)
        rules[entry] = _Rule(line, prefix, host)
    return rules


def _host_of_regex(entry: str) -> str:
    match = _HOST_OF_REGEX.match(entry)
    return match[1].replace("\\", "") if match else ""


def _unused_limits(sites: list[Site], limits: dict[str, _Rule]) -> list[str]:
    """Describe each limit that lies outside all the sites."""
    scope = Scope(sites)
    unused = []
    for entry, limit in limits.items():
        if limit.prefix and not scope.site_of(limit.prefix):
            unused.append(
                f"{limit.line.place}: no start URL covers all of the limit {entry}; "
                "add it to start/ to crawl it"
            )
    return unused


def _read_metadata(path: Path) -> _Metadata:
    """Make a set for each prefix that has topics, list the providers, and describe the rest."""
    topics_by_prefix: defaultdict[str, list[str]] = defaultdict(list)
    provider_entries = []
    other_keys: set[str] = set()
    unused = []

    for line in _optional_lines(path):
        entry, values = _split_metadata(line)
        topics = values.pop("topic", [])
        providers = _checked_providers(line, values.pop("provider", []))
        other_keys.update(values)

        try:
            prefix = ingrid_prefix(entry)
        except BadUrl:
            prefix = ""
        host = host_of(prefix) if prefix else _host_of_regex(entry)

        if host:
            provider_entries += [ProviderEntry(provider, host, prefix) for provider in providers]
        elif providers:
            unused.append(f"{line.place}: the provider of {entry[:100]}, which names no host")

        if topics and prefix:
            _check_topics(line, topics)
            without_scheme = prefix.partition("://")[2]
            topics_by_prefix[without_scheme] += topics
        elif topics:
            unused.append(f"{line.place}: the topics of {entry[:100]}, which is no URL prefix")

    topic_sets = [_topic_set(prefix, topics) for prefix, topics in topics_by_prefix.items()]
    unused += unused_keys(other_keys)
    return _Metadata(topic_sets, provider_entries, unused)


def _split_metadata(line: Line) -> tuple[str, dict[str, list[str]]]:
    """Split a line like `URL topic: water soil lang: de` into its URL and each key's values."""
    # Editors turn tabs into spaces, in real files too.
    if ":\t" in line.text:
        pieces = [piece.strip() for piece in line.text.split("\t")]
    else:
        pieces = line.text.split()
    entry, *fields = [piece for piece in pieces if piece]

    values: dict[str, list[str]] = {}
    key = None
    for field in fields:
        if field.endswith(":"):
            key = field.removesuffix(":").lower()
            values.setdefault(key, [])
        elif key is None:
            message = Message(
                "{value!r} follows no key. Put one that ends in a colon before it, like topic:.",
                value=field[:100],
            )
            raise line.error(message)
        else:
            values[key].append(field)
    return entry, values


def _checked_providers(line: Line, providers: list[str]) -> list[str]:
    try:
        return [checked_text(provider) for provider in providers]
    except PagesieveError as error:
        raise line.error(error.message) from None


def _check_topics(line: Line, topics: list[str]) -> None:
    try:
        for topic in topics:
            topic_id(topic)
    except PagesieveError as error:
        raise line.error(error.message) from None


def _topic_set(prefix: str, topics: list[str]) -> TopicSet:
    """Make the set for a prefix without a scheme.

    Where the name has to lose some of the prefix, a digest keeps the names apart.
    """
    name = re.sub(r"[^\w.]+", "-", prefix).strip("-")
    if not _PLAIN_PREFIX.fullmatch(prefix):
        digest = sha256(prefix.encode()).hexdigest()
        name = f"{name[:_CUT_NAME_LENGTH]}-{digest[:_DIGEST_LENGTH]}"
    return TopicSet(SET_PREFIX + name, _prefix_pattern(prefix), tuple(topics))


def _prefix_pattern(prefix: str) -> str:
    return f"re:^https?://{re.escape(prefix)}"
