import shutil
import sys
from textwrap import dedent

import pytest

from tests.support.program import ROOT, Program, finish

PRELUDE = """\
import askdb
import logging

# With -X dev, asyncio remarks on any step that a busy machine makes slow.
logging.getLogger("asyncio").addFilter(lambda record: not str(record.msg).startswith("Executing"))

def failure(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except Exception as error:
        return error
    raise AssertionError("it did not fail")

"""


class Python(Program):
    """Runs a user's script in a process of its own, which must end well and in silence."""

    def begin(self, script):
        return self.start("-X", "dev", "-W", "error", "-c", PRELUDE + dedent(script))

    def run(self, script):
        return self.end(self.begin(script))

    def end(self, process):
        outcome = finish(process)
        assert (outcome.status, outcome.err) == (0, ""), outcome.err
        return outcome.out


@pytest.fixture(scope="session")
def site(build, tmp_path_factory):
    """The package as a wheel lays it out, with the library that is already built."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python/askdb", folder / "askdb")
    (folder / "askdb/libaskdb.so").symlink_to(build / "libaskdb.so")
    return folder


@pytest.fixture
def python(askdb, model, site, tmp_path):
    program = Python(sys.executable, tmp_path)
    program.env = askdb.env | {"PYTHONPATH": str(site)}
    return program
