"""Search ranks, and demands only quotes, exclusions and filters."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from town_pages import CROWDED, PAGES, SOFA, crowded_lines, town_lines

import pagesieve


def found(workspace, words, **options):
    hits = pagesieve.search(workspace, words, **options).hits
    return [(hit.url.rpartition("/")[2], hit.match) for hit in hits]


@pytest.fixture
def town(workspace, fill):
    fill(town_lines())
    return workspace


def test_question_finds_the_page_that_has_none_of_its_words(town):
    assert found(town, SOFA) == found(town, SOFA.upper()) == [("sperrmuell", "meaning")]
    assert found(town, SOFA, strict=True) == []


def test_page_with_all_the_words_comes_before_a_nearer_one(town):
    pagesieve.encode(town)
    assert found(town, "Hochwasser Deich Kosten") == [("rat", "words"), ("deich", "meaning")]


def test_quotes_exclusions_and_filters_hold_for_loose_hits(town):
    assert found(town, f"{SOFA} -Teppiche") == []
    assert found(town, f'{SOFA} "Möbel und Teppiche"') == []
    assert found(town, SOFA, sites=["dorf.example"]) == []
    assert found(town, 'Sofa loswerden "zum Wertstoffhof"') == [("sperrmuell", "meaning")]


def test_excluded_pages_do_not_crowd_out_a_loose_hit(workspace, fill):
    (page,) = [line for line in town_lines() if line["url"].endswith("/sperrmuell")]
    old = [page | {"url": f"https://a.example/{n}", "keywords": "Archiv"} for n in range(150)]
    fill([*old, page])
    pagesieve.encode(workspace)
    for sites in ([], ["a.example", "stadt.example"]):
        assert found(workspace, f"{SOFA} -Archiv", sites=sites) == [("sperrmuell", "meaning")]


def test_nonsense_finds_nothing(town):
    pagesieve.encode(town)
    for words in ("asdfgh", "Quibbel Quabbel", "Rezept für Tiramisu", "Planet Jupiter Monde"):
        result = pagesieve.search(town, words)
        assert (result.total, result.hits, result.sites) == (0, (), {}), words


def test_typo_finds_the_page_and_still_gets_its_suggestion(town):
    result = pagesieve.search(town, "Hundesteur")
    assert result.suggestion == "Hundesteuer"
    assert found(town, "Hundesteur") == found(town, "Hunde-Steur") == [("hund", "meaning")]
    assert found(town, "Hundesteur", strict=True) == []


def test_typo_finds_all_pages_of_the_right_spelling(workspace, fill):
    fill({"url": f"https://a.example/{n}", "text": f"Fahrrad {n} " * (n + 1)} for n in range(120))
    assert pagesieve.search(workspace, "Fahrad").total == 120


def test_set_takes_no_loose_hit_and_demands_every_word(town):
    sizes = {}
    for name, words in (("sofa", SOFA), ("all", "Deich Kosten"), ("filler", "Deich ohne Kosten")):
        sizes[name] = pagesieve.add_set(town, name, query=words).pages
    assert sizes == {"sofa": 0, "all": 1, "filler": 0}


def test_counts_paging_and_orders_agree_with_the_hits(workspace, fill):
    fill(line for number in range(70) for line in town_lines(f"ort{number % 7}.example/{number}"))
    pagesieve.encode(workspace)

    for words in ("Matratze loswerden", "Hochwasser Deich Kosten", "Hochwasser"):
        whole = pagesieve.search(workspace, words, limit=500)
        urls = [hit.url for hit in whole.hits]
        assert whole.total == len(set(urls)) >= 50
        assert whole.sites == Counter(hit.site for hit in whole.hits)

        paged = [pagesieve.search(workspace, words, offset=start) for start in range(0, 150, 10)]
        assert [hit.url for result in paged for hit in result.hits] == urls
        for sort in ("newest", "added"):
            hits = pagesieve.search(workspace, words, sort=sort, limit=500).hits
            assert {hit.url for hit in hits} == set(urls)
        for site, count in whole.sites.items():
            assert pagesieve.search(workspace, words, sites=[site], limit=0).total == count


def test_small_site_has_its_page_found_behind_many_nearer_ones(workspace, fill):
    fill(crowded_lines())
    pagesieve.encode(workspace)

    assert pagesieve.search(workspace, CROWDED).sites.keys() == {"stadt.example"}
    assert found(workspace, CROWDED, sites=["dorf.example"]) == [("moebel", "meaning")]


def test_rare_form_of_a_common_word_counts_for_no_more_than_the_word(workspace, fill):
    pages = [
        {"url": f"https://a.example/{n}", "title": f"Meldung {n}", "text": "Neues aus Potsdam."}
        for n in range(200)
    ]
    english = "Dog owners in Potsdam pay a tax, and must register their dog with the town."
    pages.append({"url": "https://a.example/dogs", "text": english, "language": "en"})
    pages.append(
        {"url": "https://a.example/town", "title": "Potsdam", "text": "Die Stadt Potsdam."}
    )
    fill(pages)
    pagesieve.promote(workspace, "Potsdam", ["https://a.example/7"])

    assert found(workspace, "Potsdam", limit=2) == [("7", "words"), ("town", "words")]


@pytest.mark.parametrize("old_schema", [False, True])
def test_any_text_can_be_searched_for(workspace, fill, request, old_schema):
    if old_schema:
        request.getfixturevalue("schema_1_index")
    fill(town_lines())
    for words in ('"½"', "½", "²", "ﾞ", '"-5"', "„-5"):
        assert found(workspace, words) == [], words

    pieces = ['"', "„", "-", " ", " ", "Hund", "und", "5", "½", "2,5", "(in", "\\", "{!", "水", "é"]

    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
    def check(words):
        assert {name for name, _ in found(workspace, words)} <= PAGES.keys()

    check()


def test_without_the_encoder_words_alone_rank(town, lose_encoder):
    lose_encoder()
    assert found(town, "Hochwasser Deich Kosten") == [("rat", "words"), ("deich", "meaning")]
    assert found(town, "Wohin mit dem Klavier?") == []


def test_index_of_schema_1_ranks_by_words(workspace, schema_1_index, fill):
    fill(town_lines())
    assert found(workspace, "Hochwasser Deich Kosten") == [("rat", "words"), ("deich", "words")]
    assert found(workspace, "Wo kann ich Matratzen loswerden?") == [("sperrmuell", "words")]
    assert found(workspace, "Steuer") == [("hund", "words")]
    assert found(workspace, "asdfgh") == []


def test_longest_search_is_answered(town):
    starts = ("Wasser", "Lärm", "Hunde", "Deich", "Möbel", "Stadt", "Sport", "Kosten")
    ends = ("steuer", "schutz", "amt", "abfuhr", "rat")
    compounds = [start + end for start in starts for end in ends]
    for compound in compounds:
        pagesieve.add_synonyms(town, f"{compound}, {compound}sstelle, {compound} der Stadt")

    words = " ".join(compounds)
    assert found(town, words, strict=True) == []
    assert {match for _, match in found(town, words)} <= {"meaning"}
    with pytest.raises(pagesieve.PagesieveError, match="more than 40 words"):
        pagesieve.search(town, words + " mehr")


def test_snippet_shows_a_match_deep_in_a_long_document(workspace, fill):
    filler = "Der Ausschuss nimmt den Bericht zur Kenntnis. " * 6000
    text = f"{filler}Die Feldhamsterkolonie wird umgesiedelt. {filler}"
    fill([{"url": "https://a.example/lang.pdf", "title": "Niederschrift", "text": text}])

    for limit in (10, 100):
        (hit,) = pagesieve.search(workspace, "Hamster", limit=limit).hits
        assert [hit.snippet[start:end] for start, end in hit.highlights] == ["Feldhamsterkolonie"]
