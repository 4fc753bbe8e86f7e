"""The action that imports sites: from a seed list, from InGrid's lists, or from a sheet."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from pagesieve.app.actions.index.site_sheet import apply_site_sheet
from pagesieve.indexer.site_lists.ingrid import is_ingrid, made_for, read_ingrid
from pagesieve.indexer.site_lists.lines import read_files
from pagesieve.indexer.site_lists.nutch import nutch_sites, with_filter
from pagesieve.indexer.site_lists.seeds import seeds_in
from pagesieve.indexer.site_lists.site_list import SiteList, unused_in_tables
from pagesieve.indexer.site_lists.site_sheet import CellChange, is_site_sheet
from pagesieve.indexer.tables.table_file import TableFile
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.sites import Site, Sites, StartUrls
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.sets import SetRule
from pagesieve.store.workspace import Workspace


@dataclass(slots=True)
class SitesImported:
    """What an import of sites has changed.

    Sites go by their names. `sets` has each labelled set with its topics, and `unused` has a line
    for each thing that was not used. `changes` has what a sheet has changed in the updated sites.
    """

    format: str
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    sets: dict[str, tuple[str, ...]] = field(default_factory=dict)
    removed_sets: list[str] = field(default_factory=list)
    new_topics: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    changes: list[CellChange] = field(default_factory=list)


def import_sites(
    workspace: Workspace,
    source: str | os.PathLike[str],
    *,
    filter: str | os.PathLike[str] | None = None,
) -> SitesImported:
    """Apply a sheet of sites, or add a site for each host in a seed list or in InGrid's lists.

    A seed list may be a folder. `filter` is a regex-urlfilter.txt.
    """
    path = Path(source)
    if is_ingrid(path):
        return _import_list(workspace, read_ingrid(path), filter)

    files = read_files(path)
    if path.is_dir() or not is_site_sheet(files[0]):
        return _import_list(workspace, nutch_sites(seeds_in(files, path)), filter)

    if filter:
        raise PagesieveError(
            "{path} is a sheet of sites, and only seed lists take a filter. Leave the filter out.",
            path=path,
        )
    return _import_sheet(workspace, files[0])


def _import_sheet(workspace: Workspace, file: TableFile) -> SitesImported:
    applied = apply_site_sheet(workspace, file)
    return SitesImported(
        format="sheet",
        added=applied.added,
        updated=applied.updated,
        unchanged=applied.unchanged,
        unused=list(unused_in_tables(applied.unused)),
        changes=applied.changes,
    )


def _import_list(
    workspace: Workspace, site_list: SiteList, filter: str | os.PathLike[str] | None
) -> SitesImported:
    if filter:
        site_list = with_filter(site_list, Path(filter))

    report = SitesImported(site_list.format)
    with workspace.database.transaction():
        _store_sites(Sites(workspace.database, workspace.index_name), site_list, report)
        if site_list.format == "ingrid":
            _store_topic_sets(workspace, site_list, report)

    report.unused += site_list.unused
    return report


def _store_sites(sites: Sites, site_list: SiteList, report: SitesImported) -> None:
    """Add or update each site of the list, and remove one that is left without a start URL."""
    old_sites = {site.name: site for site in sites.all()}
    listed_names = {site.name for site in site_list.sites}
    taken = StartUrls(site for site in old_sites.values() if site.name not in listed_names)

    for listed in site_list.sites:
        old = old_sites.get(listed.name)
        starts = _usable_starts(listed, taken, report)
        if not starts:
            if old:
                sites.remove(old.name)
                report.removed.append(old.name)
            continue

        site = replace(
            old or listed,
            starts=starts,
            nutch_rules=listed.nutch_rules,
            ingrid_limits=listed.ingrid_limits,
            ingrid_exclusions=listed.ingrid_exclusions,
        )
        if site_list.format == "ingrid":
            site = _with_provider(site, old, listed.ingrid_provider, report)

        sites.add(site)
        if old is None:
            report.added.append(site.name)
        elif site == old:
            report.unchanged.append(site.name)
        else:
            report.updated.append(site.name)


def _with_provider(site: Site, old: Site | None, provider: str, report: SitesImported) -> Site:
    """Give a site InGrid's provider, unless a person has set or cleared its provider."""
    if old is None or old.provider == old.ingrid_provider:
        return replace(site, provider=provider, ingrid_provider=provider)

    is_news = provider not in ("", old.provider, old.ingrid_provider)
    if is_news:
        report.unused.append(f"the provider {provider} of {site.name} (it has one set by hand)")
    return replace(site, ingrid_provider=provider)


def _usable_starts(site: Site, taken: StartUrls, report: SitesImported) -> tuple[str, ...]:
    """Return the start URLs that an imported site can keep, and report the others.

    A crawl always fetches its start URLs, so one that the imported rules reject must be dropped.
    """
    usable = []
    for start in dict.fromkeys(site.starts):
        if other := taken.site_at(start):
            report.unused.append(f"the start URL {start} (the site {other} starts there)")
        elif rule := site.excluding_rule(start):
            report.unused.append(f"the start URL {start} ({rule})")
        else:
            usable.append(start)
    return tuple(usable)


def _store_topic_sets(workspace: Workspace, site_list: SiteList, report: SitesImported) -> None:
    """Keep the topics in InGrid's metadata as labelled sets, and drop sets that it has lost."""
    labels = workspace.labels()
    topics = workspace.topics()
    old_sets = {
        page_set.name: page_set for page_set in workspace.sets.of_index(workspace.index_name)
    }

    for wanted in site_list.topic_sets:
        rule = SetRule((wanted.pattern,))
        page_set = old_sets.pop(wanted.name, None)
        if page_set is None:
            page_set = workspace.sets.add(workspace.index_name, wanted.name, rule)

        if page_set.rule != rule or "topics" in labels.of_set(page_set).pinned:
            report.unused.append(
                f"the topics for the set {wanted.name}, which has another rule or pinned topics"
            )
            continue

        topic_ids = {topics.find_or_add(topic) for topic in wanted.topics}
        report.sets[wanted.name] = tuple(sorted(topic_ids))
        labels.label_set(page_set, Label(topics=report.sets[wanted.name]))

    hosts = [site.name for site in site_list.sites]
    for unlisted in old_sets.values():
        label = labels.of_set(unlisted)
        # A pin or a judgement of relevance is someone's own work.
        if made_for(unlisted, hosts) and not label.pinned and label.relevant is None:
            workspace.sets.remove(unlisted)
            report.removed_sets.append(unlisted.name)

    report.new_topics += topics.added
