/* intent.h: what the phrasing of a question suggests, in English or Chinese.
 *
 * None of this guards, answers or declines anything alone. It picks between two wordings of a
 * request to the model, or two names for how a run ended. */
#pragma once

#include "db/schema.h"

/* It picks "declined" over "answered" for a run in which the model tried a write, or ran no query.
 */
gboolean question_orders_change(const char *question);
/* Whether it makes sense only after another: "and in June?" */
gboolean question_follows_on(const char *question);
/* Whether it asks for something, rather than replies to a clarifying question. */
gboolean question_stands_alone(const char *question);
/* Whether it has the words with which figures and lists are asked for. */
gboolean question_wants_data(const char *question);
gboolean question_is_about_schema(const char *question);
/* Whether it has a word of a table's or a column's name. */
gboolean question_names_schema(const Schema *schema, const char *question);
/* The place that a reply such as "2", "the second one" or "第二个" names, from 1; otherwise 0. */
guint reply_number(const char *reply);
/* A question without a question's opening: "Top 5 products", "Orders per country". */
gboolean question_is_terse_request(const char *question);
/* It adds to the question, as "And in June?" does, and settles nothing. */
gboolean reply_narrows_question(const char *reply);
/* "Yes", "I don't know", "not that one", "what is the difference?" */
gboolean reply_is_undecided(const char *reply);
