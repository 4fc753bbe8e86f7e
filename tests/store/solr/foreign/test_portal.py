"""The portal on an index that another tool built."""

from council_minutes import TREES, blocks
from foreign_cores import documents
from lxml import etree, html
from samples import labelled_pages

import pagesieve
from pagesieve.store.crawl.sites import Site, Sites


def test_feed_starts_with_the_pages_that_were_written_last(foreign, start_web):
    core = foreign(documents(labelled_pages(60)))
    url = "https://z.example/neu"
    core.send([{"id": url, "url": url, "content": "Neu"}])
    feed = etree.fromstring(start_web(workspace=core.workspace).client().get("/feed").content)
    entries = [entry.text for entry in feed.findall("{*}entry/{*}id")]
    assert entries[0] == url and len(set(entries)) == 61


def test_hit_names_its_passage_although_its_key_is_no_url(foreign):
    text = "\n".join(text for text, _ in blocks())
    core = foreign([{"id": "17", "url": "https://rat.example/sitzung", "content": text}])
    pagesieve.set_up_solr(core.workspace)
    pagesieve.rescore(core.workspace)
    (hit,) = pagesieve.search(core.workspace).hits
    assert (hit.passage.title, hit.passage.pdf_page) == (f"TOP 6 {TREES}", None)


def test_paths_in_keys_and_urls_are_not_shown(foreign, start_web):
    on_the_web, on_disk = documents()[:2]
    on_the_web["id"] = "/srv/geheim/a.pdf"
    on_disk["id"] = on_disk["url"] = "file:/srv/geheim/b.pdf"
    core = foreign([on_the_web, on_disk])
    pagesieve.set_up_solr(core.workspace)
    client = start_web(workspace=core.workspace).client()

    paths = ["/?relevant=false", "/api/search", "/feed?relevant=false"]
    paths += html.fromstring(client.get(paths[0]).text).xpath("//a[contains(@href, '/why?')]/@href")
    answers = [client.get(path) for path in paths]
    assert [answer.status_code for answer in answers] == [200] * 5
    assert not any("geheim" in answer.text for answer in answers)


def test_provider_finds_the_pages_on_its_hosts_before_and_after_their_verdicts(foreign):
    providers = {f"s{number}.example": "Land" if number else "Stadt" for number in range(30)}
    urls = [f"https://{host}/" for host in (*providers, "other.example")]
    workspace = foreign([{"id": url, "url": url, "content": "Deich"} for url in urls]).workspace
    for host, provider in providers.items():
        site = Site(host, (f"https://{host}/",), display_name="Amt", provider=provider)
        Sites(workspace.database, workspace.index_name).add(site)

    def totals():
        return [pagesieve.search(workspace, providers=name).total for name in ("Stadt", "Land")]

    assert totals() == [1, 29]
    pagesieve.set_up_solr(workspace)
    assert totals() == [1, 29]
    pagesieve.rescore(workspace)
    assert totals() == [1, 29]

    found = pagesieve.search(workspace, providers="Stadt")
    assert found.choices["providers"] == {"Land": 29, "Stadt": 1}
    assert found.hits[0].source == "Amt · Stadt"
