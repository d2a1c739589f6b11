#include "eval/choice.h"

#include "base/error.h"

typedef gboolean (*Test)(const Dialogue *dialogue, const Case *subject, const char *name);

typedef struct {
    Dialogue *dialogue;
    char *lot;
} Ticket;

static gboolean
is_in_database(const Dialogue *dialogue G_GNUC_UNUSED, const Case *subject, const char *name)
{
    return g_strcmp0(subject->database, name) == 0;
}

static gboolean
goes_by(const Dialogue *dialogue, const Case *subject, const char *name)
{
    return g_str_equal(dialogue->id, name) || g_str_equal(subject->id, name) ||
           g_str_equal(case_kind_name(subject->kind), name) ||
           g_ptr_array_find_with_equal_func(subject->tags, name, g_str_equal, NULL);
}

/* A name that fits no case is a slip, which would quietly shrink the run. */
static gboolean
keep_named(const Suite *suite, const char *list, Test test, const char *noun, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    g_autofree gboolean *is_named = g_new0(gboolean, suite->dialogues->len);

    for (char **name = names; *name != NULL; name++) {
        gboolean is_found = *g_strstrip(*name) == '\0';

        for (guint i = 0; i < suite->dialogues->len; i++) {
            const Dialogue *dialogue = suite->dialogues->pdata[i];

            for (guint turn = 0; turn < dialogue->turns->len; turn++) {
                if (test(dialogue, dialogue->turns->pdata[turn], *name))
                    is_found = is_named[i] = TRUE;
            }
        }
        if (!is_found)
            return fail(error, ERROR_CONFIG, "Check its spelling, and part names with commas.",
                        "no case of \"%s\" has the %s \"%s\"", suite->path, noun, *name);
    }
    for (guint i = 0; list != NULL && i < suite->dialogues->len; i++)
        ((Dialogue *)suite->dialogues->pdata[i])->is_chosen &= is_named[i];
    return TRUE;
}

static int
compare_tickets(const void *first, const void *second)
{
    return strcmp(((const Ticket *)first)->lot, ((const Ticket *)second)->lot);
}

/* A dialogue's lot depends on the seed and its id alone. So a larger sample holds a smaller one, on
 * any machine and in any release. */
static void
keep_sample(const Suite *suite, size_t size, size_t seed)
{
    g_autoptr(GArray) tickets = g_array_new(FALSE, FALSE, sizeof(Ticket));

    for (guint i = 0; i < suite->dialogues->len; i++) {
        Dialogue *dialogue = suite->dialogues->pdata[i];
        g_autofree char *text = g_strdup_printf("%zu:%s", seed, dialogue->id);

        if (dialogue->is_chosen)
            g_array_append_vals(
                tickets,
                &(Ticket){dialogue, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1)}, 1);
    }
    g_array_sort(tickets, compare_tickets);
    for (guint i = 0; i < tickets->len; i++) {
        g_array_index(tickets, Ticket, i).dialogue->is_chosen = i < size;
        g_free(g_array_index(tickets, Ticket, i).lot);
    }
}

gboolean
suite_choose(Suite *suite, const EvalOptions *options, GError **error)
{
    for (guint i = 0; i < suite->dialogues->len; i++)
        ((Dialogue *)suite->dialogues->pdata[i])->is_chosen = TRUE;
    if (!keep_named(suite, options->databases, is_in_database, "database", error) ||
        !keep_named(suite, options->only, goes_by, "id, kind or tag", error))
        return FALSE;
    if (options->sample > 0)
        keep_sample(suite, options->sample, options->seed);
    for (guint i = 0; i < suite->dialogues->len; i++) {
        const Dialogue *dialogue = suite->dialogues->pdata[i];

        if (dialogue->is_chosen)
            g_ptr_array_extend(suite->cases, dialogue->turns, NULL, NULL);
    }
    return suite->cases->len > 0 || fail(error, ERROR_CONFIG, "Loosen --databases or --only.",
                                         "no case of \"%s\" is left", suite->path);
}
