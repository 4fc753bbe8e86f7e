"""The rules of Nutch and InGrid are obeyed as those tools obey them."""

import pytest

from pagesieve.indexer.site_lists.ingrid import read_ingrid
from pagesieve.indexer.site_lists.nutch import nutch_sites, with_filter
from pagesieve.indexer.site_lists.seeds import find_seeds
from pagesieve.store.urls import page_id

A = "https://www.a.example/"


def ingrid_sites(folder, **lists):
    for name, lines in lists.items():
        (folder / name).mkdir()
        (folder / name / "seed.txt").write_text("\n".join(lines))
    return read_ingrid(folder).sites


@pytest.mark.parametrize(
    ("entry", "excluded", "kept"),
    [
        (A + "archiv/20[01][0-9]", "archiv/2014/a", "archiv/2024/a"),
        ("http://www.a.example/20[01][0-9]/", "2014/a", "2024/a"),
        ("20[01][0-9]", "archiv/2014/a", "archiv/2024/a"),
        (A + "news?jahr=20[01].*|" + A + "alt", "alt", "neu"),
        (A + r"news\?jahr=20[01][0-9]", "news?jahr=2014", "news?jahr=2024"),
        (A + "liste?ids=1|2", "liste?ids=1|2", "umwelt/2024/luft.html"),
        (A + "seiten?/", "seite/a", "seitens/a"),
        (A + "(alt/)?druck", "druck", "neu/druck"),
        (A + "a{2}/", "aa/", "a/"),
        (A + "Intern/", "INTERN/a", "extern/a"),
        (r"\.pdf", "a.PDF", "a.html"),
        (A + "?tx_news[action]=detail", "?tx_news[action]=detail", "?tx_news[action]=list"),
        (A + r"plan\[1\]\.pdf", "plan[1].pdf", "plan1.pdf"),
        (A + "plan_(alt", "plan_(alt)", "plan"),
    ],
)
def test_ingrid_exclusion_is_a_pattern_in_any_letter_case(tmp_path, entry, excluded, kept):
    (site,) = ingrid_sites(tmp_path, start=[A], limit=[A], exclude=[entry])
    assert site.excluding_rule(page_id(A + excluded)).startswith("excluded")
    assert site.excluding_rule(page_id(A + kept)) == ""


def test_ingrid_pattern_holds_only_on_its_host(tmp_path):
    sites = ingrid_sites(tmp_path, start=[A, "https://b.example/"], exclude=[A + "alt/.*|druck"])
    assert [bool(site.excluding_rule(site.starts[0] + "druck")) for site in sites] == [True, False]


def test_nutch_rules_between_host_lines_hold_for_that_host_or_registered_domain(tmp_path):
    (tmp_path / "seeds").write_text(A)
    (tmp_path / "filter").write_text(
        "> a.example \n-/1\n>umwelt.b.co.uk\n-/2\n> b.co.uk\n-/3\n> co.uk\n-/4\n"
        "> 127.0.0.1\n-/5\n> https://a.example/\n-/6\n<\n-/7\n+.\n"
    )
    found = with_filter(nutch_sites(find_seeds(tmp_path / "seeds")), tmp_path / "filter")

    def excluded_on(host):
        return [n for n in range(1, 9) if found.sites[0].excluding_rule(f"http://{host}/{n}")]

    assert excluded_on("www.a.example") == [1, 7]
    assert excluded_on("umwelt.b.co.uk") == [2, 3, 7]
    assert excluded_on("www.umwelt.b.co.uk") == [3, 7]
    assert excluded_on("127.0.0.1:8000") == [5, 7]
    assert excluded_on("ba.example") == [7]
    assert len(found.unused) == 1 and "line 11" in found.unused[0]
