#!/bin/sh
# Fails if a folder of src/ includes one above it, or the command line more than askdb.h
# and the entry points of the two servers and the evaluation.
set -eu
cd "$(dirname "$0")/../src"

above=cli
found=
for layer in server mcp eval api agent record report fit mend checks query guard knowledge catalog llm store db sql base; do
    found=$found$(grep -rnE "#include \"($above)/" "$layer" || true)
    above="$above|$layer"
done
found=$found$(grep -rn '#include "' cli | grep -vE '#include "(cli/|server/serve.h|mcp/pipe.h|eval/eval.h)' || true)

if [ -n "$found" ]; then
    printf 'These includes point the wrong way:\n%s\n' "$found" >&2
    exit 1
fi
