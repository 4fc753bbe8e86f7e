"""Actions that sum up an index's labels: exactly if it is small, and from samples if not."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from urllib.parse import urlsplit

from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.set_pages import keys_among, pages_among
from pagesieve.store.labels.set_sizes import SetSize, measure_sets, stable_sample
from pagesieve.store.labels.sets import PageKey
from pagesieve.store.solr.index import EVERY_PAGE, Index
from pagesieve.store.workspace import Workspace

SMALL_INDEX = 10_000
"""Every key of so many pages is read in a moment."""

# The most pages that are read for an estimate.
_SAMPLE_PER_SET = 300
_SAMPLE_OF_OWN_LABELS = 1500
_SAMPLE_FOR_SECTIONS = 3000

_RARE_LABEL = 100
"""Among 100,000 own labels, their sample would hold only one or two of so many pages."""

_MOST_SECTIONS = 18

# A language's code, or a folder that holds nearly everything, tells no pages apart.
_LANGUAGE_CODE_LENGTH = 2
_NEARLY_EVERYTHING = 0.8


@dataclass(frozen=True, slots=True)
class LabelCounts:
    """How many of the index's `pages` are labelled each way. Unless `exact`, they are estimates."""

    pages: int
    labelled: int
    relevant: int
    irrelevant: int
    with_topics: int
    """Those whose topics are judged, even as none."""
    topics: dict[str, int]
    exact: bool


@dataclass(frozen=True, slots=True)
class _Group:
    """Labelled pages, of which some are `drawn`. Each of those stands for `weight` pages."""

    pages: int
    drawn: list[PageKey]
    weight: float
    members_among: Callable[[Sequence[PageKey]], set[str]]


def count_labels(workspace: Workspace, *, unseen_by: Sequence[str] = ()) -> LabelCounts:
    """Count the index's labelled pages, by relevance and by topic.

    With `unseen_by`, count only the pages to test these models on: readable, and learned by none.
    """
    index = workspace.index()
    pages = index.count()
    exact = pages <= SMALL_INDEX
    if exact:
        weights = _every_page(index)
    else:
        weights = _labelled_sample(workspace, pages, workspace.labels().stamp())

    labels = workspace.labels().of_pages(list(weights))
    if unseen_by:
        labelled = [url for url, label in labels.items() if label]
        test_pages = _test_pages(workspace, labelled, unseen_by)
        labels = {url: labels[url] for url in test_pages}

    weighted_labels = []
    for (url, _site), weight in weights.items():
        if label := labels.get(url):
            weighted_labels.append((label, weight))
    return _sum_up(weighted_labels, pages, exact)


def suggest_sections(workspace: Workspace) -> dict[str, int]:
    """Find the main folders in the index's URLs, such as /umwelt/.

    Returns about how many pages each has, the largest first.
    """
    whole_index = SetSize(EVERY_PAGE, sample_size=_SAMPLE_FOR_SECTIONS)
    measure_sets(workspace.index(), [whole_index])
    paths = [_folders_of(url) for url in whole_index.spread]

    pages_in_folder: Counter[str] = Counter()
    for path in paths:
        pages_in_folder.update(set(path))

    folders = _main_folders(paths, pages_in_folder)
    folders.sort(key=lambda folder: pages_in_folder[folder], reverse=True)

    sections = {}
    for folder in folders:
        estimate = pages_in_folder[folder] * whole_index.pages / len(paths)
        sections[f"/{folder}/"] = round(estimate)
    return sections


def _folders_of(url: str) -> list[str]:
    """List the folders in a URL's path, from the top down, in lower case."""
    *folders, _file_name = urlsplit(url).path.lower().split("/")
    return [folder for folder in folders if folder]


def _main_folders(paths: Sequence[list[str]], pages_in_folder: Counter[str]) -> list[str]:
    """List the folders that are most often the first in a path to tell pages apart."""
    too_many = _NEARLY_EVERYTHING * len(paths)
    comes_first: Counter[str] = Counter()
    for path in paths:
        for folder in path:
            if len(folder) > _LANGUAGE_CODE_LENGTH and pages_in_folder[folder] < too_many:
                comes_first[folder] += 1
                break

    folders = []
    for folder, pages in comes_first.most_common():
        if pages > 1 and "*" not in folder:  # In a set's rule, a star would be a wildcard.
            folders.append(folder)
    return folders[:_MOST_SECTIONS]


def _sum_up(weighted_labels: Sequence[tuple[Label, float]], pages: int, exact: bool) -> LabelCounts:
    """Add up labels, each of which stands for as many pages as its weight says."""
    labelled = 0.0
    relevant = 0.0
    irrelevant = 0.0
    with_topics = 0.0
    by_topic: dict[str, float] = {}

    for label, weight in weighted_labels:
        labelled += weight
        if label.relevant:
            relevant += weight
        if label.relevant is False:
            irrelevant += weight
        if label.judges_topics():
            with_topics += weight
        for topic in label.given_topics():
            by_topic[topic] = by_topic.get(topic, 0.0) + weight

    return LabelCounts(
        pages=pages,
        labelled=round(labelled),
        relevant=round(relevant),
        irrelevant=round(irrelevant),
        with_topics=round(with_topics),
        topics={topic: round(by_topic[topic]) for topic in sorted(by_topic)},
        exact=exact,
    )


def _test_pages(workspace: Workspace, urls: Sequence[str], names: Sequence[str]) -> list[str]:
    """Keep the pages that are readable, and that none of these models has seen."""
    # Slow to import, and a plain count can do without.
    from pagesieve.store.cache.page_counts import counts_of
    from pagesieve.training.data.unseen_pages import unseen_pages

    models = [workspace.models.load(name) for name in names]
    index = workspace.index()
    pages = pages_among(index, urls)
    readable = [indexed for indexed in pages if not indexed.decision.unclassified]
    return unseen_pages(workspace, models, counts_of(workspace, index, readable))


def _every_page(index: Index) -> dict[PageKey, float]:
    """Return all pages, each standing only for itself."""
    weights: dict[PageKey, float] = {}
    for keys in index.page_keys():
        weights.update(dict.fromkeys(keys, 1.0))
    return weights


@lru_cache(1)
def _labelled_sample(workspace: Workspace, _pages: int, _stamp: str) -> dict[PageKey, float]:
    """Draw labelled pages, and return how many pages each stands for.

    Three of the trainers' pages ask for it, so it is kept until a label or the number of pages
    changes: `_pages` and `_stamp` serve only as the key of the cache.
    """
    index = workspace.index()
    groups = [*_groups_by_own_label(workspace, index), *_groups_by_set(workspace, index)]
    # A page counts in the smallest group that has it. The sample of a large one could miss the few
    # pages of a new topic.
    groups.sort(key=lambda group: group.pages)

    all_drawn = [key for group in groups for key in group.drawn]

    weights = {}
    counted: set[str] = set()
    for group in groups:
        for url, site in group.drawn:
            if url not in counted:
                weights[url, site] = group.weight
        counted |= group.members_among(all_drawn)
    return weights


def _groups_by_own_label(workspace: Workspace, index: Index) -> Iterator[_Group]:
    """Yield the pages whose own label says something rare, and the others with one of their own."""
    labels = workspace.labels()
    rare = set(labels.rarely_labelled_pages(_RARE_LABEL))
    common = set(labels.labelled_pages()) - rare

    for urls in filter(None, [rare, common]):
        drawn = stable_sample(urls, _SAMPLE_OF_OWN_LABELS)
        yield _Group(
            pages=len(urls),
            drawn=keys_among(index, drawn),
            weight=len(urls) / len(drawn),
            members_among=partial(_urls_among, urls),
        )


def _groups_by_set(workspace: Workspace, index: Index) -> Iterator[_Group]:
    """Yield each labelled set that has pages."""
    sets = [page_set for page_set, _label in workspace.labels().labelled_sets()]
    sizes = []
    for page_set in sets:
        sizes.append(SetSize(page_set.rule, workspace.sets.kept(page_set), _SAMPLE_PER_SET))
    measure_sets(index, sizes)

    for page_set, size in zip(sets, sizes, strict=True):
        if drawn := keys_among(index, size.spread):
            yield _Group(
                pages=size.pages,
                drawn=drawn,
                weight=size.pages / len(drawn),
                members_among=partial(workspace.sets.members, page_set),
            )


def _urls_among(urls: set[str], keys: Sequence[PageKey]) -> set[str]:
    return {url for url, _site in keys if url in urls}
