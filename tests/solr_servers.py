"""A pytest plugin with real Solr servers that have the configset of each schema and no index yet.

PAGESIEVE_TEST_SOLR_VERSION picks the version. PAGESIEVE_TEST_SOLR names a running server to use
as `solr_url`. If that has a password, write it into the URL.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests
from filelock import FileLock
from releases import SCHEMA_1

from pagesieve.store.local_solr import launch
from pagesieve.store.local_solr.install import install
from pagesieve.store.local_solr.password import write_security_json
from pagesieve.store.local_solr.process import SolrProcess, find
from pagesieve.store.local_solr.server import SOLR_VERSION
from pagesieve.store.solr.credentials import SolrCredentials

VERSION = os.environ.get("PAGESIEVE_TEST_SOLR_VERSION") or SOLR_VERSION
START_SECONDS = 180
# On so few pages, the optimising compiler and a parallel collector cost more than they save.
# Without them, and without verifying Solr's classes, a start takes less than half the work.
FRUGAL_JAVA = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)
_SHARED_HOME = "PAGESIEVE_TEST_SOLR_HOME"
ODD_USER = SolrCredentials("jürgen", "Grüße€ 水/#?@:[%geheim")
"""A second user of `secure_solr`."""


@dataclass(frozen=True)
class SecureSolr:
    url: str
    user: str
    password: str
    ca_file: Path


@pytest.fixture(scope="session")
def solr_url(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[str]:
    """The URL, ending in /solr, of a Solr in Docker where an engine runs, and of a local one
    elsewhere.
    """
    if url := os.environ.get("PAGESIEVE_TEST_SOLR"):
        yield url.rstrip("/")
    elif _docker_runs():
        # pytest-docker reads tests/docker-compose.yml, and removes the container at the end.
        port = request.getfixturevalue("docker_services").port_for("solr", 8983)
        url = f"http://127.0.0.1:{port}/solr"
        _wait_until(lambda: _answers(url))
        yield url
    else:
        home = _shared_home()
        with FileLock(home.with_suffix(".lock")):
            server = find(home) or _start_without_password(home)
        yield f"http://127.0.0.1:{server.port}/solr"


def pytest_configure(config: pytest.Config) -> None:
    """Choose the home of the Solr that all of xdist's workers share, and end that Solr last."""
    if hasattr(config, "workerinput"):
        return
    os.environ.setdefault(launch.OPTIONS_VARIABLE, FRUGAL_JAVA)
    folder = tempfile.TemporaryDirectory(prefix="pagesieve-tests-")
    os.environ[_SHARED_HOME] = str(Path(folder.name, "solr").resolve())
    home = _shared_home()

    def clean_up() -> None:
        if server := find(home):
            server.end()
        folder.cleanup()

    config.add_cleanup(clean_up)


def _shared_home() -> Path:
    return Path(os.environ[_SHARED_HOME])


@contextmanager
def running_without_password(home: Path) -> Iterator[str]:
    server = _start_without_password(home)
    try:
        yield f"http://127.0.0.1:{server.port}/solr"
    finally:
        server.end()


def _start_without_password(home: Path) -> SolrProcess:
    """Start a Solr that, like the official image, any workspace can name by its URL alone."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    launch.prepare(home)
    shutil.copytree(SCHEMA_1, home / "configsets" / "pagesieve", dirs_exist_ok=True)
    server = launch.spawn(launch.java_command(install(VERSION), home, port, "1g"), home)
    assert server, launch.console_output(home)

    def is_ready() -> bool:
        assert server.is_alive(), launch.console_output(home)
        return _answers(f"http://127.0.0.1:{port}/solr")

    try:
        _wait_until(is_ready)
    except BaseException:
        server.end()
        raise
    return server


@pytest.fixture(scope="session")
def secure_solr(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SecureSolr]:
    """A Solr with passwords that speaks only TLS, with a certificate signed by `ca_file`."""
    home = tmp_path_factory.mktemp("secure-solr")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    solr = SecureSolr(
        f"https://127.0.0.1:{port}/solr", "operator", secrets.token_hex(8), home / "ca.pem"
    )

    installation = install(VERSION)
    launch.prepare(home)
    write_security_json(home, SolrCredentials(solr.user, solr.password), ODD_USER)
    tls = {"solr.jetty.https.port": port, **_write_keystore(home, solr)}
    java, *options = launch.java_command(installation, home, port, "512m")
    options.remove("--module=http")
    libraries = installation.solr / "server/solr-webapp/webapp/WEB-INF/lib/*"
    command = [java, *(f"-D{name}={value}" for name, value in tls.items()), *options]
    server = launch.spawn([*command, "--module=https", f"--lib={libraries}"], home)

    def is_ready() -> bool:
        assert server and server.is_alive(), launch.console_output(home)
        return _answers(solr.url, (solr.user, solr.password), solr.ca_file)

    try:
        _wait_until(is_ready)
        yield solr
    finally:
        if server:
            server.end()


def _write_keystore(home: Path, solr: SecureSolr) -> dict[str, str]:
    """Make a CA and a certificate for loopback, and return Solr's properties for them."""
    import trustme
    from cryptography import x509
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import pkcs12

    ca = trustme.CA()
    ca.cert_pem.write_to_path(solr.ca_file)
    issued = ca.issue_cert("127.0.0.1", "localhost")
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    certificate = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())
    encryption = serialization.BestAvailableEncryption(solr.password.encode())
    keystore = home / "keystore.p12"
    keystore.write_bytes(
        pkcs12.serialize_key_and_certificates(b"solr", key, certificate, None, encryption)
    )
    return {
        "solr.jetty.keystore": str(keystore),
        "solr.jetty.keystore.password": solr.password,
        "solr.jetty.truststore": str(keystore),
        "solr.jetty.truststore.password": solr.password,
        # A client that calls an IP address sends no host name to check. Solr 9's switch, then Solr
        # 10's.
        "solr.jetty.ssl.sniHostCheck": "false",
        "solr.jetty.ssl.sni.host.check.enabled": "false",
    }


def _docker_runs() -> bool:
    try:
        for command in (["docker", "compose", "version"], ["docker", "info"]):
            subprocess.run(command, capture_output=True, timeout=20, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _answers(url: str, auth: tuple[str, str] | None = None, ca_file: Path | None = None) -> bool:
    with requests.Session() as session:
        session.trust_env = False
        try:
            return session.get(
                f"{url}/admin/cores", auth=auth, verify=str(ca_file or "") or True, timeout=5
            ).ok
        except requests.RequestException:
            return False


def _wait_until(is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not is_ready():
        assert time.monotonic() < deadline, f"Solr did not answer within {START_SECONDS} seconds."
        time.sleep(0.1)
