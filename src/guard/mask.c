#include "guard/mask.h"

#include "base/error.h"
#include "sql/names.h"

#define NAME_THEM "Name the columns that you need, instead of using *."

static void
masked_column_clear(void *column)
{
    g_free(((MaskedColumn *)column)->name);
}

void
mask_add(Mask *mask, guint position, const char *name, const char *source)
{
    const MaskedColumn column = {position, g_strdup(name), source};

    if (mask->columns == NULL) {
        mask->columns = g_array_new(FALSE, FALSE, sizeof column);
        g_array_set_clear_func(mask->columns, masked_column_clear);
    }
    g_array_append_val(mask->columns, column);
}

void
mask_clear(Mask *mask)
{
    g_clear_pointer(&mask->columns, g_array_unref);
}

/* A hidden value only gets this far under its own name, so the name confirms the position, or
 * stands in for it. */
static gboolean
find_column(const Mask *mask, const MaskedColumn *column, const AskdbQuery *result,
            gboolean *is_dropped)
{
    const guint width = result->columns->len;
    const gboolean has_position = mask->width == width;
    gboolean is_found = FALSE;

    for (guint i = has_position ? column->position : 0;
         i < (has_position ? column->position + 1 : width); i++) {
        if (names_may_match(column->name, askdb_query_column_name(result, i)))
            is_found = is_dropped[i] = TRUE;
    }
    return is_found;
}

gboolean
mask_apply(const Mask *mask, AskdbQuery *result, GError **error)
{
    g_autofree gboolean *is_dropped = NULL;
    g_autoptr(GString) names = NULL;
    guint count = 0;

    if (mask->columns == NULL)
        return TRUE;
    is_dropped = g_new0(gboolean, result->columns->len);
    for (guint i = 0; i < mask->columns->len; i++) {
        const MaskedColumn *column = &g_array_index(mask->columns, MaskedColumn, i);

        if (!find_column(mask, column, result, is_dropped))
            return fail(error, ERROR_REFUSED, NAME_THEM,
                        "cannot tell where hidden column \"%s\" is in the result", column->source);
    }
    names = g_string_new(NULL);
    for (guint i = 0; i < result->columns->len; i++) {
        if (is_dropped[i])
            g_string_append_printf(names, "%s%s", count++ > 0 ? ", " : "",
                                   askdb_query_column_name(result, i));
    }
    if (count == result->columns->len)
        return fail(error, ERROR_REFUSED, "Select other columns, or list these in show_columns.",
                    "cannot show a result whose columns are all hidden: %s", names->str);
    result_drop_columns(result, is_dropped);
    warnings_add(result->warnings, "hidden_column", "%s left out: %s.",
                 count == 1 ? "A hidden column was" : "Hidden columns were", names->str);
    return TRUE;
}
