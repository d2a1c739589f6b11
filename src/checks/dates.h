/* dates.h: the forms of dates that are written as text. */
#pragma once

#include "checks/checker.h"

#define DIGITS "0123456789"
/* As in 2024-12-31. */
#define DAY_BYTES 10

/* What a column's values show of its dates. */
typedef struct {
    const char *example; /* NULL if it holds none */
    gboolean is_epoch;
    gboolean is_unsortable;
} Dates;

/* Sets @values to the sample that it read, which the caller owns. */
Dates dates_of_column(Checker *checker, const Expr *stored, GArray **values);
/* For how many bytes they have digits in the same places, and the same separators. */
size_t date_common_shape(const char *first, const char *second);
gboolean date_is_year_first(const char *date);
/* Whether comparing texts of these forms compares dates: @literal has the whole form of @value,
 * or for a range, enough of its start. */
gboolean date_fits(const char *relation, const char *literal, const char *value);
