import pytest

from tests.limits.caps import CappedProgram
from tests.python.conftest import site  # noqa: F401


@pytest.fixture
def askdb(build, tmp_path):
    program = CappedProgram(build / "askdb", tmp_path)
    program.env["ASKDB_DB"] = "demo"
    return program
