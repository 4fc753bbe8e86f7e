"""A pytest plugin with a real SolrCloud of two nodes on loopback, which has no configset and no
collection yet.
"""

import shutil
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from solr_servers import VERSION, _wait_until

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.local_solr import launch
from pagesieve.store.local_solr.install import install
from pagesieve.store.local_solr.process import HOST, SolrProcess
from pagesieve.store.solr.server import SolrServer

ZOO_CFG = """tickTime=2000
clientPortAddress={host}
clientPort={port}
admin.enableServer=false
forceSync=no
"""


@pytest.fixture(scope="module")
def solr_cloud(tmp_path_factory: pytest.TempPathFactory) -> Iterator[list[str]]:
    """The URL of each node."""
    with running_cloud(tmp_path_factory.mktemp("solr-cloud")) as urls:
        yield urls


@contextmanager
def running_cloud(folder: Path) -> Iterator[list[str]]:
    zookeeper, *ports = _free_ports(3)
    homes = [folder / f"node-{port}" for port in ports]
    installation = install(VERSION)
    for home in homes:
        launch.prepare(home)
        shutil.rmtree(home / "configsets")
        shutil.copyfile(installation.solr / "server/solr/solr.xml", home / "solr.xml")
    (homes[0] / "zoo.cfg").write_text(ZOO_CFG.format(host=HOST, port=zookeeper))
    # Solr 9's switch for the embedded ZooKeeper, then Solr 10's.
    roles = [["-DzkRun", "-Dsolr.zookeeper.server.enabled=true"], [f"-DzkHost={HOST}:{zookeeper}"]]
    urls = [f"http://{HOST}:{port}/solr" for port in ports]
    nodes: dict[Path, SolrProcess] = {}

    def is_ready() -> bool:
        for home, node in nodes.items():
            assert node.is_alive(), launch.console_output(home)
        started = urls[: len(nodes)]
        return all(_live_nodes(url) == len(started) for url in started)

    with ExitStack() as stack:
        for home, port, role in zip(homes, ports, roles, strict=True):
            java, *options = launch.java_command(installation, home, port, "384m")
            address = [
                f"-Dhost={HOST}",
                f"-Dsolr.host.advertise={HOST}",
                f"-Dsolr.port.advertise={port}",
            ]
            node = launch.spawn([java, *role, *address, *options], home)
            assert node, launch.console_output(home)
            stack.callback(node.end)
            nodes[home] = node
            # One at a time: ZooKeeper can hang if a node connects while it is still starting.
            _wait_until(is_ready)
        sockets = [found for node in nodes.values() for found in node.process.net_connections()]
        assert {found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN} == {HOST}
        yield urls


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1]
            for _ in range(count)
        ]


def _live_nodes(url: str) -> int:
    try:
        return len(
            SolrServer(url).admin("admin/collections", action="CLUSTERSTATUS")["cluster"][
                "live_nodes"
            ]
        )
    except PagesieveError:
        return 0
