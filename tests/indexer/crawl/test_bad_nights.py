"""A crawl is judged by what a site would lose, whatever the cause."""

import secrets
import signal
import threading
import time

import pytest
from document_samples import pdf
from websites import Answer, articles, html, moved, prose, word

import pagesieve

CONSENT = prose("consent", 900)
ERROR = "Ein Fehler ist aufgetreten. Bitte versuchen Sie es später noch einmal."
HOME = '<link rel="canonical" href="/">'
BREAKS = {
    "consent": lambda number: html("Datenschutz", CONSENT),
    "consent under the title": lambda number: html(word(number), CONSENT),
    "teaser over a consent text": lambda number: html(
        word(number), f"{word(number + 50)} {CONSENT}"
    ),
    "error": lambda number: html(word(number), ERROR),
    "error with a number": lambda number: html(
        word(number), f"{ERROR} Fehler {secrets.randbelow(10**6)}"
    ),
    "error that names the page": lambda number: html(
        word(number), f"Die Seite {word(number)} fehlt. {ERROR}"
    ),
    "two errors in turn": lambda number: html(
        word(number), (ERROR, "Der Server ist überlastet.")[number % 2]
    ),
    "paywall": lambda number: html(
        word(number), f"{prose((number, 0), 10)} Bitte melden Sie sich an."
    ),
    "no text": lambda number: html(word(number), " "),
    "notice with the home page as canonical": lambda number: html(word(number), ERROR, head=HOME),
    "the home page": lambda number: articles(20)["/"],
    "redirect to the home page": lambda number: moved("/"),
    "redirect to a notice of its own": lambda number: moved(f"/fehler?seite={number}", 302),
}


def break_articles(website, how, count=20):
    website.pages |= {f"/artikel/{number}": how(number) for number in range(1, count + 1)}


@pytest.mark.parametrize("cause", BREAKS)
def test_articles_stay_and_the_summary_says_why(crawl, website, exported, cause):
    website.pages = articles(20)
    crawl()
    before = exported()
    break_articles(website, BREAKS[cause])
    website.pages |= {
        f"/fehler?seite={n}": html("Fehler", f"{ERROR} Nummer {n}") for n in range(1, 21)
    }

    crawl()

    assert exported() == before
    assert crawl.summary.held_back == {"127.0.0.1": 20}
    assert [reason.startswith("held back: ") for reason in crawl.summary.kept] == [True]


def test_command_says_what_it_held_back_and_applies_it_when_allowed(
    workspace, shell, website, exported
):
    website.pages = articles(20)
    shell("crawl", website.url, "--delay", "0")
    break_articles(website, BREAKS["error"])
    said = shell.fails_in_part("crawl", website.url, "--delay", "0")
    assert "held back: many pages show one text" in said and "--allow-removals" in said
    shell("crawl", website.url, "--delay", "0", "--allow-removals")
    assert exported()[f"{website.url}/artikel/3"]["text"] == ERROR


def test_small_site_and_templated_pages_are_guarded_too(crawl, website, exported):
    website.pages = {"/": gauges(1)["/"]} | {f"/{n}": gauges(1)[f"/{n}"] for n in range(3)}
    crawl()
    before = exported()
    website.pages |= {
        f"/{n}": html(f"Messstelle {n}", f"Keine Daten. Fehler {n}.") for n in range(3)
    }
    crawl()
    assert exported() == before


def test_page_with_real_news_is_updated_on_a_bad_night(crawl, website, exported):
    website.pages = articles(20)
    crawl()
    break_articles(website, BREAKS["error"], 19)
    website.pages["/artikel/20"] = html(word(20), prose("news"))
    crawl()
    assert exported()[f"{website.url}/artikel/20"]["text"] == prose("news")
    assert crawl.summary.held_back.total() == 19


def gauges(day, text="Der Pegel an der Messstelle {} lag heute um {} Uhr bei {} Zentimetern."):
    pages = {
        f"/{n}": html(f"Messstelle {n}", text.format(n, day, 100 * day + n)) for n in range(20)
    }
    return {"/": html("Pegel", "", *pages)} | pages


def renamed_articles():
    pages = articles(20, edition=1)
    new = {path.replace("artikel", "neu"): page for path, page in pages.items()}
    return new | {path: moved(path.replace("artikel", "neu")) for path in pages if path != "/"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (articles(20), articles(20, edition=1)),
        (
            articles(20),
            {path: page.replace("<p>", f"<p>{CONSENT} ") for path, page in articles(20).items()},
        ),
        (articles(20), renamed_articles()),
        (gauges(1), gauges(2)),
        (
            gauges(1),
            gauges(2, "Messstelle {} meldet seit {} Uhr einen Wasserstand von {} cm über Null."),
        ),
    ],
    ids=[
        "new texts",
        "a banner over each",
        "new texts at new addresses",
        "new figures",
        "new template",
    ],
)
def test_relaunch_goes_through_by_itself(crawl, website, before, after):
    website.pages = before
    crawl()
    website.pages = after
    assert crawl() == {path for path, page in after.items() if not isinstance(page, Answer)}
    assert not crawl.summary.held_back and crawl.summary.written >= 20


def test_excluded_and_unreachable_pages_do_not_hide_a_mass_loss(workspace, crawl, website):
    website.pages = articles(10)
    pagesieve.add_site(workspace, "stadt", [website.url])
    crawl(None)
    pagesieve.add_site(workspace, "stadt", [website.url], exclude=["/9$", "/10$"])
    remaining = crawl(None)
    assert len(remaining) == 9

    website.pages = {"/": website.pages["/"]}
    assert crawl(None) == remaining and crawl.summary.held_back == {"stadt": 8}
    website.pages |= {f"/artikel/{number}": Answer(status=500) for number in (1, 2, 3)}
    assert crawl(None) == remaining and crawl.summary.held_back == {"stadt": 5}


def interrupt_crawl(shell, website, how, *arguments):
    """Stop a crawl once it has had answers for about half of the pages."""
    pages = website.pages
    fallback = website.fallback
    stopped = threading.Event()

    def answer_only_half(request):
        if len(website.visits) >= 14:
            stopped.wait(30)  # So the crawl cannot finish before the signal comes.
        return pages.get(request.path, fallback)

    website.visits.clear()
    website.pages = {}
    website.fallback = answer_only_half
    with shell.start("crawl", *arguments, "--delay", "0.15") as running:
        while len(website.visits) < 14:
            assert running.poll() is None, running.communicate()
            time.sleep(0.01)
        running.send_signal(how)
        running.communicate()
    time.sleep(0.3)  # Its own process ends a moment later.

    stopped.set()
    website.pages = pages
    website.fallback = fallback


def texts(exported, website):
    return {url.removeprefix(website.url): line["text"] for url, line in exported().items()}


def texts_of(edition):
    return {"/": prose(("start", edition))} | {
        f"/artikel/{n}": prose((n, edition)) for n in range(1, 21)
    }


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["killed", "cancelled"])
def test_resumed_crawl_looks_again_at_what_it_had_not_applied(shell, crawl, website, exported, how):
    website.pages = articles(20)
    crawl()
    website.pages = {
        path: page for path, page in articles(20, edition=1).items() if path[-1] in "13"
    }
    interrupt_crawl(shell, website, how, website.url)

    website.pages = articles(20, edition=2)
    assert "Resumed" in shell("crawl", website.url, "--delay", "0")
    assert texts(exported, website) == texts_of(2)


def test_cancelled_crawl_never_overwrites_a_later_one(
    workspace, shell, crawl, website, websites, exported
):
    other = websites()
    other.pages = {"/": html("Kreis")}
    website.pages = articles(20)
    pagesieve.add_site(workspace, "stadt", [website.url])
    pagesieve.add_site(workspace, "kreis", [other.url])
    crawl(None)
    website.pages = articles(20, edition=1)
    interrupt_crawl(shell, website, signal.SIGINT, "stadt")

    website.pages = articles(20, edition=2)
    crawl(None)
    summary = pagesieve.crawl(workspace, ["stadt"], delay=0)

    assert (summary.written, summary.removed) == (0, 0)
    assert texts_of(2).items() <= texts(exported, website).items()


def test_meetings_and_scans_are_not_taken_for_one_page(workspace, crawl, website):
    def scan(pages):
        return Answer(
            pdf(*[[]] * pages, info="/Title(Scan)"), headers={"Content-Type": "application/pdf"}
        )

    pages = {f"/sitzung?session_id={number}": html("Sitzung", prose(number)) for number in (17, 18)}
    pages |= {"/datei?id=1": scan(1), "/datei?id=2": scan(2)}
    website.pages = pages | {"/datei?id=100": scan(1)}
    website.pages["/"] = html("Start", "", *website.pages)
    assert crawl() == crawl() == {"/", *pages}

    pagesieve.remove(workspace, f"{website.url}/datei?id=1")
    assert crawl() == {"/", *pages} - {"/datei?id=1"}
