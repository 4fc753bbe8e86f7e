"""Editing many sites at once: download them as a spreadsheet, and upload it again."""

from functools import partial

from fastapi import Response, UploadFile

import pagesieve
from pagesieve.app.actions.index.site_sheet import apply_site_sheet
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import csv_separator, download, unused_notice, uploaded_file
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.indexer.tables.table_file import TableFile

router = routes("operator", "/operations/site-sheet")


@router.get("")
def sheet_form(visit: CurrentVisit) -> Response:
    return visit.page("operations/site_sheet.html")


@router.get("/download")
def download_sheet(visit: CurrentVisit) -> Response:
    separator = csv_separator(visit.language)
    write = partial(pagesieve.export_sites, visit.workspace, separator=separator)
    return download("sites.csv", write)


@router.post("")
def upload_sheet(visit: CurrentVisit, file: UploadFile) -> Response:
    """Apply a sheet, and show what it has changed."""
    with uploaded_file(file.file, file.filename) as path:
        applied = apply_site_sheet(visit.workspace, TableFile.read(path), from_web=True)

    unused = unused_notice(applied.unused, visit.language)
    return visit.page("operations/site_changes.html", applied=applied, unused=unused)
