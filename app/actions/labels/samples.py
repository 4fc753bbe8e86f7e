"""Actions on control samples, in which judging a few pages tells how right a model is on all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from pagesieve.app.actions.arguments import site_names
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.labels import NO_LABEL
from pagesieve.store.labels.samples import Sample, SampleAnswer, Samples, Stratum
from pagesieve.store.labels.set_pages import pages_in
from pagesieve.store.labels.sets import PageSet, SetRule
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.workspace import Workspace
from pagesieve.training.evaluation.control_samples import Estimate, draw_strata, estimate

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model


@dataclass(frozen=True, slots=True)
class SamplePage:
    """A page to judge. It shows no score, so that the model does not sway the answer."""

    url: str
    title: str


@dataclass(frozen=True, slots=True)
class SampleReport:
    """How right `model` is on `pages` pages, once the `unlabelled` ones are answered."""

    name: str
    model: str
    pages: int
    labelled: int
    precision: Estimate | None
    recall: Estimate | None
    unlabelled: tuple[SamplePage, ...]
    answers: tuple[SampleAnswer, ...] = ()


def draw_sample(
    workspace: Workspace,
    name: str,
    *,
    site: str | None = None,
    set: str | None = None,
    size: int = 100,
    model: str | None = None,
) -> SampleReport:
    """Draw pages to judge from a site, a set or the whole index, stratified by a model's score.

    Pages that the model has learned from would flatter it, and are left out.
    """
    if site and set:
        raise PagesieveError("A sample is of a site or of a set. Give only one.")

    model_name = model or workspace.models.in_use()
    loaded_model = workspace.models.load(model_name)
    index = workspace.index()

    if set:
        page_set = workspace.sets.find(index.name, set)
    else:
        rule = SetRule(sites=site_names(site or ()))
        page_set = PageSet(id=0, index=index.name, name=name, rule=rule)  # It is never stored.

    pages: list[IndexedPage] = []
    for batch in pages_in(workspace, index, page_set, "Finding pages", text=False):
        pages.extend(batch)
    if not pages:
        raise PagesieveError(
            "There is no page in {source!r} to draw from.",
            source=site or set or index.name,
        )

    pages = _unseen_by(loaded_model, workspace, index, pages)
    if not pages:
        raise PagesieveError(
            "The model {model!r} has learned from all of these pages. Draw from others.",
            model=model_name,
        )

    strata = _score_and_draw(loaded_model, workspace, index, pages, size)
    _samples(workspace).add(Sample(name, model_name, strata, all_unseen=True))
    return report_sample(workspace, name)


def list_samples(workspace: Workspace) -> list[SampleReport]:
    """Report on each of the index's samples."""
    names = _samples(workspace).names()
    return [report_sample(workspace, name) for name in names]


def answer_sample(
    workspace: Workspace,
    name: str,
    url: str,
    *,
    relevant: bool,
    user: str = "",
) -> SampleAnswer:
    """Say whether a drawn page is relevant. It changes no label, no verdict and no model."""
    answer = SampleAnswer(typed_page(url), relevant, user)
    samples = _samples(workspace)
    with workspace.database.transaction():
        sample = samples.load(name)
        if answer.url not in sample.drawn():
            raise PagesieveError(
                "The sample {name!r} does not have the page {url}.",
                name=name,
                url=answer.url,
            )

        earlier = _answers_by_url(sample).get(answer.url)
        if earlier is None:
            samples.update(replace(sample, answers=(*sample.answers, answer)))
        elif earlier != relevant:
            raise PagesieveError(
                "{url} has already been answered differently, so this answer was not saved."
                " To change it, undo the first one.",
                url=answer.url,
            )
    return answer


def undo_sample(workspace: Workspace, name: str, url: str | None = None) -> SampleAnswer:
    """Take back the answer on a page of a sample or, without a URL, the last answer."""
    page = typed_page(url) if url else None
    samples = _samples(workspace)
    with workspace.database.transaction():
        sample = samples.load(name)
        matching = [answer for answer in sample.answers if page in (None, answer.url)]
        if not matching:
            raise PagesieveError("The sample {name!r} has no such answer to undo.", name=name)

        undone = matching[-1]
        kept = tuple(answer for answer in sample.answers if answer != undone)
        samples.update(replace(sample, answers=kept))
    return undone


def report_sample(workspace: Workspace, name: str) -> SampleReport:
    """Estimate precision and recall, once every drawn page that is still indexed is answered.

    Where a page has no answer, a label of its own counts as one.
    """
    sample = _samples(workspace).load(name)
    drawn = _not_learned(workspace, sample)
    addresses = _present_addresses(workspace, drawn)
    judged = _judged_pages(workspace, sample, addresses)

    waiting = sorted(url for url in drawn if url not in judged)
    unlabelled = _pages_to_judge(workspace, waiting, addresses)

    # A page that has left the index cannot be judged, and a stratum of such pages tells nothing.
    strata = [stratum for stratum in sample.strata if judged.keys() & stratum.drawn]
    precision = None
    recall = None
    if strata and not unlabelled:
        precision, recall = estimate(strata, judged)

    return SampleReport(
        name=name,
        model=sample.model,
        pages=sum(stratum.pages for stratum in sample.strata),
        labelled=len(judged),
        precision=precision,
        recall=recall,
        unlabelled=unlabelled,
        answers=sample.answers,
    )


def _unseen_by(
    model: "Model",
    workspace: Workspace,
    index: Index,
    pages: list[IndexedPage],
) -> list[IndexedPage]:
    """Leave out the pages that the model has learned from."""
    # Slow to import, and a report can do without.
    from pagesieve.store.cache.page_counts import counts_of
    from pagesieve.training.data.unseen_pages import unseen_pages

    counts = counts_of(workspace, index, pages)
    unseen = set(unseen_pages(workspace, [model], counts))
    return [indexed for indexed in pages if indexed.page.url in unseen]


def _score_and_draw(
    model: "Model",
    workspace: Workspace,
    index: Index,
    pages: list[IndexedPage],
    size: int,
) -> tuple[Stratum, ...]:
    """Have the model judge the pages, and draw `size` of them from all ranges of its score."""
    # Slow to import, and a report can do without.
    from pagesieve.store.cache.page_counts import counts_of

    verdicts: list[Verdict] = []
    for urls, counts in counts_of(workspace, index, pages):
        verdicts.extend(model.verdicts(urls, counts))
    verdicts.sort(key=lambda verdict: verdict.url)

    sorted_urls = [verdict.url for verdict in verdicts]
    relevance = np.array([verdict.relevance or 0 for verdict in verdicts])
    relevant = np.array([bool(verdict.relevant) for verdict in verdicts])
    return draw_strata(sorted_urls, relevance, relevant, size)


def _present_addresses(workspace: Workspace, urls: list[str]) -> dict[str, str]:
    """Map each drawn URL to where the page is now."""
    moves = PageMoves(workspace.database, workspace.index_name).find(urls)
    addresses = {}
    for url in urls:
        addresses[url] = moves[url].page if url in moves else url
    return addresses


def _judged_pages(
    workspace: Workspace,
    sample: Sample,
    addresses: Mapping[str, str],
) -> dict[str, bool]:
    """Tell, by drawn URL, whether a page is relevant by its answer or else by its own label."""
    answers = _answers_by_url(sample)
    own_labels = workspace.labels().on_pages(list(addresses.values()))

    judged = {}
    for url, address in addresses.items():
        own_label = own_labels.get(address, NO_LABEL)
        relevant = answers.get(url, own_label.relevant)
        if relevant is not None:
            judged[url] = relevant
    return judged


def _pages_to_judge(
    workspace: Workspace,
    urls: Sequence[str],
    addresses: Mapping[str, str],
) -> tuple[SamplePage, ...]:
    """Look up the titles of drawn pages. Drop those that have left the index."""
    titles = workspace.index().titles([addresses[url] for url in urls])
    indexed_urls = [url for url in urls if addresses[url] in titles]
    return tuple(SamplePage(url, titles[addresses[url]]) for url in indexed_urls)


def _answers_by_url(sample: Sample) -> dict[str, bool]:
    return {answer.url: answer.relevant for answer in sample.answers}


def _not_learned(workspace: Workspace, sample: Sample) -> list[str]:
    """List the drawn pages that can measure the model. 0.2.0 also drew pages it had learned."""
    drawn = sample.drawn()
    if sample.all_unseen or sample.model not in workspace.models.names():
        return drawn

    learned = workspace.models.load(sample.model).has_learned(drawn)
    return [url for url, is_learned in zip(drawn, learned, strict=True) if not is_learned]


def _samples(workspace: Workspace) -> Samples:
    return Samples(workspace.database, workspace.index_name)
