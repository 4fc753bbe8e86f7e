"""Which of the town's pages are about the environment, and where the index says otherwise."""

from dataclasses import dataclass
from itertools import chain
from urllib.parse import urlsplit

from pagesieve.store.labels.set_pages import pages_in
from pagesieve.store.workspace import Workspace

# A page is relevant if its path starts with one of these. No model is ever shown this list.
_RELEVANT_PATHS = (
    "/umwelt/",
    "/abfall/",
    "/verkehr/umweltzone.html",
    "/aktuelles/meldung-2031.html",
    "/aktuelles/meldung-2033.html",
    "/aktuelles/meldung-2035.html",
    "/aktuelles/meldung-2037.html",
    "/aktuelles/meldung-2039.html",
    "/aktuelles/niederschrift.html",  # One of its eight items restores a bog.
    # The town's repair scheme, which sounds like family counselling. The Auenliga beside it sounds
    # like wildlife, and is a skittles league.
    "/stadtleben/tante-frieda-",
)


@dataclass(frozen=True, slots=True)
class Mistake:
    """A page whose verdict in the index is wrong."""

    url: str
    relevant: bool
    """The truth, which is the opposite of the verdict."""
    relevance: float
    """The probability that the model gave it."""


@dataclass(frozen=True, slots=True)
class Check:
    """The index's verdicts, compared with the truth."""

    judged: int
    """How many pages have a verdict. A section's list of links has none."""
    mistakes: tuple[Mistake, ...]
    """The one that the model is surest of comes first."""

    def wrong_urls(self) -> list[str]:
        """List the pages with a wrong verdict, in the order of the mistakes."""
        return [mistake.url for mistake in self.mistakes]


def is_relevant(url: str) -> bool:
    """Tell whether a page of the town is really about the environment."""
    return urlsplit(url).path.startswith(_RELEVANT_PATHS)


def check_verdicts(workspace: Workspace) -> Check:
    """Find the town's pages whose verdict in the index is wrong."""
    batches = pages_in(workspace, workspace.index(), None, "Checking verdicts", text=False)

    judged = 0
    mistakes = []
    for indexed in chain.from_iterable(batches):
        url = indexed.page.url
        decision = indexed.decision
        if decision.relevance is None:
            continue

        judged += 1
        truth = is_relevant(url)
        if decision.relevant != truth:
            mistakes.append(Mistake(url, truth, decision.relevance))

    mistakes.sort(key=lambda mistake: (-_distance_from_truth(mistake), mistake.url))
    return Check(judged, tuple(mistakes))


def _distance_from_truth(mistake: Mistake) -> float:
    if mistake.relevant:
        return 1 - mistake.relevance
    return mistake.relevance
