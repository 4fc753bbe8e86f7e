"""Endless addresses for a few pages, and many addresses for as many pages."""

import itertools
import re
import secrets
import time
from hashlib import md5

from websites import Answer, html, moved, prose, word

import pagesieve
from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.plan import CrawlPlan
from pagesieve.store.crawl.row import CrawlRow
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.sites import Site
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.solr.ownership import Ownership

FILTERS = [word(number) for number in range(100, 108)]


def test_crawl_ends_by_itself_with_each_real_page_once(nights):
    nights.run(
        facets_end_soon_and_deep_folders_are_crawled_whole,
        pages_with_session_ids_are_indexed_once_under_lasting_ids,
        token_that_only_some_pages_need_is_kept,
        max_pages=1000,  # Far fewer than the views that are found, and never asked for.
    )
    assert not any(summary.waiting or summary.held_back for summary in nights.summaries)


def test_later_run_knows_the_links_that_tell_filters_from_folders(workspace):
    def frontier():
        begun = Frontier(plan, table, CrawlRun(table, "stadt"), ownership, wake=lambda _: None)
        begun.begin()
        return begun

    sites = (Site("stadt", ("http://stadt.test/",)),)
    plan = CrawlPlan("", "", "", "", sites, (), 0, None, None, allow_removals=False)
    table = CrawlTable(workspace.database, workspace.index_name)
    ownership = Ownership(workspace, workspace.index(create=True))
    killed = frontier()
    killed.follow(CrawlRow("http://stadt.test/liste/", "stadt"), ["http://stadt.test/liste/f3/"])
    killed.flush()

    resumed = frontier()
    assert resumed.has_seen("http://stadt.test/liste/f3/")
    assert not resumed.has_seen("http://stadt.test/liste/f4/")


def faceted_list(name, address, filters=FILTERS, repeats=False):
    """Serve a list whose every view offers the other filters, or all."""
    visitors = itertools.count(1000)

    def view(request):
        chosen = re.findall(r"wort\w+", request.path)
        items = [n for n, topic in enumerate(filters) if not chosen or topic in chosen]
        links = [address([*chosen, other]) for other in filters if repeats or other not in chosen]
        lines = (
            f"Hier finden Sie alle Einträge aus unserer Datenbank zu {' und '.join(chosen)},"
            " sortiert nach dem Tag ihrer Veröffentlichung.",
            f"{len(items)} Treffer, Abfrage {secrets.token_hex(8)}1 {' '.join(map(word, items))}",
            f"Besucher: {next(visitors)}",
        )
        return html(name, "</p><p>".join(lines), *links, *(f"/eintrag/{n}" for n in items))

    return view


def facets_end_soon_and_deep_folders_are_crawled_whole(nights):
    website = nights.site()
    lists = {
        "/liste/": faceted_list("Liste", lambda chosen: f"/liste/{'/'.join(chosen)}/"),
        "/index/": faceted_list("Index", lambda chosen: f"/index/{'/'.join(chosen)}/index.html"),
        "/suche": faceted_list("Suche", lambda chosen: f"/suche?tags={'+'.join(sorted(chosen))}"),
        "/vier": faceted_list(
            "Vier", lambda chosen: f"/vier?tags={'+'.join(chosen)}", FILTERS[:4], repeats=True
        ),
    }
    # The same names at every level, as filters would have them.
    folders = [
        "/baum/" + "".join(names)
        for depth in range(4)
        for names in itertools.permutations(["nord/", "sued/", "west/", "berg/", "ufer/"], depth)
    ]
    for path in folders:
        below = [other for other in folders if other[:-5] == path]
        website.pages[path] = html("Bezirk", prose(path, 20), *below)
    items = {f"/eintrag/{number}": html(word(number), prose(number)) for number in range(8)}
    website.pages |= items | {"/": html("Start", "", *lists, "/baum/")}

    def facets(request):
        views = [view for start, view in lists.items() if request.path.startswith(start)]
        return views[0](request) if views else ""

    website.fallback = facets
    yield
    indexed = nights.paths(website)
    assert sum(path.startswith(tuple(lists)) for path in website.paths) < 100 * len(lists)
    views = indexed - website.pages.keys()
    assert indexed >= website.pages.keys() and len(views) <= len(lists) * (2 + len(FILTERS))

    yield
    assert nights.paths(website) == indexed


def session_site(website, token_for, counter="Besucher: {}", address="{}?s={}"):
    """Serve five pages whose links all carry a session id."""
    paths = ["/", "/a", "/b", "/c", "/d"]
    visitors = itertools.count(998)

    def page(request):
        token = "".join(re.findall(r"[0-9a-f]{32}", request.path))
        path = re.sub(r"\?.*|/\(S.*\)", "", request.path)
        if path not in paths:
            return ""
        tokens = [token_for(token, request.headers["Cookie"] or "") for _ in paths]
        links = map(address.format, paths, tokens)
        body = html(f"Seite {path}", f"{prose(path)} {counter.format(next(visitors))}", *links)
        return Answer(body, headers={"Set-Cookie": f"s={tokens[0]}"})

    website.fallback = page
    return {website.url + path for path in paths}


def pages_with_session_ids_are_indexed_once_under_lasting_ids(nights):
    def new_token(*_):
        return secrets.token_hex(16)

    def indexed():
        return {server.url + path for server in servers for path in nights.paths(server)}

    servers = [nights.site() for _ in range(8)]
    fresh, counted, kept, by_cookie, in_path, forced, stored, real = servers
    sessions = itertools.count()
    expected = session_site(fresh, new_token)
    expected |= session_site(counted, lambda *_: f"{next(sessions):032d}", "Zählwerk {}")
    expected |= session_site(kept, lambda token, cookie: token or new_token(), "[{}]")
    expected |= session_site(by_cookie, lambda token, cookie: cookie[2:] or new_token(), "Gast {}")
    expected |= session_site(in_path, new_token, address="/(S({1})){0}")
    expected |= session_site(forced, lambda token, cookie: token)
    for path in ("/", "/a", "/b", "/c", "/d"):
        forced.pages[path] = lambda request: moved(f"{request.path}?s={new_token()}", 302)

    # These differ in nothing but a number, and the address without a token shows one of them.
    gauges = [
        f"/pegel?{name}={md5(bytes(number)).hexdigest()}"
        for name in ("id", "s")
        for number in range(8)
    ]
    for number, path in enumerate(gauges):
        real.pages[path] = html("Pegel", f"Der Pegel steht bei {number} Zentimetern.", *gauges)
    real.pages["/pegel"] = html("Pegel", "Der Pegel steht bei 99 Zentimetern.", *gauges)
    # This one differs from its bare address in nothing but a link.
    viewer = f"/ansicht?akte={'a1' * 16}"
    real.pages |= {
        viewer: html("Akte", "", "/akte"),
        "/ansicht": html("Akte"),
        "/akte": html("Plan"),
    }
    real.pages["/"] = html("Start", "", viewer, *gauges)
    expected |= {real.url + path for path in ("/", viewer, "/akte", *gauges)}

    # Until the second crawl, nothing shows that this token is a session id.
    old = f"/a?s={new_token()}"
    stored.pages = {
        "/": html("Start", "", old),
        old: html("Seite /a", f"{prose('/a')} Besucher: 1"),
    }

    yield
    assert indexed() == expected | {stored.url + path for path in stored.pages}

    pagesieve.label(nights.workspace, stored.url + old, topics=["boden"])
    stored.pages = {}
    expected |= session_site(stored, new_token)
    yield
    assert indexed() == expected
    assert nights.labelled(stored) == {"/a"}
    assert max(len(server.visits) for server in servers) < 150


def token_that_only_some_pages_need_is_kept(nights):
    def late(request):
        time.sleep(1)  # By then, the two others have done without the key.
        return html("Abfall", prose("town"), f"/tonnen{key}")

    towns, closed = nights.site(), nights.site()
    key = f"?kommune={'a1' * 16}"
    for path in ("/impressum", "/datenschutz"):
        towns.pages[path] = towns.pages[path + key] = html(path)
    links = [path + key for path in ("/impressum", "/datenschutz", "/abfall")]
    towns.pages |= {
        "/": html("Kreis", "", f"/{key}"),
        f"/{key}": html("Gemeinde", "", *links),
        f"/abfall{key}": late,
        f"/tonnen{key}": html("Tonnen"),
    }
    # Here no page but the first does without a session.
    session_site(closed, lambda *_: secrets.token_hex(16))
    closed.pages = dict.fromkeys(["/a", "/b", "/c", "/d"], Answer(status=403))

    yield
    assert f"/tonnen{key}" in nights.paths(towns)
    first = nights.paths(closed)
    assert sorted(path.partition("?")[0] for path in first) == ["/", "/a", "/b", "/c", "/d"]
    yield
    assert nights.paths(closed) == first
