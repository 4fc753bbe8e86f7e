"""Measures a process, and kills it if it takes too much memory or time."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil
from bench import PROGRAM, Bench

MAX_SECONDS = 120
MAX_MEGABYTES = 2048
POLL_SECONDS = 0.05

Command = Sequence[object]


def enforce_caps(process: psutil.Process, began: float) -> int:
    """Kill a process and those it has started if they are past a cap. Return their megabytes."""
    try:
        family = [process, *process.children(recursive=True)]
        megabytes = sum(member.memory_info().rss for member in family) >> 20
    except psutil.NoSuchProcess:
        return 0

    if megabytes > MAX_MEGABYTES or time.monotonic() - began > MAX_SECONDS:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    return megabytes


def measure(bench: Bench, command: Command) -> str:
    """Run a command under the caps. Give its seconds, CPU seconds and peak, as cells of a table."""
    began = time.monotonic()
    cpu_before = cpu_seconds()
    peak = 0
    with tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen(
            [PROGRAM, *map(str, command)],
            cwd=bench.folder,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        while process.poll() is None:
            peak = max(peak, enforce_caps(process, began))
            time.sleep(POLL_SECONDS)

        errors.seek(0)
        if process.returncode > 0:
            raise SystemExit(f"{' '.join(map(str, command))[:200]} failed:\n{errors.read()}")

    ended = "ended at " if process.returncode else ""
    return f"{ended}{time.monotonic() - began:.1f} | {cpu_seconds() - cpu_before:.1f} | {peak:,}"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
