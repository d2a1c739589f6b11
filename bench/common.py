"""Where the benchmarks find the program and their data."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/askdb"


def chinook() -> Path:
    default = ROOT.parent / "shared/data/chinook/Chinook_Sqlite.sqlite"
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else default
    if not path.is_file():
        sys.exit(f"Skipped: {path} is absent. Give the path of Chinook's SQLite file.")
    return path.resolve()
