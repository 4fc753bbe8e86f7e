"""Step 2 with a spreadsheet: download the labels, upload them, and confirm the changes."""

from functools import partial
from io import BytesIO

from fastapi import Response, UploadFile

import pagesieve
from pagesieve.app.actions.labels.files import LabelsImported
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import csv_separator, download, unused_notice, uploaded_file
from pagesieve.app.web.forms import Flag, Text
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.labels.uploads import LabelUpload, LabelUploads

router = routes("trainer", "/training/labels")


@router.get("/download")
def download_labels(visit: CurrentVisit) -> Response:
    separator = csv_separator(visit.language)
    write = partial(pagesieve.export_labels, visit.workspace, separator=separator)
    return download("labels.csv", write)


@router.post("/upload")
def upload_labels(visit: CurrentVisit, file: UploadFile, overwrite: Flag = False) -> Response:
    """Check the file and keep it. Nothing changes before its sender confirms the preview."""
    upload = LabelUpload(file.filename or "labels.csv", file.file.read())
    _import_labels(visit, upload, overwrite)

    key = _own_uploads(visit).add(upload)
    return visit.redirect("/training/labels/changes", key=key, overwrite=overwrite or None)


@router.get("/changes")
def preview_changes(visit: CurrentVisit, key: str, overwrite: bool = False) -> Response:
    """Show what an uploaded file would change."""
    upload = _find_upload(visit, key)
    result = _import_labels(visit, upload, overwrite)
    return visit.page(
        "guided/label_changes.html",
        name=upload.name,
        key=key,
        overwrite=overwrite,
        result=result,
        unused=unused_notice(result.unused, visit.language),
    )


@router.post("/changes")
def confirm_changes(
    visit: CurrentVisit,
    key: Text,
    fingerprint: Text,
    overwrite: Flag = False,
) -> Response:
    """Make the changes that the preview showed."""
    upload = _find_upload(visit, key)
    imported = _import_labels(visit, upload, overwrite, confirmed=fingerprint)
    return visit.redirect("/training/labels", _summarise(visit, imported))


def _summarise(visit: Visit, imported: LabelsImported) -> str:
    """Say in a few sentences what an import has changed."""
    if not imported.changed:
        return visit._("Nothing was left to change.")

    sentences = [
        visit._(
            "Pages in the file: %(pages)s. Labelled differently now: %(changed)s.",
            pages=imported.pages,
            changed=imported.changed,
        )
    ]
    if imported.skipped:
        sentences.append(
            visit._("Rows that were not applied: %(rows)s.", rows=len(imported.skipped))
        )
    if imported.outranked:
        sentence = visit._("Keeping their pinned label: %(pages)s.", pages=imported.outranked)
        sentences.append(sentence)
    if imported.not_indexed:
        sentence = visit._("Not in the index yet: %(pages)s.", pages=imported.not_indexed)
        sentences.append(sentence)
    if imported.new_topics:
        topics = ", ".join(imported.new_topic_names.values())
        sentences.append(visit._("New topics: %(topics)s.", topics=topics))
    if imported.unused:
        sentences.append(unused_notice(imported.unused, visit.language))
    return " ".join(sentences)


def _own_uploads(visit: Visit) -> LabelUploads:
    return LabelUploads(visit.workspace.database, visit.signed_in)


def _find_upload(visit: Visit, key: str) -> LabelUpload:
    upload = _own_uploads(visit).find(key)
    if upload is None:
        raise PagesieveError(visit._("This upload has expired. Upload the file again."))
    return upload


def _import_labels(
    visit: Visit,
    upload: LabelUpload,
    overwrite: bool,
    confirmed: str | None = None,
) -> LabelsImported:
    """Make the changes whose fingerprint is `confirmed`, or else only work them out."""
    with uploaded_file(BytesIO(upload.content), upload.name) as path:
        return pagesieve.import_labels(
            visit.workspace,
            path,
            dry_run=confirmed is None,
            overwrite=overwrite,
            fingerprint=confirmed,
        )
