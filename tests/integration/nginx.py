"""A real nginx with TLS on loopback, configured by the example in docs/operator.md."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import trustme

MANUAL = Path(__file__).parents[2] / "docs" / "operator.md"

# One process of the tests' own user, which touches no file outside its folder.
_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate server.pem;
        ssl_certificate_key server.pem;
        {lines}
    }}
}}
"""


def documented_lines():
    return re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running_nginx(folder, port, lines):
    """Serve the lines of a `server` block over HTTPS. Gives the file of the authority to trust."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("These tests need nginx. On Debian: apt-get install nginx")

    folder.mkdir()
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    configuration = folder / "nginx.conf"
    configuration.write_text(_CONFIGURATION.format(port=port, lines=lines), encoding="utf-8")

    with subprocess.Popen([program, "-p", folder, "-c", configuration, "-e", "stderr"]) as process:
        try:
            while not (folder / "nginx.pid").exists():  # It is written once the port is open.
                assert process.poll() is None, "nginx has not started."
                time.sleep(0.02)
            yield folder / "ca.pem"
        finally:
            process.terminate()
