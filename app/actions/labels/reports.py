"""Actions on members' reports of wrong verdicts."""

from collections.abc import Sequence

from pagesieve.app.actions.labels.corrections import amended, typed_label
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.reports import MemberReport, MemberReports
from pagesieve.store.workspace import Workspace

MAX_NOTE = 1000
"""The most characters in the note of a report."""


def report_verdict(
    workspace: Workspace,
    url: str,
    user: str,
    *,
    relevant: bool | None = None,
    topics: Sequence[str] | None = None,
    also_topics: Sequence[str] = (),
    not_topics: Sequence[str] = (),
    note: str = "",
) -> None:
    """Tell the trainers what is right for an indexed page. It changes nothing until one agrees.

    It replaces the user's earlier report on the page. Without a new note, the earlier one stays.
    """
    page = typed_page(url)
    note = note.replace("\r\n", "\n").strip()
    known = workspace.topics()
    label = typed_label(
        known,
        id_of=known.find,
        relevant=relevant,
        topics=topics,
        also_topics=also_topics,
        not_topics=not_topics,
    )

    if not label and not note:
        raise PagesieveError(
            "The report says nothing. Change the relevance or the topics, or write a note."
        )
    if len(note) > MAX_NOTE:
        raise PagesieveError(
            "The note is longer than {limit:,} characters. Shorten it.",
            limit=MAX_NOTE,
        )
    if not workspace.index().get([page]):
        raise NotFound("The index has no page {url}.", url=page)

    reports = member_reports(workspace)
    with workspace.database.transaction():
        earlier = reports.find(page, user)
        if earlier and not note:
            note = earlier.note
        reports.add(page, user, label, note)


def add_to_report(workspace: Workspace, page: str, user: str, correction: Label) -> None:
    """Report a correction, and keep the rest of the user's earlier report on the page."""
    reports = member_reports(workspace)
    with workspace.database.transaction():
        earlier = reports.find(page, user)
        if earlier:
            label = amended(earlier.label, correction, workspace.topics())
            reports.add(page, user, label, earlier.note)
        else:
            reports.add(page, user, correction, note="")


def list_complaints(workspace: Workspace) -> list[MemberReport]:
    """List the reports that no trainer has settled, oldest first."""
    return member_reports(workspace).all()


def dismiss_complaints(workspace: Workspace, url: str) -> int:
    """Settle all reports about a page. Returns how many there were."""
    return member_reports(workspace).dismiss(typed_page(url))


def member_reports(workspace: Workspace) -> MemberReports:
    """Open the reports on the workspace's index."""
    return MemberReports(workspace.database, workspace.index_name)
