"""Judges a URL, a file or standard input, and stores nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

from pagesieve.indexer.batches import batches
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.html import read_html
from pagesieve.indexer.json_lines import MAX_LINE, BadEntry, open_input, read_entries
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.urls import page_id
from pagesieve.store.workspace import Workspace


def classify(
    workspace: Workspace, source: str | os.PathLike[str], *, model: str | None = None, words: int = 10
) -> Iterator[Verdict]:
    """The verdict on a URL or an HTML or text file, or one for each line of JSON Lines. "-" is standard input.

    A bad line gets an unclassified verdict, and raises an error once all lines are done.
    """
    loaded = workspace.models.load(model)
    bad: list[BadEntry] = []
    for batch in batches(_pages(workspace, os.fspath(source), bad), lambda page: len(page.text)):
        yield from loaded.classify(batch, words)
    if bad:
        raise PagesieveError(f"{bad[0]}. Lines that could not be judged: {len(bad):,}.")


def _pages(workspace: Workspace, source: str, bad: list[BadEntry]) -> Iterator[Page]:
    if "://" in source:
        from pagesieve.indexer.fetch import fetch

        url = page_id(source)
        yield _read(url, *fetch(url, workspace.settings.crawl.contact))
        return
    with open_input(Path(source)) as file:
        start = file.peek(64)
        if ".json" in Path(source).name.lower() or start.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
            for entry in read_entries(file, source, need_url=False):
                if isinstance(entry, BadEntry):
                    bad.append(entry)
                yield Page(language="", unreadable=entry.reason) if isinstance(entry, BadEntry) else entry.page
        else:
            yield _read(source, file.read(MAX_LINE + 1), "")


def _read(url: str, body: bytes, content_type: str) -> Page:
    try:
        if len(body) > MAX_LINE:
            raise Skipped("too large")
        if "html" in content_type or body.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<") or ".htm" in url:
            return read_html(body, url, content_type).page
        return Page(url, text=body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PagesieveError(f"{url} is neither HTML nor UTF-8 text.") from None
    except Skipped as skipped:
        return Page(url, language="", unreadable=str(skipped))
