"""Model-written minutes of a town council, with one environmental item, in four formats."""

from html import escape
from textwrap import wrap

from document_samples import docx, pdf, word_paragraph

TITLE = "Niederschrift über die Sitzung des Stadtrats"
TREES = "Baumfällungen und Artenschutz im Naturschutzgebiet"
ITEMS = {
    "Eröffnung": "Die Vorsitzende eröffnet die Sitzung.",
    "Hebesatz der Gewerbesteuer": (
        "Der Kämmerer erläutert die Entwicklung der Gewerbesteuer. Die Einnahmen liegen deutlich"
        " unter dem Ansatz des Haushaltsplans, weil zwei Betriebe ihre Vorauszahlungen gesenkt"
        " haben. Der Hebesatz soll deshalb zum 1. Januar um zehn Punkte steigen."
    ),
    "Elternbeiträge in den städtischen Kindertagesstätten und in der Betreuung an den"
    " Grundschulen ab dem kommenden Schuljahr": (
        "Die Elternbeiträge sind seit sechs Jahren unverändert. Künftig werden sie nach dem"
        " Einkommen der Familien gestaffelt. Für Geschwister gilt weiter der halbe Beitrag. Der"
        " Elternbeirat wurde angehört und hat keine Einwände gegen die neue Satzung erhoben."
    ),
    "Wahl der Schöffen": (
        "Für die Wahl der Schöffen am Amtsgericht haben sich vierzehn Personen beworben. Die"
        " Vorschlagsliste braucht eine Mehrheit von zwei Dritteln. Sie liegt danach eine Woche im"
        " Rathaus aus, und jeder Bürger kann schriftlich Einspruch gegen sie erheben."
    ),
    "Bekanntgaben": "Es gibt keine.",
    TREES: (
        "Die untere Naturschutzbehörde berichtet über Baumfällungen im Naturschutzgebiet. In den"
        " alten Eichen leben streng geschützte Fledermäuse, Spechte und seltene Käfer. Zum Schutz"
        " der Artenvielfalt bleibt das Totholz im Wald, und die Biotope am Bach werden renaturiert."
        " Naturschutz und Artenschutz haben Vorrang, damit der Lebensraum bedrohter Tiere und"
        " Pflanzen erhalten bleibt."
    ),
    "Spielplan des Stadttheaters": (
        "Die Intendantin stellt den Spielplan des Stadttheaters vor. Geplant sind acht Premieren,"
        " darunter eine Oper und zwei Stücke für Kinder. Die Eintrittspreise bleiben gleich, das"
        " Abonnement wird um fünf Euro teurer. Die Zahl der Besucher ist wieder gestiegen."
    ),
    "Öffnungszeiten des Bürgerbüros": (
        "Das Bürgerbüro soll auch am Samstag öffnen. Vor allem Personalausweise und Reisepässe"
        " werden vor den Ferien häufig beantragt. Termine lassen sich im Internet buchen. Der"
        " Personalrat hat dem neuen Dienstplan für das Standesamt und die Kasse zugestimmt."
    ),
    "Zuschuss für den Turnverein": (
        "Der Turnverein feiert sein hundertjähriges Bestehen und bittet um einen Zuschuss für die"
        " Festschrift und das Turnier der Jugend. Der Vorstand rechnet mit sechshundert Gästen."
        " Die Richtlinie für Vereine erlaubt höchstens zweitausend Euro."
    ),
    "Ehrung langjähriger Ratsmitglieder": (
        "Die Bürgermeisterin ehrt drei Mitglieder, die dem Rat seit zwanzig Jahren angehören, mit"
        " der Ehrennadel der Stadt. Sie dankt ihnen für ihre Arbeit in den Ausschüssen und"
        " überreicht die Urkunden. Die Fraktionen schließen sich dem Dank an."
    ),
}
_RESOLUTION = [
    "1. Der Stadtrat stimmt der Vorlage in der Fassung zu, die der Hauptausschuss empfohlen hat.",
    "2. Über den Stand ist in der nächsten Sitzung zu berichten.",
    "Abstimmung: einstimmig",
]
_LINES_A_PAGE = 22


def blocks(numbering="TOP {} ", style="heading"):
    """Pairs of a text and its style: "heading", "bold" or ""."""
    headings = [numbering.format(number) + title for number, title in enumerate(ITEMS, 1)]
    found = [(TITLE, "heading")]
    if numbering:
        found += [("Tagesordnung", style), *((heading, "") for heading in headings)]
    for heading, text in zip(headings, ITEMS.values(), strict=True):
        found += [(heading, style), (text, "")]
        if len(text) > 100:
            found += [("Beschluss:", style), *((line, "") for line in _RESOLUTION)]
    return found


def pdf_pages(blocks):
    """Wrapped lines, on pages that have a header."""
    fonts = {"heading": (13, "Bold"), "bold": (10, "Bold"), "": (10, "Plain")}
    lines = [(line, *fonts[style]) for text, style in blocks for line in wrap(text, 75)]
    return [
        [f"Stadtrat, Seite {number}", *lines[start : start + _LINES_A_PAGE]]
        for number, start in enumerate(range(0, len(lines), _LINES_A_PAGE), 1)
    ]


def page_of_trees(blocks):
    """The page of the PDF on which the environmental item starts."""
    pages = enumerate(pdf_pages(blocks), 1)
    return max(number for number, lines in pages if any(TREES in line[0] for line in lines))


def as_pdf(blocks):
    return pdf(*pdf_pages(blocks))


def as_docx(blocks):
    bold = "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{}</w:t></w:r></w:p>".format
    styles = '<w:style w:styleId="heading"><w:name w:val="heading 1"/></w:style>'
    body = [
        bold(text) if style == "bold" else word_paragraph(text, style) for text, style in blocks
    ]
    return docx("".join(body), styles)


def as_html(blocks):
    tags = {"heading": "<h2>{}</h2>", "bold": "<p><b>{}</b></p>", "": "<p>{}</p>"}
    body = "".join(tags[style].format(escape(text)) for text, style in blocks)
    return f"<html><meta charset=utf-8><title>{TITLE}</title><main>{body}</main>".encode()


def as_text(blocks):
    return "\n\n".join("\n".join(wrap(text, 75)) for text, _ in blocks).encode()
