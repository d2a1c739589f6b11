/* wordings.h: the text that sets each reading of a metric apart.
 *
 * A caution is free text, so its readings come from its wording: the definition is one, and each
 * basis that the caution gives is another. */
#pragma once

#include "knowledge/knowledge.h"
#include "knowledge/marks.h"

/* Both return a GString for each reading. The first also adds the readings to @metric. */
GPtrArray *derive_readings(Metric *metric, const MarkRules *rules);
GPtrArray *word_explicit_readings(const Metric *metric);
