#include "base/variables.h"

#include "base/dotenv.h"
#include "base/error.h"
#include "base/text.h"

void
variables_add_found(Variables *variables, const char *dotenv, SettingSource source)
{
    variables->found = dotenv_parse(dotenv);
    variables->latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    variables->found_source = source;
    for (guint i = 0; i < variables->found->len; i++) {
        Assignment *assignment = &g_array_index(variables->found, Assignment, i);

        g_hash_table_insert(variables->latest, g_ascii_strup(assignment->name, -1), assignment);
    }
}

void
variables_clear(Variables *variables)
{
    g_strfreev(variables->own);
    g_clear_pointer(&variables->found, g_array_unref);
    g_clear_pointer(&variables->latest, g_hash_table_unref);
}

gboolean
variables_find(const Variables *variables, const char *name, Sourced *value, GError **error)
{
    g_autofree char *key = g_ascii_strup(name, -1);
    const Assignment *found =
        variables->latest ? g_hash_table_lookup(variables->latest, key) : NULL;

    *value = (Sourced){g_environ_getenv(variables->own, name), SOURCE_USER, name};
    if (!text_is_empty(value->text) || found == NULL)
        return TRUE;
    *value = (Sourced){found->value, variables->found_source, name};
    if (assignment_check(found, error))
        return TRUE;
    g_prefix_error(error, ".env:%u: ", found->line);
    return FALSE;
}
