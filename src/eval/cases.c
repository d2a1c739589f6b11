/* cases.c: make cases of records, under the names that askdb and the public sets give their
 * fields. Whatever would spoil a run is refused here, before a model is asked. */
#include "eval/cases.h"

#include "agent/agent.h"
#include "base/text.h"
#include "base/typed.h"
#include "eval/defog.h"
#include "query/executor.h"

#define MAX_TAGS 100
#define MAX_LABEL_BYTES 2000
#define MAX_SHOWN_CHARACTERS 60
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ID_KEYS "id", "question_id"
#define DATABASE_KEYS "db_id", "db_name", "database_id", "database"
#define TAG_KEYS "difficulty", "query_category"

static const char *const KINDS[] = {"simple",     "metric",  "multistep", "clarify",
                                    "no_clarify", "decline", NULL};

const char *
case_kind_name(CaseKind kind)
{
    return KINDS[kind];
}

static void
case_free(Case *subject)
{
    g_free(subject->id);
    g_free(subject->database);
    g_free(subject->question);
    g_ptr_array_unref(subject->golds);
    g_ptr_array_unref(subject->metrics);
    g_ptr_array_unref(subject->tags);
    json_decref(subject->result);
    g_free(subject);
}

void
dialogue_free(Dialogue *dialogue)
{
    g_free(dialogue->id);
    g_ptr_array_unref(dialogue->turns);
    g_free(dialogue);
}

char *
field_key(const char *written)
{
    return g_strdelimit(typed_trim(g_ascii_strdown(written, -1)), " -", '_');
}

/* A key that is written as askdb writes it wins. */
static json_t *
fold_keys(const json_t *record)
{
    json_t *folded = json_object();
    const char *written;
    json_t *value;

    json_object_foreach((json_t *)record, written, value)
    {
        g_autofree char *key = field_key(written);

        if (g_str_equal(key, written) || json_object_get(record, key) == NULL)
            json_object_set(folded, key, value);
    }
    return folded;
}

static const json_t *
find_field(const json_t *record, const char *const *names)
{
    for (; *names != NULL; names++) {
        const json_t *value = json_object_get(record, *names);

        if (value != NULL && !json_is_null(value) &&
            !(json_is_string(value) && text_is_blank(json_string_value(value))))
            return value;
    }
    return NULL;
}

static char *
copy_text(const json_t *record, const char *const *names)
{
    const char *text = json_string_value(find_field(record, names));

    return text ? typed_trim(g_strdup(text)) : NULL;
}

/* @value is a list of texts, or one text. */
static void
add_texts(GPtrArray *texts, const json_t *value)
{
    for (size_t i = 0; i < MAX(json_array_size(value), 1); i++) {
        const char *text =
            json_string_value(json_is_array(value) ? json_array_get(value, i) : value);

        if (!text_is_blank(text))
            g_ptr_array_add(texts, typed_trim(g_strdup(text)));
    }
}

/* One text holds them all, as a spreadsheet's cell does. */
static void
add_names(GPtrArray *names, const json_t *value)
{
    if (json_is_string(value))
        typed_split(json_string_value(value), names);
    else
        add_texts(names, value);
}

/* An empty item of a list counts too, since it takes time to pass over. */
static size_t
measure_texts(const json_t *value)
{
    size_t bytes = json_string_length(value);

    for (size_t i = 0; i < json_array_size(value); i++)
        bytes += MAX(json_string_length(json_array_get(value, i)), 1);
    return bytes;
}

/* Each turn gets a copy of its dialogue's, so a small file could otherwise fill the memory. */
static gboolean
check_labels(const json_t *record, GError **error)
{
    size_t bytes = 0;

    for (const char *const *name =
             NAMES(ID_KEYS, DATABASE_KEYS, TAG_KEYS, "tags", "expected_metrics");
         *name != NULL; name++)
        bytes += measure_texts(json_object_get(record, *name));
    return bytes <= MAX_LABEL_BYTES ||
           fail(error, ERROR_CONFIG, "Shorten them, and put prose under \"notes\".",
                "the id, database, tags and metrics of this case have more than %d bytes",
                MAX_LABEL_BYTES);
}

static gboolean
read_kind(Case *subject, const json_t *record, GError **error)
{
    g_autofree char *written = copy_text(record, NAMES("kind"));
    g_autofree char *shown = written ? text_clip_line(written, MAX_SHOWN_CHARACTERS) : NULL;

    for (CaseKind kind = 0; written != NULL && KINDS[kind] != NULL; kind++) {
        if (name_distance(shown, KINDS[kind]) == 0) {
            subject->kind = kind;
            return TRUE;
        }
    }
    return written == NULL ||
           fail(error, ERROR_CONFIG,
                "The kinds are simple, metric, multistep, clarify, no_clarify and decline.",
                "unknown kind \"%s\"", shown);
}

static gboolean
read_golds(Suite *suite, Case *subject, const json_t *record, GError **error)
{
    const json_t *gold = find_field(record, NAMES("expected_sql", "gold_sql", "query", "sql"));
    const char *category = member_string(record, "query_category");
    const char *text = json_string_value(gold);

    if (measure_texts(gold) > MAX_SQL_BYTES)
        return fail(error, ERROR_CONFIG, "Shorten it.",
                    "the gold SQL of this case is longer than %d bytes", MAX_SQL_BYTES);
    if (category == NULL || text == NULL)
        add_texts(subject->golds, gold);
    else if (defog_is_apology(text))
        subject->kind = CASE_DECLINE;
    else if (!defog_expand_choices(text, subject->golds, MAX_GOLDS, &suite->expansion_room, error))
        return FALSE;
    if (subject->golds->len > MAX_GOLDS)
        return fail(error, ERROR_CONFIG, "Keep fewer.", "this case has more than %d gold queries",
                    MAX_GOLDS);
    if (subject->kind == CASE_CLARIFY || subject->kind == CASE_DECLINE)
        g_ptr_array_set_size(subject->golds, 0);
    else if (subject->golds->len == 0 && subject->kind != CASE_NO_CLARIFY &&
             (subject->kind != CASE_METRIC || subject->metrics->len == 0))
        return fail(error, ERROR_CONFIG,
                    "Give the right query as expected_sql (or gold_sql), or make its kind clarify "
                    "or decline.",
                    "this case has no gold query");
    return TRUE;
}

static gboolean
read_question(const Suite *suite, Case *subject, const json_t *record, GError **error)
{
    g_autofree char *question = copy_text(record, NAMES("question", "utterance"));
    /* Beside an unanswerable question, Defog's instructions say to SELECT an apology. */
    g_autofree char *evidence = suite->omits_evidence || subject->kind == CASE_DECLINE
                                    ? NULL
                                    : copy_text(record, NAMES("evidence", "instructions"));

    if (question == NULL)
        return fail(error, ERROR_CONFIG, "Add it as text, under \"question\".",
                    "this case has no question");
    subject->asks_for_order =
        g_str_equal(member_text(record, "query_category"), "order_by") ||
        g_regex_match_simple("\\b(order|sort|arrange)\\b", question, G_REGEX_CASELESS, 0);
    subject->question = g_strconcat(question, evidence ? "\nHint: " : NULL, evidence, NULL);
    return strlen(subject->question) <= MAX_QUESTION_BYTES ||
           fail(error, ERROR_CONFIG, "Shorten it.", "the question is longer than %d bytes",
                MAX_QUESTION_BYTES);
}

/* It becomes part of a path or a URL. */
static gboolean
read_database(Case *subject, const json_t *record, const json_t *turn, GError **error)
{
    const char *name = subject->database = copy_text(record, NAMES(DATABASE_KEYS));
    g_autofree char *of_turn = copy_text(turn, NAMES(DATABASE_KEYS));

    if (name != NULL && of_turn != NULL && !g_str_equal(name, of_turn))
        return fail(error, ERROR_CONFIG, "Make it a case of its own.",
                    "a turn cannot be about another database than its case");
    return name == NULL || (strpbrk(name, "/\\?") == NULL && *name != '.') ||
           fail(error, ERROR_CONFIG, "Give its name alone, and its folder with --db-dir.",
                "the database's name is a path");
}

static gboolean
add_turn(Suite *suite, Dialogue *dialogue, const json_t *record, const json_t *turn, size_t line,
         GError **error)
{
    Case *subject = g_new(Case, 1);
    const json_t *id = find_field(record, NAMES(ID_KEYS));

    *subject = (Case){
        .id = turn == record ? g_strdup(dialogue->id)
                             : g_strdup_printf("%s.%u", dialogue->id, dialogue->turns->len + 1),
        .has_number_id = !json_is_string(id) && turn == record && !strchr(dialogue->id, '#'),
        .line = line,
        .golds = g_ptr_array_new_with_free_func(g_free),
        .metrics = g_ptr_array_new_with_free_func(g_free),
        .tags = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(dialogue->turns, subject);
    if (++suite->case_count > MAX_CASES)
        return fail(error, ERROR_CONFIG, "Split the file.", "there are more than %d cases",
                    MAX_CASES);
    add_names(subject->metrics, json_object_get(turn, "expected_metrics"));
    add_names(subject->tags, json_object_get(record, "tags"));
    add_texts(subject->tags, find_field(record, NAMES(TAG_KEYS)));
    if (turn != record)
        add_names(subject->tags, json_object_get(turn, "tags"));
    if (subject->tags->len > MAX_TAGS)
        return fail(error, ERROR_CONFIG, "Keep fewer.", "this case has more than %d tags",
                    MAX_TAGS);
    if (turn != record)
        g_ptr_array_add(subject->tags,
                        g_strdup(dialogue->turns->len > 1 ? "follow-up" : "opening"));
    return read_database(subject, record, turn, error) && read_kind(subject, turn, error) &&
           read_golds(suite, subject, turn, error) && read_question(suite, subject, turn, error);
}

/* Without an id of its own, a case has its place in the file, from 1. */
static gboolean
name_dialogue(Suite *suite, Dialogue *dialogue, const json_t *record, size_t line, GError **error)
{
    const json_t *given = find_field(record, NAMES(ID_KEYS));
    g_autofree char *id = json_is_string(given) ? typed_trim(g_strdup(json_string_value(given)))
                                                : g_strdup_printf("%" JSON_INTEGER_FORMAT,
                                                                  given ? json_integer_value(given)
                                                                        : suite->dialogues->len);
    const size_t *first = g_hash_table_lookup(suite->lines, id);
    g_autofree char *shown = text_clip_line(id, MAX_SHOWN_CHARACTERS);

    if (given != NULL && !json_is_string(given) && !json_is_integer(given))
        return fail(error, ERROR_CONFIG, "Put it in quotes.",
                    "an id must be text or a whole number");
    /* BIRD repeats some of its own. */
    if (first != NULL && json_object_get(record, "question_id") == NULL)
        return fail(error, ERROR_CONFIG, "Give each case an id of its own.",
                    "id \"%s\" is used twice, first on line %zu", shown, *first);
    dialogue->id = first ? g_strdup_printf("%s#%u", id, suite->dialogues->len) : g_strdup(id);
    g_hash_table_insert(suite->lines, g_strdup(dialogue->id), g_memdup2(&line, sizeof line));
    return TRUE;
}

static gboolean
add_dialogue(Suite *suite, const json_t *record, size_t line, GError **error)
{
    const json_t *turns = find_field(record, NAMES("turns", "interaction"));
    Dialogue *dialogue = g_new0(Dialogue, 1);

    dialogue->turns = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    g_ptr_array_add(suite->dialogues, dialogue);
    if (!check_labels(record, error) || !name_dialogue(suite, dialogue, record, line, error))
        return FALSE;
    if (turns == NULL)
        return add_turn(suite, dialogue, record, record, line, error);
    if (json_array_size(turns) == 0 || json_array_size(turns) > MAX_TURNS)
        return fail(error, ERROR_CONFIG, "List its questions there, each with its gold query.",
                    "\"turns\" must be a list of 1 to %d cases", MAX_TURNS);
    for (size_t i = 0; i < json_array_size(turns); i++) {
        g_autoptr(json_t) turn = fold_keys(json_array_get(turns, i));

        if (!check_labels(turn, error) || !add_turn(suite, dialogue, record, turn, line, error)) {
            g_prefix_error(error, "turn %zu: ", i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean
suite_add(Suite *suite, const json_t *record, size_t line, GError **error)
{
    g_autoptr(json_t) folded = fold_keys(record);

    if (!json_is_object(record))
        fail(error, ERROR_CONFIG, "Write it as in {\"question\": \"…\", \"gold_sql\": \"…\"}.",
             "a case must be an object");
    else if (add_dialogue(suite, folded, line, error))
        return TRUE;
    g_prefix_error(error, "%zu: ", line);
    return FALSE;
}

json_t *
case_describe(const Case *subject)
{
    json_t *id = subject->has_number_id ? json_integer(g_ascii_strtoll(subject->id, NULL, 10))
                                        : json_string(subject->id);
    json_t *golds = texts_to_json(subject->golds);
    json_t *described = json_pack(
        "{so sn sn sn ss? ss so ss sO?}", "id", id, "passed", "outcome", "reason", "db_id",
        subject->database, "kind", KINDS[subject->kind], "tags", texts_to_json(subject->tags),
        "question", subject->question, "gold_sql", json_array_get(golds, 0));

    json_array_remove(golds, 0);
    json_object_set_new(described, "other_gold_sql", golds);
    json_object_set_new(described, "expected_metrics", texts_to_json(subject->metrics));
    return described;
}
