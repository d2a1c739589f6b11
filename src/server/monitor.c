#include "server/monitor.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static const char *const BUCKETS[] = {"0.01", "0.1", "1", "5", "15", "60", "+Inf"};

struct Monitor {
    int audit_file;
    pthread_mutex_t lock;
    json_t *counters; /* values by labels, by name */
    gint64 buckets[G_N_ELEMENTS(BUCKETS)];
    double seconds;
};

Monitor *
monitor_new(const Server *server, GError **error)
{
    const char *path = config_text(server->config, SETTING_AUDIT_LOG);
    const int file =
        path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : dup(STDERR_FILENO);
    Monitor *monitor;

    if (file < 0) {
        fail(error, ERROR_CONFIG, "Give audit_log a file in a folder that askdb can write to.",
             "could not open the audit log: %s", g_strerror(errno));
        return NULL;
    }
    monitor = g_new(Monitor, 1);
    *monitor = (Monitor){file, PTHREAD_MUTEX_INITIALIZER, json_object()};
    return monitor;
}

void
monitor_free(Monitor *monitor)
{
    close(monitor->audit_file);
    json_decref(monitor->counters);
    pthread_mutex_destroy(&monitor->lock);
    g_free(monitor);
}

static void
count(Monitor *monitor, const char *name, const char *labels, gint64 amount)
{
    json_t *series;

    pthread_mutex_lock(&monitor->lock);
    if (json_object_get(monitor->counters, name) == NULL)
        json_object_set_new(monitor->counters, name, json_object());
    series = json_object_get(monitor->counters, name);
    json_object_set_new(series, labels, json_integer(member_integer(series, labels) + amount));
    pthread_mutex_unlock(&monitor->lock);
}

/* In one write, so that the lines of several threads do not mix. */
static void
write_line(Monitor *monitor, int file, const char *event, json_t *fields)
{
    g_autofree char *now = store_now();
    g_autoptr(GString) line = g_string_new("{");
    const char *name;
    json_t *value;

    emit_string_member(line, "time", now);
    emit_string_member(line, "event", event);
    json_object_foreach(fields, name, value)
    {
        if (json_is_integer(value))
            emit_integer_member(line, name, json_integer_value(value));
        else
            emit_string_member(line, name, json_string_value(value));
    }
    json_decref(fields);
    g_string_append(line, "}\n");
    if (write(file, line->str, line->len) != (ssize_t)line->len)
        count(monitor, "askdb_lost_log_lines_total", "", 1);
}

void
monitor_log(Monitor *monitor, const char *event, json_t *fields)
{
    write_line(monitor, STDERR_FILENO, event, fields);
}

void
monitor_log_request(const Request *request)
{
    Monitor *monitor = request->server->monitor;
    const gint64 elapsed = g_get_monotonic_time() - request->start;
    const double seconds = (double)elapsed / G_TIME_SPAN_SECOND;
    g_autofree char *labels = g_strdup_printf(
        "route=\"%s\",status=\"%d\"", request->route ? request->route : "", request->status);

    count(monitor, "askdb_requests_total", labels, 1);
    pthread_mutex_lock(&monitor->lock);
    monitor->seconds += seconds;
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKETS); i++)
        monitor->buckets[i] += seconds <= g_ascii_strtod(BUCKETS[i], NULL);
    pthread_mutex_unlock(&monitor->lock);
    monitor_log(monitor, "request",
                json_pack("{ss ss ss? si sI ss? ss}", "request_id", request->id, "method",
                          request->method, "route", request->route, "status", request->status, "ms",
                          elapsed / G_TIME_SPAN_MILLISECOND, "user", request->user, "peer",
                          request->peer));
}

/* Without the key "sql", so that a reader who picks lines by it sees each statement once. */
void
monitor_audit_start(const Request *request, const char *database, const char *sql)
{
    Monitor *monitor = request->server->monitor;

    write_line(monitor, monitor->audit_file, "sql_started",
               json_pack("{ss ss ss ss}", "request_id", request->id, "user", request->user,
                         "database", database, "statement", sql));
}

void
monitor_audit(const Request *request, const char *database, const char *sql, const char *outcome)
{
    Monitor *monitor = request->server->monitor;
    g_autofree char *labels = g_strdup_printf("outcome=\"%s\"", outcome);

    count(monitor, "askdb_statements_total", labels, 1);
    write_line(monitor, monitor->audit_file, "sql",
               json_pack("{ss ss ss ss ss}", "request_id", request->id, "user", request->user,
                         "database", database, "sql", sql, "outcome", outcome));
}

void
monitor_count_answer(Monitor *monitor, const AskdbAnswer *answer)
{
    g_autofree char *labels = g_strdup_printf("status=\"%s\"", answer_status_name(answer));

    count(monitor, "askdb_questions_total", labels, 1);
    count(monitor, "askdb_model_calls_total", "", answer->model_calls);
    count(monitor, "askdb_tokens_total", "kind=\"input\"", answer->usage.input_tokens);
    count(monitor, "askdb_tokens_total", "kind=\"cached\"", answer->usage.cached_tokens);
    count(monitor, "askdb_tokens_total", "kind=\"output\"", answer->usage.output_tokens);
}

static void
append_counter(GString *text, const char *name, json_t *series)
{
    const char *labels;
    json_t *value;

    g_string_append_printf(text, "# TYPE %s counter\n", name);
    json_object_foreach(series, labels, value) g_string_append_printf(
        text, "%s{%s} %" JSON_INTEGER_FORMAT "\n", name, labels, json_integer_value(value));
}

char *
monitor_write_metrics(Monitor *monitor, size_t questions_in_hand)
{
    GString *text = g_string_new(NULL);
    const char *name;
    json_t *series;

    g_string_printf(text, "# TYPE askdb_questions_in_hand gauge\naskdb_questions_in_hand %zu\n",
                    questions_in_hand);
    pthread_mutex_lock(&monitor->lock);
    json_object_foreach(monitor->counters, name, series) append_counter(text, name, series);
    g_string_append(text, "# TYPE askdb_request_seconds histogram\n");
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKETS); i++)
        g_string_append_printf(text,
                               "askdb_request_seconds_bucket{le=\"%s\"} %" G_GINT64_FORMAT "\n",
                               BUCKETS[i], monitor->buckets[i]);
    g_string_append_printf(
        text, "askdb_request_seconds_count %" G_GINT64_FORMAT "\naskdb_request_seconds_sum %f\n",
        monitor->buckets[G_N_ELEMENTS(BUCKETS) - 1], monitor->seconds);
    pthread_mutex_unlock(&monitor->lock);
    return g_string_free(text, FALSE);
}
