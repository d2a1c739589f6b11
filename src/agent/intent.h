/* intent.h: whether a question is phrased as an order to change data.
 *
 * This guards nothing, and alone it declines nothing. It only picks "declined" over
 * "answered" for a run in which the model tried a write, or ran no query at all. */
#pragma once

#include <glib.h>

gboolean question_orders_change(const char *question);
