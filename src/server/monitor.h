/* monitor.h: what an operator sees: the log, the audit log and Prometheus's metrics. */
#pragma once

#include "base/answer.h"
#include "server/request.h"

Monitor *monitor_new(const Server *server, GError **error);
void monitor_free(Monitor *monitor);

/* Takes @fields, an object, and writes them as a line of JSON on standard error. */
void monitor_log(Monitor *monitor, const char *event, json_t *fields);
/* With its route, but not its path or query, which may hold secrets. */
void monitor_log_request(const Request *request);
/* Before a statement runs, so that a kill cannot keep it out of the log. */
void monitor_audit_start(const Request *request, const char *database, const char *sql);
/* Who ran which SQL. @outcome is "ran" or an error's code. */
void monitor_audit(const Request *request, const char *database, const char *sql,
                   const char *outcome);
void monitor_count_answer(Monitor *monitor, const AskdbAnswer *answer);
char *monitor_write_metrics(Monitor *monitor, size_t questions_in_hand);
