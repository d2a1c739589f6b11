"""Where other people's databases are, beside the checkout. They may be absent."""

from pathlib import Path

DATA = Path(__file__).resolve().parents[3] / "shared/data"
