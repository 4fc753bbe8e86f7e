"""Actions that put one page after another to a trainer.

The pages that members have reported come first, and then those that the trainer's last `review`
job picked.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pagesieve.app.actions.index.why import Explanation, why
from pagesieve.app.actions.jobs import job_result, list_jobs
from pagesieve.app.actions.labels.corrections import (
    ShownVerdict,
    corrected_topics,
    correction,
    overrules_unseen,
    require_consistent,
)
from pagesieve.app.actions.labels.label import decide_again, require_own
from pagesieve.app.actions.labels.reports import member_reports
from pagesieve.app.actions.labels.review import ReviewItem
from pagesieve.indexer.rescoring.encoder_check import require_encoder_for
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.plugin.verdict import Evidence
from pagesieve.store.labels.labels import NO_LABEL, Label, aspect_of
from pagesieve.store.labels.reports import MemberReport
from pagesieve.store.labels.review_steps import Answer, ReviewSteps, RoundState, Step
from pagesieve.store.labels.set_pages import pages_among
from pagesieve.store.labels.topics import Topics
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.workspace import Workspace

WORDS = 14
"""The most words of evidence that a question shows."""


@dataclass(frozen=True, slots=True)
class QuestionShown:
    """What a trainer saw. It comes back with the answer, as all of it can change meanwhile."""

    topic: str | None
    """The topic in question, or None for relevance."""
    topics: tuple[str, ...]
    """The page's topics, before any suggestion by a member."""
    own_label: Label
    latest_report: datetime | None


@dataclass(frozen=True, slots=True)
class Question:
    """Whether a page is relevant or has a topic. `label` is the one that holds for it."""

    page: Page
    asked: QuestionShown
    complaints: tuple[MemberReport, ...]
    label: Label
    probability: float | None
    words: tuple[Evidence, ...]
    topics: tuple[str, ...]
    """The ticked topics: the page's, with what members suggest."""
    explanation: Explanation | None = None
    """That of the page's verdict, if the question comes from a report on it."""

    @property
    def topic(self) -> str | None:
        """The topic in question, or None for relevance."""
        return self.asked.topic


class AnsweredDifferently(PagesieveError):
    """Another trainer or tab was first. To replace their label, answer again with `asked`."""

    def __init__(self, page: Page, asked: QuestionShown, given: Label) -> None:
        super().__init__("{url} has been answered differently meanwhile.", url=page.url)
        self.page = page
        self.asked = asked
        self.given = given


@dataclass(frozen=True, slots=True)
class ReviewQueue:
    """Where a trainer stands in their round."""

    question: Question | None
    left: int
    """How many pages are still to be asked about, the one in `question` too."""
    steps: tuple[Step, ...]
    started: bool
    """Whether the trainer has had pages chosen."""
    round: int
    """Tells this round from the trainer's earlier and later ones."""
    ended: bool
    """Whether the trainer has ended it, and so is asked nothing, not even about new reports."""
    passed_reports: tuple[MemberReport, ...]
    """The reports that are still open, as the trainer skipped them or ended the round."""


def review_queue(workspace: Workspace, user: str) -> ReviewQueue:
    """Return the next question of a trainer's round. Each `review` job of theirs begins a round."""
    current = _Round(workspace, user)
    waiting = current.waiting()
    question = current.question(waiting[0]) if waiting else None
    return ReviewQueue(
        question=question,
        left=len(waiting),
        steps=tuple(current.steps),
        started=bool(current.job_id),
        round=current.job_id,
        ended=current.state.ended,
        passed_reports=current.passed_reports(),
    )


def end_round(workspace: Workspace, user: str, round: int | None = None) -> None:
    """Stop asking. The answers stay, and so do open reports. `round` is the one that was shown."""
    with workspace.database.transaction():
        current = _Round(workspace, user)
        if round not in (None, current.job_id):
            raise PagesieveError("You have started another round since, and it was not ended.")
        current.end()


def review_passed_reports(workspace: Workspace, user: str) -> None:
    """Ask about all open reports. After an ended round, they make a round of their own."""
    with workspace.database.transaction():
        _Round(workspace, user).ask_about_all_reports()


def answer_review(
    workspace: Workspace,
    user: str,
    url: str,
    answer: Answer,
    *,
    topics: Sequence[str] | None = None,
    asked: QuestionShown | None = None,
) -> None:
    """Pin the answer, and each topic that the trainer ticked or unticked, and nothing else.

    The reports that the trainer saw are settled. The same answer given twice counts once.
    """
    indexed = workspace.index().get([url], text=True).get(url)
    if not indexed:
        raise NotFound("The index has no page {url}.", url=url)
    if answer != "skip":
        require_encoder_for(workspace, workspace.index(), [url])

    known = workspace.topics()
    with workspace.database.transaction():
        current = _Round(workspace, user)
        shown = asked or current.presumably_shown(indexed)
        topic = known.find(shown.topic) if shown.topic else None
        given = _label_for(replace(shown, topic=topic), answer, topics, known)

        before = _own_label(workspace, url)
        if overrules_unseen(given, shown.own_label, before, known):
            raise AnsweredDifferently(indexed.page, replace(shown, own_label=before), given)

        reports = current.reports_on(url, until=shown.latest_report)
        if reports and answer != "skip":  # The member would be told of a change that never comes.
            require_own(workspace, url)

        workspace.labels().label_pages([(url, given)])
        if answer != "skip":
            member_reports(workspace).settle(reports)

        step = Step(
            url=url,
            title=indexed.page.title,
            topic=topic,
            answer=answer,
            before=before,
            after=_own_label(workspace, url),
            complaints=reports,
        )
        if not current.repeats(step):
            current.save_steps([*current.steps, step])

    if answer != "skip":
        decide_again(workspace, url)


def undo_review(workspace: Workspace, user: str, step: int, url: str = "") -> None:
    """Take back the last answer of the round, which must have this number and be about `url`.

    A round that was ended goes on, so that the page is asked about again.
    """
    with workspace.database.transaction():
        current = _Round(workspace, user)
        if not 1 <= step <= len(current.steps):
            return  # It has been taken back, as by a double click.

        *earlier, last = current.steps
        if step < len(current.steps) or url not in ("", last.url):
            raise PagesieveError("You have given another answer since, so nothing was undone.")

        current.save_steps(earlier)
        current.resume()
        if last.answer == "skip":
            return

        after = last.after.with_ids(workspace.topics().surviving)
        is_unchanged = _own_label(workspace, last.url) == after
        if is_unchanged:
            workspace.labels().replace_on_page(last.url, last.before)
            member_reports(workspace).reopen(last.complaints)

    # This is raised after the transaction, so that the step is gone all the same.
    if not is_unchanged:
        raise PagesieveError(
            "That page has been labelled again since your answer, and keeps the newer label."
        )
    decide_again(workspace, last.url)


class _Round:
    """A trainer's latest round: the pages chosen for it, the reports, and the answers so far."""

    def __init__(self, workspace: Workspace, user: str) -> None:
        self._workspace = workspace
        self._topics = workspace.topics()

        self.job_id = _latest_review_job(workspace, user)
        self._store = ReviewSteps(workspace.database, workspace.index_name, user, self.job_id)
        self.steps = self._store.all()
        self.state = self._store.state()

        self._items = _chosen_pages(workspace, self.job_id)
        self._reports = _open_reports(workspace)

    def save_steps(self, steps: list[Step]) -> None:
        """Make these the answers of the round."""
        self._store.save(steps)
        self.steps = steps

    def end(self) -> None:
        """Ask no more, neither about the chosen pages nor about reports."""
        self._store.save_state(replace(self.state, ended=True))

    def resume(self) -> None:
        """Go on with a round that was ended."""
        self._store.save_state(replace(self.state, ended=False))

    def ask_about_all_reports(self) -> None:
        """Forget which of the open reports were skipped. If the round has ended, begin anew."""
        if self.state.ended and self._reports:
            self.save_steps([])
            self._store.save_state(RoundState(reports_only=True))
            return

        kept = []
        for step in self.steps:
            if step.answer != "skip" or step.url not in self._reports:
                kept.append(step)
        self.save_steps(kept)

    def waiting(self) -> list[str]:
        """List the pages to ask about, without those that are settled or have left the index."""
        urls = self._with_unseen_reports()
        if not self.state.ended and not self.state.reports_only:
            urls += self._chosen_and_unsettled()
        return self._still_indexed(urls)

    def passed_reports(self) -> tuple[MemberReport, ...]:
        """Return the open reports on indexed pages that the round no longer asks about."""
        unseen = set(self._with_unseen_reports())
        urls = [url for url in self._reports if url not in unseen]

        reports = []
        for url in self._still_indexed(urls):
            reports += self._reports[url]
        return tuple(reports)

    def question(self, url: str) -> Question | None:
        """Make the question about a page, unless it has left the index."""
        indexed = self._workspace.index().get([url], text=True).get(url)
        if not indexed:
            return None

        shown = self._shown(indexed, _own_label(self._workspace, url))
        reports = self._reports.get(url, [])
        ticked = shown.topics
        for report in reports:
            ticked = corrected_topics(ticked, report.label, self._topics)

        explanation = None
        if reports:
            explanation = why(self._workspace, url, words=WORDS, nearest=0)
            probability = explanation.relevance
            words = explanation.words
        else:
            probability = self._items[url].probability
            words = self._items[url].words

        return Question(
            page=indexed.page,
            asked=shown,
            complaints=tuple(reports),
            label=self._workspace.labels().of_page(indexed.key),
            probability=probability,
            words=words,
            topics=ticked,
            explanation=explanation,
        )

    def presumably_shown(self, indexed: IndexedPage) -> QuestionShown:
        """Stand in for what a trainer saw, where their answer does not say."""
        url = indexed.page.url
        if url in self._reports:
            return self._shown(indexed, _own_label(self._workspace, url))

        # Without an open report, any pin on the page has come since it was chosen.
        return self._shown(indexed, NO_LABEL)

    def reports_on(self, url: str, until: datetime | None) -> tuple[MemberReport, ...]:
        """Return the open reports on a page that were made by then."""
        if until is None:
            return ()
        reports = self._reports.get(url, [])
        return tuple(report for report in reports if report.created <= until)

    def repeats(self, step: Step) -> bool:
        """Tell whether a step adds nothing to an earlier one on the same page."""
        if step.before != step.after:
            return False

        earlier = [other for other in self.steps if other.url == step.url]
        if step.answer != "skip":
            earlier = [other for other in earlier if other.answer != "skip"]
        if not earlier:
            return False
        return _reports_seen_in(earlier).issuperset(step.complaints)

    def _still_indexed(self, urls: list[str]) -> list[str]:
        """Keep the URLs that the index has, each once."""
        pages = pages_among(self._workspace.index(), urls)
        in_index = {indexed.page.url for indexed in pages}
        return [url for url in dict.fromkeys(urls) if url in in_index]

    def _with_unseen_reports(self) -> list[str]:
        """List the pages with a report that this round has yet to show."""
        if self.state.ended:
            return []
        seen = _reports_seen_in(self.steps)
        return [url for url, reports in self._reports.items() if not seen.issuperset(reports)]

    def _chosen_and_unsettled(self) -> list[str]:
        """List the chosen pages that neither this trainer nor anybody's pin has answered."""
        answered = {step.url for step in self.steps}
        own_labels = self._workspace.labels().on_pages(list(self._items))

        urls = []
        for url in self._items:
            label = own_labels.get(url, NO_LABEL).with_implied(self._topics)
            topic = self._topic_in_question(url)
            is_settled = label.pins(topic) or label.withdraws(topic)
            if url not in answered and not is_settled:
                urls.append(url)
        return urls

    def _shown(self, indexed: IndexedPage, own_label: Label) -> QuestionShown:
        """Work out what a question shows. One on a reported page is about relevance."""
        url = indexed.page.url
        label = self._workspace.labels().of_page(indexed.key)
        topics = corrected_topics(indexed.decision.topics, label, self._topics)

        if reports := self._reports.get(url):
            topic = None
            latest_report = reports[-1].created
        else:
            topic = self._topic_in_question(url)
            latest_report = None
        return QuestionShown(topic, topics, own_label, latest_report)

    def _topic_in_question(self, url: str) -> str | None:
        item = self._items.get(url)
        if item and item.topic:
            return self._topics.surviving(item.topic)
        return None


def _latest_review_job(workspace: Workspace, user: str) -> int:
    """Return the id of the user's latest finished `review` job, or 0 if there is none."""
    for job in list_jobs(workspace, actions=["review"]):
        if job.user == user and job.state == "done":
            return job.id
    return 0


def _chosen_pages(workspace: Workspace, job_id: int) -> dict[str, ReviewItem]:
    """Return the pages that a `review` job has picked, by URL."""
    if not job_id:
        return {}
    items: list[ReviewItem] = job_result(workspace, job_id)
    return {item.url: item for item in items}


def _open_reports(workspace: Workspace) -> dict[str, list[MemberReport]]:
    """Return the open reports by URL, oldest first."""
    reports = member_reports(workspace).all()
    reports.sort(key=lambda report: report.created)

    by_url: dict[str, list[MemberReport]] = {}
    for report in reports:
        by_url.setdefault(report.url, []).append(report)
    return by_url


def _reports_seen_in(steps: Sequence[Step]) -> set[MemberReport]:
    seen: set[MemberReport] = set()
    for step in steps:
        seen.update(step.complaints)
    return seen


def _label_for(
    shown: QuestionShown,
    answer: Answer,
    ticked: Sequence[str] | None,
    known: Topics,
) -> Label:
    """Make the label of an answer. Topics that were left as they stood are nobody's judgement."""
    aspect = aspect_of(shown.topic)
    if answer == "skip":
        return NO_LABEL
    if answer == "remove":
        return Label(withdrawn=(aspect,))

    verdict = ShownVerdict(relevant=None, topics=shown.topics)
    answers = correction(known, verdict, relevant=None, topics=ticked).answers()
    answers[aspect] = answer == "yes"

    label = Label.from_answers(answers)
    require_consistent(label, known)
    return label.all_pinned()


def _own_label(workspace: Workspace, url: str) -> Label:
    return workspace.labels().on_pages([url]).get(url, NO_LABEL)
