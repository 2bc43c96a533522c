"""Running `battleforge import` as a designer does, and doing what its messages advise."""

import re
import shlex
from typing import NamedTuple

from typer.testing import CliRunner

import battleforge as bf
from battleforge.cli import app
from tests.support import FIXTURES

INPUTS = FIXTURES / "imports"


class Run(NamedTuple):
    code: int
    output: str

    @property
    def design(self):
        assert self.code == 0, self.output
        return bf.load("out.toml")

    def advice(self, flag):
        """Every use of a flag that the output spells out, as a shell would split it."""
        found = re.findall(rf'{flag} (?:"[^"]*"|[^\s"]*[\w])', self.output)
        return [shlex.split(each) for each in found]


def command(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    return Run(result.exit_code, result.output)


def run_import(source, *options):
    """An option is one word, or the words of a piece of advice."""
    words = [word for each in options for word in ([each] if isinstance(each, str) else each)]
    return command("import", source, "-o", "out.toml", *words)
