"""What is kept as the main text, and what is dropped."""

import pytest

from pagesieve.indexer.extract.html.reader import read_html
from pagesieve.plugin.page import Page

SENTENCE = "Die Hundesteuer wird einmal im Jahr fällig und ist an die Stadtkasse zu überweisen. "
SHORT = f"<h1>Hundesteuer</h1><p>{SENTENCE}</p>"
LONG = "<h1>Hundesteuer</h1>" + f"<p>{SENTENCE * 4}</p>" * 4
MENU = '<ul><li><a href="/">Start</a><li><a href="/u">Umwelt</a><li><a href="/k">Kultur</a></ul>'
NOTICE = (
    "Wir schützen die Umwelt und verwenden diese Angaben nur, um unser Angebot für "
    "Sie zu verbessern. "
) * 5
TEASERS = "".join(
    f'<div class="card"><h3><a href="/{n}">Radweg {n} eröffnet</a></h3>'
    f"<p>Umwelt: {SENTENCE}</p></div>"
    for n in range(4)
)
on_any_page = pytest.mark.parametrize("content", [SHORT, LONG], ids=["short", "long"])


def read(markup: str) -> Page:
    return read_html(markup, "https://example.org/").page


@on_any_page
@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav>{MENU}</nav>",
        f'<div id="mainNav">{MENU}</div>',
        MENU,
        '<p><a href="/">Start</a> | <a href="/u">Umwelt</a> | '
        '<a href="/i">Impressum</a> | <a href="/k">Kontakt</a>',
        '<div class="c-breadcrumbs">Sie sind hier: Umwelt</div>',
        f"<header><p>Stadt der Umwelt</p><nav>{MENU}</nav></header>",
        f"<footer><p>{NOTICE}</p></footer>",
        f'<div role="contentinfo">{NOTICE}</div>',
        f'<div id="CookieBanner"><h2>Hinweis</h2><p>{NOTICE}</p></div>',
        f'<ol class="comment-list"><li><p>{NOTICE * 9}</p></ol>',
        '<div class="share-bar">Umwelt weitersagen</div>',
        "<aside><p>Tag der Umwelt im Stadtpark</p></aside>",
        '<span class="sr-only">Umwelt</span>',
        "<select><option>Umwelt</select><button>Umwelt</button>",
        "<p>Foto: Umweltamt</p>",
    ],
    ids=lambda markup: markup[:24],
)
def test_furniture_is_dropped(content: str, furniture: str) -> None:
    assert (
        read(f"<div>{furniture}</div><div>{content}</div><div>{furniture}</div>").text
        == read(content).text
    )


@on_any_page
@pytest.mark.parametrize(
    "part",
    [
        "<ul><li>Ausweis<li>Antrag</ul>",
        "<table><tr><th>Ausweis<td>Antrag</table>",
        "<dl><dt>Ausweis<dd>Antrag</dl>",
        "<details><summary>Ausweis</summary><p>Antrag</p></details>",
        '<h2><button aria-expanded="false">Ausweis</button></h2><div hidden><p>Antrag</p></div>',
        '<h3><a href="#a">Ausweis</a></h3><div class="collapse" aria-hidden="true">'
        "<p>Antrag</p></div>",
        '<div class="accordion-navigation"><h3>Ausweis</h3><p style="display:none">Antrag</p>'
        "</div>",
        '<h2>Ausweis</h2><div class="collapse">Antrag</div>',
        '<div role="tabpanel" hidden><p>Ausweis, Antrag</p></div>',
        '<ul><li><a href="a.pdf">Ausweis</a><li><a href="b.pdf?v=2">Antrag</a></ul>',
        '<p>Ausweis<br><a href="mailto:amt@example.org">Antrag</a></p>',
        "<h2>Formular</h2><label>Ausweis <input></label><label>Antrag <input></label>",
        '<h2 id="next-steps">Ausweis</h2><p>Antrag</p>',
    ],
    ids=lambda markup: markup[:24],
)
def test_short_parts_of_a_service_page_are_kept(content: str, part: str) -> None:
    text = read(
        f'<nav>{MENU}</nav><main><div class="text">{content}</div><div>{part}</div></main>'
    ).text
    assert "Ausweis" in text
    assert "Antrag" in text


@on_any_page
@pytest.mark.parametrize(
    "wrapper",
    [
        '<form id="aspnetForm">',
        '<div class="content-sidebar-wrap">',
        '<div class="has-sidebar tag-cookie">',
        '<div class="sticky-footer">',
        '<body class="cookie-bar-open">',
        "<nav><div>",
    ],
)
def test_misleading_wrapper_keeps_its_content(content: str, wrapper: str) -> None:
    assert (
        read(f"{wrapper}<nav>{MENU}</nav>{content}<footer>{NOTICE}</footer>").text
        == read(content).text
    )


def test_longest_panel_does_not_crowd_out_the_others() -> None:
    panels = f'<div class="panel">{LONG}</div><div class="panel"><p>Gebühr</p><p>60 Euro</p></div>'
    assert read(f"<nav>{MENU}</nav>{panels}").text.endswith("Gebühr\n60 Euro")


def test_teasers_are_kept_where_they_are_the_page() -> None:
    page = read(f"<nav>{MENU}</nav><h1>Aktuelles</h1>{TEASERS}")
    assert page.text.count("Radweg") == page.text.count("Umwelt") == 4
    assert not page.unreadable


def test_teasers_are_dropped_beside_an_article() -> None:
    assert read(f"<main>{LONG}{TEASERS}</main>").text == read(LONG).text


def test_title_and_summary_before_the_article_are_kept() -> None:
    article = f"<p>{SENTENCE * 4}</p>" * 9
    text = read(
        f'<h1>Steuern</h1><p>Kurz: {SENTENCE}</p><div class="entry-content">{article}</div>'
    ).text
    assert text.startswith("Steuern\nKurz: ")


def test_tag_soup_keeps_its_text() -> None:
    markup = """<TITLE>Amt</TITLE><CENTER><H2>Bauamt</H1></CENTER><FONT SIZE=2>Zimmer 4
        <P><B>Montags<LI>Pläne
        <TABLE><TD>Telefon</TABLE></BODY></HTML><P>Nachtrag"""
    assert read(markup).text.split("\n") == [
        "Bauamt",
        "Zimmer 4",
        "Montags",
        "Pläne",
        "Telefon",
        "Nachtrag",
    ]


@pytest.mark.parametrize(
    "markup",
    [
        MENU,
        f"<title>Themen</title><h1>Themen</h1>{MENU}",
        f"<nav>{MENU}</nav><main><h1>Themen</h1>{MENU}</main><footer>{NOTICE}</footer>",
        f"<nav>{MENU}</nav><footer><nav>{MENU}</nav><p>{NOTICE}</p></footer>",
        '<h1>Formulare</h1><p><a href="a.pdf">Antrag auf Wohngeld</a> (PDF, 20 KB)',
        '<frameset><frame src="a.html">'
        "<noframes><p>Ihr Browser kann keine Frames anzeigen.</p></noframes></frameset>",
    ],
    ids=lambda markup: markup[:24],
)
def test_page_of_links_is_unreadable(markup: str) -> None:
    assert read(markup).unreadable == "links only"


@pytest.mark.parametrize("markup", ["", "<h1>Leer</h1>", f"<nav>{MENU}</nav><p>Geschlossen.</p>"])
def test_short_or_empty_page_is_not_called_links_only(markup: str) -> None:
    assert read(markup).unreadable == ""


def test_footer_that_dwarfs_the_page_is_dropped() -> None:
    footer = f'<div class="footer"><h2>Service</h2><nav>{MENU * 50}</nav><p>{NOTICE}</p></div>'
    assert read(SHORT + footer).text == read(SHORT).text


def test_page_in_a_misnamed_wrapper_needs_no_h1() -> None:
    page = read(
        f'<div class="sticky-footer"><nav>{MENU}</nav><h2>Steuer</h2><p>{SENTENCE}</p></div>'
    )
    assert page.text == f"Steuer\n{SENTENCE.strip()}"


@pytest.mark.parametrize("opening", ["<h2>Steuer<div>", '<a href="/"><div>'])
def test_unclosed_heading_or_link_does_not_swallow_the_text(opening: str) -> None:
    page = read(f"<nav>{MENU}</nav>{opening}" + f"<p>{SENTENCE}</p>" * 20)
    assert page.text.count("Hundesteuer") >= 15
    assert "Hundesteuer" not in page.headings
    assert not page.unreadable


def test_dateline_pointers_and_appeals_are_dropped_from_an_article() -> None:
    pointer = '<p>Siehe: <a href="/a">Neuer Radweg am Fluss eröffnet</a></p>'
    markup = (
        f"<main><p>5. März 2024</p>{LONG}{pointer}<p>{SENTENCE * 2}</p>"
        "<p>Abonnieren Sie unseren Brief!</p></main>"
    )
    assert read(markup).text == read(f"{LONG}<p>{SENTENCE * 2}</p>").text


SECTION_TEXT = "<p>Plakate sind verboten.</p>"


@on_any_page
@pytest.mark.parametrize(
    ("opening", "heading"),
    [
        ('<section id="werbung-im-stadtbild">', "Werbung im Stadtbild"),
        ('<section id="social-housing">', "Social housing"),
        ('<section id="social-housing">', "Sozialer Wohnungsbau"),
        ('<div id="kommentare-zum-entwurf">', "3. Kommentare zum Entwurf"),
        ('<div id="modal-split">', "Der Modal Split"),
        ('<div class="section-bio-abfaelle">', "Bioabfälle"),
        ('<div id="navigationAufFluessen">', "Navigation auf Flüssen"),
        ('<section id="ziele"><h2>Ziele</h2></section><section id="rating">', "Rating"),
    ],
)
def test_section_named_after_its_subject_is_kept(content: str, opening: str, heading: str) -> None:
    page = read(f"<article>{content}{opening}<h2>{heading}</h2>{SECTION_TEXT}</article>")
    assert "Plakate" in page.text
    assert heading in page.headings


@pytest.mark.parametrize(
    ("opening", "heading"),
    [
        ('<section id="werbung">', "Werbung"),
        ('<section id="comments">', "Comments"),
        ('<div id="social-media">', "Social Media"),
        ('<div id="newsletter-anmeldung">', "Bleiben Sie informiert"),
        ('<div id="related-posts">', "Related posts"),
        ('<div id="cookie-einstellungen">', "Cookie-Einstellungen"),
        ('<div class="promo-sommer">', "Jetzt zugreifen"),
        ('<aside id="werbung-im-stadtbild">', "Werbung im Stadtbild"),
        ('<div class="sidebar" id="social-housing">', "Social housing"),
    ],
)
def test_furniture_with_a_heading_is_still_dropped(opening: str, heading: str) -> None:
    page = read(f"<article>{LONG}{opening}<h2>{heading}</h2>{SECTION_TEXT}</article>")
    assert page.text == read(LONG).text


@pytest.mark.parametrize("level", ["h1", "h2"])
@pytest.mark.parametrize(
    "page",
    [
        '<h1><a href="/">Stadt Ulm</a></h1>{}',
        '<h1 class="site-title">Stadt Ulm</h1>{}',
        '<div id="logo"><h1>Stadt Ulm</h1><h2>An der Donau</h2></div>{}',
        '<h1><img src="logo.png" alt="Stadt Ulm"></h1>{}',
        "<header><h1>Stadt Ulm</h1></header>{}",
        '<div id="header"><h1>Stadt Ulm</h1><p>Die Stadt an der Donau und am Münster</p></div>{}',
        f"<title> </title><h1>Stadt Ulm</h1><nav>{MENU}</nav>{{}}",
        f"<h1>Stadt Ulm</h1>{MENU}{{}}",
        "<h1>Stadt Ulm</h1><main>{}</main>",
        '<h1><img src="wappen.png"> Stadt Ulm</h1>{}',
        "<h1>Stadt Ulm</h1><p>Die Stadt an der Donau und am Münster</p><article>{}</article>",
    ],
)
def test_page_without_title_is_named_by_its_heading_and_not_the_logo(page: str, level: str) -> None:
    article = f"<{level}>Steuer für<br>Hunde</{level}><p>{SENTENCE}</p><h3>Fristen</h3>"
    assert read(page.format(article)).title == "Steuer für Hunde"


@pytest.mark.parametrize(
    "opening",
    [
        "<h1>Hundesteuer</h1>",
        '<div class="brandenburg"><h1>Hundesteuer</h1></div>',
        f"<h1>Hundesteuer</h1><p>{SENTENCE}</p><h1>Höhe</h1>",
        f"<article><header><h1>Hundesteuer</h1></header><nav>{MENU}</nav>",
    ],
)
def test_first_heading_that_is_no_logo_is_the_title(opening: str) -> None:
    assert read(f"{opening}<h2>Fristen</h2><p>{SENTENCE}</p>").title == "Hundesteuer"


def test_page_that_next_js_has_built_is_no_menu():
    content = f"<h2>Hundesteuer</h2><p>{SENTENCE}</p><p>{SENTENCE}</p>"
    assert read(f'<div id="__next">{content}</div>').text == read(content).text != ""


def test_main_part_keeps_its_downloads_in_a_wrapper_that_is_named_like_a_menu():
    main = f'<main>{LONG}<p><a href="/plan.pdf">Lärmaktionsplan Nordstadt</a></p></main>'
    assert "Lärmaktionsplan" in read(f'<div class="social-services">{main}</div>').text


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("<p>Nach oben begrenzt ist die Förderung auf 5.000 Euro.</p>", True),
        ("<h2>Zurück zur Natur: Renaturierung der Aa</h2>", True),
        ("<p>Nach oben</p>", False),
        ("<p>Zurück zur Übersicht</p>", False),
    ],
)
def test_sentence_or_heading_that_starts_like_a_label_is_kept(line, is_kept):
    around = f"<p>{SENTENCE * 4}</p>"
    assert (read(LONG + line + around).text != read(LONG + around).text) == is_kept
