from itertools import pairwise

from document_samples import PROSE, docx, odt, word_paragraph
from websites import Answer, html

import pagesieve

NATURE = "Im Naturschutzgebiet brüten seltene Vögel, und das Gewässer wird renaturiert."


def test_crawl_stays_in_scope_and_counts_what_it_leaves_out(crawl, website, websites):
    other = websites()
    links = [
        "luft",
        "alt",
        "fehlt",
        "geheim",
        "/rathaus",
        other.url,
        "http://[bad",
        "mailto:a@b.example",
        "file:///x",
    ]
    website.pages = {
        "/robots.txt": "User-agent: pagesieve\nDisallow: /umwelt/geheim",
        "/umwelt/": html("Umwelt", "", *links),
        "/umwelt/luft": html("Luft"),
        "/umwelt/alt": Answer(status=301, headers={"Location": "neu"}),
        "/umwelt/neu": html("Neu"),
    }
    assert crawl("/umwelt/") == {"/umwelt/", "/umwelt/luft", "/umwelt/neu"}
    assert crawl.summary.left_out == {
        "out of scope": 2,
        "redirect": 1,
        "answered 404": 1,
        "forbidden by robots.txt": 1,
    }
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
    website.pages = {
        "/": html("Start", "", "/100%", "/100%25", "/Lärm plan", "/L%c3%a4rm%20plan#x")
    }
    website.fallback = lambda request: html(request.path)
    assert crawl() == {"/", "/100%25", "/L%C3%A4rm%20plan"}
    assert len(website.paths) == len(set(website.paths))


def test_duplicates_are_indexed_once_under_the_canonical_or_shortest_url(crawl, website):
    canonical = html("Boden", head='<link rel="canonical" href="/boden/lang">')
    website.pages = {
        "/luft?druck=1": html("Luft"),
        "/luft": html("Luft"),
        "/b": canonical,
        "/boden/lang": canonical,
    }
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
    assert verdict["relevance"] > 0.5 and (verdict["relevant"], verdict["topics"]) == (
        False,
        ["boden"],
    )


def test_site_that_does_not_answer_is_one_line(workspace, shell, website):
    website.close()
    assert "connection refused" in shell.fails("crawl", website.url, "--delay", "0")
    assert "not a web address" in shell.fails("crawl", "htp:/wrong")


def test_crawl_fails_when_every_known_page_is_unreachable(crawl, website):
    website.pages = {"/": html("Start")}
    assert crawl() and not crawl.summary.failed
    website.pages = {"/": Answer(status=500)}
    assert crawl() == {"/"} and crawl.summary.failed


def test_meta_refresh_stub_is_a_redirect_and_a_page_that_refreshes_is_not(crawl, website, why):
    def refreshing(content, title, text=""):
        return html(title, text, head=f'<meta http-equiv="refresh" content="{content}">')

    website.pages = {
        "/": refreshing("3; url=/selbst", "Umgezogen"),
        "/selbst": refreshing("5; url=/selbst", "Pegel").replace(
            "<nav>", '<nav><a href="/spaet">a</a>'
        ),
        "/spaet": refreshing("900; url=/lang", "Sitzung"),
        "/lang": refreshing("0; url=/", "Natur", NATURE * 9),
    }
    assert (
        crawl() == {"/selbst", "/spaet", "/lang"}
        and why("/") == f"a redirect to {website.url}/selbst"
    )


def test_summary_names_the_place_that_a_site_has_moved_to(shell, crawl, website):
    website.pages = {"/alt/": html("Start")}
    crawl("/alt/")
    website.pages = {
        "/alt/": Answer("", 301, {"Location": "x"}),
        "/alt/x": Answer("", 301, {"Location": "/neu/"}),
    }
    moved = f"{website.url}/alt/ has moved to {website.url}/neu/"
    held_back = shell.run("crawl", f"{website.url}/alt/", "--delay", "0")
    assert held_back.returncode == 1 and moved in held_back.stdout
    assert not crawl("/alt/", allow_removals=True)
    assert crawl.summary.moved == {f"{website.url}/alt/": f"{website.url}/neu/"}


def test_office_files_are_read_under_any_general_type(crawl, website):
    website.pages = {
        "/a": Answer(docx(word_paragraph(PROSE)), headers={"Content-Type": "application/zip"}),
        "/b": Answer(
            odt(f"<text:p>{NATURE}</text:p>"),
            headers={"Content-Type": "application/x-zip-compressed"},
        ),
        "/c": Answer(
            docx(word_paragraph("Luft")), headers={"Content-Type": "application/octet-stream"}
        ),
    }
    website.pages["/"] = html("Start", "", *website.pages)
    assert crawl() == set(website.pages)


def test_sitemap_may_be_as_large_as_its_protocol_allows(crawl, website):
    website.pages = {
        "/": html("Start"),
        "/a": html("A"),
        "/sitemap.xml": " " * (40 << 20) + f"{website.url}/a",
    }
    assert crawl() == {"/", "/a"}
