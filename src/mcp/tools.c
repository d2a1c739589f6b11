/* The client is a model, so it is held to the rules for askdb's own: it sees no more than
 * model_sees allows, learns no hidden column's name, and runs nothing that needs approval. */
#include "mcp/tools.h"

#include "base/result.h"
#include "base/text.h"
#include "mcp/lookups.h"

#include <math.h>

extern const char embedded_mcp_tools[];

typedef struct {
    const char *name;
    /* Writes one object. One that fails may write it too. */
    gboolean (*run)(GString *json, const McpHost *host, const json_t *arguments, GError **error);
    gboolean gives_rows;
} Tool;

static gboolean
fail_as(GError **error, const AskdbError *problem)
{
    g_propagate_error(error, g_error_copy(problem->cause));
    return FALSE;
}

static void
drop_hidden_names(AskdbQuery *result)
{
    for (guint i = 0; i < result->warnings->len; i++) {
        Warning *warning = &g_array_index(result->warnings, Warning, i);

        if (g_str_equal(warning->code, "hidden_column")) {
            g_free(warning->message);
            warning->message = g_strdup("Hidden columns were left out.");
        }
    }
}

static gboolean
ask(GString *json, const McpHost *host, const json_t *arguments, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    g_autoptr(AskdbAnswer) answer = host->ask(host->data, member_string(arguments, "question"),
                                              member_string(arguments, "conversation"), &problem);

    if (answer == NULL)
        return fail_as(error, problem);
    for (guint i = 0; i < answer->queries->len; i++)
        drop_hidden_names(answer->queries->pdata[i]);
    answer_append_json(json, answer);
    return answer->error.cause == NULL || fail_as(error, &answer->error);
}

static gboolean
execute_sql(GString *json, const McpHost *host, const json_t *arguments, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    g_autoptr(AskdbQuery) result =
        host->run_sql(host->data, member_string(arguments, "sql"), &problem);

    if (result == NULL)
        return fail_as(error, problem);
    drop_hidden_names(result);
    if (result->truncation != NULL)
        warnings_add(result->warnings, "truncated", "%s", result->truncation);
    result_append_json(json, result);
    emit_integer_member(g_string_truncate(json, json->len - strlen("}")), "row_count",
                        (gint64)askdb_query_row_count(result));
    g_string_append_c(json, '}');
    return TRUE;
}

static const Tool TOOLS[] = {
    {"ask", ask, TRUE},
    {"execute_sql", execute_sql, TRUE},
    {"search_schema", look_up_tables},
    {"describe_table", look_up_table},
    {"list_metrics", look_up_metrics},
};

static gboolean
check_offered(const Tool *tool, const AskdbConfig *config, GError **error)
{
    if (tool->gives_rows && !config_is(config, SETTING_MODEL_SEES, "results"))
        return fail(error, ERROR_REFUSED,
                    "Give the user the SQL to run, or have them set model_sees to results.",
                    "cannot give rows to a model, since model_sees is \"%s\"",
                    config_text(config, SETTING_MODEL_SEES));
    if (tool->gives_rows && config_is(config, SETTING_APPROVE, "true"))
        return fail(error, ERROR_UNAPPROVED,
                    "Give the user the SQL to run, or have them turn the setting approve off.",
                    "a model's statements need approval, which askdb cannot ask for over MCP");
    return TRUE;
}

void
tools_emit_list(GString *json, const McpHost *host)
{
    g_autoptr(json_t) definitions = json_loads(embedded_mcp_tools, 0, NULL);

    emit_key(json, "tools");
    g_string_append_c(json, '[');
    for (size_t i = 0; i < G_N_ELEMENTS(TOOLS); i++) {
        json_t *definition = json_object_get(definitions, TOOLS[i].name);
        g_autofree char *text = NULL;

        if (!check_offered(&TOOLS[i], host->askdb->config, NULL))
            continue;
        json_object_set_new(definition, "name", json_string(TOOLS[i].name));
        json_object_set_new(definition, "annotations",
                            json_pack("{sb sb sb sb}", "readOnlyHint", TRUE, "destructiveHint",
                                      FALSE, "idempotentHint", TOOLS[i].run != ask, "openWorldHint",
                                      FALSE));
        text = dump_json(definition);
        emit_separator(json);
        g_string_append(json, text);
    }
    g_string_append_c(json, ']');
}

/* An argument is a string or a bounded integer, which may be written as 10.0. Models write null
 * for one that they leave out. */
static gboolean
check_argument(const char *name, const json_t *value, const json_t *schema, GError **error)
{
    const char *const hint = "Call it again, as its inputSchema says.";
    const gint64 most = member_integer(schema, "maximum");
    const double number = json_number_value(value);

    if (value == NULL || json_is_null(value))
        return TRUE;
    if (most > 0)
        return (number >= 1 && number <= (double)most && number == floor(number)) ||
               fail(error, ERROR_CONFIG, hint,
                    "\"%s\" must be an integer from 1 to %" G_GINT64_FORMAT, name, most);
    if (!json_is_string(value) || strlen(json_string_value(value)) != json_string_length(value))
        return fail(error, ERROR_CONFIG, hint, "\"%s\" must be a string without NUL", name);
    return g_utf8_strlen(json_string_value(value), -1) <= member_integer(schema, "maxLength") ||
           fail(error, ERROR_CONFIG, "Shorten it.",
                "\"%s\" is longer than %" G_GINT64_FORMAT " characters", name,
                member_integer(schema, "maxLength"));
}

static gboolean
check_arguments(const Tool *tool, const json_t *arguments, GError **error)
{
    g_autoptr(json_t) definitions = json_loads(embedded_mcp_tools, 0, NULL);
    const json_t *schema = json_object_get(json_object_get(definitions, tool->name), "inputSchema");
    const json_t *required = json_object_get(schema, "required");
    const char *name;
    json_t *property;

    json_object_foreach(json_object_get(schema, "properties"), name, property)
    {
        if (!check_argument(name, json_object_get(arguments, name), property, error))
            return FALSE;
    }
    for (size_t i = 0; i < json_array_size(required); i++) {
        name = json_string_value(json_array_get(required, i));
        if (text_is_blank(member_text(arguments, name)))
            return fail(error, ERROR_CONFIG, "Call it again with that argument.",
                        "\"%s\" is required", name);
    }
    return TRUE;
}

gboolean
tools_emit_result(GString *json, const McpHost *host, const char *name, const json_t *arguments)
{
    const Tool *tool = NULL;
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(TOOLS); i++)
        tool = g_str_equal(TOOLS[i].name, name) ? &TOOLS[i] : tool;
    if (tool == NULL)
        return FALSE;
    if (check_offered(tool, host->askdb->config, &cause) &&
        check_arguments(tool, arguments, &cause))
        tool->run(output, host, arguments, &cause);
    if (output->len > 0) {
        emit_key(json, "structuredContent");
        g_string_append(json, output->str);
    } else {
        error_append_json(g_string_append(output, "{\"error\":"), cause);
        g_string_append_c(output, '}');
    }
    emit_key(json, "content");
    emit_string_member(g_string_append(json, "[{\"type\":\"text\""), "text", output->str);
    g_string_append_printf(json, "}],\"isError\":%s", cause ? "true" : "false");
    return TRUE;
}
