from itertools import pairwise

from websites import Answer, html

import pagesieve

NATURE = "Im Naturschutzgebiet brüten seltene Vögel, und das Gewässer wird renaturiert."


def test_crawl_stays_in_scope_and_counts_what_it_leaves_out(crawl, website, websites):
    other = websites()
    links = ["luft", "alt", "fehlt", "geheim", "/rathaus", other.url, "http://[bad", "mailto:a@b.example", "file:///x"]
    website.pages = {
        "/robots.txt": "User-agent: pagesieve\nDisallow: /umwelt/geheim",
        "/umwelt/": html("Umwelt", "", *links),
        "/umwelt/luft": html("Luft"),
        "/umwelt/alt": Answer(status=301, headers={"Location": "neu"}),
        "/umwelt/neu": html("Neu"),
    }
    assert crawl("/umwelt/") == {"/umwelt/", "/umwelt/luft", "/umwelt/neu"}
    assert crawl.summary.left_out == {"out of scope": 2, "redirect": 1, "answered 404": 1, "forbidden by robots.txt": 1}
    assert not other.visits and not {"/rathaus", "/umwelt/geheim"} & set(website.paths)


def test_crawl_is_polite_by_default_and_names_itself(workspace, website):
    website.pages = {"/": html("Start", "", "/a", "/b"), "/a": html("A"), "/b": html("B")}
    pagesieve.crawl(workspace, [website.url])
    assert website.paths[0] == "/robots.txt"
    assert min(later.time - earlier.time for earlier, later in pairwise(website.visits)) >= 1
    assert all(visit.headers["User-Agent"].startswith("pagesieve/") for visit in website.visits)


def test_patterns_and_the_page_limit_narrow_a_crawl(crawl, website):
    paths = ["/umwelt/a", "/umwelt/b", "/umwelt/druck", "/rathaus"]
    website.pages = {"/": html("Start", "", *paths)} | {path: html(path) for path in paths}
    assert len(crawl(max_pages=2)) == 2
    assert crawl(include=["/umwelt/"], exclude=["druck$"]) == {"/", "/umwelt/a", "/umwelt/b"}


def test_odd_paths_are_fetched_once_under_one_id(crawl, website):
    website.pages = {"/": html("Start", "", "/100%", "/100%25", "/Lärm plan", "/L%c3%a4rm%20plan#x")}
    website.fallback = lambda request: html(request.path)
    assert crawl() == {"/", "/100%25", "/L%C3%A4rm%20plan"}
    assert len(website.paths) == len(set(website.paths))


def test_duplicates_are_indexed_once_under_the_canonical_or_shortest_url(crawl, website):
    canonical = html("Boden", head='<link rel="canonical" href="/boden/lang">')
    website.pages = {"/luft?druck=1": html("Luft"), "/luft": html("Luft"), "/b": canonical, "/boden/lang": canonical}
    website.pages["/"] = html("Start", "", *website.pages)
    assert crawl() == {"/", "/luft", "/boden/lang"}
    assert (crawl.summary.indexed, crawl.summary.left_out) == (3, {"duplicate": 2})


def test_noindex_and_nofollow_are_obeyed(crawl, website):
    website.pages = {
        "/": html("Start", "", "/meta", "/header"),
        "/meta": html("Meta", "", "/followed", head='<meta name="robots" content="noindex">'),
        "/header": Answer(html("Header", "", "/hidden"), headers={"X-Robots-Tag": "nofollow"}),
        "/followed": html("Followed"),
        "/hidden": html("Hidden"),
    }
    assert crawl() == {"/", "/header", "/followed"}


def test_robots_txt_that_fails_closes_the_site_and_one_in_html_does_not(crawl, website):
    website.pages = {"/robots.txt": Answer(status=503), "/": html("Start")}
    assert not crawl() and set(website.paths) == {"/robots.txt"}
    website.pages["/robots.txt"] = html("Seite nicht gefunden")
    assert crawl() == {"/"}


def test_label_survives_recrawl(workspace, crawl, website, exported):
    website.pages = {"/": html("Natur", NATURE)}
    crawl()
    pagesieve.label(workspace, website.url, relevant=False, topics=["boden"])
    website.pages = {"/": html("Natur", NATURE + " Neu ist der Artenschutz.")}
    crawl()
    verdict = exported()[website.url + "/"]["verdict"]
    assert verdict["relevance"] > 0.5 and (verdict["relevant"], verdict["topics"]) == (False, ["boden"])


def test_site_that_does_not_answer_is_one_line(workspace, shell, website):
    website.close()
    assert "connection refused" in shell.fails("crawl", website.url, "--delay", "0")
    assert "not a web address" in shell.fails("crawl", "htp:/wrong")
