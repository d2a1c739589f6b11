#!/bin/sh
# Usage: conda-install.sh PREFIX PACKAGE
# Installs a conda-forge package into a folder of its own. Debian 12 packages no conda client.
set -eu

echo "Installing $2 from conda-forge into $1" >&2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch"
"$scratch/bin/pip" install --quiet py-rattler==0.30.0
"$scratch/bin/python" - "$1" "$2" <<'PYTHON'
import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main() -> None:
    records = await solve(["conda-forge"], [sys.argv[2]], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=sys.argv[1], show_progress=False)


asyncio.run(main())
# rattler's threads can crash the interpreter while it shuts down.
os._exit(0)
PYTHON
