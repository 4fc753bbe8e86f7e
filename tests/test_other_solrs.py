"""The main paths on a SolrCloud of two shards, and on a standalone Solr 10."""

import io
import shutil
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from backups import back_up_during_a_crawl, check_restored, stored
from foreign_cores import CONFIG, PLAIN, SCHEMA, Core, documents
from releases import SCHEMA_1, create_with_schema_1
from samples import labelled_pages, write_lines
from town_pages import CROWDED, SOFA, crowded_lines, town_lines
from upgrades import check_upgrade_in_use
from watches import FLOOD, judged, until, watching
from websites import html, town

import pagesieve
from pagesieve.store.local_solr.password import read_credentials
from pagesieve.store.local_solr.server import LocalSolr
from pagesieve.store.solr.fields import SCHEMA_VERSION
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.server import SolrServer


@pytest.fixture(scope="module")
def solr_10(tmp_path_factory):
    solr = LocalSolr(tmp_path_factory.mktemp("solr-10"), "10.0.0", "384m")
    shutil.copytree(SCHEMA_1, solr.home / "configsets" / "pagesieve")
    try:
        url = solr.start()
        credentials = read_credentials(solr.home)
        yield url.replace("//", f"//{credentials.user}:{credentials.password}@")
    finally:
        solr.stop()


@pytest.fixture(params=["solr_cloud", "solr_10"])
def nodes(request):
    found = request.getfixturevalue(request.param)
    return found if isinstance(found, list) else [found]


@pytest.fixture
def solr_url(nodes):
    """Puts `workspace` on each of these servers in turn."""
    return nodes[0]


def pages_by_node(urls, name):
    """What each node holds by itself."""
    nodes = [Index(SolrServer(url), name, SCHEMA_VERSION) for url in urls]
    return [node.select(rows=0, distrib="false")["response"]["numFound"] for node in nodes]


def test_vectors_are_written_and_survive_updates(workspace, fill):
    pages = labelled_pages(12)
    urls = [page["url"] for page in pages]
    fill(pages)
    pagesieve.encode(workspace)
    index = workspace.index()
    before = index.vectors(urls)
    kept = workspace.models.vectors().find(held.opening for held in before.values())
    assert len(before) == 12
    assert all(held.vector == kept[held.opening] for held in before.values())

    for change in ({"relevance": 0.25}, {"topics": ("strahlung",)}):
        index.change([(held, replace(held.decision, **change)) for held in index.fetch(urls)])
        assert index.vectors(urls) == before
    index.commit()
    assert index.vectors(urls) == before


def test_search_ranks_by_words_and_meaning_and_pages_agree(workspace, fill):
    fill(line for number in range(12) for line in town_lines(f"ort{number % 3}.example/{number}"))
    pagesieve.encode(workspace)

    whole = pagesieve.search(workspace, "Hochwasser Deich Kosten", limit=100)
    kinds = [(hit.url.rpartition("/")[2], hit.match) for hit in whole.hits]
    assert kinds == [("rat", "words")] * 12 + [("deich", "meaning")] * 12
    assert set(whole.sites.values()) == {8}

    paged = [pagesieve.search(workspace, "Hochwasser Deich Kosten", offset=n) for n in (0, 10, 20)]
    assert [hit.url for result in paged for hit in result.hits] == [hit.url for hit in whole.hits]

    assert pagesieve.search(workspace, SOFA).hits[0].title == "Sperrmüll anmelden"
    assert pagesieve.search(workspace, "Hundesteur").suggestion == "Hundesteuer"
    assert pagesieve.search(workspace, "asdfgh").total == 0

    # Behind many nearer pages, a small site's own is sought among those that the filter allows.
    fill(crowded_lines())
    pagesieve.encode(workspace)
    assert pagesieve.search(workspace, CROWDED, sites=["dorf.example"]).total == 1


def test_imported_pages_are_exported_found_and_pinned(workspace, nodes, fill, exported):
    pages = labelled_pages()
    fill(pages)
    spread = pages_by_node(nodes, workspace.index_name)
    assert all(spread) and sum(spread) == 60

    lines = exported()
    keys = ("url", "title", "text", "relevant", "topics")
    assert len(lines) == 60 and all(
        lines[page["url"]][key] == page[key] for page in pages for key in keys
    )

    wanted = [
        lines[page["url"]] for page in pages if "Deponie" in f"{page['title']} {page['text']}"
    ]
    found = pagesieve.search(workspace, "Deponie", limit=60)
    assert sorted(hit.url for hit in found.hits) == sorted(line["url"] for line in wanted)
    assert found.sites == Counter(line["site"] for line in wanted)
    assert (
        found.topics
        == Counter(topic for line in wanted for topic in line["verdict"]["topics"])
        != {}
    )
    for hit in found.hits:
        marked = [hit.snippet[start:end] for start, end in hit.highlights]
        assert hit.snippet and marked == ["Deponie"] * lines[hit.url]["text"].count("Deponie")

    pinned = [page["url"] for page in pages if "/rathaus/" in page["url"]][:6]
    for url in pinned:
        pagesieve.label(workspace, url, relevant=True, topics=["strahlung"])
    pagesieve.rescore(workspace)
    assert {
        hit.url for hit in pagesieve.search(workspace, relevant=True, topics=["strahlung"]).hits
    } == set(pinned)


def test_rescore_changes_verdicts_alone_and_going_back_restores_them(workspace, fill, exported):
    def other_fields():
        verdict = ("relevance", "model", "relevant", "topics", "_version_", "vector", "encoded")
        found = workspace.index().select(fl="*", rows=100, sort="id asc")["response"]["docs"]
        return [
            {name: value for name, value in page.items() if name not in verdict} for page in found
        ]

    # Turned-round labels make a model that changes every decision.
    fill([page | {"relevant": not page["relevant"], "topics": None} for page in labelled_pages()])
    pagesieve.train(workspace, "contrary", base="none")
    before, fields = exported(), other_fields()
    hits = pagesieve.search(workspace, "*wasser").total

    summary = pagesieve.rescore(workspace, model="contrary")
    assert (summary.pages, summary.gained, summary.lost) == (60, 20, 40)
    assert all(line["verdict"]["relevant"] == line["relevant"] for line in exported().values())
    assert other_fields() == fields
    assert pagesieve.search(workspace, "*wasser").total == hits > 0
    assert pagesieve.rescore(workspace).written == 0

    pagesieve.rescore(workspace, model="starter")
    assert exported() == before


def test_pages_deleted_or_imported_after_they_were_read_keep_the_newer_state(
    workspace, nodes, fill
):
    def held_now():
        index.commit()
        return {held.id: held for batch in index.pages() for held in batch}

    fill(labelled_pages())
    index = workspace.index()
    # Solr writes a score in place, and rewrites the page for a topic. Each has its own check of the
    # version.
    for change in ({"relevance": 0.25}, {"topics": ("strahlung",)}):
        read = held_now()
        # Enough of each that both shards get some.
        gone, imported, untouched = list(read)[:8], list(read)[-8:], list(read)[8:-8]
        index.delete(gone)
        fill(
            [
                {"url": url, "text": f"Personalausweis Standesamt Elterngeld {' '.join(change)}"}
                for url in imported
            ]
        )
        newer = held_now()

        updated = index.change([(held, replace(held.decision, **change)) for held in read.values()])
        after = held_now()
        assert set(updated.refused) == {*gone, *imported}
        assert set(after) == {*imported, *untouched}
        assert all(after[url] == newer[url] for url in imported)
        assert all(
            after[url].decision == replace(read[url].decision, **change) for url in untouched
        )
        # A node tells the new versions of its own shard only.
        assert updated.versions.items() <= {url: after[url].version for url in untouched}.items()
        assert len(updated.versions) == len(untouched) or len(nodes) > 1


def test_two_workspaces_crawl_their_sites_into_one_index(
    workspace, nodes, websites, tmp_path_factory
):
    other = pagesieve.Workspace(
        tmp_path_factory.mktemp("other"), solr=nodes[-1], index=workspace.index_name
    )
    ours, theirs = websites(), websites()
    ours.pages, theirs.pages = (
        town(12),
        {path: page for path, page in town(24).items() if path not in town(12)},
    )
    theirs.pages["/"] = html("Nachbarstadt", "", *theirs.pages)

    pagesieve.crawl(workspace, [ours.url], delay=0)
    pagesieve.crawl(other, [theirs.url], delay=0)
    # A later crawl removes the pages that it no longer finds, and must not count the other's among
    # them.
    pagesieve.crawl(workspace, [ours.url], delay=0)
    found = {hit.url for hit in pagesieve.search(other, limit=100).hits}
    assert found == {site.url + path for site in (ours, theirs) for path in site.pages}


@pytest.mark.parametrize("nodes", ["solr_cloud"], indirect=True)
def test_backup_during_a_crawl_is_restored_beside_the_original_and_crawled_on(
    workspace, nodes, website, start_web, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("restored")
    empty = pagesieve.Workspace(folder, index=f"{workspace.index_name}-restored")
    before = back_up_during_a_crawl(start_web(), website, empty.folder / "backup")
    original = stored(workspace)

    pagesieve.restore_backup(empty, empty.folder / "backup")

    assert all(pages_by_node(nodes, empty.index_name))
    check_restored(pagesieve.Workspace(folder), website, before)
    assert stored(workspace) == original


def test_two_shards_give_the_same_dictionary_as_one(solr_cloud, solr_10, tmp_path_factory):
    def dictionary(urls):
        workspace = pagesieve.Workspace(
            tmp_path_factory.mktemp("workspace"), solr=urls[0], index="dictionary"
        )
        pagesieve.import_pages(
            workspace, [write_lines(workspace.folder / "pages.jsonl", labelled_pages())]
        )
        spread = pages_by_node(urls, "dictionary")
        assert all(spread) and sum(spread) == 60
        return pagesieve.build_dictionary(workspace, "terms")

    sharded = dictionary(solr_cloud)
    assert sharded.pages == 60 and sharded.terms
    assert sharded == dictionary([solr_10])


def test_import_waits_for_a_collection_that_another_machine_is_creating(
    solr_cloud, tmp_path_factory
):
    first, second = (
        pagesieve.Workspace(tmp_path_factory.mktemp("workspace"), solr=url, index="contested")
        for url in solr_cloud
    )
    pages = write_lines(second.folder / "pages.jsonl", labelled_pages())
    with ThreadPoolExecutor(1) as machine:
        creating = machine.submit(pagesieve.start_solr, first)
        while "contested" not in second.server().indexes() and not creating.done():
            time.sleep(0.02)
        pagesieve.import_pages(second, [pages])
        creating.result()
    assert pagesieve.search(first).total == 60


def test_another_tools_collection_is_checked_and_watched_on_every_shard(solr_cloud, tmp_path):
    fields = f"""{PLAIN}<field name="all" type="text" stored="false" multiValued="true"/>
        <copyField source="content" dest="all"/><copyField source="url" dest="all"/>"""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("managed-schema.xml", SCHEMA.format(key="id", fields=fields))
        archive.writestr("solrconfig.xml", CONFIG.format(log="<updateLog/>", more=""))
    server, pages = SolrServer(solr_cloud[0]), documents(labelled_pages())
    body = packed.getvalue()
    upload = {"action": "UPLOAD", "name": "theirs"}
    headers = {"Content-Type": "application/octet-stream"}
    server.session.json("POST", "admin/configs", params=upload, data=body, headers=headers)
    config = {"collection.configName": "theirs"}
    server.admin("admin/collections", action="CREATE", name="theirs", numShards=2, **config)
    core = Core(server, "theirs", tmp_path, None)
    core.send(pages)
    pagesieve.set_up_solr(core.workspace)
    assert pagesieve.rescore(core.workspace).written == 60

    for node in solr_cloud:
        own = SolrServer(node).admin("theirs/select", q="*:*", defType="lucene", distrib="false")
        page = next(page for page in pages if page["id"] == own["response"]["docs"][0]["id"])
        core.send([page | {"all": "Aktenzeichen"}])
        with pytest.raises(pagesieve.PagesieveError, match="'aktenzeichen'"):
            pagesieve.rescore(core.workspace)
        core.send([page])

    with watching(core.workspace):
        until(lambda: len(judged(core)) == 60)
        dull = [page for page in pages if not judged(core)[page["id"]]["relevant"]]
        flood = {"title": {"set": FLOOD}, "content": {"set": FLOOD}}
        core.send([{"id": page["id"], **flood} for page in dull])  # They keep their verdicts.
        core.send(documents(labelled_pages(12, seed=2)))
        until(lambda: len(judged(core)) == 72)
        until(lambda: all(judged(core)[page["id"]]["relevant"] for page in dull))


def test_upgrade_keeps_pages_owners_and_layout_while_the_index_is_in_use(
    workspace, nodes, schema_1_index
):
    server, name = workspace.server(), workspace.index_name
    is_cloud = server.about().is_cloud
    if is_cloud:
        server.admin("admin/collections", action="CREATEALIAS", name="portal", collections=name)

    check_upgrade_in_use(workspace, other_solr=nodes[-1])

    if is_cloud:
        assert len(server.cores(name)) == 3
        cluster = server.admin("admin/collections", action="CLUSTERSTATUS")["cluster"]
        assert name not in cluster["collections"]
        (successor,) = server.aliases()["portal"]
        shards = cluster["collections"][successor]["shards"].values()
        assert [len(shard["replicas"]) for shard in shards] == [2, 2, 2]


def test_upgrade_moves_an_operators_alias_and_leaves_its_collection(solr_cloud, tmp_path):
    workspace = pagesieve.Workspace(tmp_path, index="live", solr=solr_cloud[0])
    server = workspace.server()
    create_with_schema_1(server, "spring")
    server.admin("admin/collections", action="CREATEALIAS", name="live", collections="spring")
    pagesieve.import_pages(workspace, [write_lines(tmp_path / "pages.jsonl", labelled_pages(6))])

    assert pagesieve.backup(workspace, tmp_path / "backup").indexes == {"live": 6}
    assert pagesieve.upgrade_index(workspace).pages == 6
    status = pagesieve.solr_status(workspace)
    assert status.indexes["live"] == status.indexes["spring"] == 6
    assert list(status.outdated) == ["spring"]
