"""Writes text, pages and files of any size for large_inputs.py."""

import csv
import random
import zipfile
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from bench import Bench, Line

from pagesieve.store.solr.search.german.lexicon import lexicon

WORDS_A_PAGE = 250
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


@cache
def vocabulary() -> list[str]:
    words = sorted(word for word in lexicon().words if word.isalpha() and len(word) > 3)
    random.Random(0).shuffle(words)
    return words


@cache
def zipf_weights() -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, len(vocabulary()) + 1)))


def text(seed: int, words: int) -> str:
    """Write a sentence of real words, some frequent and most rare."""
    chosen = random.Random(seed).choices(vocabulary(), cum_weights=zipf_weights(), k=words)
    return f"Die {' und die '.join(chosen[:3])} {' '.join(chosen[3:])}."


def page_url(number: int) -> str:
    return f"https://amt{number % 10}.example/bereich{number % 1000}/seite{number}"


def pages(count: int) -> list[Line]:
    return [
        {"url": page_url(number), "title": text(-number, 4), "text": text(number, WORDS_A_PAGE)}
        for number in range(count)
    ]


def html(body: str, head: str = "") -> str:
    return f'<!doctype html><meta charset="utf-8"><title>Bericht</title>{head}<body>{body}'


def write(bench: Bench, name: str, lines: Iterable[str]) -> Path:
    path = bench.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_csv(bench: Bench, name: str, rows: Sequence[Line]) -> Path:
    path = bench.folder / name
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_xlsx(bench: Bench, name: str, rows: Sequence[Line]) -> Path:
    sheet = []
    for values in (rows[0].keys(), *(row.values() for row in rows)):
        cells = "".join(f'<c t="inlineStr"><is><t>{value}</t></is></c>' for value in values)
        sheet.append(f"<row>{cells}</row>")

    def link(kind: str, target: str) -> str:
        attributes = f'Id="r1" Type="{RELATIONSHIPS}/{kind}" Target="{target}"'
        return f"<Relationships><Relationship {attributes}/></Relationships>"

    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{SPREADSHEET}" xmlns:r="{RELATIONSHIPS}">'
        '<sheets><sheet name="Seiten" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{SPREADSHEET}">'
        f"<sheetData>{''.join(sheet)}</sheetData></worksheet>",
    }
    path = bench.folder / name
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    return path
