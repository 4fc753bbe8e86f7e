import gzip
import hashlib
import re
import time

from hypothesis import given
from hypothesis import strategies as st

from pagesieve.plugin.page import Page
from pagesieve.store.solr.search.german import lexicon
from pagesieve.store.solr.search.marks import matches_in, sought_word
from pagesieve.store.solr.search.query_key import query_key
from pagesieve.store.solr.search.request import SynonymRule
from pagesieve.store.solr.search.snippets import SNIPPET_LENGTH, snippet_of
from pagesieve.store.solr.search.terms import (
    WORD,
    parts_of,
    terms_in_any_language,
    text_terms,
)
from pagesieve.store.solr.search.wanted import wanted_words

TEXTS = st.text(max_size=60) | st.text("aenrsßüÄ*:_-·., 12₂|\nİé", max_size=40)
LANGUAGES = st.sampled_from(["de", "en", "fr", "ru", "tr", "", None])


def sought(*words):
    return [sought_word(wanted) for wanted in wanted_words(words)]


def test_terms_of_schema_2_do_not_change():
    """If this fails, stored indexes no longer match searches: the schema needs a new number."""
    content = gzip.decompress(lexicon.FILE.read_bytes())
    assert hashlib.sha256(content).hexdigest()[:16] == "897902b7375a6b48"

    german = Page(text="Bürger*innen der Landschaftsschutzgebiete, PM 10", language="de")
    assert text_terms(german) == (
        "buerger|2 der|2 landschaft|1 landschaftschutz|1 landschaftschutzgebiet|2 schutz|1"
        " schutzgebiet|1 gebiet|1 pm|2 10|2 pm10|1"
    )
    assert text_terms(Page(text="Companies", language="en")) == "~en:compani|2"


def test_compounds_are_split_and_other_words_are_not():
    assert parts_of("Hochwasserschutzkonzepte") == ("hoch", "wasser", "schutz", "konzept")
    assert parts_of("Quaxlerstraße")[-1] == "strasse"
    for word, parts in {
        "Hundekotbeutel": ("hund", "kot", "beutel"),
        "Herbstlaub": ("herbst", "laub"),
        "Stockenten": ("stock", "ente"),
        "Schulbusse": ("schule", "bus"),
        "Bußgeld": ("buss", "geld"),
        "abfallärmeren": ("abfall", "arm"),
    }.items():
        assert parts_of(word) == parts

    for word in (
        "Quadrat",
        "Kommunikator",
        "Komponente",
        "Wirtschaft",
        "Transport",
        "Kommunikation",
        "Minister",
        "Abfall",
        "Beteiligung",
    ):
        assert len(parts_of(word)) == 1, word


@given(TEXTS, LANGUAGES)
def test_written_terms_are_what_solr_can_read(text, language):
    for term in text_terms(Page(text=text, language=language).prepared()).split():
        assert re.fullmatch(r"[^\s|]{1,110}\|[1-9]\d*", term)


@given(TEXTS)
def test_every_word_of_a_german_page_finds_it(text):
    text = Page(text=text).prepared().text
    terms = {term.partition("|")[0] for term in text_terms(Page(text=text)).split()}
    for word in WORD.findall(text):
        if parts_of(word):
            assert terms & set(terms_in_any_language(word)), word


@given(st.integers(0, 3000), st.sampled_from([" ", "\n", ". ", ", ", "\u2029"]))
def test_snippet_shows_the_match_wherever_it_is(words_before, separator):
    filler = ["Bauern", "und", "Frauen"] * 1000
    text = separator.join([*filler[:words_before], "Flussauen", *filler[:100]])
    snippet = snippet_of(Page(text=text), sought("Aue"), holds_words=True)

    assert [snippet[a:b] for a, b in matches_in(snippet, sought("Aue"), "de")] == ["Flussauen"]
    assert len(snippet) <= SNIPPET_LENGTH + 5


def test_snippet_shows_an_irregular_form_and_prefers_words_that_stand_together():
    filler = "Das Amt teilt etwas mit. " * 400
    text = f"Ein Garten. {filler}Die Häuser sind alt. {filler}Teich und Garten sind neu."
    page = Page(text=text)

    assert "Häuser" in snippet_of(page, sought("Amt", "Häuser"), holds_words=True)
    assert "Häuser" in snippet_of(page, sought("Haus"), holds_words=True)
    assert "Teich und Garten" in snippet_of(page, sought("Garten", "Teich"), holds_words=True)


def test_time_grows_no_faster_than_a_text_without_spaces():
    def seconds(text):
        started = time.process_time()
        text_terms(Page(text=text))
        return time.process_time() - started

    text_terms(Page(text="Wasser"))
    for piece in ("a", "Bau-", "1,", "x,", "A- und "):
        assert seconds(piece * 80_000) < 40 * seconds(piece * 10_000) + 0.5, piece


def test_searches_for_the_same_have_one_key():
    assert query_key("Abfälle in der Woche -Satzung") == query_key('"WOCHE abfall"') != ""
    assert query_key("B 27") == query_key("b27") != query_key("B28")
    assert query_key("Müll anmelden") == query_key("Anmeldung Müll")
    assert query_key("Lehre und -forschung") == query_key("Forschung, Lehre")
    assert query_key("-Abfall ?") == ""


def test_letter_case_does_not_change_a_search_key():
    for words in ("IT Sicherheit", "SGB 2", "WHO Grenzwerte", "PCB 118"):
        assert query_key(words) == query_key(words.lower()) != query_key(words.split()[-1])


def test_neighbouring_numbers_are_one_only_as_thousands():
    assert [word.joined for word in wanted_words(["1", "2"])] == [(), ()]
    assert [word.joined for word in wanted_words(["10", "000"])] == [("10000",), ("10000",)]


def test_typed_word_takes_no_room_from_its_synonyms():
    others = [f"Wort{letter}x" for letter in "abcdefghijklmnopqrstuvwxy"]
    rules = tuple(SynonymRule(typed=("Müll", other), found=("Müll", other)) for other in others)
    (wanted,) = wanted_words(["Müll"], rules)
    assert wanted.forms == ("Müll", *others)


def test_spaced_code_finds_its_joined_spelling_in_other_languages():
    on_page = text_terms(Page(text="PM10", language="en")).split("|")[0]
    assert on_page in terms_in_any_language("PM-10")
