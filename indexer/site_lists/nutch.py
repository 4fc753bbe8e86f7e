"""Reads Nutch's seed lists and its regex-urlfilter.txt."""

import re
from dataclasses import replace
from pathlib import Path

from pagesieve.indexer.site_lists.lines import Line, read_lines
from pagesieve.indexer.site_lists.seeds import SeedList
from pagesieve.indexer.site_lists.site_list import (
    SiteList,
    sites_by_host,
    unused_in_tables,
    unused_keys,
)
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.crawl.java_regex import java_regex

# A seed's metadata follows its URL, as key=value after a tab.
_METADATA_KEY = re.compile(r"\t([\w.-]+)=")
# Nutch compares what follows a > with a URL's host, letter for letter.
_HOST = re.compile(r"[a-z\d._-]+|\[[a-f\d:]+\]")


def nutch_sites(found: SeedList) -> SiteList:
    """Make one site for each host of a seed list."""
    sites = sites_by_host(found.starts())

    keys = []
    for seed in found.seeds:
        keys += _METADATA_KEY.findall(seed.line.text)
    unused = (*unused_in_tables(found.unused), *unused_keys(keys))
    return SiteList("nutch", tuple(sites), unused=unused)


def with_filter(found: SiteList, path: Path) -> SiteList:
    """Give every site the rules of a regex-urlfilter.txt."""
    rules = []
    unused = []
    for line in read_lines(path):
        if line.text.startswith(" "):
            unused.append(f"{line.place}: Nutch ignores a line that starts with a space")
        elif line.text.startswith((">", "<")):
            rules.append(line.text)
            if line.text.startswith(">") and not _HOST.fullmatch(line.text[1:].strip()):
                unused.append(f"{line.place}: the rules below it, as it is no host in lower case")
        else:
            _check_rule(line)
            rules.append(line.text)

    if not any(rule.startswith("+") for rule in rules):
        raise PagesieveError(
            "{path} has no + rule, so it rejects every URL. End it with the line +.", path=path
        )

    shared_rules = tuple(rules)
    sites = tuple(replace(site, nutch_rules=shared_rules) for site in found.sites)
    return replace(found, sites=sites, unused=(*found.unused, *unused))


def _check_rule(line: Line) -> None:
    """Raise for a rule that cannot be read, since leaving it out could widen the crawl."""
    if not line.text.startswith(("+", "-")):
        raise _unreadable_rule(line, Message("it starts with neither + nor -"))
    try:
        java_regex(line.text[1:])
    except ValueError as error:
        raise _unreadable_rule(line, error) from None


def _unreadable_rule(line: Line, cause: Message | ValueError) -> PagesieveError:
    message = Message(
        "the rule {rule} cannot be read: {cause}. Correct or remove it.",
        rule=line.text[:100],
        cause=cause,
    )
    return line.error(message)
