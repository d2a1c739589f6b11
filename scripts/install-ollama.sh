#!/bin/sh
# Puts conda-forge's CPU build of Ollama where askdb looks for it, unless there
# is an Ollama already. Debian 12 packages neither Ollama nor a conda client.
set -eu

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/askdb/ollama
if command -v ollama >/dev/null || [ -x "$prefix/bin/ollama" ]; then
    exit 0
fi
echo "Missing: ollama" >&2
if ! grep -qsx 'ID=debian' /etc/os-release; then
    echo "Install it from https://ollama.com/download" >&2
    exit 1
fi

echo "Installing it from conda-forge into $prefix" >&2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch"
"$scratch/bin/pip" install --quiet py-rattler==0.30.0
"$scratch/bin/python" - "$prefix" <<'PYTHON'
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main() -> None:
    records = await solve(
        ["conda-forge"], ["ollama >=0.24 cpu*"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, target_prefix=sys.argv[1], show_progress=False)


asyncio.run(main())
PYTHON
