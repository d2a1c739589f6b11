#!/bin/sh
# Puts the newest PostgreSQL and MySQL where tests/support/engines/base.py looks for them.
set -eu

# PostgreSQL will not run as root, and no other user can enter root's home.
if [ "$(id -u)" -eq 0 ]; then
    servers=/var/cache/askdb/servers
else
    servers=${XDG_CACHE_HOME:-$HOME/.cache}/askdb/servers
fi
install=$(dirname "$0")/conda-install.sh
[ -x "$servers/postgresql/bin/postgres" ] || "$install" "$servers/postgresql" 'postgresql 18.*'
[ -x "$servers/mysql-server/bin/mysqld" ] || "$install" "$servers/mysql-server" 'mysql-server 9.*'
