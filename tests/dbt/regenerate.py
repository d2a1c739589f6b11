"""Have the real dbt build project/, and keep what it wrote as the tests' fixture.

pip install dbt-core==1.10.* dbt-sqlite && python tests/dbt/regenerate.py
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).resolve().parent
# dbt's own macros are nearly all of a manifest. The rest names the machine or the moment.
DROPPED = {
    "macros",
    "docs",
    "root_path",
    "created_at",
    "generated_at",
    "invocation_id",
    "invocation_started_at",
    "run_started_at",
    "user_id",
}


def trim(value):
    if isinstance(value, dict):
        return {key: trim(item) for key, item in value.items() if key not in DROPPED}
    return [trim(item) for item in value] if isinstance(value, list) else value


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(HERE / "project", Path(folder) / "project")
        with closing(sqlite3.connect(project / "library.db")) as database:
            database.executescript((HERE / "sources.sql").read_text())
            subprocess.run([Path(sys.executable).parent / "dbt", "build"], cwd=project, check=True)
            (HERE / "built.sql").write_text("\n".join(database.iterdump()) + "\n")
        (HERE / "target").mkdir(exist_ok=True)
        for name in ("manifest.json", "semantic_manifest.json"):
            written = trim(json.loads((project / "target" / name).read_text()))
            (HERE / "target" / name).write_text(json.dumps(written, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
