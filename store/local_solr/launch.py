"""Lays out a Solr home and launches Java on it.

Solr's own script is left out: it reads the user's SOLR_* variables and include files, opens a stop
port, and takes different options in each version.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from pagesieve.store.local_solr.install import Installation
from pagesieve.store.local_solr.password import password_stamp
from pagesieve.store.local_solr.process import (
    HOME_OPTION,
    HOST,
    PORT_OPTION,
    STAMP_OPTION,
    SolrProcess,
    identify,
)
from pagesieve.store.solr.configset import configset_folder, copy_configset

OPTIONS_VARIABLE = "PAGESIEVE_JAVA_OPTIONS"
CONSOLE_LOG = Path("logs", "console.log")
# Indexing looks terms up all over the heap, which large pages make quicker.
_PLATFORM_OPTIONS = ["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []
_APPEAR_SECONDS = 2
"""How long a process that was just launched may take to show its command line."""
_POLL_SECONDS = 0.01


def prepare(home: Path) -> None:
    """Give `home` the configuration of this release of pagesieve.

    Indexes stay as they are, and so do the configsets of earlier schemas.
    """
    for folder in (configset_folder(home), home / "tmp"):
        shutil.rmtree(folder, ignore_errors=True)
    for folder in (home / "indexes", home / "logs", home / "tmp"):
        folder.mkdir(parents=True, exist_ok=True)

    copy_configset(home)
    for name in ("solr.xml", "log4j2.xml", "jetty-guard.xml"):
        shutil.copyfile(Path(__file__).with_name(name), home / name)


def java_command(installation: Installation, home: Path, port: int, memory: str) -> list[str]:
    """Make the command that runs a user-managed Solr, with `home` as its working folder."""
    server = installation.solr / "server"
    return [
        str(installation.java),
        *_PLATFORM_OPTIONS,
        *os.environ.get(OPTIONS_VARIABLE, "").split(),
        f"-Xmx{memory}",
        "-XX:-UsePerfData",
        # After running out of memory Solr cannot be trusted. The next command starts a new one.
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:ErrorFile=logs/crash.log",
        # Solr's script sets this too, against a crash in the JIT compiler.
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=exclude,com.github.benmanes.caffeine.cache.BoundedLocalCache::put",
        "--enable-native-access=ALL-UNNAMED",
        # Lucene then compares vectors with the processor's vector instructions.
        "--add-modules=jdk.incubator.vector",
        "-Djava.awt.headless=true",
        "-Djava.net.preferIPv4Stack=true",
        f"-Djava.io.tmpdir={home / 'tmp'}",
        "-Duser.timezone=UTC",
        "-Dlog4j.configurationFile=log4j2.xml",
        "-Dlog4j2.disableJmx=true",
        f"-Djetty.home={server}",
        f"-Djetty.base={server}",
        f"-Dsolr.install.dir={installation.solr}",
        f"-Dsolr.log.dir={home / 'logs'}",
        f"{HOME_OPTION}{home}",
        f"{STAMP_OPTION}{password_stamp(home)}",
        # Solr 9's names for the address, then Solr 10's.
        f"-Dsolr.jetty.host={HOST}",
        f"{PORT_OPTION}{port}",
        f"-Dsolr.host.bind={HOST}",
        f"-Dsolr.port.listen={port}",
        # The v2 API, which pagesieve never calls, takes a fifth of the start-up time.
        # Again in both spellings.
        "-Ddisable.v2.api=true",
        "-Dsolr.api.v2.enabled=false",
        "-jar",
        str(server / "start.jar"),
        "--module=http",
        str(home / "jetty-guard.xml"),
    ]


def spawn(command: list[str], home: Path) -> SolrProcess | None:
    """Run `command` detached from this process, its terminal and its pipes.

    Return None if it ended at once.
    """
    # The shell exits at once, so the server is nobody's child to wait for.
    shell = ["/bin/sh", "-c", f'"$@" >{CONSOLE_LOG} 2>&1 & echo $!', "sh", *command]
    result = subprocess.run(
        shell,
        cwd=home,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=True,
    )
    pid = int(result.stdout)

    # For a moment, while the shell turns into Java, the process shows no command line.
    deadline = time.monotonic() + _APPEAR_SECONDS
    while True:
        server = identify(pid, home)
        if server or time.monotonic() >= deadline:
            return server
        time.sleep(_POLL_SECONDS)


def _environment() -> dict[str, str]:
    """Make Java's environment. JAVA_TOOL_OPTIONS, SOLR_* and the like are for other programs."""
    environment = {name: os.environ[name] for name in ("HOME", "USER") if name in os.environ}
    # Java decodes file names by the locale.
    environment["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    return environment


def console_output(home: Path) -> str:
    """Read what Java printed in the last run, which is where the reason for a failed start is."""
    return (home / CONSOLE_LOG).read_text(errors="replace")
