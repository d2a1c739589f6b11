/* settings_database.h: make the `db` setting from parts that other tools keep apart.
 *
 * A file in the working directory may be someone else's. So a host that it names, other than
 * this machine, is never sent what the user's own environment holds. No error here quotes a
 * value, since any of them may be a misplaced password. */
#pragma once

#include "base/variables.h"

typedef struct {
    Sourced type;
    Sourced path; /* for SQLite; the rest is for servers */
    Sourced host;
    Sourced port;
    Sourced user;
    Sourced password;
    Sourced database;
    gboolean is_secure; /* for ClickHouse */
} DatabaseParts;

gboolean database_set_from_parts(AskdbConfig *config, const DatabaseParts *parts, GError **error);
/* From DB_TYPE and the variables that go with it, if `db` has no value yet. */
gboolean database_fill_from_variables(AskdbConfig *config, const Variables *variables,
                                      GError **error);
/* Whether @setting may use ${NAME}, and has no value yet. */
gboolean database_takes_template(const AskdbConfig *config, Setting setting);
/* Sets `db` or `store` to @template, with each ${NAME} replaced. */
gboolean database_set_from_template(AskdbConfig *config, Setting setting, const char *template,
                                    SettingSource source, const Variables *variables,
                                    GError **error);
/* For the passwords that the engines' client libraries take from the environment themselves. */
gboolean database_check_client_password(const AskdbConfig *config, const Variables *variables,
                                        GError **error);
