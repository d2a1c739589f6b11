"""The whole of `askdb ask` on Chinook, beside Python's start-up, with a model that answers at once.

Usage: python3 -m bench.startup [CHINOOK]
"""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.common import PROGRAM, existing, own_folders, parser_with_chinook
from tests.support.model import Model, answers_after

QUESTION = "Which 5 artists earned the most revenue?"
SQL = """SELECT ar.Name, SUM(il.UnitPrice * il.Quantity) AS revenue FROM InvoiceLine il
JOIN Track t ON t.TrackId = il.TrackId JOIN Album al ON al.AlbumId = t.AlbumId
JOIN Artist ar ON ar.ArtistId = al.ArtistId GROUP BY ar.ArtistId ORDER BY revenue DESC LIMIT 5"""
ARTISTS = ["Iron Maiden", "U2", "Metallica", "Led Zeppelin", "Lost"]
ROUNDS = 5
RUNS_A_ROUND = 20
MAX_TIME_RATIO = 0.5
MAX_MEGABYTES = 25
MAX_BYTES_SENT = 16_000


def median_milliseconds(commands: list[list[str]]) -> list[float]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        flags = ["-N", "--warmup=2", f"--runs={RUNS_A_ROUND}", f"--export-json={report}"]
        for _ in range(ROUNDS):
            hyperfine = ["hyperfine", *flags, *map(shlex.join, commands)]
            subprocess.run(hyperfine, check=True, capture_output=True)
            for kept, result in zip(times, json.loads(report.read_text())["results"], strict=True):
                kept += result["times"]
    return [statistics.median(kept) * 1000 for kept in times]


def main() -> None:
    chinook = existing(parser_with_chinook(__doc__).parse_args().chinook)
    # The system's own interpreter starts faster than a version manager's shim.
    python = shutil.which("python3", path="/usr/bin") or sys.executable
    baseline = [python, "-c", "import json, sqlite3, urllib.request"]
    with Model() as model:
        model.script(answers_after(SQL, "Iron Maiden earned the most."))
        ask = [str(PROGRAM), "ask", "--db", str(chinook), "--provider", "openai-compatible"]
        ask += ["--base-url", model.url, "--model", "scripted", QUESTION]
        checked = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *ask], check=True, capture_output=True, text=True
        )
        if not all(artist in checked.stdout for artist in ARTISTS):
            sys.exit(f"The rows are wrong:\n{checked.stdout}")
        calls, sent = len(model.requests), sum(len(request.body) for request in model.requests)
        ask_ms, python_ms = median_milliseconds([ask, baseline])
    megabytes = int(checked.stderr) * 1024 / 1e6
    ratio = ask_ms / python_ms
    print(f"askdb ask {ask_ms:.1f} ms; {shlex.join(baseline)} {python_ms:.1f} ms")
    print(f"time ratio   {ratio:.2f} (at most {MAX_TIME_RATIO})")
    print(f"peak memory  {megabytes:.1f} MB (at most {MAX_MEGABYTES})")
    print(f"sent         {sent} bytes in {calls} calls (at most {MAX_BYTES_SENT} in 2)")
    if ratio > MAX_TIME_RATIO or megabytes > MAX_MEGABYTES or sent > MAX_BYTES_SENT or calls > 2:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    with own_folders("XDG_CACHE_HOME", "XDG_STATE_HOME"):
        main()
