#include "server/validate.h"

#include "base/text.h"

/* Parsed JSON can take a hundred times its size, and anyone may call a route that is open. */
#define MAX_OPEN_BODY_BYTES 16000
#define MAX_CONTAINERS 100000
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    Request *request;
    const json_t *document;
    const char *place;
} Check;

static const json_t *
resolve(const Check *check, const json_t *schema)
{
    g_auto(GStrv) steps =
        member_string(schema, "$ref") ? g_strsplit(member_string(schema, "$ref"), "/", -1) : NULL;

    for (size_t i = 0; steps != NULL && steps[i] != NULL; i++)
        schema = i == 0 ? check->document : json_object_get(schema, steps[i]);
    return schema;
}

static gboolean
is_of_type(const json_t *value, const json_t *type)
{
    static const char *const NAMES[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};

    for (size_t i = 0; i < MAX(json_array_size(type), 1); i++) {
        const char *name = json_string_value(json_is_array(type) ? json_array_get(type, i) : type);

        if (name == NULL || g_str_equal(name, NAMES[json_typeof(value)]) ||
            (json_is_integer(value) && g_str_equal(name, "number")))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_listed(const json_t *value, const json_t *choices)
{
    for (size_t i = 0; i < json_array_size(choices); i++) {
        if (json_equal(value, json_array_get(choices, i)))
            return TRUE;
    }
    return choices == NULL;
}

static gboolean
is_required(const char *name, const json_t *required)
{
    g_autoptr(json_t) value = json_string(name);

    return required != NULL && is_listed(value, required);
}

static gboolean
is_past(double amount, const json_t *schema, const char *keyword, int direction)
{
    const json_t *bound = json_object_get(schema, keyword);

    return bound != NULL && (amount - json_number_value(bound)) * direction > 0;
}

/* It never quotes the value, which may be a password. */
static char *
find_complaint(const json_t *value, const json_t *schema)
{
    const json_t *type = json_object_get(schema, "type");
    const char *text = json_string_value(value);
    g_autofree char *choices = NULL;

    if (!is_of_type(value, type))
        return g_strdup_printf(
            "must be of type %s",
            json_string_value(json_is_array(type) ? json_array_get(type, 0) : type));
    if (!is_listed(value, json_object_get(schema, "enum")))
        return g_strdup_printf("must be one of %s",
                               choices = dump_json(json_object_get(schema, "enum")));
    if (text != NULL && member_integer(schema, "minLength") > 0 && text_is_blank(text))
        return g_strdup("must not be empty");
    if (text != NULL && is_past((double)g_utf8_strlen(text, -1), schema, "maxLength", 1))
        return g_strdup_printf("is longer than %" G_GINT64_FORMAT " characters",
                               member_integer(schema, "maxLength"));
    if (is_past((double)json_array_size(value), schema, "maxItems", 1))
        return g_strdup_printf("has more than %" G_GINT64_FORMAT " items",
                               member_integer(schema, "maxItems"));
    if (json_is_number(value) && is_past(json_number_value(value), schema, "minimum", -1))
        return g_strdup_printf("must be at least %" G_GINT64_FORMAT,
                               member_integer(schema, "minimum"));
    if (json_is_number(value) && is_past(json_number_value(value), schema, "maximum", 1))
        return g_strdup_printf("must be at most %" G_GINT64_FORMAT,
                               member_integer(schema, "maximum"));
    return NULL;
}

/* As deep as the schema, which is ours, and no deeper. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
check_value(const Check *check, json_t *value, const json_t *given, const char *field)
{
    const json_t *schema = resolve(check, given);
    const json_t *required = json_is_object(value) ? json_object_get(schema, "required") : NULL;
    const json_t *items = json_object_get(schema, "items");
    g_autofree char *complaint = find_complaint(value, schema);
    const char *name;
    json_t *member;

    if (complaint != NULL)
        return respond_invalid(check->request, check->place, field, complaint);
    for (size_t i = 0; i < json_array_size(required); i++) {
        name = json_string_value(json_array_get(required, i));
        if (json_object_get(value, name) == NULL)
            return respond_invalid(check->request, check->place, name, "is required");
    }
    json_object_foreach(json_object_get(schema, "properties"), name, member)
    {
        /* Generated clients write null for a field that they leave out. */
        if (json_is_null(json_object_get(value, name)) && !is_required(name, required))
            json_object_del(value, name);
        if (json_object_get(value, name) != NULL &&
            !check_value(check, json_object_get(value, name), member, name))
            return FALSE;
    }
    for (size_t i = 0; items != NULL && i < json_array_size(value); i++) {
        if (!check_value(check, json_array_get(value, i), items, field))
            return FALSE;
    }
    return TRUE;
}

/* Drops those that the operation does not declare, so that none stands in for a field of the body.
 */
static gboolean
check_parameters(Check *check, const json_t *declared)
{
    g_autoptr(json_t) given = g_steal_pointer(&check->request->parameters);

    check->request->parameters = json_object();
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const json_t *parameter = resolve(check, json_array_get(declared, i));
        const json_t *schema = json_object_get(parameter, "schema");
        const char *name = member_text(parameter, "name");
        json_t *text = json_object_get(given, name);
        g_autoptr(json_t) typed = text == NULL || g_str_equal(member_text(schema, "type"), "string")
                                      ? NULL
                                      : json_loads(json_string_value(text), JSON_DECODE_ANY, NULL);

        check->place = member_text(parameter, "in");
        if (g_str_equal(check->place, "header"))
            continue;
        if (text == NULL && json_is_true(json_object_get(parameter, "required")))
            return respond_invalid(check->request, check->place, name, "is required");
        if (text != NULL && !check_value(check, typed ? typed : text, schema, name))
            return FALSE;
        json_object_set(check->request->parameters, name, text);
    }
    return TRUE;
}

/* Jansson's own message quotes the body, which may hold a password. */
static const char *
name_flaw(const json_error_t *problem)
{
    switch (json_error_code(problem)) {
    case json_error_invalid_utf8:
        return "is not UTF-8";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "has \\u0000 in a string";
    case json_error_numeric_overflow:
        return "has a number that is too large, unless it is sent as a string";
    case json_error_stack_overflow:
        return "is nested too deeply";
    default:
        return "is not JSON";
    }
}

static size_t
count_containers(const GString *json)
{
    gboolean is_in_string = FALSE;
    size_t count = 0;

    for (size_t i = 0; i < json->len; i++) {
        is_in_string ^= json->str[i] == '"';
        count += !is_in_string && (json->str[i] == '{' || json->str[i] == '[');
        i += json->str[i] == '\\';
    }
    return count;
}

static gboolean
check_size(Request *request)
{
    if (request->user == NULL && request->body->len > MAX_OPEN_BODY_BYTES)
        return respond_problem(request, HTTP_TOO_LARGE, "too_large",
                               "Send only the route's fields.", "the body is larger than %d bytes",
                               MAX_OPEN_BODY_BYTES);
    return count_containers(request->body) <= MAX_CONTAINERS ||
           respond_problem(request, HTTP_TOO_LARGE, "too_large", "Send less.",
                           "the body has more than %d objects and lists", MAX_CONTAINERS);
}

gboolean
validate_request(Request *request, const json_t *document, const json_t *operation)
{
    const json_t *body = json_object_get(operation, "requestBody");
    const json_t *schema = json_object_get(
        json_object_get(json_object_get(body, "content"), "application/json"), "schema");
    Check check = {request, document};
    g_autofree char *complaint = NULL;
    json_error_t problem = {0};

    if (!check_parameters(&check, json_object_get(operation, "parameters")) || !check_size(request))
        return FALSE;
    if (g_str_has_prefix(request->body->str, BYTE_ORDER_MARK))
        g_string_erase(request->body, 0, strlen(BYTE_ORDER_MARK));
    if (schema == NULL || json_is_true(json_object_get(operation, "x-raw-body")))
        return TRUE;
    check.place = "body";
    request->json = request->body->len == 0 ? json_object()
                                            : json_loadb(request->body->str, request->body->len,
                                                         JSON_DECODE_ANY, &problem);
    if (request->json != NULL)
        return check_value(&check, request->json, schema, NULL);
    complaint = g_strdup_printf("%s, at line %d, column %d", name_flaw(&problem), problem.line,
                                problem.column);
    return respond_invalid(request, "body", NULL, complaint);
}
