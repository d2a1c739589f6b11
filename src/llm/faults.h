/* faults.h: what a model server's complaint means for the user. All return FALSE. */
#pragma once

#include "llm/model.h"

/* For a reply whose status is not a success. */
gboolean fault_from_reply(const Model *model, const Exchange *exchange, GError **error);
/* For an error inside a stream that began well. */
gboolean fault_from_stream(const Model *model, const json_t *message, GError **error);
gboolean fault_cut_off(const Model *model, GError **error);
gboolean fault_context(const char *detail, GError **error);

/* Parses one message of a stream, and fails if it reports an error. */
json_t *parse_stream_message(const Model *model, const char *text, GError **error);
