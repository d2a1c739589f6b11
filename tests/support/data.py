"""Where other people's databases are, beside the checkout. They may be absent."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[3] / "shared/data"


def needs(path: Path) -> Path:
    if not path.exists():
        pytest.skip(f"{path.relative_to(DATA)} is not in ../shared/data")
    return path
