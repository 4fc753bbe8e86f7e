import csv
import shutil
import subprocess
import time
from dataclasses import replace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import pagesieve

A, B, C = "https://a.example/", "https://b.example/", "https://c.example/"


@pytest.fixture
def offline(tmp_path):
    return pagesieve.Workspace(tmp_path)


def import_text(workspace, text, encoding="utf-8", **options):
    path = workspace.folder / "sheet.csv"
    path.write_text(text, encoding=encoding)
    return pagesieve.import_sites(workspace, path, **options)


def test_commands_export_a_sheet_and_say_what_it_changed(shell):
    shell("sites", "add", "a", A, "--every", "7d", "--delay", "2")
    sheet = shell("sites", "export")
    assert sheet.splitlines() == [
        "name,start_urls,display_name,provider,delay,every,include,exclude",
        f"a,{A},,,2.0,7d,,",
    ]
    edited = sheet.replace("2.0,7d", ",12h").replace("exclude", "exclude,Notiz") + f"b,{B}\n"
    assert shell("sites", "import", "/dev/stdin", input=edited).splitlines() == [
        "1 site added, 1 updated.",
        "Added:",
        "  b",
        "Changed:",
        "  a, delay: 2 -> (none)",
        "  a, every: 7d -> 12h",
        "Not used:",
        "  the columns Notiz",
    ]


def test_sheet_changes_only_its_own_rows_and_columns(offline):
    (offline.folder / "filter").write_text("+.")
    import_text(offline, f"{A}\n{B}", filter=offline.folder / "filter")
    pagesieve.edit_site(offline, "a.example", f"{A}x/", exclude="/druck/", from_web=True)
    pagesieve.set_site(offline, "a.example", display_name="Amt", provider="Bund")
    pagesieve.set_rendering(offline, "a.example")
    a, b = pagesieve.list_sites(offline)

    text = "Websites\n\nName;Anbieter;Pause;Intervall\na.example;Städte;1,5;2 Tage\n"
    assert import_text(offline, text, encoding="cp1252").updated == ["a.example"]
    changed = replace(a, provider="Städte", delay=1.5, every_days=2)
    assert pagesieve.list_sites(offline) == [changed, b]


def test_cell_holds_several_urls_or_patterns(offline):
    import_text(offline, f'name,start_urls,exclude\na,"a.example, {B};{C}","re:x|y\r\n/z/"')
    (site,) = pagesieve.list_sites(offline)
    assert (site.starts, site.exclude) == ((A, B, C), ("re:x|y", "/z/"))


def test_two_sites_can_swap_their_start_urls(offline):
    import_text(offline, f"name,start_urls\na,{A}\nb,{B}")
    import_text(offline, f"name,start_urls\na,{B}\nb,{A}")
    assert [site.starts for site in pagesieve.list_sites(offline)] == [(B,), (A,)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"b,{B},,-1", "from 0 to 600"),
        (f"b,{B},,01. Mai", "is no delay"),
        (f"b,{B},#NV,", "error #NV of a formula"),
        (f'b,{B},"x\ny",', "line break"),
        (f"b,{B},,1,5", "more cells than columns"),
        ("b,,Land,", "no start URL"),
        ("b,nowhere,,", "not a web address"),
        ('b,"b.example,c.example",,', "not a web address"),
        (f",{B},,", "no name"),
        (f"Amt B,{B},,", "no valid site name"),
        (f"a,{A},Bund,", "also in line 2"),
        ("7,www.c.example,,", "'007' already starts"),
    ],
)
def test_bad_row_is_named_and_nothing_is_stored(offline, row, cause):
    site = pagesieve.add_site(offline, "007", C)
    with pytest.raises(pagesieve.PagesieveError, match=f"sheet.csv line 3.*{cause}"):
        import_text(offline, f"name,start_urls,provider,delay\na,{A},Land,2\n{row}\n")
    assert pagesieve.list_sites(offline) == [site]


def test_cell_that_a_spreadsheet_has_cut_off_is_refused(offline):
    urls = [f"{A}{number}/" for number in range(2000)]
    pagesieve.add_site(offline, "a", urls)
    with pytest.raises(pagesieve.PagesieveError, match="than fits"):
        import_text(offline, f"name,start_urls\na,{' '.join(urls)[:32767]}")


@pytest.mark.parametrize(
    ("header", "row", "format"),
    [
        ("Name;URL;Anbieter", f"Amt A;{A};Land", "nutch"),
        ("Name;Homepage;Anbieter", f"Amt A;{A};Land", "nutch"),
        ("URL;Anbieter;Intervall", f"{A};Land;täglich", "nutch"),
        ("start_urls", A, "nutch"),
        ("Name;URL;Anzeigename", f"a;{A};Amt A", "sheet"),
        ("Name;Start-URLs", f"a;{A}", "sheet"),
    ],
)
def test_sheet_is_told_from_a_seed_list_by_its_header(offline, header, row, format):
    assert import_text(offline, f"{header}\n{row}").format == format
    assert [site.starts for site in pagesieve.list_sites(offline)] == [(A,)]


def test_sheet_needs_names_and_takes_no_filter(offline):
    with pytest.raises(pagesieve.PagesieveError, match="the column name"):
        import_text(offline, f"start_urls,delay\n{A},2")
    with pytest.raises(pagesieve.PagesieveError, match="only seed lists take a filter"):
        import_text(offline, f"name,start_urls\na,{A}", filter="filter")


def test_sites_that_a_seed_list_gave_the_same_start_can_be_edited(offline):
    import_text(offline, "a.example\nwww.a.example")
    assert import_text(offline, "name,delay\na.example,2\nwww.a.example,").updated == ["a.example"]


_TEXTS = st.text("ab1.,;'\" =-+@|#äe/", max_size=8)


@seed(1)
@settings(max_examples=40, deadline=None)
@given(
    name=st.from_regex(r"[01e][01e.-]{0,4}|true|summe|name", fullmatch=True),
    text=_TEXTS,
    patterns=st.lists(_TEXTS, max_size=2),
    delay=st.none() | st.floats(0, 600),
    days=st.floats(0, 730),
    separator=st.sampled_from(",;"),
)
def test_exporting_and_importing_changes_nothing(
    tmp_path_factory, name, text, patterns, delay, days, separator
):
    workspace = pagesieve.Workspace(tmp_path_factory.getbasetemp() / "sheets")
    site = pagesieve.add_site(
        workspace,
        name,
        [f"{A}?ids=1,-2;", B],
        exclude=patterns,
        display_name=text,
        delay=delay,
        every_days=days,
    )
    try:
        pagesieve.export_sites(workspace, workspace.folder / "sites.csv", separator=separator)
        assert pagesieve.import_sites(workspace, workspace.folder / "sites.csv").unchanged == [name]
        assert pagesieve.list_sites(workspace) == [site]
    finally:
        pagesieve.remove_site(workspace, name)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on the PATH.")
def test_sheet_comes_back_whole_from_a_german_spreadsheet_program(offline):
    texts = ["007", "1.10", "1e5", "2027-01-02", "Mai-24", "192.168.100.200", "wahr"]
    for number, text in enumerate(texts):
        pagesieve.add_site(
            offline,
            text,
            f"{A}{number}/",
            exclude=["=print", "/2019/"],
            display_name=text.replace(".", ":"),
            provider="=1+1",
            delay=1.5,
            every_days=0.5,
        )
    pagesieve.export_sites(offline, offline.folder / "sites.csv", separator=";")

    # Semicolons, UTF-8, German, and with dates and other special numbers detected.
    options = "--infilter=CSV:59,34,76,1,,1031,false,true"
    profile = f"-env:UserInstallation={(offline.folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", options, "--convert-to", "xlsx", "sites.csv"]
    subprocess.run(command, cwd=offline.folder, check=True, capture_output=True, timeout=120)

    report = pagesieve.import_sites(offline, offline.folder / "sites.xlsx")
    assert report.unchanged == sorted(texts)


def test_time_grows_no_faster_than_the_list(tmp_path):
    def seconds_for(count):
        workspace = pagesieve.Workspace(tmp_path, index=f"of{count}")
        with (tmp_path / "sheet.csv").open("w") as file:
            rows = [(f"site{number}", f"s{number}.example") for number in range(count)]
            csv.writer(file).writerows([("name", "start_urls"), *rows])

        start = time.process_time()
        assert len(pagesieve.import_sites(workspace, tmp_path / "sheet.csv").added) == count
        seeds = "\n".join(f"t{number}.example" for number in range(count))
        assert len(import_text(workspace, seeds).added) == count
        return time.process_time() - start

    assert seconds_for(3000) < 30 * seconds_for(300)
