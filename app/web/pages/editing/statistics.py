"""What visitors search for, as the editors see it."""

from datetime import date
from functools import partial

from babel.dates import format_date
from fastapi import Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import csv_separator, download
from pagesieve.app.web.languages import locale_of
from pagesieve.app.web.search_counting import search_counter
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.statistics.rare_queries import COMMON_FROM

_QUERIES_SHOWN = 50

router = routes("trainer", "/editing/statistics")


@router.get("")
def show_statistics(visit: CurrentVisit, month: str = "") -> Response:
    """Show a month, by default the latest, and the totals of all."""
    search_counter(visit).flush()
    statistics = pagesieve.get_statistics(
        visit.workspace, month, limit=_QUERIES_SHOWN, language=visit.language
    )
    return visit.page(
        "editing/statistics.html",
        statistics=statistics,
        months=pagesieve.list_statistics(visit.workspace),
        month_name=partial(_month_name, language=visit.language),
        limit=_QUERIES_SHOWN,
        common_from=COMMON_FROM,
    )


@router.get("/download")
def download_statistics(visit: CurrentVisit, table: str = "queries", month: str = "") -> Response:
    """Answer with a table as CSV, for one month or for all."""
    search_counter(visit).flush()
    write = partial(
        pagesieve.export_statistics,
        visit.workspace,
        table=table,
        month=month,
        language=visit.language,
        separator=csv_separator(visit.language),
    )
    return download(f"{table}-{month or 'all'}.csv", write)


def _month_name(month: str, language: str) -> str:
    return format_date(date.fromisoformat(f"{month}-01"), "LLLL y", locale=locale_of(language))
