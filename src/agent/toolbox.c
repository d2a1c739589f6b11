#include "agent/toolbox.h"

#include "agent/prompts.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/text.h"

#define MAX_NAME_BYTES 64
/* Beside the catalog tools. */
#define MAX_TOOLS 100

static const char *const LOOKUPS[] = {TOOL_SEARCH_SCHEMA,      TOOL_EXPLORE_SCHEMA,
                                      TOOL_CHECK_TABLE_EXISTS, TOOL_GET_SAMPLE_ROWS,
                                      TOOL_GET_COLUMN_STATS,   NULL};

typedef struct {
    AskdbToolHandler handler; /* NULL for askdb's own */
    void *user_data;
} Handler;

struct Toolbox {
    json_t *definitions;
    Handler handlers[MAX_TOOLS + G_N_ELEMENTS(LOOKUPS)]; /* in the same order */
    size_t lookup_count;
    size_t bytes;
};

struct AskdbToolCall {
    const json_t *arguments;
    const char *arguments_text;
    char *reply;
    gboolean has_failed;
};

void
toolbox_free(Toolbox *toolbox)
{
    json_decref(toolbox->definitions);
    g_free(toolbox);
}

size_t
toolbox_bytes(const Toolbox *toolbox)
{
    return toolbox->bytes;
}

const json_t *
toolbox_definitions(const Toolbox *toolbox)
{
    return toolbox->definitions;
}

static const json_t *
find(const Toolbox *toolbox, const char *name, size_t *index)
{
    for (*index = 0; *index < json_array_size(toolbox->definitions); ++*index) {
        const json_t *definition = json_array_get(toolbox->definitions, *index);

        if (g_str_equal(member_string(definition, "name"), name))
            return definition;
    }
    return NULL;
}

gboolean
toolbox_is_lookup(const Toolbox *toolbox, const char *name)
{
    size_t index = 0;

    return g_strv_contains(LOOKUPS, name) && find(toolbox, name, &index) != NULL &&
           toolbox->handlers[index].handler == NULL;
}

static void
remove_lookup(Toolbox *toolbox, const char *name)
{
    size_t index = 0;

    if (!toolbox_is_lookup(toolbox, name))
        return;
    find(toolbox, name, &index);
    json_array_remove(toolbox->definitions, index);
    memmove(&toolbox->handlers[index], &toolbox->handlers[index + 1],
            (json_array_size(toolbox->definitions) - index) * sizeof(Handler));
    toolbox->lookup_count--;
}

Toolbox *
toolbox_new(const AskdbConfig *config)
{
    Toolbox *toolbox = g_new0(Toolbox, 1);

    toolbox->definitions = json_loads(embedded_tools, 0, NULL);
    toolbox->lookup_count = G_N_ELEMENTS(LOOKUPS) - 1;
    if (!config_is(config, SETTING_MODEL_SEES, "results")) {
        remove_lookup(toolbox, TOOL_GET_SAMPLE_ROWS);
        remove_lookup(toolbox, TOOL_GET_COLUMN_STATS);
    }
    toolbox->bytes = json_dumpb(toolbox->definitions, NULL, 0, JSON_COMPACT);
    return toolbox;
}

gboolean
toolbox_add(Toolbox *toolbox, const char *name, const char *description, const char *parameters,
            AskdbToolHandler handler, void *user_data, GError **error)
{
    const size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-");
    g_autoptr(json_t) schema =
        json_loads(parameters ? parameters : "{\"type\":\"object\",\"properties\":{}}", 0, NULL);
    size_t index = 0;

    if (length == 0 || length > MAX_NAME_BYTES || name[length] != '\0')
        return fail(error, ERROR_CONFIG, "Use up to 64 letters, digits, \"_\" and \"-\".",
                    "cannot name a tool \"%s\"", name);
    if (find(toolbox, name, &index) != NULL && !toolbox_is_lookup(toolbox, name))
        return fail(error, ERROR_CONFIG, "Choose another name.", "tool \"%s\" exists already",
                    name);
    if (json_array_size(toolbox->definitions) == MAX_TOOLS + toolbox->lookup_count)
        return fail(error, ERROR_CONFIG, "Add fewer.", "cannot offer more than %d tools",
                    MAX_TOOLS);
    if (g_strcmp0(member_string(schema, "type"), "object") != 0)
        return fail(error, ERROR_CONFIG, "Give a JSON Schema whose \"type\" is \"object\".",
                    "the parameters of tool \"%s\" do not describe an object", name);
    if (handler == NULL || description == NULL || !g_utf8_validate(description, -1, NULL))
        return fail(error, ERROR_CONFIG, "Give both.",
                    "tool \"%s\" lacks a handler, or a description in UTF-8", name);
    remove_lookup(toolbox, name);
    toolbox->handlers[json_array_size(toolbox->definitions)] = (Handler){handler, user_data};
    json_array_append_new(toolbox->definitions, json_pack("{ss ss sO}", "name", name, "description",
                                                          description, "parameters", schema));
    toolbox->bytes = json_dumpb(toolbox->definitions, NULL, 0, JSON_COMPACT);
    return TRUE;
}

static gboolean
fail_unknown(const Toolbox *toolbox, const char *name, GError **error)
{
    g_autofree char *shown = text_clip_line(name, MAX_NAME_BYTES);
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(toolbox->definitions); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               member_string(json_array_get(toolbox->definitions, i), "name"));
    fail(error, ERROR_MODEL_SLIP, NULL, "unknown tool \"%s\"", shown);
    error_set_hint(error, "The tools are %s.", names->str);
    return FALSE;
}

gboolean
toolbox_check_call(const Toolbox *toolbox, const char *name, const json_t *arguments,
                   GError **error)
{
    size_t index = 0;
    const json_t *schema = json_object_get(find(toolbox, name, &index), "parameters");
    const json_t *required = json_object_get(schema, "required");
    const char *missing = NULL;
    g_autofree char *expected = NULL;

    if (schema == NULL)
        return fail_unknown(toolbox, name, error);
    for (size_t i = 0; i < json_array_size(required) && missing == NULL; i++) {
        const char *key = json_string_value(json_array_get(required, i));
        const json_t *value = json_object_get(arguments, key);

        /* What askdb's own tools require is text. */
        if (toolbox->handlers[index].handler ? value == NULL
                                             : text_is_blank(json_string_value(value)))
            missing = key;
    }
    if (!json_is_object(arguments))
        fail(error, ERROR_MODEL_SLIP, NULL, "the arguments of %s are not a valid JSON object",
             name);
    else if (missing != NULL)
        fail(error, ERROR_MODEL_SLIP, NULL, "argument \"%s\" of %s is missing or invalid", missing,
             name);
    else
        return TRUE;
    expected = dump_json(schema);
    error_set_hint(error, "Call it with arguments that match %s.", expected);
    return FALSE;
}

char *
toolbox_run(const Toolbox *toolbox, const char *name, const json_t *arguments, GError **error)
{
    g_autofree char *arguments_text = dump_json(arguments);
    AskdbToolCall call = {arguments, arguments_text};
    size_t index = 0;

    find(toolbox, name, &index);
    toolbox->handlers[index].handler(&call, toolbox->handlers[index].user_data);
    if (call.reply != NULL && !call.has_failed)
        return call.reply;
    fail(error, ERROR_FAILED, "Try other arguments, or another way.", "tool \"%s\" failed: %s",
         name, call.reply ? call.reply : "it gave no reply");
    g_free(call.reply);
    return NULL;
}

const char *
askdb_tool_call_arguments(const AskdbToolCall *call)
{
    return call->arguments_text;
}

const char *
askdb_tool_call_string(const AskdbToolCall *call, const char *name)
{
    return member_string(call->arguments, name);
}

void
askdb_tool_call_reply(AskdbToolCall *call, const char *text)
{
    g_free(call->reply);
    call->reply = g_utf8_make_valid(text ? text : "", -1);
    call->has_failed = FALSE;
}

void
askdb_tool_call_fail(AskdbToolCall *call, const char *message)
{
    askdb_tool_call_reply(call, message);
    call->has_failed = TRUE;
}
