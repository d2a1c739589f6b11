#!/usr/bin/env bash
# Usage: fuzz.sh short [TARGET...]           the same inputs every time, for CI
#        fuzz.sh long SECONDS [TARGET...]    so long on each, going on from the last long run
#        fuzz.sh growth SECONDS [TARGET...]  looks for cost that grows faster than the input
#        fuzz.sh show TARGET FILE            repeats a finding
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build-fuzz

# Target, its file of tests/fuzz/inputs and of tests/fuzz/words, and its runs in a short pass.
table='
lexer sql sql 4000
rewrite sql sql 1500
extract replies sql 3000
guard sql sql 1500
secrets sql sql 1500
mend questions sql 1000
events events json 4000
thinking replies sql 4000
clickhouse clickhouse clickhouse 4000
url urls urls 6000
figures figures prose 1000
trace traces json 3000
dotenv dotenv urls 4000
cases cases json 3000
mcp mcp json 1500
'

build() {
    # Addresses are fixed because ASan 14 fails to start under the widest randomisation.
    local flags='-gline-tables-only -fno-pie -fno-sanitize-recover=all'
    test -f "$build/build.ninja" ||
        CC=clang meson setup "$build" "$root" -Dfuzz=true -Dpostgres=enabled -Dmysql=enabled \
            -Db_sanitize=address,undefined -Db_lundef=false -Db_pie=false -Dbuildtype=plain \
            -Dc_args="$flags" -Dc_link_args=-no-pie >/dev/null
    ninja --quiet -C "$build" tests/fuzz/fuzz
}

build_growth() {
    test -f "$root/build/build.ninja" || meson setup "$root/build" "$root" >/dev/null
    test -d "$root/build/tests/fuzz" || meson configure "$root/build" -Dtests=true
    ninja --quiet -C "$root/build" tests/fuzz/growth
}

# Runs a program in a folder of its own, and with none of the user's settings.
apart() {
    mkdir -p "$work"
    env -i -C "$work" HOME="$work" PATH="$PATH" G_SLICE=always-malloc \
        ASAN_OPTIONS=allow_addr2line=1:intercept_strstr=0:quarantine_size_mb=16:handle_abort=1 \
        UBSAN_OPTIONS=print_stacktrace=1 "$@"
}

# Leaks are looked for once, at the end, because doing so for each input is slow.
fuzz() {
    apart "$build/tests/fuzz/fuzz" --target="$target" -timeout=60 -rss_limit_mb=1000 \
        -malloc_limit_mb=200 -detect_leaks=0 "$@"
}

# libFuzzer takes an input a file, and a quoted word a line, in ASCII. Sets $count to the inputs.
unpack() {
    local line seeds=
    count=0
    mkdir -p "$work/seeds"
    while IFS= read -r line; do
        count=$((count + 1))
        printf '%b' "$line" >"$work/seeds/$count"
        seeds+=,seeds/$count
    done < <(grep -v -e '^# ' -e '^$' "$root/tests/fuzz/inputs/$inputs.txt")
    printf '%s' "${seeds#,}" >"$work/seeds.list"
    tr -s ' ' '\n' <"$root/tests/fuzz/words/$words.txt" |
        perl -lpe 's/["\x80-\xff]/sprintf "\\x%02x", ord $&/ge; $_ = qq("$_")' >"$work/words"
}

# Takes a title, the runs unless libFuzzer counts them, and flags.
search() {
    local title=$1 runs=$2 log=$work/log
    shift 2
    if fuzz -seed_inputs=@seeds.list -dict=words -max_len=2000 -reload=0 "$@" >"$log" 2>&1; then
        awk -v title="$title" -v runs="$runs" '$2 == "DONE" { edges = $4 }
            $1 == "Done" { print title ": " (runs ? runs : $2) " runs in " $5 " s, " edges " edges" }' "$log"
    else
        grep -av -e '^#[0-9]*	' -e '^"' "$log" | tail -n 60
        echo "$title FAILED. Its log and the input are in $work."
        status=1
    fi
}

search_growth() {
    local list
    read -r -d '' -a list <"$root/tests/fuzz/words/$words.txt" || true
    printf '%b\0' "${list[@]}" >"$work/pieces"
    apart "$root/build/tests/fuzz/growth" "$target" "$seconds" pieces "$work"/seeds/* && return
    echo "$target FAILED. The inputs are in $work."
    status=1
}

mode=${1-}
case $mode:$# in
short:*) shift ;;
long:1 | growth:1 | show:[12]) mode= ;;
long:* | growth:*) seconds=$2 && shift 2 ;;
show:3) finding=$(realpath "$3") && set -- "$2" ;;
*) mode= ;;
esac
for name in "$@"; do
    grep -q "^$name " <<<"$table" || mode=
done
if [ -z "$mode" ]; then
    sed -n '2,5s/^# //p' "$0" >&2
    echo "Targets:$(cut -d ' ' -f 1 <<<"$table" | tr '\n' ' ')" >&2
    exit 2
fi

if [ "$mode" = growth ]; then build_growth; else build; fi
status=0
while read -r -u 3 target inputs words runs; do
    [[ -n $target && ($# -eq 0 || " $* " == *" $target "*) ]] || continue
    work=$build/$mode/$target
    case $mode in
    short)
        rm -rf "$work"
        unpack
        variants=$((runs / count))
        # Without -use_cmp=0, what the code compares would steer the mutations.
        search "$target" $((variants * count)) --variants="$variants" -seed=1 -runs=0 -use_cmp=0 \
            -timeout=600
        ;;
    long)
        unpack
        mkdir -p "$work/corpus"
        search "$target" "" -max_total_time="$seconds" corpus
        ;;
    growth)
        unpack
        search_growth
        ;;
    show) fuzz "$finding" ;;
    esac
done 3<<<"$table"
exit "$status"
