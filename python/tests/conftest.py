"""The tests compare the installed package with the `firemaze` command: $FIREMAZE, or else the one on the path."""

import csv
import os
import shlex
import subprocess

import pytest


class CommandLine:
    def __init__(self, folder):
        self.folder = folder

    def run(self, command, *more):
        program = os.environ.get("FIREMAZE", "firemaze")
        arguments = [program, *shlex.split(command), *more]
        return subprocess.run(
            arguments, cwd=self.folder, capture_output=True, encoding="utf-8", check=False
        )

    def trials(self, command, *more):
        """The rows that a batch or a tournament writes."""
        done = self.run(command, *more, "--out", "out", "--fresh")
        assert done.returncode == 0, done.stderr
        with open(self.folder / "out" / "trials.csv", encoding="utf-8") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def cli(tmp_path):
    return CommandLine(tmp_path)


@pytest.fixture
def drawn(tmp_path):
    """Writes a map file, with `/` between its rows."""

    def write(rows):
        path = tmp_path / "a map é.txt"
        path.write_text(rows.replace("/", "\n"))
        return path

    return write
