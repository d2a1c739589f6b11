/* knowledge.h: what the user has written down about the business: metrics, verified queries,
 * standing rules, descriptions and joins. Any thread. What it returns lives as long as it does. */
#pragma once

#include "base/settings.h"
#include "db/schema.h"

#define DEFAULT_METRICS_PATH "metrics.yaml"

/* One meaning of a metric. */
typedef struct {
    char *label; /* one line, offered as an option; it also identifies a remembered choice */
    char *definition;
    char *sql_hint; /* or NULL */
    GStrv cues;     /* the user's words by which a question names it */
    GStrv marks;    /* what sets its own wording apart from its rivals'; see marks.h */
} Reading;

typedef struct {
    char *name;
    char *display_name; /* or NULL */
    GStrv aliases;
    char *definition;
    char *caution;  /* or NULL */
    char *sql_hint; /* or NULL */
    GStrv tables;
    GPtrArray *readings; /* of Reading: none, or two or more when there is a choice to make */
    size_t line;         /* 0 for one from dbt */
} Metric;

typedef struct {
    char *name;
    char *question;
    char *sql;
    size_t line;
} VerifiedQuery;

typedef struct Knowledge Knowledge;

/* Reads the files that the settings name. With none, it is empty. */
Knowledge *knowledge_load(const AskdbConfig *config, GError **error);
void knowledge_free(Knowledge *knowledge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Knowledge, knowledge_free)

/* Adds descriptions, keys, joins and enums to @schema, before anything else reads it. */
void knowledge_annotate(const Knowledge *knowledge, Schema *schema);
/* Sentences for every prompt; NULL ends them. */
const char *const *knowledge_rules(const Knowledge *knowledge);

/* The metrics that @question names, in its order. */
GPtrArray *knowledge_match_metrics(const Knowledge *knowledge, const char *question);
const Metric *knowledge_find_metric(const Knowledge *knowledge, const char *name);
/* The readings that @text names: none, one, or several when it compares them. */
GPtrArray *metric_match_readings(const Metric *metric, const char *text);

/* The one whose question is @question, but for case, spacing and the closing mark; or NULL. */
const VerifiedQuery *knowledge_find_verified(Knowledge *knowledge, const char *question);
/* Up to @limit whose questions are near it, nearest first. */
GPtrArray *knowledge_find_examples(Knowledge *knowledge, const char *question, guint limit);
/* Adds copies of the first @limit verified questions to @questions. */
void knowledge_list_questions(Knowledge *knowledge, guint limit, GPtrArray *questions);
/* Adds one to the user's file, which is made if need be, and to @knowledge. Returns the path. */
const char *knowledge_save_verified(Knowledge *knowledge, const char *question, const char *sql,
                                    GError **error);
