"""The API for labels."""

from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Annotated

from fastapi import Body, Query, Response
from pydantic import BaseModel, ConfigDict

import pagesieve
from pagesieve.app.actions.index.public_addresses import present_page
from pagesieve.app.actions.labels.files import LabelsImported
from pagesieve.app.actions.labels.label import Labelled
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import download, uploaded_file
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.labels.labels import Label
from pagesieve.store.workspace import Workspace

router = routes("trainer", "/api/labels", in_api=True)


@dataclass(frozen=True, slots=True)
class PageLabel:
    url: str
    label: Label


@dataclass(frozen=True, slots=True)
class PageLabels:
    total: int
    labels: list[PageLabel]


class NewLabel(BaseModel):
    """`target` is a URL or a set's name. What is null stays as it is."""

    model_config = ConfigDict(extra="forbid")
    target: str
    relevant: bool | None = None
    topics: list[str] | None = None
    also_topics: tuple[str, ...] = ()
    not_topics: tuple[str, ...] = ()
    pin: bool = False


@router.get("")
def list_labels(
    visit: CurrentVisit,
    url: str = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=0, le=10_000)] = 100,
) -> PageLabels:
    """The labels that are on pages themselves, or the one that holds for `url`, wherever it comes
    from.
    """
    if url:
        return PageLabels(total=1, labels=[_label_of_page(visit.workspace, url)])

    labels = visit.workspace.labels()
    urls = labels.labelled_pages()
    by_url = labels.on_pages(urls[offset : offset + limit])
    listed = [PageLabel(page_url, by_url[page_url]) for page_url in sorted(by_url)]
    return PageLabels(total=len(urls), labels=listed)


@router.post("")
def set_label(visit: CurrentVisit, new: NewLabel) -> Labelled:
    """Label a page or a set. A label on a page is always pinned."""
    return pagesieve.label(
        visit.workspace,
        new.target,
        relevant=new.relevant,
        topics=new.topics,
        also_topics=new.also_topics,
        not_topics=new.not_topics,
        pin=new.pin,
    )


@router.delete("", status_code=204)
def clear_label(visit: CurrentVisit, target: str) -> None:
    """Take the label off a page or a set."""
    pagesieve.clear_label(visit.workspace, target)


@router.get("/file", response_class=Response)
def export_labels(visit: CurrentVisit) -> Response:
    """Download the label that holds for each page, as CSV."""
    write = partial(pagesieve.export_labels, visit.workspace, separator=",")
    return download("labels.csv", write)


@router.post("/file")
def import_labels(
    visit: CurrentVisit,
    content: Annotated[bytes, Body(media_type="text/csv")],
    dry_run: bool = False,
    overwrite: bool = False,
    fingerprint: str | None = None,
) -> LabelsImported:
    """Label the pages in a CSV file or a workbook. Of a download, only the edited cells count."""
    with uploaded_file(BytesIO(content), "labels.csv") as path:
        return pagesieve.import_labels(
            visit.workspace,
            path,
            dry_run=dry_run,
            overwrite=overwrite,
            fingerprint=fingerprint,
        )


def _label_of_page(workspace: Workspace, typed_url: str) -> PageLabel:
    """Find the label that holds for a page, be it the page's own or that of a set."""
    url = present_page(workspace, typed_url)
    indexed = workspace.index().get([url]).get(url)
    url_and_site = indexed.key if indexed else (url, "")

    return PageLabel(url, workspace.labels().of_page(url_and_site))
