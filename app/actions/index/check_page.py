"""Actions on a page that somebody submits on the web: judging it, and storing it for the group."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from pagesieve.app.actions.labels.corrections import ShownVerdict, correction, overrules_unseen
from pagesieve.app.actions.labels.label import label
from pagesieve.app.actions.labels.reports import add_to_report
from pagesieve.indexer.bytes_digest import bytes_digest
from pagesieve.indexer.extract.document import Document, Skipped
from pagesieve.indexer.extract.file_names import name_in_disposition, with_served_title
from pagesieve.indexer.extract.reader_pool import Readers
from pagesieve.indexer.extract.robots import rules_in_headers
from pagesieve.indexer.http.fetch import fetch_submitted
from pagesieve.indexer.member_pages import add_page, find_original
from pagesieve.indexer.ocr.scan_reader import ScanReader
from pagesieve.indexer.writer import decide_all
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.accounts.users import User
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.sites import Scope, Site, Sites
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.decision import Decision
from pagesieve.store.labels.labels import NO_LABEL, Label, topic_of
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.urls import host_of
from pagesieve.store.workspace import Workspace

WORDS = 15  # How many words of evidence a checked page shows.
_READ_SECONDS = 20  # The time limit for reading one document.

# A check holds one of the server's threads and a reader's process, and the portal must go on
# answering. So only a few run at once, a few more wait for a short time, and the rest are refused.
_AT_WORK = threading.Semaphore(4)
_WAITING_OR_AT_WORK = threading.Semaphore(12)
_WAIT_SECONDS = 5


@dataclass(frozen=True, slots=True)
class CheckedPage:
    """A page that has been fetched and judged, but not stored."""

    page: Page
    verdict: Verdict
    decision: Decision
    """The verdict with pinned labels applied."""
    indexed: bool
    refusal: Message | None
    """Why the page cannot be stored, if it cannot."""
    pins: Label
    belongs_to_portal: bool
    """Whether the page is indexed or on a crawled site. Then only a trainer changes its verdict."""
    other_language: bool = False
    """Whether the model judged it by meaning alone, as it does not know its language's words."""


@dataclass(frozen=True, slots=True)
class StoredPage:
    """A page that has been stored, and what became of the user's correction."""

    url: str
    pinned: Label
    """The part of the correction that now holds."""
    reported: Label
    """The part that went to the trainers."""
    relevant: bool | None
    """Whether it now counts as relevant. Only then does the usual search show it."""
    keeps_crawled_text: bool
    """Whether the index has other text than was checked, as a crawl answers for the page."""


def classify_page(
    workspace: Workspace,
    *,
    url: str = "",
    title: str = "",
    text: str = "",
    html: str = "",
    model: str | None = None,
) -> Verdict:
    """Judge a page from somebody who is not trusted.

    The URL is fetched only if nothing else is given.
    """
    classifier = workspace.models.load(model, keep_vectors=False)

    has_text = bool(title or text)
    if not (url or has_text or html) or (html and has_text):
        raise PagesieveError("Give a url, or a title and a text, or html.")
    if url:
        url = typed_page(url)

    with _take_turn():
        if html:
            page = _read(html.encode(errors="replace"), url, "text/html; charset=utf-8").page
        elif has_text:
            page = Page(url, title, text)
        else:
            page = _fetch(workspace, url).page
        verdict = classifier.classify([page])[0]

    return replace(verdict, topics=workspace.topics().with_parents(verdict.topics))


def check_page(workspace: Workspace, url: str) -> CheckedPage:
    """Fetch and judge a URL submitted on the web. Nothing is stored."""
    with _take_turn():
        document = _fetch(workspace, typed_page(url))

    page = document.page
    sites = Sites(workspace.database, workspace.index_name).all()
    site = Scope(sites).site_of(page.url)
    page = replace(page, site=site.name if site else host_of(page.url))
    refusal = _refusal_by_rules(document, site)

    indexed = None
    with suppress(NotFound):  # Storing the first page makes the index.
        index = workspace.index()
        # Only a crawl has a browser, so what it has read there is the page.
        is_rendered = site is not None and site.render and page.type == "html"
        indexed = index.get([page.url], text=is_rendered).get(page.url)
        if indexed:
            page = indexed.page if is_rendered else replace(page, site=indexed.page.site)

        if isinstance(index, ForeignIndex):
            refusal = Message("Another program fills this index, so no page can be added here.")
        elif not indexed:
            # A copy of an indexed page is checked as that page.
            indexed = find_original(index, document, page.site)
            if indexed:
                page = indexed.page

    model = workspace.models.load(keep_vectors=False)
    verdict = model.classify([page], WORDS)[0]
    keys = [(page.url, page.site)]
    decision = decide_all(workspace, workspace.index_name, model.id, keys, [verdict])[0]

    return CheckedPage(
        page=page,
        verdict=verdict,
        decision=decision,
        indexed=bool(indexed),
        refusal=refusal or _refusal_by_removal(workspace, page, bool(indexed)),
        pins=_pins(workspace, page),
        belongs_to_portal=bool(indexed or site),
        other_language=verdict.meaning is not None and not model.knows_words_of(page.language),
    )


def store_page(
    workspace: Workspace,
    checked: CheckedPage,
    user: User,
    *,
    relevant: bool | None = None,
    topics: Sequence[str] | None = None,
) -> StoredPage:
    """Index the page as it was checked, and pin what the user corrects.

    A member decides only about a page that they add. On any other page, and against a pin,
    their correction is a report for the trainers.
    """
    page = checked.page
    model = workspace.models.load()

    refusal = checked.refusal or _refusal_by_removal(workspace, page, checked.indexed)
    if refusal:
        raise PagesieveError(refusal)
    if model.id != checked.decision.model:
        raise PagesieveError(
            "Another model has been put in use since the page was checked. Check it again."
        )

    known_topics = workspace.topics()
    shown = ShownVerdict(checked.decision.relevant, checked.decision.topics)
    wanted = correction(known_topics, shown, relevant, topics)
    pins = _pins(workspace, page)
    (verdict,) = model.classify([page], words=0)  # Unlike the check, this keeps its vectors.
    index = workspace.index(create=True)

    if not user.may("trainer"):
        adds_page = not checked.belongs_to_portal and not index.get([page.url])
        pinned, reported = _divide_correction(wanted, pins.with_implied(known_topics), adds_page)
    elif overrules_unseen(wanted, checked.pins, pins, known_topics):
        raise PagesieveError(
            "The page has been labelled differently since it was checked. Check it again."
        )
    else:
        pinned = wanted
        reported = NO_LABEL

    add_page(workspace, index, model.id, page, verdict)
    if pinned:
        label(
            workspace,
            page.url,
            relevant=pinned.relevant,
            also_topics=pinned.also_topics,
            not_topics=pinned.not_topics,
        )
    if reported:
        add_to_report(workspace, page.url, user.name, reported)
    index.commit()

    indexed = index.get([page.url]).get(page.url)
    if not indexed:
        raise PagesieveError("The index did not accept {url}.", url=page.url)
    return StoredPage(
        url=page.url,
        pinned=pinned,
        reported=reported,
        relevant=indexed.decision.relevant,
        keeps_crawled_text=indexed.digest != page.digest(),
    )


def is_stored(workspace: Workspace, url: str) -> bool:
    """Tell whether the index has a page. Before the first page, there may be no index."""
    try:
        return bool(workspace.index().get([url]))
    except NotFound:
        return False


def _divide_correction(wanted: Label, pins: Label, adds_page: bool) -> tuple[Label, Label]:
    """Divide a member's correction into what is pinned and what is reported."""
    pinned = {}
    reported = {}
    for aspect, answer in wanted.answers().items():
        topic = topic_of(aspect)
        if pins.answer(topic) == answer:
            continue  # It holds already.
        if adds_page and not pins.pins(topic) and not pins.withdraws(topic):
            pinned[aspect] = answer
        else:
            reported[aspect] = answer
    return Label.from_answers(pinned), Label.from_answers(reported)


def _pins(workspace: Workspace, page: Page) -> Label:
    """Return the pinned part of the page's label."""
    return workspace.labels().of_page((page.url, page.site), pinned_only=True)


def _refusal_by_rules(document: Document, site: Site | None) -> Message | None:
    """Say why a crawl would not index the page either, if it would not."""
    url = document.page.url
    if document.noindex:
        return Message("This page asks not to be listed in search engines.")
    if document.is_not_found:
        return Message("This page says that it does not exist.")
    if site and url not in site.starts and site.excluding_rule(url):
        return Message("The rules of its site keep this page out of the index.")
    return None


def _refusal_by_removal(workspace: Workspace, page: Page, indexed: bool) -> Message | None:
    """Say that `remove` keeps the page out, if it does."""
    removed = Removals(workspace.database, workspace.index_name).now()
    if removed.keeps_out(page, page.digest() if indexed else None):
        return Message("An operator has taken this page out of the index.")
    return None


@contextmanager
def _take_turn() -> Iterator[None]:
    """Join the queue of checks, and wait in it for a place to work."""
    with _place(_WAITING_OR_AT_WORK, wait_seconds=0), _place(_AT_WORK, _WAIT_SECONDS):
        yield


@contextmanager
def _place(places: threading.Semaphore, wait_seconds: float) -> Iterator[None]:
    """Hold one of the places, or fail if none becomes free in time."""
    if not places.acquire(timeout=wait_seconds):
        raise PagesieveError("Too many pages are being checked just now. Try again in a moment.")
    try:
        yield
    finally:
        places.release()


def _fetch(workspace: Workspace, url: str) -> Document:
    """Fetch and read a submitted URL. A header can mark it as noindex, as its markup can."""
    final_url, response = fetch_submitted(url, workspace.settings)
    body = response.body or b""
    file_name = name_in_disposition(response.disposition)
    document = _read(body, final_url, response.content_type, file_name)

    if document.scanned_pages:  # OCR takes too long for a person who waits. A crawl will read it.
        with ScanReader(workspace, keep_new=False) as scans:
            document = scans.kept(bytes_digest(body), document) or scans.meanwhile(document)
    document = with_served_title(document, response.disposition)

    rules = rules_in_headers(response.headers.getlist("X-Robots-Tag"))
    if "noindex" in rules:
        return replace(document, noindex=True)
    return document


def _read(body: bytes, url: str, content_type: str, file_name: str = "") -> Document:
    """Extract the page from a body, within the time limit."""
    try:
        with Readers(_READ_SECONDS) as readers:
            return readers.submit(body, url, content_type, file_name).result()
    except Skipped as skipped:
        raise PagesieveError("The page cannot be read: {cause}.", cause=skipped) from None
