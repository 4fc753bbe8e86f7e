"""Runs the code of released versions."""

import json
import os
import subprocess
import sys

from manual import ROOT

RELEASES = {"database 1": "1484136", "database 2": "c2a21d0", "database 3": "0d030ca"}


class Release:
    """Runs the command of an earlier commit in a workspace."""

    def __init__(self, commit, code, folder):
        code.mkdir()
        archive = subprocess.run(
            ["git", "archive", commit], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "-x", "-C", code], input=archive.stdout, check=True)
        self._environment = os.environ | {"PYTHONPATH": str(code / ".pkg")}
        self._folder = folder
        assert self.python("import pagesieve; print(pagesieve.__file__)").startswith(str(code))

    def python(self, program, *arguments):
        command = [sys.executable, "-c", program, *arguments]
        done = subprocess.run(
            command, cwd=self._folder, env=self._environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def run(self, *lines):
        """Run several commands in one process, and return the JSON that each prints."""
        program = (
            "import sys; from pagesieve.app.cli.main import cli\n"
            "for line in sys.argv[1:]:\n"
            "    assert not cli([*line.split(), '--json'], standalone_mode=False), line\n"
            "    sys.stdout.buffer.write(b'\\0')"
        )
        outputs = self.python(program, *lines).split("\0")[:-1]
        return [[json.loads(line) for line in output.splitlines()] for output in outputs]
