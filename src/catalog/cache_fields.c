/* A field ends with a NUL. A number is in decimal, and a text follows a mark that NULL lacks. */
#include "catalog/cache_fields.h"

#define TEXT_MARK '='

Fields
fields_reading(const GString *content)
{
    const char *start = content ? content->str : "";

    return (Fields){NULL, start, start + (content ? content->len : 0)};
}

static const char *
next_field(Fields *fields)
{
    const char *field = fields->at;
    const char *end = memchr(field, '\0', (size_t)(fields->end - field));

    fields->is_broken |= end == NULL;
    fields->at = end ? end + 1 : fields->end;
    return end ? field : "";
}

void
fields_number(Fields *fields, gint64 *number)
{
    char digits[sizeof "-9223372036854775808"] = "";

    if (fields->out == NULL) {
        *number = strtoll(next_field(fields), NULL, 10);
        return;
    }
    if (*number != 0)
        g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, *number);
    g_string_append_len(fields->out, digits, (gssize)strlen(digits) + 1);
}

void
fields_count(Fields *fields, guint *count)
{
    gint64 number = *count;

    fields_number(fields, &number);
    if (fields->out == NULL)
        *count = (guint)number;
}

void
fields_flag(Fields *fields, gboolean *flag)
{
    gint64 number = *flag;

    fields_number(fields, &number);
    if (fields->out == NULL)
        *flag = number != 0;
}

void
fields_text(Fields *fields, char **text)
{
    const char *field;

    if (fields->out != NULL) {
        if (*text != NULL)
            g_string_append(g_string_append_c(fields->out, TEXT_MARK), *text);
        g_string_append_c(fields->out, '\0');
        return;
    }
    field = next_field(fields);
    g_free(*text);
    *text = *field == TEXT_MARK ? g_strdup(field + 1) : NULL;
}

guint
fields_length(Fields *fields, guint length)
{
    fields_count(fields, &length);
    if (fields->out != NULL || length <= fields->end - fields->at)
        return length;
    fields->is_broken = TRUE;
    return 0;
}

void
fields_texts(Fields *fields, GPtrArray *texts)
{
    const guint length = fields_length(fields, texts->len);

    for (guint i = 0; i < length; i++) {
        char *text = fields->out ? texts->pdata[i] : NULL;

        fields_text(fields, &text);
        if (fields->out == NULL)
            g_ptr_array_add(texts, text ? text : g_strdup(""));
    }
}

void
fields_block(Fields *fields, char **block, guint *count)
{
    const guint length = fields_length(fields, *count);
    const char *start = fields->at;
    size_t bytes = 0;

    if (fields->out != NULL) {
        for (guint i = 0; i < length; i++)
            bytes += strlen(*block + bytes) + 1;
        g_string_append_len(fields->out, *block, (gssize)bytes);
        return;
    }
    for (guint i = 0; i < length; i++)
        next_field(fields);
    g_free(*block);
    *count = fields->is_broken ? 0 : length;
    bytes = (size_t)(fields->at - start);
    *block = *count > 0 ? memcpy(g_malloc0(bytes + 1), start, bytes) : NULL;
}
