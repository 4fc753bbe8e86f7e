"""`solr copy` follows its source, and deletes only what it brought."""

import pytest
from foreign_cores import PAGES, documents

import pagesieve
from pagesieve import PagesieveError
from pagesieve.store.solr.foreign.index import ForeignIndex

URLS = [page["url"] for page in PAGES]


def test_a_copy_follows_changes_and_deletions(foreign, fill, exported, shell):
    core = foreign(
        [
            *documents(),
            {"id": "no page"},
            {"id": "twin", "url": f"{URLS[5]}#top"} | {"content": "x"},
        ]
    )
    target = pagesieve.Workspace(core.folder, index=f"{core.name}-copy")
    assert "18 written" in shell(
        "solr", "copy", f"{core.server.url}/#/{core.name}", "--index", target.index_name
    )
    assert pagesieve.copy_index(target, core.name).written == 0

    fill(
        [
            {"url": "https://own.example/", "text": "Eigene Seite"},
            {"url": URLS[2], "text": "Selbst geholt"},
        ],
        target,
    )
    core.send({"delete": URLS[1:3]})
    core.send([{"id": URLS[0], "url": URLS[0], "content": "Ganz neu"}])
    summary, indexed = pagesieve.copy_index(target, core.name), exported(target)

    assert (summary.written, summary.deleted) == (1, 1)
    assert summary.left_out == {"no usable url": 1, "another spelling of a copied url": 1}
    assert indexed.keys() == {*URLS, "https://own.example/"} - {URLS[1]}
    assert indexed[URLS[0]]["text"] == "Ganz neu"


def test_a_source_that_fails_or_is_empty_deletes_nothing(foreign, exported, monkeypatch):
    core, pages = foreign(), ForeignIndex.pages
    target = pagesieve.Workspace(core.folder, index=f"{core.name}-copy")
    pagesieve.copy_index(target, core.name)

    def failing(index):
        yield next(pages(index))[:3]
        raise PagesieveError("Solr went away.")

    with monkeypatch.context() as patch, pytest.raises(PagesieveError, match="went away"):
        patch.setattr(ForeignIndex, "pages", failing)
        pagesieve.copy_index(target, core.name)
    core.send({"delete": {"query": "*:*"}})

    assert pagesieve.copy_index(target, core.name).deleted == 0
    assert exported(target).keys() == set(URLS)


def test_a_wrong_source_gets_one_line_and_makes_no_index(workspace):
    server = workspace.server()
    for source, line in {
        workspace.index_name: "into itself",
        server.url: "no URL of an index",
        "nil": "nil",
    }.items():
        with pytest.raises(PagesieveError, match=line):
            pagesieve.copy_index(workspace, source)
    assert workspace.index_name not in server.indexes()


@pytest.mark.parametrize("loss", ["deleted", "overwritten"])
def test_a_mass_loss_in_the_source_is_held_back_until_it_is_allowed(foreign, exported, shell, loss):
    core = foreign()
    target = pagesieve.Workspace(core.folder, index=f"{core.name}-copy")
    command = ["solr", "copy", core.name, "--index", target.index_name]
    shell(*command)
    before = exported(target)
    if loss == "deleted":
        core.send({"delete": URLS[2:]})
    else:
        core.send(
            [
                {"id": url, "url": url, "title": url, "content": "Ein Fehler ist aufgetreten"}
                for url in URLS[2:]
            ]
        )

    for _ in range(2):
        assert "Many pages are gone" in shell(*command)
        assert exported(target) == before

    shell(*command, "--allow-removals")
    assert [url for url, line in exported(target).items() if line == before[url]] == sorted(
        URLS[:2]
    )


def test_a_pin_follows_a_page_that_moves_in_the_source(foreign, exported):
    core = foreign()
    target = pagesieve.Workspace(core.folder, index=f"{core.name}-copy")
    pagesieve.copy_index(target, core.name)
    pagesieve.label(target, URLS[0], topics=["boden"])
    core.send({"delete": URLS})
    core.send(
        [page | {"id": f"{page['id']}-neu", "url": f"{page['url']}-neu"} for page in documents()]
    )

    assert not pagesieve.copy_index(target, core.name).held_back
    assert exported(target).keys() == {f"{url}-neu" for url in URLS}
    assert exported(target)[f"{URLS[0]}-neu"]["verdict"]["topics"] == ["boden"]


def stored_terms(workspace, urls):
    documents = workspace.index().stored_documents(urls)
    return {found["id"]: (found["title_terms"], found["text_terms"]) for found in documents}


def test_a_copy_has_the_terms_of_its_text(workspace, second_index, fill):
    urls = ["https://a.example/same", "https://a.example/edited"]
    fill([{"url": url, "title": "Deichbau", "text": "Der Hochwasserschutz"} for url in urls])
    source = workspace.index()
    source.store_documents([{"id": urls[1], "content": {"set": "Der Radweg"}, "_version_": 1}])
    source.commit()

    pagesieve.copy_index(second_index, workspace.index_name)

    copied = stored_terms(second_index, urls)
    assert copied[urls[0]] == stored_terms(workspace, urls)[urls[0]]
    assert "radweg|2" in copied[urls[1]][1] and "hochwasser" not in copied[urls[1]][1]
