/* variables.h: the environment over ./.env, with where each value came from. */
#pragma once

#include "base/settings.h"

typedef struct {
    GStrv own;          /* the process's */
    GArray *found;      /* of Assignment; NULL without a .env */
    GHashTable *latest; /* the last of those for each name, in capitals */
    SettingSource found_source;
} Variables;

/* @dotenv is the text of that file. */
void variables_add_found(Variables *variables, const char *dotenv, SettingSource source);
void variables_clear(Variables *variables);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Variables, variables_clear)

typedef struct {
    const char *text; /* NULL when it is not set */
    SettingSource source;
    const char *name; /* for messages */
} Sourced;

/* An empty variable in the environment yields to .env. Fails if its line there cannot be read. */
gboolean variables_find(const Variables *variables, const char *name, Sourced *value,
                        GError **error);
