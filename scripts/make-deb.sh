#!/bin/sh
# Usage: make-deb.sh BUILD OUTPUT
# Packs a finished build folder as a Debian package in the folder OUTPUT, and prints its path.
# The build folder keeps its own prefix, and nothing needs root.
set -eu
umask 022

build=${1:?usage: make-deb.sh BUILD OUTPUT}
output=${2:?usage: make-deb.sh BUILD OUTPUT}
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/askdb
usr=$root/usr

meson install -C "$build" --no-rebuild --quiet --destdir "$work/installed" >&2
program=$(find "$work/installed" -type f -path '*/bin/askdb')
mkdir -p "$root/DEBIAN"
mv "${program%/bin/askdb}" "$usr"
library=$(find "$usr" -type f -name 'libaskdb.so.*')
description=$(find "$usr" -name askdb.pc)
version=$(sed -n 's/^Version: //p' "$description")
architecture=$(dpkg --print-architecture)

# Debian's own places and forms.
sed -i 's|^prefix=.*|prefix=/usr|' "$description"
mv "$usr/share/zsh/site-functions" "$usr/share/zsh/vendor-completions"
gzip -9n "$usr/share/man/man1/askdb.1"
install -D -m 644 "$source/LICENSE" "$usr/share/doc/askdb/copyright"
strip --strip-unneeded "$usr/bin/askdb" "$library"
chmod 644 "$library"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo "libaskdb ${version%%.*} askdb (>= $version)" >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)

# The template adds what no symbol shows: the chat loads libedit when it starts.
: >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O "$usr/bin/askdb" "$library")
maintainer="${DEBFULLNAME:-The askdb authors} <${DEBEMAIL:-askdb@localhost}>"
VERSION=$version ARCHITECTURE=$architecture MAINTAINER=$maintainer \
    SIZE=$(du -sk --apparent-size "$usr" | cut -f 1) LIBRARIES=${libraries#shlibs:Depends=} \
    perl -pe 's/@([A-Z]+)@/$ENV{$1}/g' "$source/packaging/deb/control" >"$root/DEBIAN/control"

package=$output/askdb_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "$package"
