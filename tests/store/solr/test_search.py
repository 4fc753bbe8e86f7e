import pytest
from hypothesis import given
from hypothesis import strategies as st

import pagesieve

PAGES = {
    "konzept": ("Hochwasserschutzkonzept", "Der Deich an der Straße schützt die Gewässer und die Altstadt."),
    "pegel": ("Pegel", "Bei Hochwasser steigt der Pegel. Der Natur\u00adschutz bleibt wichtig."),
    "steuer": ("Hundesteuer", "Die Hundesteuer wird beim Finanzamt bezahlt, auch nach einem Hochwasser."),
}


@pytest.fixture
def find(workspace, fill):
    labels = {"konzept": ["wasser", "bauen"], "pegel": ["wasser"], "steuer": []}
    fill(
        {"url": f"https://{name}.example/", "title": title, "text": text, "pinned": True}
        | {"topics": labels[name], "relevant": bool(labels[name])}
        for name, (title, text) in PAGES.items()
    )
    return lambda *words, **filters: {
        hit.site.removesuffix(".example") for hit in pagesieve.search(workspace, *words, **filters).hits
    }


def test_spelling_inflection_and_compounds_do_not_matter(find):
    assert find("strasse") == find("STRAẞE") == find("Gewaessern") == find("Gewa\u0308sser") == {"konzept"}
    assert find("Hochwasser") == {"konzept", "pegel", "steuer"}
    assert find("Naturschutz") == {"pegel"}
    assert find("Konzepte") == {"konzept"}


def test_all_words_phrases_and_exclusions_hold(find):
    assert find("Hochwasser Finanzamt") == {"steuer"}
    assert find('"steigt der Pegel"') == {"pegel"} and not find('"Pegel steigt"')
    assert find("Hochwasser -Finanzamt") == find("-Finanzamt") == {"konzept", "pegel"}


def test_filters_narrow_and_facets_count(workspace, find):
    assert find("Hochwasser", relevant=True) == {"konzept", "pegel"}
    assert find(topics=["Wasser", "bauen"]) == {"konzept"}
    assert find(sites=["steuer.example", 'x" OR *:*']) == {"steuer"}
    assert pagesieve.search(workspace).topics == {"wasser": 2, "bauen": 1}


def test_snippet_marks_matches_inside_compounds_too(workspace, find):
    (hit,) = pagesieve.search(workspace, "Finanz Steuer").hits
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["Hundesteuer", "Finanzamt"]


def test_words_are_never_syntax(find):
    for words in ["*:*", "*", "site:pegel.example", "{!lucene}*:*", "${fl}", "Deich OR Finanzamt", "("]:
        assert not find(words), words
    assert find('(Deich* "') == {"konzept"}

    @given(st.text(max_size=30) | st.text(':()"*{}!\\/$^~-+[] aANDOR', max_size=30))
    def check(words):
        assert find(words) <= PAGES.keys()

    check()
