import gzip
import json

from document_samples import PROSE, odt, pdf, warc_record
from samples import labelled_pages, unlabelled, write_lines

import pagesieve

URL = "https://a.example/seite"


def test_export_imports_back_unchanged(workspace, second_index, fill, exported):
    html = (
        "<title>Lärm</title><main><h2>Nachtruhe</h2>"
        "<p>Der <b>Lärmschutz</b> gilt nachts für alle.</p></main>"
    )
    fill(
        [
            *labelled_pages(6),
            {"url": URL, "html": html, "site": "Stadt", "date": "2024-03-01", "topics": ["boden"]},
        ]
    )
    pagesieve.label(workspace, URL, relevant=False)
    before = exported()
    assert (before[URL]["headings"], before[URL]["emphasis"]) == ("Nachtruhe", "Lärmschutz")
    fill(before.values(), into=second_index)
    assert exported(second_index) == before


def test_verdict_never_turns_into_a_label(second_index, fill, exported):
    fill(unlabelled(labelled_pages(3)))
    fill(exported().values(), into=second_index)
    assert {(line["relevant"], line["topics"]) for line in exported(second_index).values()} == {
        (None, None)
    }


def test_not_judged_is_not_none(fill, exported):
    fill(
        [
            {"url": f"{URL}/1", "text": "a", "topics": []},
            {"url": f"{URL}/2", "text": "b", "topics": None},
        ]
    )
    assert [line["topics"] for line in exported().values()] == [[], None]


def test_unknown_topic_is_added_and_named(workspace, fill, exported):
    summary = fill([{"url": URL, "text": "a", "topics": ["Moore", "Luft und Klima", "WASSER"]}])
    assert summary.new_topics == ["moore"]
    assert exported()[URL]["topics"] == ["luftklima", "moore", "wasser"]


def test_odd_characters_do_not_lose_a_batch(fill, exported):
    texts = ["Luft\uffff\x00\x1b[2J", "x" * 40_000, "halb \ud83d", 'a:b ("*{!x}${y}']
    assert fill({"url": f"{URL}/{text[:20]!a},", "text": text} for text in texts).indexed == 4
    assert len(exported()) == 4


def test_bad_lines_are_counted_and_the_rest_is_imported(workspace, shell, exported):
    lines = [json.dumps(page) for page in labelled_pages(2)]
    bad = [
        '{"url": "https://a.example/x", "text"',
        '{"text": "a"}',
        "[]",
        json.dumps({"url": URL, "text": 3}),
    ]
    (shell.folder / "in.jsonl").write_text(
        "\ufeff" + "\r\n".join([lines[0], "", *bad, lines[1], lines[1]])
    )
    done = shell.run("import", "in.jsonl", "--json")
    assert done.returncode == 1 and done.stderr.startswith("in.jsonl line 3: not valid JSON")
    assert done.stderr.count("\n") == 1
    assert sum(json.loads(done.stdout)["left_out"].values()) == 5 and len(exported()) == 2


def test_gzip_cut_short_keeps_the_pages_before_the_cut(workspace, exported):
    packed = gzip.compress(
        write_lines(workspace.folder / "in.jsonl", labelled_pages(900)).read_bytes()
    )
    (workspace.folder / "in.gz").write_bytes(packed[:-100])
    last = write_lines(workspace.folder / "last.jsonl", [{"url": URL, "text": "a"}])
    summary = pagesieve.import_pages(workspace, [workspace.folder / "in.gz", last])
    assert (
        summary.left_out == {"cut short or damaged": 1}
        and summary.indexed > 800
        and URL in exported()
    )


def test_unchanged_page_is_not_written_again_and_a_changed_one_keeps_first_seen(workspace, fill):
    def held_after(text):
        fill([{"url": URL, "text": text}])
        return workspace.index().get([URL])[URL]

    first, same, changed = held_after("Luft"), held_after("Luft"), held_after("Boden")
    assert first.version == same.version != changed.version
    assert first.first_seen == changed.first_seen


def test_folder_is_imported_and_expected_omissions_are_no_error(
    workspace, second_index, shell, fill, exported
):
    noindex = warc_record(f"{URL}/n", b"<meta name=robots content=noindex>Luft")
    files = {
        "bericht.pdf": pdf([PROSE]),
        "scan.pdf": pdf([]),
        "logo.png": b"\x89PNG",
        "2024/Lärm plan.odt": odt(f"<text:p>{PROSE}</text:p>"),
        "2024/pages.csv": f"URL;Text;Relevant\n{URL}/c;{PROSE};ja".encode("cp1252"),
        "2024/web.warc.gz": gzip.compress(
            warc_record(URL, pdf([PROSE])) + warc_record(URL, status=404) + noindex
        ),
    }
    folder = shell.folder.resolve() / "akten"
    (folder / "2024").mkdir(parents=True)
    for name, body in files.items():
        (folder / name).write_bytes(body)
    (summary,) = shell.json("import", "akten")
    assert summary["left_out"] == {"unsupported type": 1, "status 404": 1, "noindex": 1}
    assert (summary["unclassified"], summary["labelled"]) == ({"no text": 1}, 1)
    assert {url: (line["site"], line["type"]) for url, line in exported().items()} == {
        (folder / "bericht.pdf").as_uri(): ("akten", "pdf"),
        (folder / "scan.pdf").as_uri(): ("akten", "pdf"),
        (folder / "2024/Lärm plan.odt").as_uri(): ("akten", "odt"),
        f"{URL}/c": ("a.example", "html"),
        URL: ("a.example", "pdf"),
    }
    fill(exported().values(), into=second_index)
    assert exported(second_index) == exported()


def test_damaged_document_is_named_and_the_next_is_imported(workspace, shell, exported):
    (shell.folder / "a.pdf").write_bytes(pdf([PROSE])[:60])
    (shell.folder / "b.txt").write_text(PROSE)
    assert (
        shell.fails("import", "a.pdf", "b.txt").startswith("a.pdf: damaged")
        and len(exported()) == 1
    )


def test_mistyped_name_stops_the_import_before_it_starts(workspace, shell):
    (shell.folder / "a.txt").write_text(PROSE)
    assert shell.fails("import", "a.txt", "b.txt") == "b.txt: No such file or directory."
    assert workspace.index_name not in workspace.server().indexes()


def test_description_is_imported_changed_and_survives_a_round_trip(fill, exported, second_index):
    url = "https://a.example/sofa"
    page = {"url": url, "text": "Wir holen Ihr Sofa ab.", "keywords": ["Couch", "Möbel"]}
    fill([page | {"description": {"other": "shape"}}])
    assert exported()[url]["description"] == "Couch, Möbel"

    fill([page | {"description": "Sperr\u00admüll"}])
    assert exported()[url]["description"] == "Sperrmüll\nCouch, Möbel"
    fill(exported().values(), into=second_index)
    assert exported(second_index) == exported()


def test_last_of_a_url_wins_across_batches(fill, exported, monkeypatch):
    indexed = {"url": URL, "text": "Der Deich"}
    fill([indexed])
    monkeypatch.setattr("pagesieve.store.batches.PAGES", 1)
    fill([{"url": URL, "text": "Der Radweg"}, indexed])
    assert exported()[URL]["text"] == "Der Deich"
