#!/bin/sh
# Usage: dependencies.sh check|install GROUP...
# Names what the groups (build, engines, page, demo, deb, test, fuzz, lint, bench) lack. "install"
# also installs it, on Debian 12.
set -eu

# Group, kind, name, Debian package.
needs='
build program cc gcc
build header stdio.h libc6-dev
build program objdump binutils
build program meson meson
build program ninja ninja-build
build program pkg-config pkgconf
build library glib-2.0 libglib2.0-dev
build library jansson libjansson-dev
build library libcurl libcurl4-openssl-dev
build library libedit libedit-dev
build library sqlite3 libsqlite3-dev
build library yaml-0.1 libyaml-dev
build library libmicrohttpd libmicrohttpd-dev
build library libsodium libsodium-dev
build library hiredis libhiredis-dev
build library libjwt libjwt-dev
build library libcrypto libssl-dev
build library zlib zlib1g-dev
build header pg_query.h libpg-query-dev
build header libstemmer.h libstemmer-dev
engines library libpq libpq-dev
engines library libmariadb libmariadb-dev
page program node nodejs
page program npm npm
page program update-ca-certificates ca-certificates
demo program update-ca-certificates ca-certificates
demo module ensurepip python3-venv
deb program dpkg-shlibdeps dpkg-dev
test program nm binutils
test program openssl openssl
test program curl curl
test program jq jq
test program zsh zsh
test program fish fish
test program groff groff-base
test program chromium chromium
test postgresql initdb postgresql-15
test program redis-server redis-server
test program mariadbd mariadb-server
test program clickhouse-server clickhouse-server
fuzz program clang clang
fuzz runtime fuzzer libclang-rt-14-dev
lint program clang-format clang-format
lint program clang-tidy clang-tidy
lint program shellcheck shellcheck
bench program chromium chromium
bench program /usr/bin/time time
'

is_present() {
    case $1 in
    program) PATH=$PATH:/usr/sbin command -v "$2" ;;
    postgresql) PATH=$PATH:/usr/lib/postgresql/15/bin command -v "$2" ;;
    header) echo "#include <$2>" | cc -E - ;;
    library) pkg-config --exists "$2" ;;
    runtime) ls "$(clang --print-runtime-dir)/libclang_rt.$2"* ;;
    module) python3 -c "import $2" ;;
    esac >/dev/null 2>&1
}

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

action=$1
shift
names=
packages=
while read -r group kind name package; do
    case " $* " in *" $group "*) ;; *) continue ;; esac
    # Other systems keep their certificates in other ways.
    if [ "$package" = ca-certificates ] && ! is_debian_12; then continue; fi
    if [ -n "$group" ] && ! is_present "$kind" "$name"; then
        names="$names $name"
        packages="$packages $package"
    fi
done <<LIST
$needs
LIST

[ -n "$names" ] || exit 0
echo "Missing:$names" >&2
if [ "$action" != install ] || ! is_debian_12; then
    echo "Install them with your package manager. On Debian: apt-get install$packages" >&2
    exit 1
fi
echo "Installing:$packages" >&2
as_root apt-get update -qq
# The tests start their own servers, so a package must not start one as a system service.
policy=/usr/sbin/policy-rc.d
if [ ! -e "$policy" ]; then
    trap 'as_root rm -f "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy"
fi
# shellcheck disable=SC2086 # a list of words
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages
# So that a build folder which went without an engine's library looks for it again.
touch -c "$(dirname "$0")/../meson.build"
