#include "knowledge/contents.h"

static void
reading_free(void *item)
{
    Reading *reading = item;

    g_free(reading->label);
    g_free(reading->definition);
    g_free(reading->sql_hint);
    g_strfreev(reading->cues);
    g_strfreev(reading->marks);
    g_free(reading);
}

static void
metric_free(void *item)
{
    Metric *metric = item;

    g_free(metric->name);
    g_free(metric->display_name);
    g_strfreev(metric->aliases);
    g_free(metric->definition);
    g_free(metric->caution);
    g_free(metric->sql_hint);
    g_strfreev(metric->tables);
    g_ptr_array_unref(metric->readings);
    g_free(metric);
}

static void
column_note_free(void *item)
{
    ColumnNote *column = item;

    g_free(column->name);
    g_free(column->description);
    g_strfreev(column->values);
    g_free(column);
}

static void
table_note_free(void *item)
{
    TableNote *table = item;

    g_free(table->name);
    g_free(table->description);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->keys);
    g_free(table);
}

static void
join_free(void *item)
{
    Join *join = item;

    g_free(join->table);
    g_strfreev(join->columns);
    g_free(join->target);
    g_strfreev(join->target_columns);
    g_free(join);
}

static void
verified_free(void *item)
{
    Verified *verified = item;

    g_free(verified->query.name);
    g_free(verified->query.question);
    g_free(verified->query.sql);
    g_free(verified->key);
    g_clear_pointer(&verified->stems, g_hash_table_unref);
    g_free(verified);
}

Knowledge *
knowledge_new(const char *path)
{
    Knowledge *knowledge = g_new0(Knowledge, 1);

    knowledge->path = g_strdup(path);
    knowledge->metrics = g_ptr_array_new_with_free_func(metric_free);
    knowledge->names = phrases_new((GDestroyNotify)g_ptr_array_unref);
    knowledge->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    knowledge->lines = g_hash_table_new(NULL, NULL);
    knowledge->rules = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    knowledge->tables = g_ptr_array_new_with_free_func(table_note_free);
    knowledge->joins = g_ptr_array_new_with_free_func(join_free);
    pthread_mutex_init(&knowledge->lock, NULL);
    knowledge->verified = g_ptr_array_new_with_free_func(verified_free);
    knowledge->verified_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    return knowledge;
}

void
knowledge_free(Knowledge *knowledge)
{
    if (knowledge == NULL)
        return;
    g_free(knowledge->path);
    g_free(knowledge->dbt_path);
    g_ptr_array_unref(knowledge->metrics);
    phrases_free(knowledge->names);
    g_hash_table_unref(knowledge->by_name);
    g_hash_table_unref(knowledge->lines);
    g_ptr_array_unref(knowledge->rules);
    g_ptr_array_unref(knowledge->tables);
    g_ptr_array_unref(knowledge->joins);
    pthread_mutex_destroy(&knowledge->lock);
    g_hash_table_unref(knowledge->verified_by_key);
    g_ptr_array_unref(knowledge->verified);
    g_free(knowledge);
}

Metric *
knowledge_add_metric(Knowledge *knowledge, size_t line)
{
    Metric *metric = g_new0(Metric, 1);

    metric->readings = g_ptr_array_new_with_free_func(reading_free);
    metric->line = line;
    g_ptr_array_add(knowledge->metrics, metric);
    return metric;
}

Reading *
metric_add_reading(Metric *metric)
{
    Reading *reading = g_new0(Reading, 1);

    g_ptr_array_add(metric->readings, reading);
    return reading;
}

TableNote *
knowledge_add_table(Knowledge *knowledge, const char *name, size_t line)
{
    TableNote *table = g_new0(TableNote, 1);

    table->name = g_strdup(name);
    table->columns = g_ptr_array_new_with_free_func(column_note_free);
    table->keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    table->line = line;
    g_ptr_array_add(knowledge->tables, table);
    return table;
}

ColumnNote *
table_note_add_column(TableNote *table, const char *name, size_t line)
{
    ColumnNote *column = g_new0(ColumnNote, 1);

    column->name = g_strdup(name);
    column->line = line;
    g_ptr_array_add(table->columns, column);
    return column;
}

Join *
knowledge_add_join(Knowledge *knowledge, size_t line)
{
    Join *join = g_new0(Join, 1);

    join->line = line;
    g_ptr_array_add(knowledge->joins, join);
    return join;
}

void
knowledge_note_line(Knowledge *knowledge, const void *value, const Entry *entry)
{
    if (value != NULL && entry != NULL)
        g_hash_table_insert(knowledge->lines, (void *)value, GSIZE_TO_POINTER(entry->line));
}

GPtrArray *
metric_list_names(const Metric *metric)
{
    GPtrArray *names = g_ptr_array_new();

    g_ptr_array_add(names, metric->name);
    if (metric->display_name != NULL)
        g_ptr_array_add(names, metric->display_name);
    for (char **alias = metric->aliases; *alias != NULL; alias++)
        g_ptr_array_add(names, *alias);
    return names;
}
