"""The encoder is fetched whole or not at all. Without it, nothing is written."""

import json
import os
import pty
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from encoders import FILES, Mirror
from samples import labelled_pages, unlabelled, write_lines
from websites import html

import pagesieve
from pagesieve.plugin.text.encoder_files import encoder_folder, is_installed

FLOOD = "The river is being restored, to protect the wetlands and the groundwater from pollution."
PAGES = unlabelled(labelled_pages(6))
NO_ENCODER = "Could not download the encoder"


@pytest.fixture
def page(tmp_path):
    (tmp_path / "page.txt").write_text(FLOOD)
    return "page.txt"


def leftovers(cache):
    return [path.name for path in cache.glob("encoder-*") if path.suffix != ".lock"]


def test_hub_that_refuses_fails_at_once(shell, page, lose_encoder):
    cache = lose_encoder()
    started = time.monotonic()
    assert "(ConnectError)" in shell.fails("classify", page)
    assert time.monotonic() - started < 20  # The hub's client alone would try for 23 seconds.
    assert leftovers(cache) == []


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "(HTTP 404)"), ({"config.json": b"{}"}, "wrong checksum")]
)
def test_mirror_without_the_right_files_installs_nothing(shell, page, lose_encoder, files, cause):
    cache = lose_encoder()
    with Mirror(files) as mirror:
        assert cause in shell.fails("classify", page, env={"HF_ENDPOINT": mirror.url})
    assert leftovers(cache) == []

    # The hub's client has asked for nothing else, and has left no file of its own.
    assert all(path.endswith("/config.json") for path in mirror.paths)
    assert not list(Path(os.environ["HF_HOME"]).iterdir())


def test_socks_proxy_for_other_hosts_is_no_obstacle(shell, page, lose_encoder):
    lose_encoder()
    with Mirror({}) as mirror:
        settings = {"HF_ENDPOINT": mirror.url, "ALL_PROXY": mirror.url.replace("http", "socks5")}
        assert "(HTTP 404)" in shell.fails("classify", page, env=settings)


def test_folder_with_a_missing_or_wrong_file_installs_nothing(
    published_encoder, shell, page, lose_encoder, tmp_path
):
    cache = lose_encoder()
    folder = tmp_path / "encoder"
    folder.mkdir()
    for name in ("config.json", "tokenizer.json"):
        (folder / name).symlink_to(published_encoder / name)

    named = {"PAGESIEVE_ENCODER": str(folder)}
    assert "encoder/model.safetensors is missing" in shell.fails("classify", page, env=named)
    (folder / "model.safetensors").write_bytes(b"other weights")
    assert "encoder/model.safetensors is missing" in shell.fails("classify", page, env=named)
    assert leftovers(cache) == []


def test_folder_stands_in_for_the_hub(published_encoder, shell, page, lose_encoder, tmp_path):
    expected = shell.json("classify", page)
    lose_encoder()
    named = {"PAGESIEVE_ENCODER": str(published_encoder)}
    assert shell.json("classify", page, env=named) == expected
    assert [path.name for path in tmp_path.iterdir()] == [page]

    (encoder_folder() / "model.bin").write_bytes(b"cut short")
    assert "is damaged. Delete that folder" in shell.fails("classify", page)


def test_two_commands_share_one_download_with_a_bar(
    published_encoder, shell, page, lose_encoder, monkeypatch
):
    lose_encoder()
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with Mirror({name: (published_encoder / name).read_bytes() for name in FILES}) as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        command = [shell.program, "classify", page, "--json"]
        both = [
            subprocess.Popen(command, cwd=shell.folder, stdout=subprocess.PIPE, stderr=terminal)
            for _ in range(2)
        ]
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # That is how a terminal says that all have closed it.
            while piece := os.read(screen, 4096):
                shown += piece
        os.close(screen)

    assert [json.loads(each.communicate()[0])["relevant"] for each in both] == [True, True]
    assert mirror.downloads == list(FILES)
    assert shown.count(b"Installing the encoder") == 1
    assert b"214M" in shown and b"%|" in shown


def test_no_command_makes_an_index_without_the_encoder(workspace, website, lose_encoder):
    lose_encoder()
    file = write_lines(workspace.folder / "pages.jsonl", PAGES)
    for action in (
        lambda: pagesieve.crawl(workspace, [website.url]),
        lambda: pagesieve.import_pages(workspace, [file], public_url="https://a.example/"),
        lambda: pagesieve.copy_index(workspace, "other"),
        lambda: pagesieve.demo(workspace).__enter__(),
        lambda: pagesieve.serve(workspace, port=0),
    ):
        with pytest.raises(pagesieve.PagesieveError, match=NO_ENCODER):
            action()
    assert workspace.index_name not in workspace.server().indexes()
    assert not workspace.home.exists() and not website.visits


def test_no_verdict_or_pin_changes_without_the_encoder(
    workspace, fill, exported, lose_encoder, tmp_path_factory
):
    fill(PAGES)
    pagesieve.add_set(workspace, "all")
    pagesieve.label(workspace, PAGES[0]["url"], relevant=False)
    pagesieve.use_model(workspace, "starter-words")
    before = exported()
    successor = pagesieve.Workspace(
        tmp_path_factory.mktemp("successor"), index=workspace.index_name, solr=workspace.named_solr
    )
    labels = workspace.folder / "labels.csv"
    labels.write_text(f"url,relevant,pinned\n{PAGES[1]['url']},no,yes\n")

    lose_encoder()
    for action in (
        lambda: pagesieve.rescore(workspace, model="starter"),
        lambda: pagesieve.label(workspace, PAGES[1]["url"], relevant=False),
        lambda: pagesieve.label(workspace, "all", relevant=False, pin=True),
        lambda: pagesieve.clear_label(workspace, PAGES[0]["url"]),
        lambda: pagesieve.import_labels(workspace, labels),
        lambda: pagesieve.take_over(successor, drop_pins=True),
    ):
        with pytest.raises(pagesieve.PagesieveError, match=NO_ENCODER):
            action()
    assert exported() == before
    assert workspace.models.coming() is None


def test_words_alone_need_neither_the_encoder_nor_its_libraries(
    workspace, website, exported, lose_encoder
):
    cache = lose_encoder()
    website.pages["/"] = html("Hochwasser")
    write_lines(workspace.folder / "pages.jsonl", labelled_pages(30))
    script = f"""
import sys, pagesieve
workspace = pagesieve.Workspace()
pagesieve.import_pages(workspace, ["pages.jsonl"], model="starter-words")
pagesieve.label(workspace, "{PAGES[0]["url"]}", relevant=True)
pagesieve.rescore(workspace, model="starter-words")
pagesieve.crawl(workspace, ["{website.url}"], delay=0)
list(pagesieve.classify(workspace, "pages.jsonl"))
pagesieve.evaluate(workspace, "starter-words")
pagesieve.review(workspace)
pagesieve.train(workspace, "own", words_only=True)
pagesieve.rescore(workspace, model="own")
assert not {{"ctranslate2", "tokenizers", "huggingface_hub"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], cwd=workspace.folder, check=True)
    assert len(exported()) == 31
    assert not list(cache.glob("encoder-*"))


def test_no_request_makes_the_server_fetch_the_encoder(workspace, shell, lose_encoder):
    cache = lose_encoder()
    pagesieve.use_model(workspace, "starter-words")
    pagesieve.add_user(workspace, "ada", role="member")
    token = shell("tokens", "add", "ada", "script").split()[-1]

    with shell.start("serve", "--port", "0", "--json") as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            answer = requests.post(
                f"{url}api/classify",
                json={"text": FLOOD, "model": "starter"},
                headers={"Authorization": f"Bearer {token}", "Accept-Language": "en"},
            )
        finally:
            server.terminate()
    assert "not installed yet" in answer.json()["error"]
    assert not is_installed() and not list(cache.glob("encoder-*"))
