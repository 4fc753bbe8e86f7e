"""The demo: the whole job once, on the bundled town website."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pagesieve.app.actions.index.crawl import crawl
from pagesieve.app.actions.index.rescore import rescore
from pagesieve.app.actions.index.search import search
from pagesieve.app.actions.index.why import why
from pagesieve.app.actions.labels.label import label
from pagesieve.app.actions.models.train import train
from pagesieve.app.demo.mistakes import Check, Mistake, check_verdicts
from pagesieve.app.demo.site import serve_town
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.workspace import Workspace

MODEL = "musterau"
# So many false alarms are corrected, and so many misses. Where the model was sure, one label may
# leave the pages like it just short of the threshold.
_CORRECTIONS_OF_A_KIND = 2
# The demo of version 0.2.0 labelled these, and a folder may still hold them.
_FORMER_SETS = ("musterau-environment", "musterau-other")


@dataclass(frozen=True, slots=True)
class Improvement:
    """What the corrections did to the verdicts. The pages are given by their URLs."""

    before: Check
    after: Check
    labelled: tuple[str, ...]
    fixed: tuple[str, ...]
    """The pages that are right now, although nobody labelled them."""
    harmed: tuple[str, ...]
    """The pages that were right before, and are wrong now."""


@dataclass(frozen=True, slots=True)
class DemoStep:
    """The result of one step, and the `command` that does the same from the shell."""

    command: str
    result: object
    comment: str = ""
    """Why the demo takes this step."""
    check: Check | None = None
    """How right the verdicts are after the crawl."""
    improvement: Improvement | None = None
    """How they have changed after the re-score."""


@contextmanager
def demo(
    workspace: Workspace, report: Callable[[DemoStep], None] = lambda _: None
) -> Iterator[str]:
    """Crawl the town, correct a few wrong verdicts, train and re-score.

    It yields the town's URL while the town is still served.
    """
    workspace.models.require_encoder("starter")
    _clear_last_demo(workspace)
    with serve_town() as town:
        workspace.database.remember(_town_key(workspace), town)
        for step in _take_steps(workspace, town):
            report(step)
        yield town


def _take_steps(workspace: Workspace, town: str) -> Iterator[DemoStep]:
    """Do the demo's work, and yield each step when it is done."""
    crawled = crawl(workspace, [town], delay=0)
    check = check_verdicts(workspace)
    yield DemoStep(f"crawl {town} --delay 0", crawled, check=check)

    yield from teach(workspace, check)

    minutes = search(workspace, "Niederschrift", relevant=True)
    comment = "A long document is judged by its parts. These minutes have eight items."
    yield DemoStep("search Niederschrift --relevant", minutes, comment)

    found = search(workspace, "Klima", relevant=True, limit=3)
    comment = "This is what the portal's visitors find."
    yield DemoStep("search Klima --relevant --limit 3", found, comment)


def teach(workspace: Workspace, before: Check) -> Iterator[DemoStep]:
    """Correct the worst mistakes, train and re-score. Without a mistake it takes no step."""
    false_alarms = [mistake for mistake in before.mistakes if not mistake.relevant]
    misses = [mistake for mistake in before.mistakes if mistake.relevant]

    labelled: list[str] = []
    for of_a_kind in (false_alarms, misses):
        worst = of_a_kind[:_CORRECTIONS_OF_A_KIND]
        if worst:
            yield from _correct(workspace, worst)
            labelled += [mistake.url for mistake in worst]
    if not labelled:
        return

    trained = train(workspace, MODEL)
    comment = "A label settles its own page. Training carries it over to similar pages."
    yield DemoStep(f"train {MODEL}", trained, comment)

    rescored = rescore(workspace, model=MODEL)
    improvement = _compare(before, check_verdicts(workspace), labelled)
    yield DemoStep(f"rescore --model {MODEL}", rescored, improvement=improvement)

    if improvement.fixed:
        url = improvement.fixed[0]
        comment = "This page was wrong too, and nobody labelled it."
        yield DemoStep(f"why {url}", why(workspace, url), comment)


def _correct(workspace: Workspace, mistakes: list[Mistake]) -> Iterator[DemoStep]:
    """Explain the first of some mistakes of one kind, and label all of them."""
    first = mistakes[0]
    if first.relevant:
        comment = "A miss: this page is about the environment, but in the town's own words."
        flag = "--relevant"
    else:
        comment = "A false alarm: this page only sounds as if it were about the environment."
        flag = "--irrelevant"
    yield DemoStep(f"why {first.url}", why(workspace, first.url), comment)

    for mistake in mistakes:
        labelled = label(workspace, mistake.url, relevant=mistake.relevant)
        yield DemoStep(f"label {mistake.url} {flag}", labelled)


def _compare(before: Check, after: Check, labelled: list[str]) -> Improvement:
    """Find the pages whose verdict the training has changed."""
    were_wrong = before.wrong_urls()
    are_wrong = after.wrong_urls()
    fixed = [url for url in were_wrong if url not in are_wrong and url not in labelled]
    harmed = [url for url in are_wrong if url not in were_wrong]
    return Improvement(
        before=before,
        after=after,
        labelled=tuple(labelled),
        fixed=tuple(fixed),
        harmed=tuple(harmed),
    )


def _town_key(workspace: Workspace) -> str:
    """Return the key under which the workspace remembers the town's URL in the last demo."""
    return f"demo {workspace.index_name}"


def _clear_last_demo(workspace: Workspace) -> None:
    """Delete the pages, labels and model of an earlier demo, and refuse a workspace with others.

    The demo re-scores an index and changes the model in use, so it runs only where that harms
    nothing.
    """
    index = workspace.index(create=True)
    last_town = workspace.database.recall(_town_key(workspace))
    first_batch = next(index.page_keys(), [])  # The whole town fits into it.
    urls = [url for url, _site in first_batch]

    other_urls = urls
    other_models = set(workspace.models.names()) - workspace.models.bundled().keys()
    if last_town:
        other_urls = [url for url in urls if not url.startswith(last_town)]
        other_models.discard(MODEL)
    if other_urls or other_models:
        raise PagesieveError(
            "This workspace has models of its own, or pages in the index {index!r}, and the demo"
            " would change their verdicts. Run it in an empty folder.",
            index=index.name,
        )

    for url in urls:
        workspace.labels().clear_page(url)
    index.delete(urls)
    for page_set in workspace.sets.of_index(index.name):
        if last_town and page_set.name in _FORMER_SETS:
            workspace.sets.remove(page_set)
    if MODEL in workspace.models.names():
        workspace.models.use("starter")
        workspace.models.remove(MODEL)
