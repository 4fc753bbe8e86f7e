"""Actions that move pages between files and an index."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.index.add_pages import adding_pages
from pagesieve.app.actions.index.public_addresses import public_urls
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.importer import ImportSummary, import_entries
from pagesieve.indexer.ocr.scan_reader import ScanReader
from pagesieve.indexer.sources.documents import read_all
from pagesieve.indexer.sources.inputs import check_input, read_input
from pagesieve.indexer.sources.page_fields import to_export_record
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.labels.labels import NO_LABEL
from pagesieve.store.labels.set_pages import pages_in
from pagesieve.store.workspace import Workspace


@recorded
def import_pages(
    workspace: Workspace,
    files: Sequence[str | os.PathLike[str]],
    *,
    model: str | None = None,
    public_url: str | None = None,
) -> ImportSummary:
    """Judge and index the pages in files, and keep their labels.

    It reads JSON, CSV, workbooks and WARC, documents and folders. A bad page or file is counted
    and left out. `public_url` is the web address of the documents' folder, under which the portal
    links to them from now on.
    """
    paths = [Path(file) for file in listed(files)]
    for path in paths:
        check_input(path)
    workspace.models.require_encoder(model)  # It fails before anything is changed.

    if public_url is not None:
        public_urls(workspace).publish(_one_folder(paths), public_url)

    items = chain.from_iterable(read_input(path) for path in paths)
    with (
        ScanReader(workspace, shows_progress=True) as scans,
        closing(read_all(items, scans)) as entries,
        adding_pages(workspace, model) as (_index, model_name),
    ):
        return import_entries(workspace, workspace.models.load(model_name), entries)


def _one_folder(paths: Sequence[Path]) -> Path:
    """Return the folder that each path is, or is in. Fail if they do not agree."""
    folders = set()
    for path in paths:
        folder = path if path.is_dir() else path.parent
        folders.add(folder.resolve())

    if len(folders) != 1 or Path("-") in paths:
        raise PagesieveError("A public URL is the address of one folder. Import one at a time.")
    return folders.pop()


def export_pages(workspace: Workspace, *, set: str | None = None) -> Iterator[dict[str, Any]]:
    """Yield each page with its label and verdict, as a JSON object that `import_pages` reads."""
    page_set = workspace.sets.find(workspace.index_name, set) if set else None
    for batch in pages_in(workspace, workspace.index(), page_set, "Exporting"):
        labels = workspace.labels().of_pages([indexed.key for indexed in batch])
        for indexed in batch:
            yield to_export_record(indexed, labels.get(indexed.page.url, NO_LABEL))
