/* mend.c: correct a statement, and hold it against a question. The parts are these two. */
#include "agent/agent.h"
#include "fit/fit.h"
#include "fuzz.h"
#include "sql/statement.h"

static Askdb *shop;
static Schema *schema;

static void
prepare(void)
{
    shop = open_shop("demo");
    schema = executor_sampled_schema(shop->executor, &(Caller){0}, NULL);
}

/* What came out is no more harmful than what went in. */
static void
check_mending(const Dialect *dialect, const char *sql, const Mending *mending)
{
    assert_text(mending->sql);
    g_assert_true(sql_changes_data(dialect, sql) || !sql_changes_data(dialect, mending->sql));
    g_assert_true(strcasestr(sql, "mail") != NULL || strstr(mending->sql, "email") == NULL);
    for (guint i = 0; i < mending->corrections->len; i++) {
        assert_text(g_array_index(mending->corrections, Correction, i).written);
        assert_text(g_array_index(mending->corrections, Correction, i).meant);
    }
}

static void
check_fit(const Dialect *dialect, const char *sql, const char *question)
{
    g_autoptr(GArray) values = values_match(schema, question);
    g_autoptr(Fit) fit = fit_new(&(FitSubject){schema, dialect, question, "", values, TRUE, TRUE});
    g_autofree char *links = fit_describe_links(fit, strlen(question) % 2 == 0);
    g_autoptr(GArray) misfits = fit_check(fit, sql);
    g_autoptr(Mending) shaped = mending_new(sql);

    assert_text(links);
    g_assert_true(links == NULL || strstr(links, "@example") == NULL);
    for (guint i = 0; i < misfits->len; i++) {
        assert_text(g_array_index(misfits, Misfit, i).finding);
        assert_text(g_array_index(misfits, Misfit, i).advice);
    }
    fit_shape(fit, shaped);
    check_mending(dialect, sql, shaped);
}

static void
mend(const char *text)
{
    const Dialect *dialect = dialect_at(seed_of(text, strlen(text)) % DIALECT_COUNT);
    g_autofree char *sql = input_part(text, 0);
    g_autofree char *question = input_part(text, 1);
    g_autoptr(Mending) mending = mend_statement(schema, dialect, sql);

    if (mending != NULL)
        check_mending(dialect, sql, mending);
    if (strlen(question) <= MAX_QUESTION_BYTES)
        check_fit(dialect, mending ? mending->sql : sql, question);
}

const Target MEND_TARGET = {"mend", mend, .prepare = prepare};
