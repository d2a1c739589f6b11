/* conventions.h: what engines spell alike: escapes, binary values, options and time limits. */
#pragma once

#include "base/error.h"
#include "base/result.h"
#include "db/url.h"
#include "sql/lexer.h"

/* token_is_one_of() for text that was not lexed. */
gboolean word_is_one_of(const char *word, size_t length, const char *list);
/* A word, or what is in a string or a quoted name whose escapes are C's. */
char *token_text(Token token);
/* What a backslash before @letter stands for. */
char unescape_letter(char letter);
/* As 00FF. */
void append_hex(GString *text, const void *bytes, size_t length);
/* As 0x00FF. */
void result_add_hex(AskdbQuery *result, const char *bytes, size_t length);
gboolean option_is_on(const char *value);

/* The time limit to give the server, which never lifts one of @own_seconds that it has. */
double server_seconds(const QueryLimits *limits, double own_seconds);
gboolean fail_server_late(const char *reported, GError **error);
/* Marks an ERROR_QUERY. The name at fault stands between @before and @after ("" for one word) in
 * its message, and a fault that needs one is not set without it; @before is NULL for the others. */
void error_set_fault_between(GError **error, QueryFault fault, const char *before,
                             const char *after);
