"""What sitemaps, feeds and headers add: pages, and their dates."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from websites import Answer, html, moved, tagged

import pagesieve
from pagesieve.indexer.http.private_addresses import PRIVATE
from pagesieve.store.crawl.state import CrawlTable


def url_set(dates):
    entries = (f"<url><loc>{url}</loc><lastmod>{dates[url]}</lastmod></url>" for url in dates)
    return f"<urlset>{''.join(entries)}</urlset>"


def index_of(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return f"<sitemapindex>{entries}</sitemapindex>"


def feed(body, content_type="application/rss+xml"):
    return Answer(body, headers=tagged(body).headers | {"Content-Type": content_type})


def wait_for(server, path):
    """Wait until the server has answered for this path, and the crawl has had time to read it."""
    deadline = time.monotonic() + 10
    while path not in server.paths and time.monotonic() < deadline:
        time.sleep(0.02)
    time.sleep(0.3)


def test_sitemap_on_a_private_host_is_read_only_if_that_is_allowed(
    workspace, website, websites, exported
):
    from_web, unnamed, allowed, unlisted = (
        websites(),
        websites(host="localhost"),
        websites(),
        websites(),
    )
    website.pages = {"/": html("Stadt"), "/robots.txt": f"Sitemap: {unnamed.url}/map.xml"}
    from_web.pages = {
        "/": html("Verein"),
        "/listed": html("Liste"),
        "/robots.txt": f"Sitemap: {allowed.url}/map.txt\nSitemap: {unlisted.url}/map.txt",
    }
    allowed.pages = {"/map.txt": f"{from_web.url}/listed\n{website.url}/chosen"}
    with (workspace.folder / "pagesieve.toml").open("a") as settings:
        hosts = [f"127.0.0.1:{server.port}" for server in (from_web, allowed)]
        settings.write(f"[web]\nprivate_hosts = {hosts}\n")
    pagesieve.add_site(workspace, "stadt", [website.url])
    pagesieve.add_site(workspace, "verein", [from_web.url], from_web=True)
    pagesieve.crawl(workspace, delay=0)

    assert f"{from_web.url}/listed" in exported()
    assert not unnamed.visits and not unlisted.visits and "/chosen" not in website.paths
    table = CrawlTable(workspace.database, workspace.index_name)
    assert table.find(f"{unnamed.url}/map.xml").reason == PRIVATE


def test_sitemaps_feeds_and_headers_give_pages_and_dates(nights):
    nights.run(
        sitemap_on_another_host_lists_only_the_pages_of_sites_that_name_it,
        documents_that_only_a_feed_names_are_crawled,
        dates_come_from_sitemaps_feeds_and_headers_and_then_stay,
    )
    first, second = nights.summaries
    assert first.written == first.indexed
    assert second.written == 2  # The feed's new entry, and the page that loses its date.


def sitemap_on_another_host_lists_only_the_pages_of_sites_that_name_it(nights):
    # A start URL names localhost, so only the rule on private addresses opens the store there.
    website = nights.site()
    neighbour, late = (nights.site(host="localhost") for _ in range(2))
    store = nights.websites(host="localhost")
    third_host = nights.websites()
    listed = [f"{server.url}/listed" for server in (website, store, neighbour, late)]
    store.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /closed\nCrawl-delay: 0.1\nSitemap: /own.xml",
        "/index.xml": index_of("/child.xml", "/closed.xml", f"{third_host.url}/map.xml"),
        "/child.xml": url_set(dict.fromkeys(listed, "2021-02-03")),
    }
    for server in (website, neighbour, late):
        server.pages = {"/": html(f"Start {server.port}"), "/listed": html(f"Seite {server.port}")}
    website.pages["/robots.txt"] = f"Sitemap: {store.url}/index.xml"

    def name_it_late(request):
        wait_for(store, "/child.xml")
        return website.pages["/robots.txt"]

    late.pages["/robots.txt"] = name_it_late
    yield

    pages = nights.pages
    assert [url for url in listed if url in pages] == [listed[0], listed[3]]
    assert pages[listed[3]]["date"].startswith("2021-02-03")
    assert store.paths == ["/robots.txt", "/index.xml", "/child.xml"] and not third_host.visits
    assert store.visits[2].time - store.visits[1].time >= 0.1
    assert "out of scope" in nights.why(store, "/other")


def documents_that_only_a_feed_names_are_crawled(nights):
    website = nights.site("/u/")
    rdf = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"'
    announced = "".join(
        f'<link rel="alternate" type="application/rss+xml" href="{address}">'
        for address in ("../rss.xml", "no-feed")
    )
    named = {f"/u/{name}" for name in ("rss", "enclosure", "atom", "rdf", "no-feed")}
    website.pages = {path: html(path) for path in (*named, "/outside")} | {
        "/u/": tagged(html("Umwelt", "", "feed.atom", "feed.rdf", head=announced)),
        "/rss.xml": feed(
            '<rss><channel><item><link>/u/rss</link><enclosure url="/u/enclosure"/></item>'
            "<item><link>/outside</link></item></channel></rss>"
        ),
        "/u/feed.atom": feed(
            '<feed><entry><link href="atom"/></entry></feed>', "application/atom+xml"
        ),
        "/u/feed.rdf": feed(
            f"<rdf:RDF {rdf}><item><link>/u/rdf</link></item></rdf:RDF>", "text/plain"
        ),
    }
    yield
    assert nights.paths(website) == {"/u/", *named}
    assert nights.why(website, "/u/feed.atom") == "a feed or sitemap"

    website.pages["/rss.xml"] = feed(
        "<rss><channel><item><guid>/u/new</guid></item></channel></rss>"
    )
    website.pages["/u/new"] = html("Neu")
    yield
    assert nights.paths(website) == {"/u/", "/u/new", *named}


def dates_come_from_sitemaps_feeds_and_headers_and_then_stay(nights):
    def modified(title, date, head="", **headers):
        return Answer(html(title, head=head), headers={"Last-Modified": date, **headers})

    def late_sitemap(request):
        wait_for(website, "/behind")  # By then, the start page has been read.
        lastmod = {"/": "2020-01-02", "/unlinked": "2020-03-04T10:11:12.345+02:00"}
        lastmod |= {"/own": "2020-05-06", "/feed": "2020-05-06", "/folder": "2020-07-08"}
        return url_set(lastmod | {"/now": datetime.now(UTC).isoformat(), "/soon": "2099-01-01"})

    website = nights.site()
    this_morning = datetime.now(UTC) - timedelta(hours=3)
    lately = format_datetime(this_morning, usegmt=True)
    long_ago = "Tue, 03 Sep 2019 10:00:00 GMT"
    website.pages = {
        "/": tagged(html("Start", "", "/header", "/behind", "/rss", "/dynamic", "/fresh")),
        "/robots.txt": "Sitemap: /sitemap.xml\nSitemap: /today.xml",
        "/sitemap.xml": late_sitemap,
        "/today.xml": url_set(dict.fromkeys(["/today", "/behind"], datetime.now(UTC).date())),
        "/rss": feed(
            "<rss><channel><item><link>/feed</link>"
            "<pubDate>Mon, 05 Feb 2018 08:00:00 +0100</pubDate></item></channel></rss>"
        ),
        "/unlinked": modified("Karte", long_ago),
        "/header": modified("Kopf", long_ago),
        "/own": modified("Eigen", long_ago, head='<meta name="date" content="2017-11-12">'),
        "/dynamic": lambda _: modified("Jetzt", format_datetime(datetime.now(UTC), usegmt=True)),
        "/fresh": Answer(
            html("Frisch", "", "/cached", "/built"), headers={"Last-Modified": lately}
        ),
        "/cached": modified("Kopie", lately, Age="10800"),
        "/built": modified("Gebaut", lately),
        "/folder": moved("/folder/"),
    } | {path: html(path) for path in ("/feed", "/now", "/soon", "/today", "/behind", "/folder/")}

    def dates():
        lines = nights.indexed(website).items()
        return {path: line["date"][:10] for path, line in lines if line["date"]}

    expected = {
        "/": "2020-01-02",
        "/unlinked": "2020-03-04",
        "/feed": "2018-02-05",
        "/header": "2019-09-03",
        "/own": "2017-11-12",
        "/folder/": "2020-07-08",
        "/fresh": str(this_morning.date()),
    }
    yield
    assert len(nights.paths(website)) == 14
    assert dates() == expected | {"/built": expected["/fresh"]}
    assert len(website.paths) == len(set(website.paths))

    website.pages["/header"] = modified("Kopf", "Wed, 04 Sep 2024 10:00:00 GMT")
    website.pages["/built"] = modified("Gebaut", format_datetime(datetime.now(UTC), usegmt=True))
    yield
    assert dates() == expected


def test_page_that_the_sitemaps_address_redirects_to_is_indexed(crawl, website):
    website.pages = {
        "/robots.txt": Answer(status=404),
        "/de/start": html("Willkommen", "", "/de/luft"),
        "/de/luft": html("Luft"),
    }
    website.fallback = moved("/de/start")
    assert crawl() == {"/de/start", "/de/luft"}
    assert crawl() == {"/de/start", "/de/luft"} and crawl.summary.written == 0


def test_sitemap_behind_a_redirect_is_read_although_it_is_sent_as_html(crawl, website):
    website.pages = {
        "/": html("Start"),
        "/sitemap.xml": moved("/karte"),
        "/karte": url_set({f"{website.url}/luft": "2024-05-06"}),
        "/luft": html("Luft"),
    }
    assert crawl() == {"/", "/luft"}
