/* edits.c: change parts of a statement's text, and leave the rest as it was written. */
#include "catalog/layout.h"
#include "mend/mender.h"

typedef struct {
    const char *start;
    const char *end;
    const char *text;
} Edit;

Draft
draft_read(const Schema *schema, const Dialect *dialect, const char *sql, guint max_tokens)
{
    Tokens *tokens = tokens_read(dialect, sql, NULL);
    Tree *tree = tokens && tokens->count <= max_tokens ? tree_parse(tokens, NULL) : NULL;

    return (Draft){tokens, tree, tree ? outline_new(tree, schema) : NULL};
}

void
draft_clear(Draft *draft)
{
    g_clear_pointer(&draft->outline, outline_free);
    g_clear_pointer(&draft->tree, tree_free);
    g_clear_pointer(&draft->tokens, tokens_free);
}

GArray *
edit_list_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Edit));
}

void
mender_replace(Mender *mender, Span span, const char *text)
{
    g_array_append_vals(mender->edits, &(Edit){span.first->start, span.last->end, text}, 1);
}

void
mender_insert(Mender *mender, const char *at, const char *text)
{
    g_array_append_vals(mender->edits, &(Edit){at, at, text}, 1);
}

void
mender_remove(Mender *mender, Span span)
{
    g_array_append_vals(mender->edits, &(Edit){span.first[-1].end, span.last->end, ""}, 1);
}

gboolean
mender_remove_condition(Mender *mender, const Expr *test)
{
    const Span span = test->span;

    if (test->clause != CLAUSE_WHERE || span.first == NULL)
        return FALSE;
    if (test == test->block->where || token_is_word(span.first[-1], "AND"))
        mender_remove(mender, (Span){span.first - 1, span.last});
    else if (token_is_word(span.last[1], "AND"))
        g_array_append_vals(mender->edits, &(Edit){span.first->start, span.last[2].start, ""}, 1);
    else
        return FALSE;
    return TRUE;
}

void
mender_correct(Mender *mender, Span whole, Span part, const char *text)
{
    mender_replace(mender, part, text);
    mender_note(mender, text_of_span(mender, whole),
                outline_printf(mender->outline, "%.*s%s%.*s",
                               (int)(part.first->start - whole.first->start), whole.first->start,
                               text, (int)(whole.last->end - part.last->end), part.last->end));
}

static int
compare_edits(const void *first, const void *second)
{
    const Edit *one = first;
    const Edit *other = second;

    return (one->start > other->start) - (one->start < other->start);
}

char *
mender_apply(const Mender *mender)
{
    const char *copied = mender->outline->tokens->sql;
    GString *sql = g_string_new(NULL);

    g_array_sort(mender->edits, compare_edits);
    FOR_EACH_ITEM (const Edit, edit, mender->edits) {
        if (edit->start < copied)
            continue;
        g_string_append(g_string_append_len(sql, copied, edit->start - copied), edit->text);
        copied = edit->end;
    }
    return g_string_free(g_string_append(sql, copied), FALSE);
}

void
mender_note(Mender *mender, const char *written, const char *meant)
{
    GArray *corrections = mender->mending->corrections;

    FOR_EACH_ITEM (const Correction, earlier, corrections) {
        if (g_strcmp0(earlier->written, written) == 0 && g_str_equal(earlier->meant, meant))
            return;
    }
    g_array_append_vals(corrections, &(Correction){g_strdup(written), g_strdup(meant)}, 1);
}

const char *
text_of_span(Mender *mender, Span span)
{
    return outline_printf(mender->outline, "%.*s", (int)(span.last->end - span.first->start),
                          span.first->start);
}

const char *
text_of_column(Mender *mender, const Input *input, const char *column)
{
    GString *text = g_string_new(NULL);

    if (input->naming != NULL)
        g_string_printf(text, "%s.", text_of_span(mender, (Span){input->naming, input->naming}));
    sql_append_name(text, mender->outline->tokens->dialect, column);
    return outline_keep(mender->outline, g_string_free(text, FALSE));
}

const char *
text_of_table(Mender *mender, const Table *table)
{
    GString *text = g_string_new(NULL);

    append_table_name(text, mender->outline->tokens->dialect, table);
    return outline_keep(mender->outline, g_string_free(text, FALSE));
}

const char *
text_of_string(Mender *mender, const char *value)
{
    GString *text = g_string_new(NULL);

    sql_append_string(text, mender->outline->tokens->dialect, value);
    return outline_keep(mender->outline, g_string_free(text, FALSE));
}
