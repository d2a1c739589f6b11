/* faults.h: what a model server's complaint means for the user. Those that set an
 * error return FALSE. */
#pragma once

#include "llm/model.h"

/* For a reply whose status is not a success. */
gboolean fault_from_reply(const Model *model, const Exchange *exchange, GError **error);
/* For an error inside a stream that began well. */
gboolean fault_from_stream(const Model *model, const json_t *message, GError **error);
gboolean fault_cut_off(const Model *model, GError **error);
gboolean fault_context(const char *detail, GError **error);
/* The provider rejected a call that its model wrote as @output. */
gboolean fault_bad_call(const char *detail, const char *output, GError **error);
gboolean fault_filtered(const Model *model, const char *reason, GError **error);
/* A finish reason that leaves no reply. */
gboolean fault_stopped(const Model *model, const char *reason, GError **error);

/* Whether a reply is about the key or the server's state, whatever was asked for. */
gboolean fault_is_about_access(const Exchange *exchange);
/* The wait that a reply asks for, in a header or as Gemini does, or a negative number. */
double fault_asked_wait(const Exchange *exchange);

/* Parses one message of a stream, and fails if it reports an error. */
json_t *parse_stream_message(const Model *model, const char *text, GError **error);
