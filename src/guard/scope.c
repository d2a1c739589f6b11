#include "guard/scope.h"

#define SYSTEM_COLUMNS "ctid xmin xmax cmin cmax tableoid"

/* What a name may mean among some sources. */
typedef struct {
    const char *hidden;  /* it may be this hidden column */
    const char *in_rows; /* a hidden column of those sources, whatever its name */
    const char *unnamed; /* one whose name is not known */
    gboolean is_plain;   /* it surely is a column that is not hidden */
    gboolean has_source;
} Meaning;

void
scope_clear(Scope *scope)
{
    g_clear_pointer(&scope->sources, g_array_unref);
    g_clear_pointer(&scope->named_queries, g_array_unref);
}

Source *
scope_source(const Scope *scope, guint index)
{
    return &g_array_index(scope->sources, Source, index);
}

static gboolean
is_called(const Source *source, const char *qualifier)
{
    return qualifier == NULL || names_may_match(source->alias, qualifier) ||
           names_may_match(source->table, qualifier);
}

static void
read_relation(const Walk *walk, const Relation *relation, const char *name, Meaning *meaning)
{
    for (guint i = 0; i < relation->outputs->len; i++) {
        const Output *output = relation_at(relation, i);

        if (output->source != NULL) {
            meaning->in_rows = output->source;
            if (output->name == NULL)
                meaning->unnamed = output->source;
            else if (name != NULL && name_mentions(name, output->name))
                meaning->hidden = output->source;
        } else if (name != NULL && output->name != NULL && !meaning->is_plain) {
            meaning->is_plain =
                (walk->rules->names_keep_case ? strcmp(name, output->name)
                                              : g_ascii_strcasecmp(name, output->name)) == 0;
        }
    }
}

/* Outer scopes are read too, even when an inner one has the name. */
static Meaning
look_up(Walk *walk, const Scope *scope, const char *qualifier, const char *name)
{
    Meaning meaning = {0};
    gboolean lacks_it = FALSE;

    for (; scope != NULL; scope = scope->outer) {
        for (guint i = 0; i < scope->sources->len; i++) {
            const Source *source = scope_source(scope, i);
            const char *earlier = meaning.in_rows;

            if (!walk_spend(walk, 4 + source->relation->outputs->len) ||
                !is_called(source, qualifier))
                continue;
            meaning.has_source = TRUE;
            if (qualifier != NULL) {
                meaning.is_plain = FALSE;
                meaning.in_rows = NULL;
            }
            read_relation(walk, source->relation, name, &meaning);
            /* Of two sources with one name, that with hidden columns decides. */
            lacks_it |= qualifier != NULL && meaning.in_rows != NULL && !meaning.is_plain;
            meaning.in_rows = meaning.in_rows ? meaning.in_rows : earlier;
            meaning.is_plain |= qualifier != NULL && !lacks_it && earlier != NULL;
        }
    }
    meaning.is_plain &= !lacks_it;
    return meaning;
}

void
scope_use_name(Walk *walk, const Scope *scope, const char *name)
{
    const Meaning meaning = look_up(walk, scope, NULL, name);

    walk_use(walk, meaning.hidden);
    if (meaning.is_plain)
        return;
    walk_use(walk, meaning.unnamed);
    /* Some engines resolve a WITH query's names where it is used, and have other names for a key.
     */
    walk_use(walk, walk->rules->has_own_tree
                       ? NULL
                       : g_hash_table_lookup(walk->suspects, name_key(name, -1).text));
    if (walk->rules->has_row_values)
        walk_use(walk, look_up(walk, scope, name, NULL).in_rows);
}

void
scope_use_plain_name(Walk *walk, const Scope *scope, const char *name)
{
    walk_use(walk, look_up(walk, scope, NULL, name).hidden);
}

static void
use_every_part(Walk *walk, const Scope *scope, const Node *fields)
{
    FOR_EACH_CHILD (field, fields) {
        if (node_string(field) != NULL)
            scope_use_name(walk, scope, node_string(field));
    }
}

/* It is a slip, or a function of the whole row. Either way it is not sent. */
static void
fail_as_unknown(Walk *walk, const char *qualifier, const char *name)
{
    g_autofree char *whole = g_strconcat(qualifier, ".", name, NULL);

    if (walk->failure != NULL)
        return;
    fail(&walk->failure, ERROR_QUERY, NULL, "column %s does not exist", whole);
    error_set_fault(&walk->failure, FAULT_UNKNOWN_COLUMN, whole);
}

void
scope_use_column(Walk *walk, const Scope *scope, const Node *fields)
{
    const char *qualifier = node_name_part(fields, 1);
    const char *name = node_name_part(fields, 0);
    const Meaning meaning =
        qualifier || !name ? look_up(walk, scope, qualifier, name) : (Meaning){0};

    if (!meaning.has_source) {
        use_every_part(walk, scope, fields);
    } else if (name == NULL || meaning.hidden != NULL) {
        walk_use(walk, name ? meaning.hidden : meaning.in_rows);
    } else if (meaning.is_plain || meaning.in_rows == NULL) {
        /* In a.b, ClickHouse may also read a part of the column a. */
        if (!walk->rules->has_own_tree)
            walk_use(walk, look_up(walk, scope, NULL, qualifier).hidden);
    } else if (!walk->rules->has_row_values) {
        use_every_part(walk, scope, fields);
    } else if (walk->trial->depth > 0 || meaning.unnamed != NULL) {
        walk_use(walk, list_has(SYSTEM_COLUMNS, name) ? NULL : meaning.in_rows);
    } else if (!list_has(SYSTEM_COLUMNS, name)) {
        fail_as_unknown(walk, qualifier, name);
    }
}

void
scope_expand_star(Walk *walk, const Scope *scope, const Node *fields, Relation *relation)
{
    const char *qualifier = node_name_part(fields, 1);
    guint matches = 0;

    relation->is_uncertain |= qualifier == NULL && scope->merges_columns;
    for (const Scope *level = scope; level != NULL; level = qualifier ? level->outer : NULL) {
        for (guint i = 0; i < level->sources->len && walk_spend(walk, 4); i++) {
            const Source *source = scope_source(level, i);

            if (qualifier ? is_called(source, qualifier) : !source->is_outside_star) {
                relation_extend(walk, relation, source->relation, TRUE);
                matches++;
            }
        }
    }
    if (qualifier != NULL && matches != 1) {
        relation->is_uncertain = TRUE;
        use_every_part(walk, scope, fields);
    }
    walk->passes_hidden |= relation_find_hidden(walk, relation) != NULL;
}
