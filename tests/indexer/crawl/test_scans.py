"""Scans in a crawl, read by the real Tesseract."""

from pathlib import Path

import pytest
from websites import Answer, html

import pagesieve
from pagesieve.plugin.user_cache import user_cache
from pagesieve.store.programs.install import install_program
from pagesieve.store.programs.tesseract import Tesseract

SCAN = (Path(__file__).parents[2] / "documents" / "scan.pdf").read_bytes()
NAMED = "/getfile.php?id=7"
LINKED = "/getfile.php?id=8"


@pytest.fixture(autouse=True)
def _site(website):
    install_program(Tesseract(user_cache()), quietly=True)
    link = f'<a href="{LINKED}">Protokoll der Gewässerschau</a>'
    disposition = "attachment; filename*=UTF-8''Bescheid_M%C3%BChlbach.pdf"
    website.pages = {
        "/": html("Start", f"Hier steht das {link}.", NAMED),
        NAMED: Answer(SCAN, headers={"Content-Disposition": disposition, "ETag": '"7"'}),
        LINKED: Answer(SCAN + b"\n%other bytes"),
    }


def crawl_with(workspace, website, ocr_minutes, **options):
    """Crawl, and return the summary and the files by their paths."""
    settings = workspace.folder / "pagesieve.toml"
    before = settings.read_text().partition("[crawl]")[0] if settings.exists() else ""
    settings.write_text(f"{before}[crawl]\nocr_minutes = {ocr_minutes}\n")

    summary = pagesieve.crawl(workspace, [website.url], delay=0, **options)
    pages = pagesieve.export_pages(workspace)
    return summary, {page["url"].removeprefix(website.url): page for page in pages}


def test_scans_are_named_read_within_the_budget_and_only_once(workspace, website):
    # The budget ends with the first page.
    summary, pages = crawl_with(workspace, website, ocr_minutes=0.0001)
    assert summary.unclassified["waits for OCR"] == 1
    assert pages[NAMED]["title"] == "Bescheid Mühlbach"
    assert pages[LINKED]["title"] == "Protokoll der Gewässerschau"

    summary, pages = crawl_with(workspace, website, ocr_minutes=0.0001)
    assert "waits for OCR" not in summary.unclassified
    assert "Bachmuschel" in pages[NAMED]["text"] and "Bachmuschel" in pages[LINKED]["text"]
    assert pages[NAMED]["title"] == "Bescheid Mühlbach"

    # Without any time for OCR, the text of the scan that has no ETag can only be the kept one.
    summary, again = crawl_with(workspace, website, ocr_minutes=0)
    assert again == pages and summary.written == 0


def test_other_pages_are_searchable_before_a_scan_is_read(workspace, website):
    found_meanwhile = []

    def look(progress):
        if progress.step == "Reading scans" and not found_meanwhile:
            found_meanwhile.extend(page["url"] for page in pagesieve.export_pages(workspace))

    workspace.progress = look
    summary, _ = crawl_with(workspace, website, ocr_minutes=5)
    assert f"{website.url}/" in found_meanwhile
    assert summary.indexed == 3


def test_text_of_a_scan_leaves_the_workspace_with_its_page(workspace, website):
    def kept_scans():
        sql = "SELECT digest FROM scanned_pages UNION SELECT digest FROM scan_texts"
        return len(workspace.database.query(sql))

    crawl_with(workspace, website, ocr_minutes=5)
    assert kept_scans() == 2
    pagesieve.remove(workspace, website.url + LINKED)
    assert kept_scans() == 1

    # Another kind of page takes the place of one scan. No scan that stays out is read.
    steps = []
    workspace.progress = lambda progress: steps.append(progress.step)
    website.pages[NAMED] = html("Bescheid", "Der Bescheid ist zurückgezogen.", "/intern.pdf")
    website.pages["/intern.pdf"] = Answer(SCAN + b"\n%more", headers={"X-Robots-Tag": "noindex"})
    _, pages = crawl_with(workspace, website, ocr_minutes=5)
    assert pages.keys() == {"/", NAMED}
    assert kept_scans() == 0
    assert "Reading scans" not in steps

    pagesieve.restore(workspace, website.url + LINKED)
    _, pages = crawl_with(workspace, website, ocr_minutes=5)
    assert "Bachmuschel" in pages[LINKED]["text"]
