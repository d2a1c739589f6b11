#include "base/variables.h"

#include "base/dotenv.h"
#include "base/error.h"
#include "base/text.h"

void
variables_clear(Variables *variables)
{
    g_strfreev(variables->own);
    g_clear_pointer(&variables->found, g_array_unref);
}

gboolean
variables_find(const Variables *variables, const char *name, Sourced *value, GError **error)
{
    *value = (Sourced){g_environ_getenv(variables->own, name), SOURCE_USER, name};
    if (!text_is_empty(value->text) || variables->found == NULL)
        return TRUE;
    /* The last assignment wins. */
    for (guint i = variables->found->len; i-- > 0;) {
        const Assignment *entry = &g_array_index(variables->found, Assignment, i);

        if (g_ascii_strcasecmp(entry->name, name) != 0)
            continue;
        *value = (Sourced){entry->value, variables->found_source, name};
        if (assignment_check(entry, error))
            return TRUE;
        g_prefix_error(error, ".env:%u: ", entry->line);
        return FALSE;
    }
    return TRUE;
}
