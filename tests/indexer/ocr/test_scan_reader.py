"""Reading scans with the real Tesseract."""

import io
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pypdfium2 as pdfium
import pytest
from document_samples import PROSE, pdf, warc_record
from PIL import Image, ImageChops
from scan_samples import LETTER, drawn_map, joined, printed, scan, specks, stamped
from sklearn.datasets import load_sample_image

import pagesieve
from pagesieve.indexer.bytes_digest import bytes_digest
from pagesieve.indexer.extract.pdf.reader import read_pdf
from pagesieve.indexer.ocr import scan_reader, spool
from pagesieve.indexer.ocr.scan_reader import ScanReader, ScanWaits
from pagesieve.plugin.page import PAGE_BREAK
from pagesieve.plugin.text.words import count_words
from pagesieve.plugin.user_cache import user_cache
from pagesieve.store.programs.install import install_program
from pagesieve.store.programs.tesseract import Tesseract

SCAN = Path(__file__).parents[2] / "documents" / "scan.pdf"
READ = """
import sys, pagesieve
from pagesieve.indexer.extract.pdf.reader import read_pdf
from pagesieve.indexer.ocr.scan_reader import ScanReader
body = open(sys.argv[1], "rb").read()
ScanReader(pagesieve.Workspace(sys.argv[2])).read(body, read_pdf(body, ""))
"""


@pytest.fixture(scope="module", autouse=True)
def _tesseract_is_installed():
    install_program(Tesseract(user_cache()), quietly=True)


@pytest.fixture
def notices():
    return []


@pytest.fixture
def new_run(tmp_path, notices):
    """Starts the reader of a new run in one workspace."""

    def new_run(minutes=30):
        (tmp_path / "pagesieve.toml").write_text(f"[crawl]\nocr_minutes = {minutes}")
        return ScanReader(pagesieve.Workspace(tmp_path, progress=notices.append))

    return new_run


@pytest.fixture
def read(new_run):
    """Reads a scan in a run of its own."""

    def read(body, minutes=30):
        with new_run(minutes) as reader:
            return reader.read(body, read_pdf(body, "https://example.org/scan"))

    return read


def descendant(process, is_wanted):
    """Wait for a process that this one has started, directly or not."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        for child in process.children(recursive=True):
            try:
                if is_wanted(child):
                    return child
            except psutil.Error:
                continue
        time.sleep(0.01)
    pytest.fail("No such process was started.")


def reads_a_page(process):
    """Tell Tesseract at work from its trial, which runs at the usual priority."""
    return process.name() == "tesseract" and process.nice() > os.nice(0)


def assert_ends(process):
    deadline = time.monotonic() + 5
    try:
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        pass


def test_scanned_pages_join_the_others_with_headings_marks_and_whole_words(read):
    stamp = "Amtsblatt der Stadt, Seite drei"
    third = scan(printed([" ", " ", "Der Biber baut am Wehr einen neuen Damm."]))
    document = read(joined(scan(printed(LETTER)), pdf([PROSE]), stamped(third, [stamp])))

    page = document.page
    first, second, third = page.text.split(PAGE_BREAK)
    assert first.strip() == read_pdf(pdf(LETTER), "").page.text
    assert "strengem Naturschutz" in first
    assert second.strip() == PROSE
    assert third == f"Der Biber baut am Wehr einen neuen Damm.\n{stamp}"
    assert page.title == "Bekanntmachung zum Schutz der Gewässer"
    assert page.headings == "Bekanntmachung zum Schutz\nder Gewässer"
    assert (page.url, page.language, page.unreadable) == ("https://example.org/scan", "de", "")
    assert document.is_untitled and not document.scanned_pages


def test_turned_and_speckled_pages_have_their_words(read):
    sheet = printed(LETTER)
    pictures = [sheet.rotate(angle, expand=True, fillcolor=255) for angle in (88, 183, 270)]
    pictures.append(ImageChops.darker(sheet, specks(sheet.size, share=0.005)))

    known = count_words(read_pdf(pdf(LETTER), "").page.text)
    pages = read(scan(*pictures)).page.text.split(PAGE_BREAK)
    assert len(pages) == len(pictures)
    for text in pages:
        assert (count_words(text) & known).total() >= 0.95 * known.total()


def test_map_photograph_and_noise_are_no_text_and_are_read_once(read, new_run):
    photograph = Image.fromarray(load_sample_image("china.jpg"))
    noise = specks((120, 80), share=0.2).resize((1200, 800), Image.Resampling.NEAREST)
    body = scan(drawn_map(0), photograph, noise, title="Anlagen zum Plan")

    page = read(body).page
    assert (page.title, page.text, page.unreadable) == ("Anlagen zum Plan", "", "no text")
    with new_run() as reader:
        assert reader.kept(bytes_digest(body), read_pdf(body, page.url)).page == page


def test_long_scan_goes_on_where_the_budget_ended(read, new_run, notices, monkeypatch):
    lines = ["Erste Seite des Berichts", "Zweite Seite des Berichts"]
    body = scan(*(printed([line]) for line in lines))
    time_for_one_page = 1e-6

    assert read(body, time_for_one_page).page.unreadable == "waits for OCR"
    assert ["ocr_minutes" in notice.step for notice in notices] == [True]
    with new_run() as reader:
        assert reader.kept(bytes_digest(body), read_pdf(body, "")) is None

    whole = read(body, time_for_one_page)
    assert whole.page.text_without_breaks.split("\n") == lines

    # Neither switching OCR off nor a new extractor loses what has been read.
    monkeypatch.setattr(scan_reader, "EXTRACTOR_VERSION", 1000)
    assert read(body, minutes=0) == whole


def test_without_tesseract_scans_wait_and_the_download_is_tried_once(
    new_run, read, notices, tmp_path, monkeypatch
):
    mixed = joined(pdf([PROSE]), SCAN.read_bytes())
    with socket.socket() as unheard, monkeypatch.context() as patch:
        unheard.bind(("127.0.0.1", 0))
        patch.setenv("PAGESIEVE_CONDA_CHANNEL", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        patch.setenv("PAGESIEVE_CACHE", str(tmp_path / "cache"))
        patch.setenv("no_proxy", "127.0.0.1")

        assert read(SCAN.read_bytes(), minutes=0).page.unreadable == "waits for OCR"
        assert not notices

        with new_run() as reader:
            pages = [reader.read(b, read_pdf(b, "")).page for b in (SCAN.read_bytes(), mixed)]

    assert [(page.text, page.unreadable) for page in pages] == [("", "waits for OCR"), (PROSE, "")]
    installing, failure = notices
    assert installing.step.startswith("Installing Tesseract")
    assert failure.step.startswith("Could not download Tesseract from http://127.0.0.1")
    assert "Bachmuschel" in read(SCAN.read_bytes()).page.text


def test_scan_waits_if_the_queue_is_full(read, monkeypatch):
    monkeypatch.setattr(spool, "MAX_BYTES", 1000)
    assert read(SCAN.read_bytes()).page.unreadable == "waits for OCR"


def test_closing_ends_tesseract_and_keeps_no_empty_page(new_run, read):
    body = SCAN.read_bytes()
    with new_run() as reader:
        futures = [reader.submit(bytes_digest(body), body, read_pdf(body, "")) for _ in range(2)]
        tesseract = descendant(psutil.Process(), reads_a_page)
        tesseract.suspend()

    assert_ends(tesseract)
    assert all(isinstance(future.exception(), ScanWaits) for future in futures)
    assert "Bachmuschel" in read(body).page.text


def test_page_past_the_time_limit_costs_only_itself(new_run):
    body = scan(printed(LETTER), printed([PROSE]))
    with new_run() as reader:
        future = reader.submit(bytes_digest(body), body, read_pdf(body, ""))
        descendant(psutil.Process(), reads_a_page).parent().send_signal(signal.SIGPROF)
        assert future.result().page.text == PAGE_BREAK + PROSE


def test_killed_command_leaves_no_process_and_no_file(tmp_path):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    arguments = [sys.executable, "-c", READ, SCAN, tmp_path]
    with subprocess.Popen(arguments, env=os.environ | {"TMPDIR": str(temporary)}) as command:
        tesseract = descendant(psutil.Process(command.pid), reads_a_page)
        tesseract.suspend()
        worker = tesseract.parent()
        command.kill()

    assert_ends(worker)
    assert_ends(tesseract)
    assert not list(temporary.iterdir())


def test_classify_reads_a_scan_and_stores_nothing(tmp_path):
    (verdict,) = pagesieve.classify(pagesieve.Workspace(tmp_path), SCAN)
    assert verdict.relevant
    assert not list(tmp_path.iterdir())


def test_import_reads_scans_in_folders_and_archives(workspace, exported, tmp_path):
    (tmp_path / "akten").mkdir()
    (tmp_path / "akten" / "scan.pdf").write_bytes(SCAN.read_bytes())
    record = warc_record("https://example.org/getfile.php?id=7", SCAN.read_bytes())
    (tmp_path / "site.warc").write_bytes(record)

    summary = pagesieve.import_pages(workspace, [tmp_path / "akten", tmp_path / "site.warc"])
    assert (summary.indexed, summary.relevant) == (2, 2)
    assert all("Bachmuschel" in page["text"] for page in exported().values())

    # The text is kept until the last page that is made from it has gone.
    for url, scans_left in zip(exported(), (1, 0), strict=True):
        pagesieve.remove(workspace, url)
        assert len(workspace.database.query("SELECT 1 FROM scan_texts")) == scans_left


def test_scan_has_the_date_that_it_states(read):
    sheet = printed([("Der Wald am See", 14, "Plain"), ("Stand: 3. Mai 2023", 14, "Plain")])
    page = read(scan(sheet, creationDate=None, modDate=None)).page
    assert page.text.startswith("Der Wald am See")
    assert page.date.year == 2023


def test_page_with_only_a_clipping_of_short_words_is_read(read):
    clipping = printed([("Wald am See", 14, "Plain")]).crop((100, 100, 800, 250))
    document = pdfium.PdfDocument(scan(clipping))
    document[0].set_mediabox(0, 0, 595, 842)
    file = io.BytesIO()
    document.save(file)
    assert read(file.getvalue()).page.text == "Wald am See"
