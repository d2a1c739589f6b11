#!/bin/sh
# Puts conda-forge's CPU build of Ollama where askdb looks for it, unless there
# is an Ollama already. Debian 12 does not package it.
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

"$(dirname "$0")/conda-install.sh" "$prefix" 'ollama >=0.24 cpu*'
