import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagesieve.store.crawl import imported_rules
from pagesieve.store.crawl.java_regex import java_regex
from pagesieve.store.crawl.sites import Scope, Site, Sites, start_url
from pagesieve.store.database import Database
from pagesieve.store.urls import page_id

ROOT = "https://example.org/"


def site(name, *starts, **rules):
    return Site(name, tuple(map(start_url, starts)), **rules)


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("http://a.b.example.org/", "all"),
        ("https://www.example.org/", "www"),
        ("https://example.org/", "all"),
        ("https://example.org/umwelt/luft", "umwelt"),
        ("https://example.org/umwelt/druck/1", "all"),
        ("https://example.org/umwelt/druck/1.zip", "umwelt"),
        ("https://amt.example.org/umwelt/", "amt"),
        ("https://notexample.org/", None),
        ("https://example.org:8443/", None),
        ("ftp://example.org/", None),
    ],
)
def test_the_most_specific_site_that_admits_a_url_gets_it(url, name):
    sites = [
        site("www", "www.example.org", exclude=(".zip",)),
        site("all", "example.org", exclude=(".zip",)),
        site("umwelt", "example.org/umwelt/", exclude=("/druck/",)),
        site("amt", "amt.example.org"),
    ]
    found = pickle.loads(pickle.dumps(Scope(sites))).site_of(url)
    assert (found and found.name) == name


urls = st.from_regex(
    r"https?://(www\.)?([ab]\.){1,3}de(:81)?/([xy]{1,2}[/.?]?){0,2}", fullmatch=True
).map(page_id)


@given(st.lists(urls, max_size=6), urls)
def test_the_scope_finds_a_site_whenever_one_covers_the_url(starts, url):
    sites = [site(start, start) for start in starts]
    assert all(x.covers(x.name) for x in sites)
    assert Scope(sites).site_of(url) in ([x for x in sites if x.covers(url)] or [None])


@pytest.mark.parametrize(
    ("rules", "path", "reason"),
    [
        (("-[?*!@=]", "+."), "a?b", "excluded by the Nutch rule -[?*!@=]"),
        (("+/a", "-[?]"), "a?b", ""),
        (("+/a",), "b", "matches no Nutch rule"),
        ((r"+org/\p{L}+$",), "grün", ""),
        (("-grün", "+."), "grün", "excluded by the Nutch rule -grün"),
        (("+gr%C3%BCn",), "grün", ""),
        (("-[?]", "+."), "a%3Fü", ""),
    ],
)
def test_the_first_nutch_rule_that_matches_decides(rules, path, reason):
    assert site("x", ROOT, nutch_rules=rules).excluding_rule(page_id(ROOT + path)) == reason


def test_a_rule_that_takes_too_long_excludes_the_url(monkeypatch):
    monkeypatch.setattr(imported_rules, "MATCH_SECONDS", 0.01)
    slow = site("x", ROOT, nutch_rules=("+(a|aa)+$",))
    assert slow.excluding_rule(f"{ROOT}{'a' * 80}!") == "the Nutch rule +(a|aa)+$ took too long"


@pytest.mark.parametrize(
    ("pattern", "matches", "fails"),
    [
        (r"\Qa.b?\E$", "a.b?", "axb"),
        (r"\\Q.", r"\Qx", "Q."),
        (r"\Qa+", "a+", "aa"),
        ("[a-z&&[^x]]", "a", "x"),
        ("a(?i)b", "aB", "AB"),
        (r"(?<x>a)\k<x>\z", "aa", "aab"),
        (r"\x{fc}", "ü", "u"),
        (r"[\p{Alpha}_]", "a", "ü"),
        (r"\P{Digit}", "a", "1"),
        ("[+--]", ",", "a"),
        ("xn--a", "xn--a", "xn-a"),
    ],
)
def test_java_syntax_means_what_it_does_in_java(pattern, matches, fails):
    assert java_regex(pattern).search(matches)
    assert not java_regex(pattern).search(fails)


@given(st.text(st.characters(codec="utf-8", exclude_characters="E")))
def test_quoted_text_matches_itself(text):
    assert java_regex(rf"\Q{text}\E").fullmatch(text)


@given(st.text(r"\()[]{}?*+^$|&-<>=:,.#1aiuxkpLQEN", max_size=12))
def test_any_rule_compiles_or_gives_a_cause(pattern):
    try:
        java_regex(pattern)
    except ValueError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("entry", "matches", "fails"),
    [
        ("http://example.org", ROOT, "https://example.org.example/"),
        (ROOT + r"a\.html", ROOT + "a.html", ROOT + "axhtml"),
        (ROOT + "a.php?id=1", ROOT + "a.php?id=1&b", ROOT + "a.php"),
        (ROOT + "suche?", ROOT + "suche?q=1", ROOT + "suche-hilfe"),
        (ROOT + "grün/", ROOT + "gr%C3%BCn/a", ROOT + "gruen/"),
        (ROOT + ".*/druck", ROOT + "a/druck", ROOT + "a"),
        (f"/{ROOT}[ab]/", ROOT + "b", ROOT + "c"),
    ],
)
def test_an_ingrid_entry_is_a_prefix_or_a_regex(entry, matches, fails):
    limited, excluding = (
        site("x", ROOT, ingrid_limits=(entry,)),
        site("x", ROOT, ingrid_exclusions=(entry,)),
    )
    assert [limited.excluding_rule(x) for x in (matches, fails)] == ["", "matches no InGrid limit"]
    assert [excluding.excluding_rule(x) for x in (matches, fails)] == [
        f"excluded by the InGrid exclusion {entry}",
        "",
    ]


def test_sites_share_one_copy_of_their_nutch_filter(tmp_path):
    sites = Sites(Database(tmp_path / "workspace.db"), "pages")
    stored = [
        site("a", "a.example", nutch_rules=("-/intern/", "+.")),
        site("b", "b.example", nutch_rules=("-/intern/", "+.")),
        site("c", "c.example", nutch_rules=("+.",)),
        site("d", "d.example"),
    ]
    for each in stored:
        sites.add(each)

    read = sites.all()
    assert read == stored and sites.get("c") == stored[2]
    assert read[0].nutch_rules is read[1].nutch_rules
