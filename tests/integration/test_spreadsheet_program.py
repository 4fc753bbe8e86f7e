"""Labels go from the browser through LibreOffice Calc, in German settings, and back."""

import csv
import re
import zipfile

from integration.calc import edit_in_calc
from web_app import said

import pagesieve
from pagesieve.store.labels.labels import Label

AWKWARD_URLS = [
    "https://a.example/suche?a=1;b=2,3&c=%C3%A4",
    "https://a.example/x;=1+1,@SUM(A1);-2",
    "https://a.example/it's/%22zitiert%22",
    "https://xn--mll-hoa.example/" + "lang/" * 500,
]
# A spreadsheet takes these for numbers, dates or truth values.
AWKWARD_TOPICS = ["2030", "007", "1e5", "2024-03-01", "1-2-3", "mai-2024", "3-mai", "wahr", "true"]
AWKWARD_TITLES = ["'=1+1", 'Müll; "Abfall", 5 €', "zwei\nZeilen", "1.5"]

EDITED = [f"https://b.example/{number}" for number in range(6)]
WITH_TOPIC = {f"https://c.example/{topic}": topic for topic in AWKWARD_TOPICS}
URLS = [*AWKWARD_URLS, *EDITED, *WITH_TOPIC]

EDITS = {
    (EDITED[0], "relevant"): "nein",
    (EDITED[1], "relevant"): "FALSCH",
    (EDITED[2], "relevant"): "0",
    (EDITED[3], "topics"): "Lärm und Erschütterungen; Boden",
    (EDITED[4], "pinned"): "WAHR",
    (EDITED[5], "topics"): "",
    (AWKWARD_URLS[1], "relevant"): "nein",
    ("https://c.example/007", "relevant"): "nein",
}
CHANGED = {
    EDITED[0]: Label(relevant=False),
    EDITED[1]: Label(relevant=False),
    EDITED[2]: Label(relevant=False),
    EDITED[3]: Label(topics=("boden", "laermerschuetterung")),
    EDITED[4]: Label(relevant=True, pinned=("relevant",)),
    AWKWARD_URLS[1]: Label(relevant=False),
    "https://c.example/007": Label(relevant=False, topics=("007",)),
}


def cells_to_type(download):
    """Find the cells of the EDITS, and add a column of titles such as a person keeps."""
    with download.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter=";")
    row_of = {row[0].replace("'", ""): number for number, row in enumerate(rows, start=1)}

    typed = {}
    for (url, column), text in EDITS.items():
        typed[header.index(column), row_of[url]] = text
    for row, title in enumerate(["Titel", *AWKWARD_TITLES]):
        typed[len(header), row] = title
    return typed


def test_only_the_edited_rows_change_in_each_format(workspace, fill, web, tmp_path):
    topics = {url: [topic] for url, topic in WITH_TOPIC.items()} | {EDITED[5]: ["wasser"]}
    fill({"url": url, "title": "=1+1", "text": url, "topics": topics.get(url)} for url in URLS)
    pagesieve.add_set(workspace, "alle")
    pagesieve.label(workspace, "alle", relevant=True)
    expected = workspace.labels().on_pages(URLS) | CHANGED
    del expected[EDITED[5]]

    trainer = web.client("trainer")
    download = tmp_path / "labels.csv"
    german = {"Accept-Language": "de"}
    download.write_bytes(trainer.get("/training/labels/download", headers=german).content)
    saved = edit_in_calc(download, cells_to_type(download), tmp_path)

    with zipfile.ZipFile(saved["calc.ods"]) as workbook:
        assert b"table:formula" not in workbook.read("content.xml")

    fingerprints = set()
    for name, file in saved.items():
        changes = pagesieve.import_labels(workspace, file, dry_run=True)
        assert {change.url for change in changes.changes} == {url for url, _ in EDITS}, name
        assert (changes.pages, changes.not_indexed) == (len(URLS), 0), name
        assert (changes.skipped, changes.new_topics) == ((), ()), name
        fingerprints.add(frozenset((change.url, change.after) for change in changes.changes))

        upload = {"file": (name, file.read_bytes())}
        preview = trainer.submit("/training/labels/upload", files=upload)
        assert f"{len(EDITS)} labels will change." in said(preview), name
        assert "Titel" in said(preview)
    assert len(fingerprints) == 1

    form = dict(re.findall(r'name="(key|fingerprint)" value="(.*?)"', preview.text))
    trainer.submit("/training/labels/changes", **form)
    assert workspace.labels().on_pages(URLS) == expected
