"""Tells from a crawl's visits whether a site is in order, failing or held back, and why."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from pagesieve.indexer.extract.skip_reasons import UNTRUSTED, WAITS
from pagesieve.indexer.http import client
from pagesieve.indexer.loss_guard.guard import HELD_BACK
from pagesieve.store.crawl.history import CrawlState, SiteCrawl
from pagesieve.store.crawl.removals import REMOVED
from pagesieve.store.crawl.row import INDEXED, NOT_FOLLOWED, UNREACHABLE, CrawlRow

# Why a crawl has given a server up. Crawls store and count these texts.
KEEPS_FAILING = "the server keeps failing"
COME_BACK_LATER = "the server asked to come back later"

_GIVEN_UP = (KEEPS_FAILING, COME_BACK_LATER)
_SERVER_FAULTS = (
    client.UNKNOWN_HOST,
    client.REFUSED,
    client.TIMED_OUT,
    client.CONNECTION_FAILED,
    UNTRUSTED,
    *_GIVEN_UP,
)
_SERVER_ERROR = re.compile(r"answered (429|5\d\d)|robots\.txt .*")
_REFUSALS = ("answered 401", "answered 403")

# Every site has a few broken pages. It fails from this share, at which a loss is held back too.
_FAILING_SHARE = 0.3
_FEWEST_FAILURES = 3
# A site is slow if its answers take so long, and so many times as long as usual. The first keeps
# the load on our own machine from counting.
_SLOW_SECONDS = 2
_SLOW_FACTOR = 5
# What is usual is taken from the good ones among so many crawls. So a site that stays slow is
# reported for a week.
_USUAL_CRAWLS = 7
# A site that was asked this long before the time limit, and gave no page, has not answered.
_SILENT_SECONDS = 5


@dataclass(slots=True)
class SiteVisits:
    """What a run has found of one site. The counters are by reason."""

    starts: list[CrawlRow] = field(default_factory=list)
    """The start URLs that have been visited, or else the pages that they redirect to."""
    good: int = 0
    """Pages that are up to date."""
    left: int = 0
    """Pages that have left the index, or that the operator keeps out."""
    waiting: int = 0
    held: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    """Indexed pages that could not be read, and new ones that the site's server has failed on."""
    others: Counter[str] = field(default_factory=Counter)
    is_given_up: bool = False
    """Whether the crawl has stopped asking the site's server, with URLs still to go."""
    moved_to: str = ""
    """Where a start URL redirects to, if no other site covers that."""
    joined: str = ""
    """Where it redirects to, if one does. That site answers for the pages there."""
    answer_seconds: float = 0
    waited_in_vain: float = 0

    def count(self, row: CrawlRow, pages: int, is_on_start_server: bool) -> None:
        """Count so many pages that have fared like this row."""
        if row.state == NOT_FOLLOWED:
            return
        if is_on_start_server and row.reason in _GIVEN_UP:
            self.is_given_up = True

        if row.state != INDEXED:
            # Dead links to the site's other hosts are no fault of its own.
            is_failure = is_on_start_server and _is_server_fault(row)
            reasons = self.failed if is_failure else self.others
            reasons[row.reason] += pages
            if row.was_indexed or row.reason == REMOVED:
                self.left += pages
        elif row.reason.startswith(HELD_BACK):
            self.held[row.reason.removeprefix(HELD_BACK)] += pages
        elif row.reason in ("", WAITS):
            self.good += pages
        else:
            self.failed[row.reason] += pages

    @property
    def has_had_a_turn(self) -> bool:
        """Whether the run has come to the site before its limit."""
        has_visits = bool(self.good or self.held or self.failed or self.others)
        return has_visits or self.waited_in_vain >= _SILENT_SECONDS

    def judge(self, earlier: Sequence[SiteCrawl]) -> tuple[CrawlState, str]:
        """Return the site's state and its cause. `earlier` has its crawls, oldest first."""
        if self.held:
            return "held", _move(self.moved_to or self.joined) or _commonest(self.held)

        cause = _move(self.moved_to) or self._failure() or self._slowness(earlier)
        if cause:
            return "failing", cause
        return "ok", ""

    def _failure(self) -> str:
        """Say why the site could not be read, or return ""."""
        for start in self.starts:
            is_lost_page = start.state == INDEXED and start.reason not in ("", WAITS)
            if is_lost_page or _is_server_fault(start):
                return start.reason

        failures = self.failed.total()
        is_many = failures >= max(_FEWEST_FAILURES, _FAILING_SHARE * (failures + self.good))
        if is_many or self.is_given_up:
            return _commonest(self.failed)
        return "" if self.good else self._why_no_page()

    def _why_no_page(self) -> str:
        """Say why the site has given no page, or return "" if that is no fault of its own."""
        if self.failed:
            return _commonest(self.failed)
        if self.waited_in_vain >= _SILENT_SECONDS:
            return client.TIMED_OUT

        for refusal in _REFUSALS:
            if self.others[refusal] >= _FEWEST_FAILURES:
                return refusal

        # Pages that have left were let go by the loss guard, or by the operator.
        if self.left or self.waiting or self.joined:
            return ""
        if self.starts:
            return self.starts[0].reason
        return _commonest(self.others)

    def _slowness(self, earlier: Sequence[SiteCrawl]) -> str:
        """Say that the site is much slower than it used to be, or return ""."""
        good_times = [
            crawl.answer_seconds
            for crawl in earlier[-_USUAL_CRAWLS:]
            if crawl.state == "ok" and crawl.answer_seconds
        ]
        if not good_times:
            return ""

        usual = median(good_times)
        if self.answer_seconds < max(_SLOW_SECONDS, _SLOW_FACTOR * usual):
            return ""
        return f"slow: an answer takes {self.answer_seconds:.1f} s, usually {usual:.1f} s"


def _move(target: str) -> str:
    return f"moved to {target}" if target else ""


def _is_server_fault(row: CrawlRow) -> bool:
    if row.state != UNREACHABLE:
        return False
    return row.reason in _SERVER_FAULTS or bool(_SERVER_ERROR.fullmatch(row.reason))


def _commonest(reasons: Counter[str]) -> str:
    """Return the commonest reason. That a server was given up only follows from the others."""
    causes = [reason for reason, _ in reasons.most_common() if reason != KEEPS_FAILING]
    return causes[0] if causes else KEEPS_FAILING
