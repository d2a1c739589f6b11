#!/bin/sh
# Fails if a folder of src/ includes one above it. The order is that of the table of layers in
# docs/architecture.md, so a folder that is not described there fails too.
# Usage: check-layers.sh [ROOT]
set -eu
cd "${1:-$(dirname "$0")/..}"

layers=$(sed -n 's/^| .\([a-z_]*\)\/. |.*/\1/p' docs/architecture.md | tr '\n' ' ')
found=$(find src -name '*.[ch]' -exec awk -v layers="$layers" '
    function report(problem) { print FILENAME ":" FNR ": " problem }
    BEGIN { for (count = split(layers, names); count > 0; count--) depth[names[count]] = count }
    FNR == 1 {
        split(FILENAME, own, "/")
        if (!(own[2] in depth)) report("its folder is not among the layers in docs/architecture.md")
    }
    /^[ \t]*#[ \t]*include/ && own[2] in depth {
        split($0, pieces, /["<>]/)
        parts = split(pieces[2], target, "/")
        if (!(target[1] in depth) || pieces[2] ~ /\.\./) {
            if (index($0, "\"" pieces[2]) || pieces[2] ~ /\.\./) report("name a header as layer/file.h")
        } else if (depth[target[1]] < depth[own[2]]) {
            report(target[1] "/ is above " own[2] "/")
        } else if (own[2] == "cli" && pieces[2] !~ /^(cli\/|server\/serve.h|mcp\/pipe.h|eval\/eval.h)/) {
            report("cli/ may use only askdb.h and the entry points of server/, mcp/ and eval/")
        } else if (target[1] == "db" && parts > 2 && own[2] != "store" && own[3] != target[2]) {
            report("only store/ and the engine itself may look into db/" target[2] "/")
        }
    }' {} +)

if [ -n "$found" ]; then
    printf '%s\n' "$found" >&2
    exit 1
fi
