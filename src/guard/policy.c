#include "guard/policy.h"

#include "catalog/hidden.h"

#define FIRST_LIST SETTING_HIDE_COLUMNS
#define LAST_LIST SETTING_ALLOW_FUNCTIONS

struct Policy {
    gboolean hides_secrets;
    gboolean hides_personal;
    char **lists[SETTING_COUNT]; /* case-folded */
};

Policy *
policy_new(const AskdbConfig *config)
{
    Policy *policy = g_new0(Policy, 1);

    policy->hides_secrets = !config_is(config, SETTING_HIDE_PRESET, "none");
    policy->hides_personal = config_is(config, SETTING_HIDE_PRESET, "strict");
    for (Setting setting = FIRST_LIST; setting <= LAST_LIST; setting++) {
        policy->lists[setting] = config_list(config, setting);
        for (char **rule = policy->lists[setting]; *rule != NULL; rule++) {
            g_autofree char *written = *rule;
            /* People quote names as their engine does. */
            g_auto(GStrv) pieces = g_strsplit_set(written, "\"`[]", -1);
            g_autofree char *bare = g_strjoinv("", pieces);

            *rule = g_utf8_casefold(bare, -1);
        }
    }
    return policy;
}

void
policy_free(Policy *policy)
{
    for (Setting setting = FIRST_LIST; setting <= LAST_LIST; setting++)
        g_strfreev(policy->lists[setting]);
    g_free(policy);
}

/* @parts run from the schema inward, and a rule may leave out the first ones. */
static gboolean
matches(const char *const *rules, const char *const *parts)
{
    for (; *rules != NULL && *parts != NULL; parts++) {
        g_autofree char *name = g_strjoinv(".", (char **)parts);
        g_autofree char *folded = g_utf8_casefold(name, -1);

        for (const char *const *rule = rules; *rule != NULL; rule++) {
            /* A star stays within one part: *mail* names no table. */
            if ((parts[1] == NULL || strchr(*rule, '.') != NULL) &&
                g_pattern_match_simple(*rule, folded))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
is_listed(const Policy *policy, Setting list, const char *first, const char *second,
          const char *third)
{
    return matches((const char *const *)policy->lists[list],
                   (const char *[]){first, second, third, NULL});
}

gboolean
policy_exempts(const Policy *policy, const Table *table, const Column *column)
{
    return is_listed(policy, SETTING_SHOW_COLUMNS, table->schema, table->name, column->name);
}

gboolean
policy_hides(const Policy *policy, const Table *table, const Column *column)
{
    return (policy->hides_secrets && column_is_secret(table->name, column->name)) ||
           (policy->hides_personal && name_is_personal(column->name)) ||
           is_listed(policy, SETTING_HIDE_COLUMNS, table->schema, table->name, column->name);
}

Standing
policy_standing(const Policy *policy, const Table *table)
{
    if (is_listed(policy, SETTING_DENY_TABLES, table->schema, table->name, NULL) ||
        is_listed(policy, SETTING_DENY_SCHEMAS, table->schema, NULL, NULL))
        return STANDING_DENIED;
    if (policy->lists[SETTING_ALLOW_TABLES][0] == NULL &&
        policy->lists[SETTING_ALLOW_SCHEMAS][0] == NULL)
        return STANDING_ALLOWED;
    return is_listed(policy, SETTING_ALLOW_TABLES, table->schema, table->name, NULL) ||
                   is_listed(policy, SETTING_ALLOW_SCHEMAS, table->schema, NULL, NULL)
               ? STANDING_ALLOWED
               : STANDING_UNLISTED;
}

gboolean
policy_names_schema(const Policy *policy, const char *schema)
{
    for (char **rule = policy->lists[SETTING_ALLOW_TABLES]; *rule != NULL; rule++) {
        g_autofree char *qualifier = g_strndup(*rule, strcspn(*rule, "."));

        if (strchr(*rule, '.') != NULL && *qualifier != '*' &&
            matches((const char *[]){qualifier, NULL}, (const char *[]){schema, NULL}))
            return TRUE;
    }
    return is_listed(policy, SETTING_ALLOW_SCHEMAS, schema, NULL, NULL);
}

gboolean
policy_allows_function(const Policy *policy, const char *schema, const char *name)
{
    return is_listed(policy, SETTING_ALLOW_FUNCTIONS, schema ? schema : "", name, NULL);
}

static gboolean
rule_matches_any(const char *rule, Setting list, const GPtrArray *tables)
{
    const gboolean is_about_columns = list == SETTING_HIDE_COLUMNS || list == SETTING_SHOW_COLUMNS;
    const gboolean is_about_schemas = list == SETTING_ALLOW_SCHEMAS || list == SETTING_DENY_SCHEMAS;
    const char *const rules[] = {rule, NULL};

    for (guint i = 0; i < tables->len; i++) {
        const Table *table = tables->pdata[i];
        const char *parts[] = {table->schema, is_about_schemas ? NULL : table->name, NULL, NULL};

        for (guint j = 0; j < (is_about_columns ? table->columns->len : 1); j++) {
            parts[2] = is_about_columns ? ((Column *)table->columns->pdata[j])->name : NULL;
            if (matches(rules, parts))
                return TRUE;
        }
    }
    return FALSE;
}

GPtrArray *
policy_find_idle_rules(const Policy *policy, const Schema *schema)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);

    for (Setting list = FIRST_LIST; list < SETTING_ALLOW_FUNCTIONS; list++) {
        for (char **rule = policy->lists[list]; *rule != NULL; rule++) {
            g_autofree char *qualifier = g_strndup(*rule, strcspn(*rule, "."));

            if (!rule_matches_any(*rule, list, schema->tables) &&
                !rule_matches_any(*rule, list, schema->unlisted) &&
                !g_ptr_array_find_with_equal_func(schema->unread, qualifier, g_str_equal, NULL))
                g_ptr_array_add(sentences, g_strdup_printf("\"%s\" in %s matches nothing.", *rule,
                                                           setting_name(list)));
        }
    }
    return sentences;
}
