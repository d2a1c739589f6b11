/* cache.h: the files in which a database's schema and profiles outlast the process.
 *
 * The cache only saves time, so nothing here fails: a file that cannot be trusted is missing, and
 * one that cannot be written is not. A file is replaced in one step, so processes need no lock. */
#pragma once

#include <glib.h>

#define CACHED_SCHEMA "schema"
#define CACHED_PROFILES "profiles"

/* @identity names the database and the account. NULL if the file is missing or damaged, is of
 * another version, or is not the user's alone. */
GString *catalog_cache_read(const char *identity, const char *kind);
void catalog_cache_write(const char *identity, const char *kind, const GString *content);
void catalog_cache_remove(const char *identity, const char *kind);
/* Removes the files that were last written a month ago, whose databases may be long gone. */
void catalog_cache_prune(void);
