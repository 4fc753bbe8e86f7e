"""A hit names the passage that makes it relevant, whoever wrote its verdict."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from council_minutes import TREES, as_pdf, blocks, page_of_trees
from lxml import etree, html
from web_app import assert_accessible

import pagesieve
from pagesieve.indexer.extract.formats import read_document
from pagesieve.indexer.writer import delete_pages, write_pages
from pagesieve.plugin.page import PAGE_BREAK
from pagesieve.plugin.text.passages import PassageName
from pagesieve.plugin.verdict import Verdict
from pagesieve.store.found_passages import FoundPassages

URL = "https://rat.example/niederschrift.pdf"
MINUTES = as_pdf(blocks())
PASSAGE = PassageName(f"TOP 6 {TREES}", page_of_trees(blocks()))


@pytest.fixture
def minutes():
    page = read_document(MINUTES, URL).page.prepared()
    return replace(page, site="rat.example")


@pytest.fixture
def write(workspace):
    """Writes a relevant page as the model with the id 7, which no workspace has."""
    index = workspace.index(create=True)

    def write(page, passage):
        verdict = Verdict(page.url, 0.9, True, passage=passage)
        written = write_pages(workspace, index, 7, [(page, verdict)])
        index.commit()
        return written

    return write


def shown(workspace):
    (hit,) = pagesieve.search(workspace).hits
    return hit.passage


def kept(workspace):
    return FoundPassages(workspace.database, workspace.index_name).of_pages([URL])


def test_command_and_portal_name_the_item_and_link_to_its_page(
    workspace, second_index, shell, start_web, browse
):
    folder = workspace.folder / "geheim" / "rat"
    folder.mkdir(parents=True)
    (folder / "niederschrift.pdf").write_bytes(MINUTES)
    shell("import", folder)
    title, page = PASSAGE.title, PASSAGE.pdf_page
    named = {"title": title, "pdf_page": page}
    assert shell.json("search", "Eichen")[0]["passage"] == named
    assert f"Relevant section: {title} (page {page})" in shell("search")

    web = start_web()
    client = web.client()
    unpublished = client.get("/?q=Eichen").text
    (line,) = html.fromstring(unpublished).find_class("passage")
    assert title in line.text and not line.findall("a") and "geheim" not in unpublished

    pagesieve.import_pages(workspace, [folder], public_url="https://rat.example/")
    assert client.get("/api/search").json()["hits"][0]["passage"] == named
    summary = etree.fromstring(client.get("/feed").content).findtext("{*}entry/{*}summary")
    assert summary.startswith(f"Relevant section: {title} (page {page})")
    for path in ("/", "/?q=Stadtrat", "/feed", "/api/search?q=Seite"):
        assert PAGE_BREAK not in client.get(path).text

    portal = browse(web, path="/?q=Eichen&lang=de")
    link = portal.locator(".passage", has_text="Relevanter Abschnitt:").get_by_role("link")
    assert link.inner_text() == f"{title} (Seite {page})"
    assert link.get_attribute("href") == f"{URL}#page={page}"
    assert_accessible(portal)

    (exported,) = shell("export").splitlines()
    assert PAGE_BREAK in json.loads(exported)["text"]
    (workspace.folder / "export.jsonl").write_text(exported, encoding="utf-8")
    pagesieve.import_pages(second_index, [workspace.folder / "export.jsonl"])
    assert shown(second_index) == PASSAGE


def test_passage_is_forgotten_when_the_page_has_none_or_is_deleted(workspace, minutes, write):
    write(minutes, PASSAGE)
    assert shown(workspace) == PASSAGE
    write(minutes, None)
    assert kept(workspace) == {}

    write(minutes, PASSAGE)
    delete_pages(workspace, workspace.index(), [URL])
    assert kept(workspace) == {}


def test_passage_of_another_model_is_not_shown(workspace, minutes, write):
    write(minutes, PASSAGE)
    FoundPassages(workspace.database, workspace.index_name).record(8, {URL: PASSAGE})
    assert shown(workspace) is None


def test_pin_hides_the_passage_and_keeps_it_although_its_model_is_gone(workspace, minutes, write):
    write(minutes, PASSAGE)
    pagesieve.label(workspace, URL, relevant=False)
    assert shown(workspace) is None
    pagesieve.label(workspace, URL, relevant=True)
    assert shown(workspace) == PASSAGE


def test_rescore_records_the_passage_but_its_dry_run_does_not(workspace, minutes, write):
    write(minutes, None)
    pagesieve.rescore(workspace, dry_run=True)
    assert kept(workspace) == {}
    pagesieve.rescore(workspace)
    assert shown(workspace) == PASSAGE


def test_pdf_without_page_breaks_gains_them_when_it_is_next_read(workspace, minutes, write):
    write(replace(minutes, text=minutes.text_without_breaks), None)
    assert [write(minutes, PASSAGE).changed for _ in range(2)] == [1, 0]
    assert workspace.index().get([URL], text=True)[URL].page.text == minutes.text


def test_search_writes_nothing_and_loads_no_numpy(workspace, minutes, write):
    write(minutes, PASSAGE)
    program = """
import resource, signal, sys, pagesieve
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
(hit,) = pagesieve.search(pagesieve.Workspace(".")).hits
print(hit.passage.pdf_page, "numpy" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-Bc", program], cwd=workspace.folder)
    assert output.decode().split() == [str(PASSAGE.pdf_page), "False"]
