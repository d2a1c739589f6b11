#include "llm/wire.h"

gboolean
member_is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(member_string(object, key), text) == 0;
}

gint64
member_count(const json_t *object, const char *key)
{
    return CLAMP(member_integer(object, key), 0, G_MAXINT32);
}

const char *
tool_call_name(const ToolCall *call)
{
    return *call->name != '\0' ? call->name : "unnamed";
}

json_t *
tool_call_arguments_object(const ToolCall *call)
{
    g_autoptr(json_t) arguments = json_loads(call->arguments->str, 0, NULL);

    return json_is_object(arguments) ? g_steal_pointer(&arguments) : json_object();
}

const char *
tool_call_arguments_text(const ToolCall *call)
{
    g_autoptr(json_t) arguments = tool_call_arguments_object(call);

    return json_object_size(arguments) > 0 ? call->arguments->str : "{}";
}

json_t *
write_long_text(const GString *text)
{
    return g_utf8_validate(text->str, -1, NULL) ? json_string_nocheck(text->str) : NULL;
}

json_t *
write_function_tools(const json_t *tools)
{
    json_t *written = json_array();

    for (size_t i = 0; i < json_array_size(tools); i++)
        json_array_append_new(written, json_pack("{ss sO}", "type", "function", "function",
                                                 json_array_get(tools, i)));
    return written;
}

json_t *
turns_extend(json_t *turns, const char *role, const char *key, gboolean may_join)
{
    json_t *turn = json_array_get(turns, json_array_size(turns) - 1);

    if (!may_join || !member_is(turn, "role", role)) {
        turn = json_pack("{ss s[]}", "role", role, key);
        json_array_append_new(turns, turn);
    }
    return json_object_get(turn, key);
}
