"""The editors' list of synonyms."""

from functools import partial
from typing import Annotated

from fastapi import Form, Response, UploadFile

import pagesieve
from pagesieve.app.actions.editing.synonyms import SynonymChange
from pagesieve.app.web.access import routes
from pagesieve.app.web.file_transfer import csv_separator, download, unused_notice, uploaded_file
from pagesieve.app.web.forms import Flag, OptionalCount, Text
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.indexer.tables.synonym_syntax import rule_line
from pagesieve.store.solr.search.request import SynonymRule
from pagesieve.store.solr.search.typed import read_typed
from pagesieve.store.solr.search.wanted import MAX_SYNONYMS

_PATH = "/editing/synonyms"
_RULES_SHOWN = 200

# One field holds them all, since there may be as many rules as a form may have fields.
_Numbers = Annotated[str, Form(pattern=r"^[0-9]{1,18}( [0-9]{1,18})*$")]

router = routes("trainer", _PATH)


@router.get("")
def list_synonyms(
    visit: CurrentVisit, find: str = "", change: int | None = None, words: str = ""
) -> Response:
    """List the newest rules that contain `find`.

    The form holds the rule numbered `change`, or the start of one for a visitor's `words`.
    """
    rules = pagesieve.list_synonyms(visit.workspace)
    to_change = next((rule for rule in rules if rule.number == change), None)

    wanted_text = find.strip().casefold()
    matching = [rule for rule in reversed(rules) if wanted_text in rule.rule.casefold()]
    return visit.page(
        "editing/synonyms.html",
        rules=matching[:_RULES_SHOWN],
        total=len(rules),
        find=find,
        to_change=to_change,
        started_rule=_start_of_rule(words),
        max_synonyms=MAX_SYNONYMS,
        is_outdated=change is not None and to_change is None,
    )


@router.post("/save")
def save_rule(visit: CurrentVisit, rule: Text, replaces: OptionalCount = None) -> Response:
    change = pagesieve.add_synonyms(visit.workspace, rule, replaces=replaces)
    if not change.added:
        return visit.redirect(_PATH, visit._("That rule exists already."))
    return visit.redirect(_PATH, visit._("Saved: %(rule)s", rule=change.added[0].rule))


@router.post("/delete")
def delete_rules(visit: CurrentVisit, numbers: _Numbers, find: Text = "") -> Response:
    change = pagesieve.remove_synonyms(visit.workspace, map(int, numbers.split()))
    rules = " · ".join(rule.rule for rule in change.removed)
    return visit.redirect(_PATH, visit._("Deleted: %(rules)s", rules=rules), find=find)


@router.post("")
def upload_rules(visit: CurrentVisit, file: UploadFile, compare: Flag = False) -> Response:
    """Add a file's rules. With `compare`, go on to offer those that it lacks for deletion.

    They are shown first, as another editor may have added them since the file was downloaded.
    """
    with uploaded_file(file.file, file.filename) as path:
        change = pagesieve.import_synonyms(visit.workspace, path)

    summary = _import_summary(visit, change)
    if compare and change.not_in_file:
        return visit.page("editing/not_in_file.html", rules=change.not_in_file, summary=summary)
    return visit.redirect(_PATH, summary)


@router.get("/download")
def download_rules(visit: CurrentVisit, csv: bool = False) -> Response:
    separator = csv_separator(visit.language)
    write = partial(pagesieve.export_synonyms, visit.workspace, separator=separator)
    return download("synonyms.csv" if csv else "synonyms.txt", write)


def _start_of_rule(words: str) -> str:
    """Write a one-way rule for a query, up to its arrow. Quotes and exclusions are left out."""
    wanted = read_typed(words).text
    if not wanted:
        return ""
    return rule_line(SynonymRule(typed=(wanted,), found=("",)))


def _import_summary(visit: Visit, change: SynonymChange) -> str:
    summary = visit._(
        "New rules: %(added)s. Known already: %(known)s. No rule was deleted.",
        added=len(change.added),
        known=change.known,
    )
    if change.unused:
        summary += " " + unused_notice(change.unused, visit.language)
    return summary
