"""PDFs that are written object by object, as TeX and the programs for forms write them."""

import random
import unicodedata

import pytest
from document_samples import PROSE, pdf
from PIL import Image
from scan_samples import joined, scan, stamped

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.pdf.reader import read_pdf
from pagesieve.plugin.text.words import split_words

# The accents and ligatures are where TeX's fonts have them. Each glyph is 0.6 wide.
TEX_FONT = (
    "/Subtype/Type1/BaseFont/Courier/Encoding<</Differences"
    "[12/fi 16/dotlessi 18/grave/acute/caron 24/cedilla/germandbls 127/dieresis/uni019F]>>"
)
WAIT = "(Please wait...) Tj 0 -20 Td (If this message is not eventually replaced by the) Tj"
TEMPLATE = """<template xmlns="http://www.xfa.org/schema/xfa-template/3.3/"><subform name="f">
<draw><value><text>Landratsamt Au</text></value></draw>
<draw><font size="16pt" weight="bold"/><value><text>Antrag auf {}</text></value></draw>
<draw><value><exData contentType="text/html"><body xmlns="http://www.w3.org/1999/xhtml"
><p>Zum Schutz der <span>Ge</span>wässer<br/>und Auen</p></body></exData></value></draw>
<draw><value><image>QUJD</image></value></draw>
<field name="ort"><caption><value><text>Ort der Einleitung</text></value></caption>
<event><script>app.alert("Pflichtfeld")</script></event></field>
<field><ui><button/></ui><caption><value><text>Drucken</text></value></caption></field>
</subform></template>"""
DATA = f"""<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><f>
<ort>Mühlbach</ort><haken>1</haken><foto>{"QUJD" * 40}</foto></f></xfa:data></xfa:datasets>"""


def written(shown, *, font=TEX_FONT, catalog="", annotations=(), streams=(), objects=()):
    """Write a PDF of one page. `objects`, and then `streams`, are numbered from 5."""

    def stream(text):
        return f"<</Length {len(text.encode())}>>\nstream\n{text}\nendstream"

    first_annotation = 5 + len(objects) + len(streams)
    references = " ".join(f"{first_annotation + n} 0 R" for n in range(len(annotations)))
    parts = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[{references}]"
        f"/Resources<</Font<</F<</Type/Font{font}>>>>>>>>",
        stream(f"BT /F 10 Tf 50 800 Td {shown} ET"),
        *objects,
        *map(stream, streams),
        *(f"<</Type/Annot/Rect[50 50 300 70]{entries}>>" for entries in annotations),
    ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def text_of(body):
    return read_pdf(body, "").page.prepared().text


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (r"[(Gew\177)600(asser)]TJ", "Gewässer"),
        (r"[(Gewa)600(\177sser)]TJ", "Gewässer"),
        (r"(Gew) Tj 18 0 Td (\177) Tj 0 0 Td (asser) Tj", "Gewässer"),
        (r"(Gewasser und Auen) Tj 18 0 Td (\177) Tj", "Gewässer und Auen"),
        (r"[(Bau\177)600(amter, B\177)600(aume)]TJ", "Bauämter, Bäume"),
        (r"[(zu)-600(\177)600(uben)]TJ", "zu üben"),
        (r"(Das) Tj 24 2.5 Td (\177) Tj 0 -2.5 Td (Ol im Bach) Tj", "Das Öl im Bach"),
        (r"(Ja) Tj 0 -9.5 Td (\177) Tj 0 -2.5 Td (Uber uns) Tj", "Ja\nÜber uns"),
        (r"[(Caf\023)600(e, \030)600(ca, na\177)600(\020v, \024)600(ce)]TJ", "Café, ça, naïv, če"),
        (r"(Fl) Tj [(\177)600(a-)]TJ 0 -12 Td (chen) Tj", "Flächen"),
        (r"(Gew\177asser, Gewa\177sser, Ba\177ume) Tj", "Gewässer, Gewässer, Bäume"),
        (r"(Bau\177amter, Gewa \177sser) Tj", "Bauämter, Gewässer"),
        (r"(De\014zit, Informa\200on) Tj", "Defizit, Information"),
        (r"(Andrea\023s \022echo\022) Tj", "Andrea´s `echo`"),
    ],
)
def test_letter_of_two_glyphs_is_one_letter(shown, text):
    assert text_of(written(shown)) == text


def test_any_text_that_tex_sets_has_its_words():
    chance = random.Random(0)
    words = ["Öl", "Übergänge", "für", "Bäume", "Bauämter", "Ärger", "der", "Aue", "ökologisch"]
    for _ in range(40):
        lines = [" ".join(chance.choices(words, k=5)) for _ in range(3)]
        shown = ""
        for line in lines:
            shown += "0 -12 Td [("
            for character in line:
                letter, *accent = unicodedata.normalize("NFD", character)
                if accent and letter.isupper():
                    shown += r")]TJ 2.5 Ts (\177) Tj 0 Ts [600("
                elif accent:
                    shown += r"\177)600("
                shown += letter
            shown += ")]TJ "
        assert split_words(text_of(written(shown))) == split_words(" ".join(lines))


@pytest.mark.parametrize("catalog", ["/AcroForm<</Fields[5 0 R]>>", ""])
def test_what_is_filled_into_a_form_is_its_text(catalog):
    body = written(
        "(Anzeige) Tj",
        catalog=catalog,
        objects=["<</FT/Tx/T(ort)/V<FEFF004D00FC0068006C0065>/Kids[6 0 R]>>"],
        annotations=[
            "/Subtype/Widget/Parent 5 0 R",
            r"/Subtype/Widget/FT/Tx/T(grund)/Ff 4096/V(Einleitung von\rAbwasser in den Bach)",
            "/Subtype/Widget/FT/Ch/T(art)/Ff 131072/Opt[[(1)(Teich)][(2)(Graben)]]/V(2)",
            "/Subtype/Widget/FT/Tx/T(leer)",
            "/Subtype/Widget/FT/Tx/T(pin)/Ff 8192/V(geheim)",
            "/Subtype/Widget/FT/Tx/T(intern)/F 2/V(verborgen)",
            "/Subtype/Widget/FT/Btn/T(haken)/V/Yes",
            "/Subtype/FreeText/Contents(getippt)",
        ],
    )
    page = read_pdf(body, "").page
    assert page.text == "Anzeige\nMühle\nEinleitung von\nAbwasser in den Bach\nGraben\ngetippt"
    assert page.headings == ""


def xfa_form(template, shown=WAIT, catalog="/NeedsRendering true"):
    packets = "[(preamble)5 0 R(template)6 0 R(datasets)7 0 R]"
    streams = ["<xdp:xdp>", template, DATA]
    return written(shown, catalog=f"/AcroForm<</Fields[]/XFA{packets}>>{catalog}", streams=streams)


@pytest.mark.parametrize(
    "body",
    [
        xfa_form(TEMPLATE.format("Erlaubnis")),
        xfa_form(TEMPLATE.format("Erlaubnis"), catalog=""),
        xfa_form(TEMPLATE.format("Erlaubnis"), shown="(Veuillez patienter) Tj"),
        written(
            WAIT,
            catalog="/AcroForm<</XFA 5 0 R>>",
            streams=[f"<xdp:xdp xmlns:xdp='x'>{TEMPLATE.format('Erlaubnis')}{DATA}</xdp:xdp>"],
        ),
    ],
)
def test_xfa_form_has_its_own_title_and_text(body):
    page = read_pdf(body, "").page
    assert page.title == "Antrag auf Erlaubnis"
    assert page.text.split("\n") == [
        "Landratsamt Au",
        "Antrag auf Erlaubnis",
        "Zum Schutz der Gewässer",
        "und Auen",
        "Ort der Einleitung",
        "Mühlbach",
    ]


def test_two_xfa_forms_are_no_duplicates():
    first, second = (xfa_form(TEMPLATE.format(wish)) for wish in ("Erlaubnis", "Förderung"))
    assert read_pdf(first, "").page.digest() != read_pdf(second, "").page.digest()


def test_xfa_form_is_titled_as_it_describes_itself():
    described = '<desc><text name="title">Fällantrag</text></desc></subform>'
    body = xfa_form(TEMPLATE.replace("</subform>", described))
    assert read_pdf(body, "").page.title == "Fällantrag"


def test_static_xfa_form_keeps_its_page_and_gains_its_data():
    body = xfa_form(TEMPLATE, shown="(Anzeige) Tj", catalog="")
    assert text_of(body) == "Anzeige\nMühlbach"


def test_damaged_xfa_form_does_not_say_please_wait():
    assert text_of(xfa_form("kein XML")) == "Mühlbach"


def test_xfa_form_that_declares_entities_is_skipped():
    with pytest.raises(Skipped, match="declares XML entities"):
        read_pdf(xfa_form(f'<!DOCTYPE template [<!ENTITY a "b">]>{TEMPLATE}'), "")


def test_pages_that_need_ocr_are_named():
    sheet = scan(Image.new("L", (1650, 2340), 255))
    logo = scan(Image.new("L", (300, 300), 0))
    outlines = "ET " + "0 0 m 1 2 l 2 0 l 1 1 l f " * 300 + "BT"
    no_letters = "/Subtype/Type1/BaseFont/Courier/Encoding<</Differences[97/g1/g2/g3]>>"
    pages = [
        (sheet, True),
        (pdf([PROSE]), False),
        (stamped(sheet, ["Amtsblatt der Stadt Au, Nummer 12, Seite 3"]), True),
        (stamped(sheet, [PROSE] * 8), False),
        (stamped(logo, ["Anlage 1"]), False),
        (written(""), False),
        (written(outlines), True),
        (written(f"({'abc' * 20}) Tj", font=no_letters), True),
    ]
    document = read_pdf(joined(*(body for body, _ in pages)), "")
    assert [number in document.scanned_pages for number in range(len(pages))] == [
        needs_ocr for _, needs_ocr in pages
    ]


@pytest.mark.parametrize(
    "title", ["KMBT_C224-20240301 1200", "Gescanntes Dokument", "doc01234520240301", "Image"]
)
def test_title_that_a_scanner_gave_is_none(title):
    assert read_pdf(pdf([], info=f"/Title({title})"), "").is_untitled


@pytest.mark.parametrize(
    "field",
    [
        '<field name="ort"><ui><passwordEdit/></ui>',
        '<field name="ort" presence="hidden"><value><text>Mühlbach</text></value>',
        '<field name="anders" presence="invisible"><bind ref="$.f.ort[*]"/>',
    ],
)
def test_xfa_form_keeps_passwords_and_hidden_fields_to_itself(field):
    template = TEMPLATE.format("Erlaubnis").replace('<field name="ort">', field)
    text = read_pdf(xfa_form(template), "").page.text
    assert "Landratsamt" in text and "Mühlbach" not in text
