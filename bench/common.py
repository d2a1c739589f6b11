"""Where the benchmarks find the program and their data."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.chinook import SQLITE_FILE

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/askdb"


def parser_with_chinook(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "chinook", nargs="?", type=Path, default=SQLITE_FILE, help="Chinook's SQLite file"
    )
    return parser


def existing(path: Path) -> Path:
    if not path.is_file():
        print(f"Skipped: {path} is absent. Give the path of Chinook's SQLite file.")
        sys.exit()
    return path.resolve()


@contextmanager
def own_folders(*variables: str) -> Iterator[None]:
    """Keeps the programs that the block starts out of the user's own XDG folders."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({name: f"{folder}/{name}" for name in variables})
        yield


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<48}" + "".join(f"{cell:>15}" for cell in cells), flush=True)
