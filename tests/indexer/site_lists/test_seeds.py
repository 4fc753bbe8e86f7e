import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from w3lib.url import safe_url_string

from pagesieve import PagesieveError
from pagesieve.indexer.site_lists.seeds import find_seeds

A, B = "https://a.example/", "https://b.example/x"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeds")

    def read(content, name="seeds.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return find_seeds(folder / name).starts()

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"# Seeds\n\n{A}\tnutch.score=10\tk=v\n  # indented\n{B}\n{A}",
        "a.example\rB.EXAMPLE/x\r",
        f'"{A}"\n„{B}“\n',
        f"- {A}\n2. <{B}>",
        f"{A} the town\n{B} # and/or its index.html",
        f"Our sites, as of 01.02.2024\n\nURL\n{A}\n{B}",
        f"{A},\n{B}",
        f"{A}, {B}",
        f"{A},{B}",
        f"{A} {B}",
        f"{A};Town\n{B};Office",
        f"{A},k=v,x=1\n{B},k=w,x=2",
        f"a.example;Town\n{B}",
        f'sep=;\nNo.;Mail;Site;Date\n1;info@a.example;{A};1.2.2024\n;;;\n"# old";;;\n'
        f"2;x@b.example;{B};3.5",
        f'Name,Site,Imprint\n"Town, North",{A},{A}imprint\nOffice,{B},',
        f"Town\t{A}\nOffice\t{B}",
        f"| Name | Site |\n|---|---|\n| Town | {A} |\n| Office | {B} |",
        f"\ufeff{A}\n\ufeff{B}\u00a0",
    ],
)
def test_lists_are_read_as_people_save_them(read, text):
    assert read(text) == [A, B]


@pytest.mark.parametrize(
    "path",
    [
        "artikel/0,1518,12,00.html",
        ",Lde/Start",
        "pb/,Lde/1",
        "x?ids=1,2",
        "x;a=1",
        "Amt für Umwelt/luft.html",
    ],
)
def test_separators_inside_an_address_stay(read, path):
    assert read(A + path) == read(f"URL\n{A}{path}") == [safe_url_string(A + path)]


def test_remark_or_further_address_with_a_slash_is_no_part_of_the_path(read):
    assert read(f"{A}umwelt (Stand 03/2024)") == [f"{A}umwelt"]
    both = ["https://a.example/umwelt", "https://b.example/natur"]
    assert read("a.example/umwelt b.example/natur") == both
    assert read('URL\n"a.example/umwelt, b.example/natur"') == both


def test_decomposed_umlauts_are_composed(read):
    assert read("mu\u0308ller.example/gru\u0308n") == ["https://xn--mller-kva.example/gr%C3%BCn"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (f"{A}\n\nTown hall", 3),
        (f"htp://a.example\n{B}", 1),
        (f"{A}\nftp://b.example/", 2),
        (f"{A}\n12", 2),
    ],
)
def test_a_line_that_is_no_address_is_named(read, text, number):
    with pytest.raises(PagesieveError, match=rf"seeds.txt, line {number}: .* is not a web address"):
        read(text)


@pytest.mark.parametrize(
    ("content", "cause"), [("# none\n", "no web address"), (b"PK\3\4\0\0\x81", "not a text file")]
)
def test_a_file_without_addresses_is_refused(read, content, cause):
    with pytest.raises(PagesieveError, match=cause):
        read(content)


def test_a_folder_is_read_without_its_hidden_files(tmp_path):
    for name, text in {
        "1.txt": A,
        "2.txt": f"URL\n{B}",
        ".1.txt.crc": "\0",
        "1.txt~": "old.example",
    }.items():
        (tmp_path / name).write_text(text)
    assert find_seeds(tmp_path).starts() == [A, B]


@pytest.mark.parametrize("name", ["nutch/seed-with-metadata.txt", "ingrid/start/seed.txt"])
def test_real_lists_give_their_first_column(shared_data, name):
    path = shared_data / "formats" / name
    expected = [line.split("\t")[0].rstrip("/?") for line in path.read_text().splitlines()]
    assert [start.rstrip("/") for start in find_seeds(path).starts()] == expected


@given(
    rows=st.lists(
        st.tuples(
            st.text('abcÄß ,;"', max_size=12),
            st.from_regex(r"https://[a-z]{1,5}\.de/[a-zäöüß]{0,9}", fullmatch=True),
        ),
        min_size=1,
        max_size=6,
    ),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    step=st.sampled_from([1, -1]),
)
def test_any_table_gives_its_column_of_addresses(read, rows, separator, encoding, quoting, step):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        row[::step] for row in [("Name", "URL"), *rows]
    )
    assert read(text.getvalue().encode(encoding)) == list(
        dict.fromkeys(safe_url_string(url) for _, url in rows)
    )


@given(
    st.binary()
    | st.lists(st.sampled_from([A, "a.example", "ü", "http://", *'\n\t,;|"# /[:'])).map("".join)
)
def test_any_file_gives_addresses_or_one_clear_error(read, content):
    with suppress(PagesieveError):
        assert all(start.startswith(("http://", "https://")) for start in read(content))
