/* sufficiency.h: the kind of report that a question wants, and whether the rows can make one. */
#pragma once

#include "base/result.h"

typedef enum {
    REPORT_FACT,
    REPORT_RANKING,
    REPORT_COMPARISON,
    REPORT_TREND,
    REPORT_ALERT,
} ReportType;

const char *report_type_name(ReportType type);
/* @declared is the model's word for it: anything, or NULL. @queries holds AskdbQuery. */
ReportType report_type_of(const char *question, const char *declared, const GPtrArray *queries);
/* A sentence that names what @queries lack, or NULL. A gap costs a model call, so there is one only
 * where the question asks for more in so many words and the statement is why it is missing. */
char *report_find_gap(ReportType type, const char *question, const GPtrArray *queries);
