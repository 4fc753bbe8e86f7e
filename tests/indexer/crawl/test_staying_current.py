import secrets
from dataclasses import replace

import pytest
from document_samples import PROSE
from samples import labelled_pages
from websites import Answer, articles, html, tagged, town, word

import pagesieve


def versions(workspace):
    return {
        held.page.url: held.version
        for batch in workspace.index().pages(text=False)
        for held in batch
    }


def test_unchanged_site_costs_no_body_and_no_write(workspace, crawl, website):
    website.pages = town(4) | {
        "/sitemap.xml": tagged(
            "\n".join(website.url + path for path in ("/copy", "/noindex", "/old", "/print"))
        ),
        "/copy": tagged(html(word(1))),
        "/print": tagged(
            html(word(2), head='<link rel="canonical" href="/2">').replace("</p>", " Druck</p>")
        ),
        "/noindex": tagged(
            html("Noindex", "", "/behind", head='<meta name="robots" content="noindex">')
        ),
        "/behind": tagged(html("Dahinter")),
        "/old": Answer(status=301, headers={"Location": "/1"}),
    }
    first, before = crawl(), versions(workspace)
    assert crawl() == first == {"/", "/1", "/2", "/3", "/behind"}
    assert [visit.path for visit in website.visits if visit.status == 200] == []
    assert versions(workspace) == before
    assert (crawl.summary.indexed, crawl.summary.written, crawl.summary.left_out["duplicate"]) == (
        5,
        0,
        2,
    )


def test_relevant_page_gets_its_vector_even_if_it_answers_304(workspace, crawl, website):
    website.pages["/"] = tagged(html("Naturschutz", PROSE))
    crawl()
    index = workspace.index()
    ((before,),) = index.pages()
    assert before.encoded

    index.add([(before.page, before.decision, before.first_seen)])
    crawl()
    assert 200 not in {visit.status for visit in website.visits}
    assert index.get([before.id])[before.id].encoded


def described_town(count):
    head = '<meta name="description" content="Sperrmüll">'
    pages = {f"/{number}": tagged(html(word(number), head=head)) for number in range(1, count)}
    return town(count) | pages


def test_page_that_an_older_extractor_read_is_read_again_once(workspace, crawl, website, exported):
    website.pages = described_town(12)
    crawl()
    index = workspace.index()
    (pages,) = index.pages()
    index.add((replace(old.page, description=""), old.decision, old.first_seen) for old in pages)
    workspace.database.execute("UPDATE crawl_urls SET extractor_version = 0")

    assert len(crawl()) == 12
    assert (crawl.summary.written, crawl.summary.held_back) == (11, {})
    assert exported()[f"{website.url}/1"]["description"] == "Sperrmüll"
    crawl()
    assert 200 not in {visit.status for visit in website.visits}


def test_description_that_schema_1_could_not_store_comes_after_the_upgrade(
    workspace, schema_1_index, crawl, website, exported
):
    website.pages = described_town(3)
    website.pages["/2"] = website.pages["/2"].body  # It never answers 304.
    crawl()
    crawl()
    assert [visit.path for visit in website.visits if visit.status == 200] == ["/2"]
    assert crawl.summary.written == 0

    (pages,) = schema_1_index.pages()
    workspace.server().admin(
        "admin/cores", action="UNLOAD", core=workspace.index_name, deleteInstanceDir="true"
    )
    workspace.index(create=True).add((old.page, old.decision, old.first_seen) for old in pages)
    crawl()
    assert exported()[f"{website.url}/1"]["description"] == "Sperrmüll"


def test_only_what_changed_is_rewritten_even_without_validators(
    workspace, crawl, website, exported
):
    website.pages = {path: answer.body for path, answer in town(4).items()}
    crawl()
    before = versions(workspace)
    website.pages["/2"] = html("Hochwasser")
    crawl()
    assert [url for url, version in versions(workspace).items() if version != before[url]] == [
        f"{website.url}/2"
    ]
    assert exported()[f"{website.url}/2"]["title"] == "Hochwasser"


def test_gone_pages_leave_and_unreachable_ones_stay(crawl, website, why):
    website.pages = town(9)
    everything = crawl()
    website.pages |= {
        "/1": Answer(status=404),
        "/2": Answer(status=410),
        "/3": Answer(status=503),
        "/4": Answer(html(word(4)), headers={"X-Robots-Tag": "noindex"}),
        "/5": Answer("<p>cut", headers={"Content-Length": 99, "Connection": "close"}),
        "/7": Answer(status=302, headers={"Location": "/error"}),
        "/error": Answer(status=500),
        "/6": Answer(html(word(6)), headers={"X-Robots-Tag": "otherbot: noindex"}),
    }
    assert everything - crawl() == {"/1", "/2", "/4"}
    assert crawl.summary.removed == 3 and crawl.summary.kept.total() == 3
    assert [why(path) for path in ("/2", "/3", "/4")] == ["answered 410", "answered 503", "noindex"]


@pytest.mark.parametrize("size", [3, 14])
@pytest.mark.parametrize(
    "bad_night",
    [
        Answer(status=404),
        lambda request: html(
            "Wartung",
            f"Wir sind gleich wieder da. Anfrage {secrets.token_hex(12)} an {request.path}",
        ),
        lambda request: (
            html("Wartung")
            if "wartung" in request.path
            else Answer("", 302, {"Location": "/wartung"})
        ),
    ],
    ids=["404", "notice", "redirect"],
)
def test_bad_night_loses_nothing_and_is_reported(crawl, website, exported, size, bad_night):
    website.pages = town(size)
    crawl()
    before = exported()
    website.pages, website.fallback = {"/robots.txt": ""}, bad_night
    crawl()
    assert before.items() <= exported().items() and crawl.summary.held_back == {"127.0.0.1": size}
    website.pages, website.fallback = town(size), Answer(status=404)
    crawl()
    assert exported() == before and not crawl.summary.held_back


def test_site_that_is_down_stays_and_a_mass_removal_can_be_allowed(crawl, website):
    website.pages = town(30)
    everything = crawl()
    website.pages, website.fallback = {"/robots.txt": ""}, Answer(status=503)
    assert crawl() == everything and crawl.summary.kept.total() == 30
    website.pages, website.fallback = town(2), Answer(status=404)
    assert crawl() == everything
    assert crawl(allow_removals=True) == {"/", "/1"}


def test_emptied_index_is_filled_again_although_the_site_would_answer_304(
    workspace, crawl, website
):
    website.pages = town(4)
    everything = crawl()
    workspace.index().delete([website.url + path for path in everything])
    assert crawl() == everything


def test_page_that_answers_304_gets_the_new_verdict_and_its_links_are_followed(
    workspace, second_index, fill, crawl, website
):
    website.pages = town(3)
    assert crawl(exclude=["/2$"]) == {"/", "/1"}
    fill(labelled_pages(), into=second_index)
    model = pagesieve.train(second_index, "new", base="none").model
    assert crawl(model="new") == {"/", "/1", "/2"}
    assert {visit.status for visit in website.visits if visit.path in ("/", "/1")} == {304}
    assert {held.decision.model for held in next(workspace.index().pages())} == {model.id}


def test_duplicate_takes_over_when_its_original_goes(crawl, website, why):
    website.pages = town(4) | {"/copy": tagged(html(word(1)))}
    website.pages["/"] = tagged(html("Start", "", *website.pages))
    crawl()
    assert why("/copy") == f"a duplicate of {website.url}/1"
    del website.pages["/1"]
    assert crawl() == {"/", "/2", "/3", "/copy"}


def test_canonical_link_to_a_different_page_is_not_believed(crawl, website):
    head = '<link rel="canonical" href="/">'
    website.pages = {
        "/": html("Start", "", "/luft"),
        "/luft": html("Luft", "Feinstaub und Ozon messen wir hier.", head=head),
    }
    assert crawl() == {"/", "/luft"}


def test_removed_page_and_site_stay_out_until_restored(workspace, crawl, website, fill, why):
    website.pages = town(3) | {"/2": html(word(2), "", "/copy"), "/copy": html(word(1))}
    everything = crawl()
    assert pagesieve.remove(workspace, f"{website.url}/1").pages == 1
    assert fill([{"url": f"{website.url}/1", "text": "Luft"}]).indexed == 0
    assert crawl() == {"/", "/2"} and "remove" in why("/1")
    assert pagesieve.remove(workspace, "127.0.0.1").pages == 2
    assert not crawl() and not website.visits
    for target in ("127.0.0.1", f"{website.url}/1"):
        pagesieve.restore(workspace, target)
    assert crawl() == everything


def test_bare_crawl_does_the_named_sites_and_follows_their_rules(
    workspace, crawl, website, exported, why
):
    website.pages = town(6)
    pagesieve.add_site(workspace, "Stadt", [website.url])
    assert len(crawl(None)) == 6 and {line["site"] for line in exported().values()} == {"Stadt"}
    assert len(crawl(exclude=["/4$"])) == 6
    pagesieve.add_site(workspace, "Stadt", [website.url], exclude=["/5$"])
    assert "/5" not in crawl(None) and crawl.summary.left_out == {"excluded by /5$": 1}
    assert why("/5") == "excluded by /5$" and "never linked" in why("/9")
    assert "out of scope" in why("https://other.example/")


def test_time_limit_ends_a_run_and_the_next_takes_the_stalest_first(crawl, website):
    website.pages = town(12)
    first = crawl(delay=0.3, max_seconds=3)
    assert 0 < len(first) < 12 and crawl.summary.waiting == 12 - len(first)
    assert len(crawl(delay=0.01)) == 12
    order = [path for path in website.paths if path in website.pages]
    assert set(order[-len(first) :]) == first


def test_file_leaves_the_index_once_it_is_replaced_by_one_that_cannot_be_read(crawl, website):
    as_bytes = {"Content-Type": "application/octet-stream"}
    website.pages = articles(6)
    assert "/artikel/1" in crawl()
    website.pages["/artikel/1"] = Answer(b"\x1f\x8b\x08" + bytes(range(256)), headers=as_bytes)
    assert crawl() == articles(6).keys() - {"/artikel/1"}


def test_server_whose_backend_is_down_is_left_alone(crawl, website):
    website.pages = articles(40)
    before = crawl()
    website.pages = {"/robots.txt": Answer(status=404)}
    website.fallback = Answer(status=502)
    assert crawl() == before and len(set(website.paths)) < 30
