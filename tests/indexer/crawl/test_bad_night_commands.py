"""The installed `crawl` is judged by what a site would lose."""

import json
import signal
import threading

from document_samples import pdf
from websites import Answer, articles, html, prose, word

import pagesieve

CONSENT = prose("consent", 900)
ERROR = "Ein Fehler ist aufgetreten."
HOME = '<link rel="canonical" href="/">'
BREAKS = {
    "consent": lambda number: html("Datenschutz", CONSENT),
    "error with a number": lambda number: html(word(number), f"{ERROR} Fehler {number * 7919}"),
    "home page as canonical": lambda number: html(word(number), ERROR, head=HOME),
}


def crawl_command(shell, *targets):
    done = shell.run("crawl", *targets, "--delay", "0", "--json")
    summary = json.loads(done.stdout)
    assert done.returncode == bool(summary["held_back"]), done.stderr
    return summary


def has_edition(pages, website, edition):
    return all(
        pages[f"{website.url}/artikel/{number}"]["text"] == prose((number, edition))
        for number in range(1, 21)
    )


def test_broken_sites_are_held_back_and_a_relaunch_goes_through(
    workspace, shell, websites, exported
):
    assert len(CONSENT) > 5000
    sites = {cause: websites() for cause in BREAKS}
    relaunched = websites()
    for number, website in enumerate([*sites.values(), relaunched]):
        website.pages = articles(20, edition=number)
        pagesieve.add_site(workspace, f"stadt-{number}", [website.url])
    pagesieve.crawl(workspace, delay=0)
    before = exported()
    assert len(before) == 4 * 21

    for cause, website in sites.items():
        website.pages |= {f"/artikel/{number}": BREAKS[cause](number) for number in range(1, 21)}
    relaunched.pages = articles(20, edition="new")
    summary = crawl_command(shell)

    assert summary["held_back"] == {"stadt-0": 20, "stadt-1": 20, "stadt-2": 20}
    assert sum(summary["kept"].values()) == 60
    assert all(reason.startswith("held back: ") for reason in summary["kept"])
    after = exported()
    changed = {url for url in before | after if before.get(url) != after.get(url)}
    assert changed == {relaunched.url + path for path in relaunched.pages}
    assert has_edition(after, relaunched, "new")


def test_excluded_pages_do_not_hide_a_mass_loss(workspace, shell, website, exported):
    website.pages = articles(10)
    pagesieve.add_site(workspace, "stadt", [website.url])
    pagesieve.crawl(workspace, delay=0)
    shell("sites", "add", "stadt", website.url, "--exclude", "/9$", "--exclude", "/10$")
    crawl_command(shell)
    remaining = exported()
    assert len(remaining) == 9

    website.pages = {"/": website.pages["/"]}

    assert crawl_command(shell)["held_back"] == {"stadt": 8}
    assert exported() == remaining


def test_two_meetings_and_two_scans_are_two_pages_each(shell, website, exported):
    for number in (17, 18):
        website.pages[f"/sitzung?session_id={number}"] = html("Sitzung", prose(number))
    for length in (1, 2):
        scan = pdf(*[[]] * length, info="/Title(Scan)")
        headers = {"Content-Type": "application/pdf"}
        website.pages[f"/datei?id={length}"] = Answer(scan, headers=headers)
    website.pages["/"] = html("Start", "", *website.pages)

    crawl_command(shell, website.url)

    assert exported().keys() == {website.url + path for path in website.pages}


def cancel_halfway(shell, website, pages, site):
    """Press Ctrl-C while the website holds back the second half of its answers."""
    halfway = threading.Event()
    cancelled = threading.Event()

    def answer(request):
        if len(website.visits) >= 14:
            halfway.set()
            cancelled.wait(60)
        return pages.get(request.path, Answer(status=404))

    website.visits.clear()
    website.pages = dict.fromkeys(pages, answer)
    with shell.start("crawl", site, "--delay", "0.05") as running:
        reached = halfway.wait(60)
        running.send_signal(signal.SIGINT)
        running.communicate()
    cancelled.set()
    assert reached
    assert running.returncode != 0


def test_cancelled_crawl_never_overwrites_a_later_one(workspace, shell, websites, exported):
    town = websites()
    town.pages = articles(20)
    county = websites()
    county.pages = {"/": html("Kreis")}
    pagesieve.add_site(workspace, "stadt", [town.url])
    pagesieve.add_site(workspace, "kreis", [county.url])
    pagesieve.crawl(workspace, delay=0)
    cancel_halfway(shell, town, articles(20, edition=1), "stadt")

    town.pages = articles(20, edition=2)
    crawl_command(shell)
    before = exported()
    summary = crawl_command(shell, "stadt")

    assert (summary["written"], summary["removed"]) == (0, 0)
    assert exported() == before
    assert has_edition(before, town, 2)
