"""The encoder's published files, a mirror of its hub on loopback, and a machine without it."""

import os
import socket
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from pagesieve.plugin.text.encoder import Encoder
from pagesieve.plugin.text.encoder_files import ENCODER, installed_encoder, is_installed
from pagesieve.plugin.user_cache import user_cache

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@pytest.fixture(scope="session")
def published_encoder():
    """A folder with the published files. The hub's client keeps them, so they download once."""
    if os.environ.get("PAGESIEVE_ENCODER"):
        return Path(os.environ["PAGESIEVE_ENCODER"])

    from huggingface_hub import hf_hub_download

    for name in FILES:
        path = hf_hub_download(ENCODER.name, name, revision=ENCODER.revision, token=False)
    return Path(path).parent


@pytest.fixture(scope="session", autouse=True)
def _encoder_is_installed(request):
    """Otherwise some test's command would install it, and say so where one line is expected."""
    if not is_installed():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PAGESIEVE_ENCODER", str(request.getfixturevalue("published_encoder")))
            installed_encoder()


@pytest.fixture
def lose_encoder(tmp_path_factory, monkeypatch):
    """Gives this test a cache without the encoder, and a hub that refuses connections."""
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))

        def lose_encoder():
            cache = tmp_path_factory.mktemp("cache")
            for tables in user_cache().glob("languages-*"):  # They are slow to build.
                (cache / tables.name).symlink_to(tables)
            monkeypatch.setenv("PAGESIEVE_CACHE", str(cache))
            monkeypatch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hub-client")))
            monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{refusing.getsockname()[1]}")
            monkeypatch.setenv("no_proxy", "127.0.0.1")
            for name in ("PAGESIEVE_ENCODER", "HF_HUB_CACHE", "HF_HUB_OFFLINE"):
                monkeypatch.delenv(name, raising=False)
            return cache

        yield lose_encoder


@pytest.fixture
def encoded_texts(monkeypatch):
    """Lists the texts that this process encodes."""
    texts_so_far = []
    encode = Encoder.encode

    def noting(encoder, texts, **options):
        texts_so_far.extend(texts)
        return encode(encoder, texts, **options)

    monkeypatch.setattr(Encoder, "encode", noting)
    return texts_so_far


class Mirror:
    """Answers as the hub does. `files` maps a name to its bytes, and any other is a 404."""

    def __init__(self, files, tls=None):
        self.downloads = []
        self.paths = []
        mirror = self

        class Handler(BaseHTTPRequestHandler):
            def do_HEAD(self):
                mirror.paths.append(self.path)
                name = self.path.removeprefix(f"/{ENCODER.name}/resolve/{ENCODER.revision}/")
                self.send_response(200 if name in files else 404)
                self.send_header("X-Repo-Commit", ENCODER.revision)
                self.send_header("ETag", f'"{abs(hash(name))}"')
                self.send_header("Content-Length", str(len(files.get(name, b""))))
                self.end_headers()
                return name

            def do_GET(self):
                name = self.do_HEAD()
                if name in files:
                    mirror.downloads.append(name)
                    with suppress(OSError):
                        self.wfile.write(files[name])

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
