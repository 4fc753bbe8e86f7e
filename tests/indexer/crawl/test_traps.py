import gzip
import re
import secrets

from hypothesis import given
from hypothesis import strategies as st
from websites import Answer, html, word

from pagesieve.indexer.crawl.traps import link_cost, trap
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.urls import link_ids

MONTHS = [
    "Januar",
    "Februar",
    "März",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "September",
    "Oktober",
]


def number_in(request):
    return int((re.findall(r"\d+", request.path) or [0])[-1])


def test_growing_path_is_cut_off(crawl, website):
    website.fallback = lambda request: html(word(len(request.path)), "", "bilder/archiv/")
    assert len(crawl()) < 10 and crawl.summary.left_out == {"cut off: a path that keeps growing": 1}


def test_endless_calendar_is_cut_off(crawl, website):
    def month(request):
        number = number_in(request)
        return html(
            f"Termine {MONTHS[number % 10]} {2020 + number // 10}",
            "Keine Termine.",
            f"?monat={number + 1}",
        )

    website.fallback = month
    assert 12 < len(crawl("/kalender")) < 40
    assert "such as a calendar" in next(iter(crawl.summary.left_out))


def test_page_that_answers_in_every_folder_is_cut_off_soon(crawl, website):
    website.fallback = html("Start", "", "a/", "b/", "c/")
    assert crawl() == {"/"} and len(website.visits) < 20


def test_calendar_that_leads_in_many_directions_is_cut_off(crawl, website):
    def day(request):
        number = number_in(request)
        return html(
            f"Termine {number}",
            "Keine Termine.",
            *(f"?datum={number + step}" for step in (1, -1, 31, -31, 365, -365)),
        )

    website.fallback = day
    assert len(crawl("/kalender?datum=50000")) < 250


def test_combinations_of_filters_are_cut_off(crawl, website):
    def listing(request):
        chosen = set(request.path.partition("f=")[2].split(",")) - {""}
        links = (
            f"?sort=name&f={','.join(sorted(chosen ^ {letter}))}" for letter in "abcdefghijklmn"
        )
        return html("Liste", " ".join(word(ord(letter)) for letter in sorted(chosen)), *links)

    website.fallback = listing
    assert (
        len(crawl("/liste")) < 600
        and crawl.summary.left_out["cut off: more views of what was already seen"]
    )


def test_session_ids_known_or_not_end_by_themselves(crawl, website):
    def page(request):
        links = (
            f"/{path}?besuch=1{secrets.token_hex(8)}&PHPSESSID={secrets.token_hex(8)}"
            for path in "abc"
        )
        return html(request.path.partition("?")[0].strip("/") * 9 or "Start", "", *links)

    website.fallback = page
    assert {path.partition("?")[0] for path in crawl()} == {"/", "/a", "/b", "/c"}
    assert crawl.summary.indexed == 4 and len(website.visits) < 20


def test_every_page_of_a_cms_with_numbered_pages_is_crawled(crawl, website):
    website.fallback = lambda request: html(
        f"Seite {number_in(request)}", "", f"?id={min(number_in(request) + 1, 150)}"
    )
    assert len(crawl("/index.php?id=1")) == 150


def test_redirects_without_end_are_cut_off(crawl, website):
    website.pages = {"/robots.txt": "", "/sitemap.xml": ""}
    website.fallback = lambda request: Answer(
        status=302, headers={"Location": f"/{number_in(request) + 1}"}
    )
    assert not crawl()
    assert len(website.visits) < 130  # 25 of them look for a check for cookies.


def test_sitemaps_lead_to_unlinked_pages_within_the_scope(crawl, website):
    def xml(root, entry, *paths):
        entries = "".join(f"<{entry}><loc>{website.url}{path}</loc></{entry}>" for path in paths)
        return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'

    website.pages = {
        "/robots.txt": f"Sitemap: {website.url}/index.xml",
        "/index.xml": xml("sitemapindex", "sitemap", "/packed.xml.gz", "/plain.txt", "/index.xml"),
        "/packed.xml.gz": Answer(
            gzip.compress(xml("urlset", "url", "/u/a", "/outside").encode()),
            200,
            {"Content-Type": "application/gzip"},
        ),
        "/plain.txt": f"{website.url}/u/b\n",
    } | {path: html(path * 4) for path in ("/u/", "/u/a", "/u/b", "/outside")}
    assert crawl("/u/") == {"/u/", "/u/a", "/u/b"}


@given(st.text("ab/.?&=1", min_size=1, max_size=8))
def test_following_one_relative_link_again_and_again_ends(link):
    row, seen = CrawlRow("https://a.example/", "", wording="x", parent_wording="x"), set()
    while (
        row.url not in seen and not trap(row.url, row.cost) and (found := link_ids([link], row.url))
    ):
        seen.add(row.url)
        row = CrawlRow(found[0], "", cost=link_cost(row, found[0]), wording="x", parent_wording="x")
        assert len(seen) <= 2001


def test_monthly_archive_is_followed_to_its_end(crawl, website):
    def month(request):
        number = number_in(request)
        links = f"/archiv?monat={max(number - 1, 0)}", f"/artikel/{word(number)}"
        return html(f"Archiv {number}", "Hier stehen die Meldungen eines Monats.", *links)

    website.fallback = month
    assert len(crawl("/archiv?monat=299", exclude=["/artikel/"])) == 300


def test_pages_that_look_alike_each_lead_to_their_own_file(crawl, website):
    tokens = [secrets.token_hex(8) + "a1" for _ in range(3)]
    website.pages = {"/": html("Start", "", *(f"/anlage?id={token}" for token in tokens))}
    for token in tokens:
        website.pages[f"/anlage?id={token}"] = html("Anlage", "", f"/files/{token}.csv")
    crawl()
    assert {f"/files/{token}.csv" for token in tokens} <= set(website.paths)
