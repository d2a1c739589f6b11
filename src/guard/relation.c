/* relation.c: the columns of a table or a query, as the lineage sees them. */
#include "guard/scope.h"

void
walk_use(Walk *walk, const char *source)
{
    if (source != NULL) {
        walk->use = source;
        walk->use_count++;
    }
}

gboolean
walk_spend(Walk *walk, guint steps)
{
    walk->steps_left -= steps;
    if (walk->steps_left < 0 && walk->failure == NULL)
        fail(&walk->failure, ERROR_REFUSED, "Simplify it, and name the columns that you need.",
             "cannot follow the hidden columns through so large a statement");
    return walk->failure == NULL;
}

Relation *
relation_new(Walk *walk)
{
    Relation *relation = g_new0(Relation, 1);

    relation->outputs = g_array_sized_new(FALSE, FALSE, sizeof(Output), 16);
    g_ptr_array_add(walk->relations, relation);
    return relation;
}

void
relation_free(void *relation)
{
    g_array_unref(((Relation *)relation)->outputs);
    g_free(relation);
}

Output *
relation_at(const Relation *relation, guint index)
{
    return &g_array_index(relation->outputs, Output, index);
}

void
relation_add(Relation *relation, const char *name, const char *source)
{
    const Output output = {name, source};

    g_array_append_val(relation->outputs, output);
}

void
relation_extend(Walk *walk, Relation *relation, const Relation *other, gboolean as_star)
{
    const guint count = other->outputs->len;

    relation->is_uncertain |= other->is_uncertain;
    if (!walk_spend(walk, relation->outputs->len + count > MAX_OUTPUTS ? G_MAXUINT : count * 4))
        return;
    for (guint i = 0; i < count; i++) {
        if (!as_star || !relation_at(other, i)->is_outside_star)
            g_array_append_vals(relation->outputs, relation_at(other, i), 1);
    }
}

void
relation_add_table(Walk *walk, Relation *relation, const Entry *entry)
{
    const GPtrArray *columns = entry->table->columns;

    relation->is_uncertain |= entry->secrets != NULL || relation->outputs->len > 0;
    for (guint i = 0; i < columns->len && walk_spend(walk, 4); i++) {
        const Column *column = columns->pdata[i];
        const Output output = {column->name, column->hidden_source, column->is_outside_star};

        g_array_append_val(relation->outputs, output);
    }
}

const char *
relation_find_hidden(Walk *walk, const Relation *relation)
{
    for (guint i = 0; i < relation->outputs->len && walk_spend(walk, 1); i++) {
        if (relation_at(relation, i)->source != NULL)
            return relation_at(relation, i)->source;
    }
    return NULL;
}

guint
relation_count_hidden(const Relation *relation)
{
    guint count = 0;

    for (guint i = 0; i < relation->outputs->len; i++)
        count += relation_at(relation, i)->source != NULL;
    return count;
}

gboolean
relation_may_have(Walk *walk, const Relation *relation, const char *name)
{
    for (guint i = 0; i < relation->outputs->len && walk_spend(walk, 4); i++) {
        const char *own = relation_at(relation, i)->name;

        if (own == NULL || name == NULL || names_may_match(own, name))
            return TRUE;
    }
    return relation->is_uncertain;
}

Relation *
relation_rename(Walk *walk, const Relation *relation, const Node *list)
{
    const char *doubt = relation->is_uncertain ? relation_find_hidden(walk, relation) : NULL;
    Relation *renamed = relation_new(walk);
    guint index = 0;

    relation_extend(walk, renamed, relation, FALSE);
    /* Any of the old names may be gone. */
    for (guint i = 0; list != NULL && relation->is_uncertain && i < renamed->outputs->len; i++) {
        if (relation_at(renamed, i)->source == NULL)
            relation_at(renamed, i)->name = NULL;
    }
    FOR_EACH_CHILD (item, list) {
        if (relation->is_uncertain || index >= renamed->outputs->len) {
            relation_add(renamed, node_string(item), doubt);
            walk_use(walk, doubt);
        } else {
            relation_at(renamed, index)->name = node_string(item);
            walk_use(walk, relation_at(renamed, index++)->source);
        }
    }
    return renamed;
}
