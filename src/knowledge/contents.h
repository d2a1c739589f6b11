/* contents.h: what a Knowledge holds, for the files that fill it and read it. */
#pragma once

#include "base/error.h"
#include "base/file.h"
#include "base/yaml_entries.h"
#include "knowledge/knowledge.h"
#include "knowledge/phrases.h"

#include <pthread.h>

#define MAX_METRICS_FILE_BYTES (16 << 20)

/* In each of these, a line of 0 means that it came from dbt. */

typedef struct {
    char *name;
    char *description; /* or NULL */
    GStrv values;      /* or NULL */
    size_t line;
} ColumnNote;

typedef struct {
    char *name;         /* with or without its schema */
    char *description;  /* or NULL */
    GPtrArray *columns; /* of ColumnNote */
    GPtrArray *keys;    /* of GStrv: each the columns that identify a row */
    size_t line;
} TableNote;

typedef struct {
    char *table;
    GStrv columns;
    char *target;
    GStrv target_columns; /* as many */
    size_t line;
} Join;

typedef struct {
    VerifiedQuery query;
    size_t sql_line;
    char *key;         /* see verified_key() */
    GHashTable *stems; /* of its question; filled when it is first needed */
} Verified;

struct Knowledge {
    char *path;     /* of the user's file, which need not exist */
    char *dbt_path; /* of the manifest, or NULL */
    GPtrArray *metrics;
    Phrases *names;      /* of arrays of Metric */
    GHashTable *by_name; /* of Metric, by its own name in lower case */
    GHashTable *lines;   /* by the address of a string or a list that the file gave */
    GPtrArray *rules;
    GPtrArray *tables; /* of TableNote; an earlier one wins */
    GPtrArray *joins;

    pthread_mutex_t lock; /* guards the two below, and the making of readings */
    GPtrArray *verified;  /* of Verified, those that were replaced included */
    GHashTable *verified_by_key;
};

/* contents.c. Each knowledge_add returns a blank part, which @knowledge owns. */
Knowledge *knowledge_new(const char *path);
Metric *knowledge_add_metric(Knowledge *knowledge, size_t line);
Reading *metric_add_reading(Metric *metric);
TableNote *knowledge_add_table(Knowledge *knowledge, const char *name, size_t line);
ColumnNote *table_note_add_column(TableNote *table, const char *name, size_t line);
Join *knowledge_add_join(Knowledge *knowledge, size_t line);
void knowledge_note_line(Knowledge *knowledge, const void *value, const Entry *entry);
/* Its name, display name and aliases. */
GPtrArray *metric_list_names(const Metric *metric);

/* knowledge.c: completes its readings, which waits until a metric is first used. */
void knowledge_prepare_metric(const Knowledge *knowledge, Metric *metric);

/* metrics_file.c: adds what @content holds, and returns its tree. An error names file and line. */
Entry *metrics_file_read(Knowledge *knowledge, const GString *content, GError **error);

/* notes_file.c: the sections "tables" and "joins". */
gboolean read_table_note(Knowledge *knowledge, const Entry *entry, GError **error);
gboolean read_join(Knowledge *knowledge, const Entry *entry, GError **error);

/* readings.c: gives a metric with a caution its readings, and every reading its marks. */
void metric_complete_readings(Metric *metric);

/* verified.c */
/* What two questions share when they are the same but for case, spacing and the closing mark. */
char *verified_key(const char *question);
/* It takes the place of one with the same question. */
Verified *knowledge_add_verified(Knowledge *knowledge, const char *name, const char *question,
                                 const char *sql);
