import re
from urllib.parse import urlsplit

import pytest

import pagesieve
from pagesieve.store.crawl.sites import Scope
from pagesieve.store.labels.labels import Label

A, B = "https://a.example/", "https://b.example/"


@pytest.fixture
def offline(tmp_path):
    return pagesieve.Workspace(tmp_path)


@pytest.fixture
def ingrid(tmp_path):
    def write(**lists):
        for name, text in lists.items():
            (tmp_path / "lists" / name).mkdir(parents=True, exist_ok=True)
            (tmp_path / "lists" / name / "seed.txt").write_text(text, encoding="utf-8")
        return tmp_path / "lists"

    return write


def admitted(workspace, urls):
    scope = Scope(pagesieve.list_sites(workspace))
    return [url for url in urls if (site := scope.site_of(url)) and not site.excluding_rule(url)]


def labels(workspace, *urls):
    return workspace.labels().of_pages([(url, "") for url in urls])


def test_sites_are_added_replaced_listed_and_forgotten_without_solr(shell):
    shell("sites", "add", "town", "old.example", "--include", "/x/")
    shell("sites", "add", "town", "a.example", B, "--exclude", "/druck/")
    assert shell("sites", "list") == f"town: {A} {B}\n  exclude /druck/\n"
    assert shell.json("sites", "list", "--index", "other") == []
    assert "`pagesieve remove town` takes them out" in shell("sites", "remove", "town")
    assert "There is no site 'town'" in shell.fails("sites", "remove", "town")
    assert not (shell.folder / ".pagesieve" / "solr").exists()


@pytest.mark.parametrize(
    ("name", "urls", "cause"),
    [(A, B, "name first"), ("a b", A, "no valid"), ("a", [], "no start"), ("a", "x", "web")],
)
def test_a_bad_site_is_refused(offline, name, urls, cause):
    with pytest.raises(pagesieve.PagesieveError, match=cause):
        pagesieve.add_site(offline, name, urls)


def test_a_site_that_moves_keeps_its_rules(shell):
    shell("sites", "add", "town", "old.example", "--exclude", "/intern/")
    moved = shell("sites", "set", "town", "--start", A, "--start", B)
    assert moved == f"town: {A} {B}\n  exclude /intern/\n"


def test_adding_a_site_again_names_the_rules_that_it_loses(tmp_path):
    said = []
    workspace = pagesieve.Workspace(tmp_path, progress=said.append)
    pagesieve.add_site(workspace, "town", A, exclude=["/intern/", "/druck/"], render=True)
    assert not said

    pagesieve.add_site(workspace, "town", B, exclude=["/druck/"])
    (notice,) = said
    assert "no longer has: --exclude /intern/, --render." in str(notice.step)


def test_adding_a_removed_site_says_how_to_let_it_back(workspace, shell):
    pagesieve.add_site(workspace, "town", A)
    workspace.index(create=True)
    pagesieve.remove(workspace, "town", forget=True)
    assert "`pagesieve remove town --undo`" in shell.run("sites", "add", "city", A).stderr


def test_details_are_set_changed_and_cleared_one_by_one(shell):
    shell(
        "sites", "add", "town", A, "--display-name", "Stadt  A", "--delay", "1,5", "--every", "7d"
    )
    assert shell("sites", "set", "town", "--provider", "Land", "--delay", "").splitlines() == [
        f"town: {A}",
        "  shown as Stadt A",
        "  provider Land",
        "  every 7d",
    ]
    assert "Give --start, --display-name" in shell.fails("sites", "set", "town")


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"display_name": "x" * 201}, "at most 200"),
        ({"provider": "a\nb"}, "control character"),
        ({"provider": "a\x1b[0m"}, "control character"),
        ({"display_name": "a\udcff"}, "control character"),
        ({"delay": -1}, "from 0 to 600"),
        ({"delay": float("nan")}, "from 0 to 600"),
        ({"delay": 10**400}, "from 0 to 600"),
        ({"every_days": float("inf")}, "from 0 to 730"),
        ({"every_days": -0.5}, "from 0 to 730"),
    ],
)
def test_bad_details_are_refused_and_change_nothing(offline, details, cause):
    site = pagesieve.add_site(offline, "a", A)
    with pytest.raises(pagesieve.PagesieveError, match=cause):
        pagesieve.set_site(offline, "a", **details)
    with pytest.raises(pagesieve.PagesieveError, match=cause):
        pagesieve.add_site(offline, "b", B, **details)
    assert pagesieve.list_sites(offline) == [site]


def test_details_survive_every_other_change(offline, ingrid):
    details = {"display_name": "Amt", "provider": "Land", "delay": 3, "every_days": 0.5}
    pagesieve.add_site(offline, "a.example", A, **details)
    lists = ingrid(start=A)
    pagesieve.edit_site(offline, "a.example", f"{A}x/", exclude="/druck/")
    pagesieve.set_rendering(offline, "a.example")
    pagesieve.import_sites(offline, lists)
    pagesieve.import_sites(offline, lists / "start")
    site = pagesieve.add_site(offline, "a.example", B)
    assert {field: getattr(site, field) for field in details} == details


def test_web_cannot_set_a_short_delay_or_carry_one_to_a_new_address(offline):
    site = pagesieve.add_site(offline, "a", A, delay=0.1)
    with pytest.raises(pagesieve.PagesieveError, match="faster than the settings"):
        pagesieve.set_site(offline, "a", delay=0.2, from_web=True)
    with pytest.raises(pagesieve.PagesieveError, match="faster than the settings"):
        pagesieve.edit_site(offline, "a", [A, B], from_web=True)
    assert pagesieve.set_site(offline, "a", delay=0.1, from_web=True) == site


@pytest.mark.parametrize(
    ("starts", "metadata", "provider", "unused"),
    [
        (A, "http://www.a.example/x/ provider: one", "one", []),
        (A, f"{A}.*/x provider: one", "one", []),
        (A, f"{A} provider: one two", "one", ["two of a.example (it has one)"]),
        (A, f"{A}x/ provider: two\n{A} provider: one", "one", ["two of a.example (it has one)"]),
        (f"{A}x", f"{A} provider: one\n{A}x/ provider: two", "two", ["one of a.example"]),
        (f"{A}x/\n{A}y/", f"{A}x/ provider: one\n{A}y/ provider: two", "", ["none holds"]),
        (A, f"{B} provider: one\n.*/x provider: two", "", ["of b.example", "line 2"]),
    ],
)
def test_ingrid_gives_a_site_the_provider_of_all_its_start_urls(
    offline, ingrid, starts, metadata, provider, unused
):
    report = pagesieve.import_sites(offline, ingrid(start=starts, metadata=metadata))
    assert [site.provider for site in pagesieve.list_sites(offline)] == [provider]
    assert all(part in line for part, line in zip(unused, report.unused, strict=True))


def test_importing_again_updates_only_providers_that_nobody_has_set(offline, ingrid):
    starts = [A, B, "https://c.example/"]

    def import_provider(provider):
        metadata = "\n".join(f"{start}\tprovider:\t{provider}" for start in starts)
        return pagesieve.import_sites(offline, ingrid(start="\n".join(starts), metadata=metadata))

    import_provider("bu_uba")
    pagesieve.set_site(offline, "a.example", provider="Umweltbundesamt")
    pagesieve.set_site(offline, "b.example", provider="")
    assert import_provider("bu_uba").updated == []
    assert "bu_bfn of a.example" in import_provider("bu_bfn").unused[0]
    pagesieve.import_sites(offline, ingrid() / "start")
    providers = [site.provider for site in pagesieve.list_sites(offline)]
    assert providers == ["Umweltbundesamt", "", "bu_bfn"]


def test_a_nutch_import_reports_what_it_added_and_left(shell):
    (shell.folder / "seeds").write_text(f"{A}x/\tnutch.score=2\n{A}y/\n{B}?page=1\n")
    (shell.folder / "filter").write_text("# no queries\n-[?]\n -y\n+.\n")
    assert shell("sites", "import", "seeds", "--filter", "filter").splitlines() == [
        "1 site added.",
        "Not used:",
        f"  the start URL {B}?page=1 (excluded by the Nutch rule -[?])",
        "  the metadata nutch.score",
        "  filter, line 3: Nutch ignores a line that starts with a space",
    ]
    (site,) = shell.json("sites", "list")
    assert (site["name"], site["starts"], site["nutch_rules"]) == (
        "a.example",
        [f"{A}x/", f"{A}y/"],
        ["-[?]", "+."],
    )


def test_importing_again_updates_and_keeps_own_patterns(offline, ingrid):
    pagesieve.add_site(offline, "a.example", f"{A}old/", exclude="/druck/")
    first = pagesieve.import_sites(offline, ingrid(start=f"{A}\n{B}"))
    again = pagesieve.import_sites(offline, ingrid(exclude=B))
    assert (
        (first.updated, first.added)
        == (again.unchanged, again.removed)
        == (["a.example"], ["b.example"])
    )
    assert admitted(offline, [A, f"{A}druck/", B]) == [A]


def test_imported_rules_never_widen_the_scope(offline, ingrid):
    (offline.folder / "filter").write_text("+.")
    lists = ingrid(start=f"{A}x/\nhttps://c.example/", limit=f"{A}\n{B}")
    report = pagesieve.import_sites(offline, lists, filter=offline.folder / "filter")
    assert admitted(offline, [f"{A}x/1", f"{A}y/", B, "https://c.example/"]) == [f"{A}x/1"]
    assert sum("no start URL covers" in line for line in report.unused) == 2


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("#\n-(a\n+.", "line 2: the rule -"),
        ("+.\ndruck", "line 2: .* neither"),
        ("-x", r"no \+ rule"),
    ],
)
def test_a_bad_filter_stops_the_import(offline, ingrid, rules, cause):
    (offline.folder / "filter").write_text(rules)
    with pytest.raises(pagesieve.PagesieveError, match=cause):
        pagesieve.import_sites(offline, ingrid(start=A), filter=offline.folder / "filter")
    assert pagesieve.list_sites(offline) == []


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ({"limit": A}, "no start/"),
        ({"start": A, "exclude": f"\n{A}.*("}, "line 2: .* cannot be read"),
        ({"start": A, "metadata": f"{A}\twasser"}, "line 1: 'wasser' follows no key"),
    ],
)
def test_bad_ingrid_lists_are_named(offline, ingrid, lists, cause):
    with pytest.raises(pagesieve.PagesieveError, match=cause):
        pagesieve.import_sites(offline, ingrid(**lists))


def test_ingrid_topics_label_the_pages_under_their_prefix(offline, ingrid):
    metadata = (
        f"{A}\ttopic:\twasser\tBoden\tlang:\tde\n{A}x/a\\.html   topic: abfall  partner: bund\n"
        f"{B}a-b/\ttopic:\tMoore und Heiden\n{B}a/b/\ttopic:\tenergie\n{B}.*/x\ttopic:\tbauen"
    )
    report = pagesieve.import_sites(offline, ingrid(start=f"{A}\n{B}", metadata=metadata))
    assert labels(
        offline, f"{A}1", "http://a.example/x/a.html", f"{B}a-b/1", f"{B}a/b/", f"{B}?from={A}"
    ) == {
        f"{A}1": Label(topics=("boden", "wasser")),
        "http://a.example/x/a.html": Label(topics=("abfall", "boden", "wasser")),
        f"{B}a-b/1": Label(topics=("moore-und-heiden",)),
        f"{B}a/b/": Label(topics=("energie",)),
    }
    assert report.new_topics == ["moore-und-heiden"]
    assert "line 5" in report.unused[0]
    assert report.unused[1:] == ["the metadata lang, partner"]


def test_importing_again_updates_topics_and_spares_pinned_ones(offline, ingrid):
    metadata = "\n".join(f"{A}{folder}/\ttopic:\twasser" for folder in "xyz")
    pagesieve.import_sites(offline, ingrid(start=A, metadata=metadata))
    pinned = Label(topics=("bauen",), pinned=("topics",))
    offline.labels().label_set(offline.sets.find("pages", "ingrid-a.example-z"), pinned)
    report = pagesieve.import_sites(
        offline, ingrid(metadata=f"{A}x/\ttopic:\tboden\n{A}z/\ttopic:\tboden")
    )
    assert labels(offline, f"{A}x/", f"{A}y/", f"{A}z/") == {
        f"{A}x/": Label(topics=("boden",)),
        f"{A}z/": pinned,
    }
    assert report.removed_sets == ["ingrid-a.example-y"]


def test_ingrid_topics_cover_pages_that_are_indexed_later(workspace, ingrid, fill, exported):
    pagesieve.import_sites(workspace, ingrid(start=A, metadata=f"{A}\ttopic:\twasser"))
    fill([{"url": f"{A}1", "title": "Rathaus", "text": "Das Rathaus ist am Montag geöffnet."}])
    assert exported()[f"{A}1"]["topics"] == ["wasser"]
    assert [found.pages for found in pagesieve.list_sets(workspace)] == [1]


def test_real_ingrid_lists_admit_what_plain_prefixes_admit(offline, shared_data):
    folder = shared_data / "formats" / "ingrid"
    starts, limits, exclusions = (
        (folder / x / "seed.txt").read_text().split() for x in ("start", "limit", "exclude")
    )
    report = pagesieve.import_sites(offline, folder)
    hosts = {
        urlsplit(start).hostname for start in starts if not start.startswith(tuple(exclusions))
    }
    assert sorted(report.added) == sorted(hosts)
    urls = [x for x in starts if x.count("/") > 2] + [
        f"https://{urlsplit(x).hostname}/other/1" for x in starts
    ]
    urls += [f"{x}deeper/1" for x in starts if x.endswith("/")]
    expected = [
        x for x in urls if x.startswith(tuple(limits)) and not x.startswith(tuple(exclusions))
    ]
    assert admitted(offline, urls) == expected
    assert report.unused[1] == "the providers bu_lawa of elise.bafg.de (it has bu_bfg)"
    assert report.unused[-1] == "the metadata datatype, lang, partner"
    providers = {site.name: site.provider for site in pagesieve.list_sites(offline)}
    assert (providers["www.bfn.de"], providers["www.heise.de"]) == ("bu_bfn", "bu_bmelv")


def test_the_real_nutch_filter_decides_as_pythons_re_does(offline, ingrid, shared_data):
    path = shared_data / "formats" / "nutch" / "regex-urlfilter.txt"
    rules = re.findall(r"^([+-])(.*)", path.read_text(), re.MULTILINE)
    pagesieve.import_sites(offline, ingrid(start=A) / "start", filter=path)
    urls = [
        A + x
        for x in (
            "",
            "a.pdf",
            "a.JPG",
            "a.js",
            "a.json",
            "?a=1",
            "a!",
            "a/x/a/y/a/",
            "a/x/a/y/",
            "%C3%BC",
        )
    ]
    expected = [
        url for url in urls if next(sign for sign, rule in rules if re.search(rule, url)) == "+"
    ]
    assert admitted(offline, urls) == expected
    assert len(expected) == 5


def test_site_from_the_web_stays_guarded_until_it_is_added_again(offline, ingrid):
    pagesieve.add_site(offline, "a.example", A, from_web=True)
    assert pagesieve.import_sites(offline, ingrid(start=A)).unchanged == ["a.example"]
    assert pagesieve.list_sites(offline)[0].from_web
    assert not pagesieve.add_site(offline, "a.example", A).from_web
