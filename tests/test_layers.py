"""The check that keeps includes pointing downward can fail."""

import re
import subprocess

import pytest

from tests.support.program import ROOT


@pytest.mark.parametrize(
    ("path", "line", "problem"),
    [
        ("query/new.c", '#include "db/engine.h"', ""),
        ("db/duck/new.c", '#include "db/duck/connection.h"\n#include <sys/stat.h>', ""),
        ("db/duck/new.c", '#include "query/executor.h"', "query/ is above db/"),
        ("base/new.h", "# include <sql/lexer.h>", "sql/ is above base/"),
        ("base/new.c", '#include "../agent/run.h"', "layer/file.h"),
        ("base/new.c", '#include "base/../agent/run.h"', "layer/file.h"),
        ("cli/new.c", '#include "base/text.h"', "only askdb.h"),
        ("query/new.c", '#include "db/mysql/connection.h"', "db/mysql/"),
        ("extra/new.c", "int number;", "not among the layers"),
        ("new.c", "int number;", "not among the layers"),
    ],
)
def test_an_include_is_judged(tmp_path, path, line, problem):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    source = tmp_path / "src" / path
    source.parent.mkdir(parents=True)
    source.write_text(line + "\n")
    command = [ROOT / "scripts/check-layers.sh", tmp_path]
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (outcome.returncode, problem in outcome.stderr) == (int(problem != ""), True)


def test_the_architecture_page_names_files_that_exist():
    paths = re.findall(r"`([\w/.-]+/[\w.-]*)`", (ROOT / "docs/architecture.md").read_text())
    places = [ROOT, ROOT / "src", ROOT / "src/llm"]
    assert len(paths) > 50
    missing = [path for path in paths if not any((place / path).exists() for place in places)]
    assert missing == ["/api/v1"]
