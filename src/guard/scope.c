#include "guard/scope.h"

#define SYSTEM_COLUMNS "ctid xmin xmax cmin cmax tableoid"

/* What a name may mean among some sources. */
typedef struct {
    const char *hidden;  /* it may be this hidden column */
    const char *in_rows; /* a hidden column of those sources, whatever its name */
    const char *unnamed; /* one whose name is not known */
    gboolean is_plain;   /* it surely is a column that is not hidden */
    gboolean has_source;
    gboolean is_open;         /* one of them has columns whose names are not known */
    gboolean passed_nameless; /* a function without an alias, which the qualifier may name */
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
is_called(const Walk *walk, const Source *source, const char *qualifier)
{
    if (qualifier == NULL)
        return TRUE;
    if (walk->rules->has_own_tree)
        return g_strcmp0(source->alias ? source->alias : source->table, qualifier) == 0;
    return names_may_match(source->alias, qualifier) || names_may_match(source->table, qualifier);
}

static void
read_relation(const Walk *walk, const Relation *relation, const char *name, Meaning *meaning)
{
    for (guint i = 0; i < relation->outputs->len; i++) {
        const Output *output = relation_at(relation, i);

        meaning->is_open |= output->name == NULL || relation->is_uncertain;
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

/* Of several sources with one name, those with hidden columns decide whether it is plain. */
static void
read_namesake(const Walk *walk, const Relation *relation, const char *name, Meaning *meaning)
{
    Meaning own = {0};

    read_relation(walk, relation, name, &own);
    if (own.in_rows != NULL) {
        meaning->is_plain = own.is_plain && (meaning->is_plain || meaning->in_rows == NULL);
        meaning->in_rows = own.in_rows;
    } else if (meaning->in_rows == NULL) {
        meaning->is_plain = own.is_plain && (meaning->is_plain || !meaning->has_source);
    }
    meaning->hidden = own.hidden ? own.hidden : meaning->hidden;
    meaning->unnamed = own.unnamed ? own.unnamed : meaning->unnamed;
    meaning->is_open |= own.is_open;
    meaning->has_source = TRUE;
}

static void
read_sources(Walk *walk, const Scope *scope, const char *qualifier, const char *name,
             Meaning *meaning)
{
    for (guint i = scope->first_visible; i < scope->sources->len; i++) {
        const Source *source = scope_source(scope, i);

        if (!walk_spend(walk, 4 + source->relation->outputs->len))
            return;
        if (qualifier == NULL) {
            read_relation(walk, source->relation, name, meaning);
            meaning->has_source = TRUE;
        } else if (is_called(walk, source, qualifier)) {
            read_namesake(walk, source->relation, name, meaning);
        }
    }
}

static gboolean
has_nameless_source(const Scope *scope)
{
    for (guint i = scope->first_visible; i < scope->sources->len; i++) {
        if (scope_source(scope, i)->alias == NULL && scope_source(scope, i)->table == NULL)
            return TRUE;
    }
    return FALSE;
}

/* With @takes_nearest, an inner scope that has the name shuts out the outer ones. */
static Meaning
search(Walk *walk, const Scope *scope, const char *qualifier, const char *name,
       gboolean takes_nearest)
{
    Meaning meaning = {0};

    for (; scope != NULL; scope = scope->outer) {
        read_sources(walk, scope, qualifier, name, &meaning);
        if (takes_nearest && (qualifier ? meaning.has_source : meaning.is_plain))
            break;
        meaning.passed_nameless |= !walk_spend(walk, 1) || has_nameless_source(scope);
    }
    return meaning;
}

/* A schema before the table passes over any alias. */
static gboolean
is_nearest_meant(const Walk *walk, const Node *fields)
{
    return walk->rules->has_own_tree && node_count(fields) <= 2;
}

static Meaning
look_up(Walk *walk, const Scope *scope, const char *qualifier, const char *name)
{
    return search(walk, scope, qualifier, name, walk->rules->has_own_tree);
}

gboolean
scope_use_column_name(Walk *walk, const Scope *scope, const char *name)
{
    const Meaning meaning = look_up(walk, scope, NULL, name);

    walk_use(walk, meaning.hidden);
    if (meaning.is_plain)
        return TRUE;
    walk_use(walk, meaning.unnamed);
    /* Some engines resolve a WITH query's names where it is used, and have aliases for a key. */
    if (!walk->rules->has_own_tree)
        walk_use(walk, g_hash_table_lookup(walk->suspects, name_key(name, -1).text));
    return FALSE;
}

void
scope_use_name(Walk *walk, const Scope *scope, const char *name)
{
    if (!scope_use_column_name(walk, scope, name) && walk->rules->has_row_values)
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
        qualifier || !name ? search(walk, scope, qualifier, name, is_nearest_meant(walk, fields))
                           : (Meaning){0};
    const gboolean is_unknown = !meaning.is_plain && meaning.in_rows != NULL;

    if (walk->sure_columns != NULL && meaning.is_plain && !meaning.passed_nameless)
        g_hash_table_add(walk->sure_columns, (Node *)fields);
    if (meaning.has_source && (name == NULL || meaning.hidden != NULL)) {
        walk_use(walk, name ? meaning.hidden : meaning.in_rows);
    } else if (!meaning.has_source || (is_unknown && !walk->rules->has_row_values)) {
        use_every_part(walk, scope, fields);
    } else if (!walk->rules->has_own_tree) {
        /* In a.b, ClickHouse may also read a part of the column a. */
        walk_use(walk, look_up(walk, scope, NULL, qualifier).hidden);
    } else if (is_unknown && !list_has(SYSTEM_COLUMNS, name)) {
        if (walk->trial->depth > 0 || meaning.is_open)
            walk_use(walk, meaning.in_rows);
        else
            fail_as_unknown(walk, qualifier, name);
    }
}

void
scope_expand_star(Walk *walk, const Scope *scope, const Node *fields, Relation *relation)
{
    const char *qualifier = node_name_part(fields, 1);
    const gboolean takes_nearest = is_nearest_meant(walk, fields);
    guint matches = 0;

    relation->is_uncertain |= qualifier == NULL && scope->merges_columns;
    for (const Scope *level = scope; level != NULL && !(takes_nearest && matches > 0);
         level = qualifier ? level->outer : NULL) {
        for (guint i = level->first_visible; i < level->sources->len && walk_spend(walk, 4); i++) {
            const Source *source = scope_source(level, i);

            if (qualifier ? is_called(walk, source, qualifier) : !source->is_outside_star) {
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
