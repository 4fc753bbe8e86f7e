import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import labelled_pages

import pagesieve
from pagesieve.store.labels.sets import SetRule
from pagesieve.training.data.examples import labelled_examples

PAGES = labelled_pages(18)
URLS = [page["url"] for page in PAGES]
ODD = ["https://a.example/M%C3%BCll/A+B(1).pdf?x=1&y=~2", "http://b.example:8080/a%20b/$x_@"]
PIECES = [
    "*",
    "^",
    "$",
    "/",
    "WASSER",
    "a.",
    "https://",
    "Müll",
    "a+b(",
    "?x",
    "&",
    "~",
    " ",
    "1",
    "_@",
    '"',
    "\\",
    "[",
]
PATTERNS = st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map("".join), max_size=2).map(
    tuple
)


@pytest.fixture(autouse=True)
def _pages(fill):
    fill(PAGES + [{"url": url, "text": "Text"} for url in ODD])


def test_solr_counts_what_the_rule_admits(workspace, exported):
    keys = sorted((line["url"], line["site"]) for line in exported().values())

    @settings(max_examples=60)
    @given(PATTERNS, PATTERNS, st.sampled_from([(), ("a.example",)]))
    def check(urls, not_urls, not_sites):
        members = sorted(SetRule(urls, not_urls, (), not_sites).admitted(keys))
        found = pagesieve.preview_set(
            workspace, urls=urls, not_urls=not_urls, not_sites=not_sites, sample=0
        )
        assert (found.pages, list(found.samples)) == (len(members), members[:3])

    check()


@pytest.mark.parametrize("few", [2000, 0])
def test_preview_stores_nothing_and_shows_what_the_set_will_hold(workspace, monkeypatch, few):
    for module in ("set_sizes", "set_pages"):
        monkeypatch.setattr(f"pagesieve.store.labels.{module}.FEW_PAGES", few)
    listed = [*URLS[:9], "https://a.example/later"]
    rules = [
        {"urls": ["re:/(wasser|abfall)/"]},
        {"query": "Hochwasser"},
        {"pages": listed, "sites": ["a.example"]},
    ]
    rules += [{"pages": listed, "query": "Hochwasser"}, {"pages": listed, "urls": ["re:wasser"]}]
    previews = [
        pagesieve.preview_set(workspace, f"s{n}", **rule, sample=4) for n, rule in enumerate(rules)
    ]
    assert pagesieve.list_sets(workspace) == []
    added = [pagesieve.add_set(workspace, f"s{n}", **rule) for n, rule in enumerate(rules)]
    assert [x.not_indexed for x in previews] == [x.not_indexed for x in added] == [0, 0, 1, 1, 1]
    assert [x.pages for x in previews] == [x.pages for x in pagesieve.list_sets(workspace)]
    assert (previews[0].pages, previews[2].pages, len(previews[0].spread)) == (12, 3, 4)
    assert {(x.url, x.title) for x in previews[0].spread} < {
        (page["url"], page["title"]) for page in PAGES
    }


def test_list_is_read_from_lines_or_a_url_column(workspace, shell, fill):
    (workspace.folder / "a.txt").write_text(
        f"# mine\n{URLS[0]}\n\n{URLS[0]}#top\na.example/later\n"
    )
    (workspace.folder / "b.csv").write_text(
        f"Seiten\nNr;URL\n1;{URLS[0]}\n2;{URLS[1]}\n", encoding="utf-16"
    )
    (workspace.folder / "c.txt").write_text(f"{URLS[0]}\nnonsense\n")
    assert "1 page (1 listed URL not indexed)" in shell("sets", "add", "a", "--list", "a.txt")
    assert shell.json("sets", "add", "b", "--list", "b.csv")[0]["pages"] == 2
    assert "c.txt line 2" in shell.fails("sets", "add", "c", "--list", "c.txt")
    fill([{"url": "https://a.example/later", "title": "Später", "text": "Text"}])
    assert "https://a.example/later  Später" in shell("sets", "show", "a")


def test_sets_of_one_name_in_two_indexes_are_told_apart(workspace, second_index, fill):
    fill(labelled_pages(6, seed=2), second_index)
    for each in (workspace, second_index):
        pagesieve.add_set(each, "x")
    assert pagesieve.get_set(workspace, "x").pages == 20
    assert pagesieve.get_set(workspace, f"{second_index.index_name}:x").pages == 6
    both = [f"{each.index_name}:x" for each in (workspace, second_index)]
    assert len(labelled_examples(workspace, both).urls) == 24
    with pytest.raises(pagesieve.PagesieveError, match=f"Write .* or {second_index.index_name}:x"):
        workspace.sets.find("third", "x", anywhere=True)


def test_renamed_set_keeps_its_pages_its_pin_and_its_models(workspace, fill, exported):
    pages = labelled_pages(36)
    fill(pages)
    pagesieve.add_set(workspace, "first", pages=[page["url"] for page in pages[:30]])
    pagesieve.label(workspace, "first", also_topics=["boden"], pin=True)
    pagesieve.train(workspace, "own", sets=["first"], base="none", words_only=True)
    before, verdicts = pagesieve.get_set(workspace, "first"), exported()

    pagesieve.rename_set(workspace, "first", "second")
    after = pagesieve.rename_set(workspace, "second", "third")
    assert (after.name, after.pages, after.label) == ("third", before.pages, before.label)
    assert exported() == verdicts
    assert pagesieve.get_model(workspace, "own").made["sets"] == ["third"]

    pagesieve.add_set(workspace, "second")
    for name, new_name, cause in [
        ("first", "fourth", "There is no set"),
        ("third", "second", "exists"),
        ("third", "a/b", "no valid set name"),
    ]:
        with pytest.raises(pagesieve.PagesieveError, match=cause):
            pagesieve.rename_set(workspace, name, new_name)
    assert [info.name for info in pagesieve.list_sets(workspace)] == ["second", "third"]


def test_command_renames_a_set(workspace, shell):
    pagesieve.add_set(workspace, "old")
    assert shell("sets", "rename", "old", "new") == "The set old is now called new.\n"
    assert pagesieve.get_set(workspace, "new").pages == len(URLS + ODD)
