"""Actions on sets, the named groups of an index's pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pagesieve.app.actions.arguments import listed, site_names
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.labels import NO_LABEL, Label
from pagesieve.store.labels.set_pages import keys_among
from pagesieve.store.labels.set_sizes import SetSize, measure_sets
from pagesieve.store.labels.sets import PageSet, SetRule
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace

MAX_SAMPLE = 200
"""The most pages of a set that are shown at once."""


@dataclass(frozen=True, slots=True)
class SamplePage:
    """One of the pages that are shown as examples of a set."""

    url: str
    site: str
    title: str


@dataclass(frozen=True, slots=True)
class SetInfo:
    """A set, with its label, its size and some of its pages."""

    name: str
    rule: SetRule
    label: Label
    pages: int
    samples: tuple[str, ...]
    """Its first URLs."""
    index: str = ""
    not_indexed: int = 0
    """How many URLs of its list the index lacks. They join the set when they are indexed."""
    spread: tuple[SamplePage, ...] = ()
    """Pages from all over it. Only `get_set` and `preview_set` fill this."""


def add_set(
    workspace: Workspace,
    name: str,
    *,
    urls: Sequence[str] = (),
    not_urls: Sequence[str] = (),
    sites: Sequence[str] = (),
    not_sites: Sequence[str] = (),
    query: str = "",
    pages: Sequence[str] | None = None,
) -> SetInfo:
    """Name a group of pages. `pages` is a list of URLs. With no rule it is the whole index."""
    page_list = _typed_list(pages)
    rule = _typed_rule(urls, not_urls, sites, not_sites, query, has_list=page_list is not None)
    index = workspace.index()

    kept = _pages_to_keep(index, rule, page_list)
    page_set = workspace.sets.add(index.name, name, rule, sorted(kept))

    (info,) = _describe_sets(workspace, index, [page_set])
    return _recount_not_indexed(info, index, page_list)


def preview_set(
    workspace: Workspace,
    name: str = "",
    *,
    urls: Sequence[str] = (),
    not_urls: Sequence[str] = (),
    sites: Sequence[str] = (),
    not_sites: Sequence[str] = (),
    query: str = "",
    pages: Sequence[str] | None = None,
    sample: int = 10,
) -> SetInfo:
    """Show what `add_set` would make, with a `sample` of its pages. Nothing is stored."""
    page_list = _typed_list(pages)
    rule = _typed_rule(urls, not_urls, sites, not_sites, query, has_list=page_list is not None)
    index = workspace.index()

    size = SetSize(rule, page_list, _checked_sample_size(sample))
    measure_sets(index, [size], rule.query)

    info = _set_info(index, name, NO_LABEL, size)
    return _recount_not_indexed(info, index, page_list)


def get_set(workspace: Workspace, name: str, *, sample: int = 10) -> SetInfo:
    """Show a set, with a `sample` of its pages. One in another index is `INDEX:NAME`."""
    page_set = workspace.sets.find(workspace.index_name, name, anywhere=True)
    index = workspace.index(page_set.index)
    (info,) = _describe_sets(workspace, index, [page_set], _checked_sample_size(sample))
    return info


def list_sets(workspace: Workspace) -> list[SetInfo]:
    """List the index's sets, with their labels and sizes."""
    sets = workspace.sets.of_index(workspace.index_name)
    if sets:
        return _describe_sets(workspace, workspace.index(), sets)

    # The default index need not exist yet, but any other name may be mistyped.
    if workspace.index_name != workspace.settings.index:
        workspace.index()  # Refuses an index that does not exist.
    return []


def rename_set(workspace: Workspace, name: str, new_name: str) -> SetInfo:
    """Give a set another name. Its pages and its label stay, and models still find it."""
    index = workspace.index()
    with workspace.database.transaction():
        page_set = workspace.sets.find(index.name, name)
        page_set = workspace.sets.rename(page_set, new_name)

    (info,) = _describe_sets(workspace, index, [page_set])
    return info


def remove_set(workspace: Workspace, name: str) -> Label:
    """Remove a set and its label, which is returned. Its pages stay."""
    # It loads all of scoring, which no other action here needs.
    from pagesieve.app.actions.labels.label import clear_label

    page_set = workspace.sets.find(workspace.index_name, name)
    label = workspace.labels().of_set(page_set)

    clear_label(workspace, name)
    workspace.sets.remove(page_set)
    return label


def _typed_list(pages: Sequence[str] | None) -> frozenset[str] | None:
    """Turn a typed list of URLs into ids. An empty list is still a list, unlike None."""
    if pages is None:
        return None
    urls = [page.strip() for page in listed(pages)]
    return frozenset(typed_page(url) for url in urls if url)


def _typed_rule(
    urls: Sequence[str],
    not_urls: Sequence[str],
    sites: Sequence[str],
    not_sites: Sequence[str],
    query: str,
    has_list: bool,
) -> SetRule:
    """Make a rule of an action's arguments."""
    return SetRule(
        urls=listed(urls),
        not_urls=listed(not_urls),
        sites=site_names(sites),
        not_sites=site_names(not_sites),
        query=query.strip(),
        listed=has_list,
    )


def _checked_sample_size(size: int) -> int:
    if not 0 <= size <= MAX_SAMPLE:
        raise PagesieveError(
            "A sample of {size} pages cannot be shown. Ask for 0 to {limit}.",
            size=size,
            limit=MAX_SAMPLE,
        )
    return size


def _pages_to_keep(index: Index, rule: SetRule, page_list: frozenset[str] | None) -> set[str]:
    """Return the pages to store with a new set: those on its list that its query finds."""
    if not rule.query:
        return set(page_list or ())

    found: set[str] = set()
    for keys in index.page_keys(rule, rule.query):
        found.update(page for page, _site in keys)

    if page_list is None:
        return found
    return found & page_list


def _describe_sets(
    workspace: Workspace,
    index: Index,
    sets: Sequence[PageSet],
    sample_size: int = 0,
) -> list[SetInfo]:
    """Measure stored sets, all in one go, and look up their labels."""
    sizes = []
    for page_set in sets:
        sizes.append(SetSize(page_set.rule, workspace.sets.kept(page_set), sample_size))
    measure_sets(index, sizes)

    labels = workspace.labels(index.name)
    infos = []
    for page_set, size in zip(sets, sizes, strict=True):
        moved_in = keys_among(index, workspace.sets.moved_in(page_set))
        size.pages += len(moved_in)
        infos.append(_set_info(index, page_set.name, labels.of_set(page_set), size))
    return infos


def _set_info(index: Index, name: str, label: Label, size: SetSize) -> SetInfo:
    """Describe a measured set, with the titles of the pages that were picked to show."""
    indexed_pages = index.get(size.spread, text=True)
    spread = []
    for url in sorted(indexed_pages):
        page = indexed_pages[url].page
        spread.append(SamplePage(url, page.site, page.title))

    not_indexed = 0
    if size.rule.listed and size.kept:
        not_indexed = max(len(size.kept) - size.kept_indexed, 0)

    return SetInfo(
        name=name,
        rule=size.rule,
        label=label,
        pages=size.pages,
        samples=tuple(size.first),
        index=index.name,
        not_indexed=not_indexed,
        spread=tuple(spread),
    )


def _recount_not_indexed(info: SetInfo, index: Index, page_list: frozenset[str] | None) -> SetInfo:
    """Correct `not_indexed` for a set with both a list and a query.

    A search hides the listed pages that lack its words, which are indexed all the same.
    """
    if not page_list or not info.rule.query:
        return info

    indexed = keys_among(index, page_list)
    return replace(info, not_indexed=len(page_list) - len(indexed))
