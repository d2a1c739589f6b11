/* arithmetic.h: the steps that may give a figure. Each returns whether it does, and then settles
 * the claim. */
#pragma once

#include "report/sentence.h"

/* What the wording around a figure allows. */
typedef struct {
    const Sentence *sentence;
    Claim *claim;
    gboolean may_add, may_average, may_subtract, may_share;
    int direction; /* that the wording gives a change, or 0 */
} Attempt;

Attempt attempt_new(const Sentence *sentence, Claim *claim);
gboolean attempt_offer(const Attempt *attempt, double value, const char *formula, Term first,
                       Term second);
/* A value in the unit of @first's column. */
gboolean attempt_offer_amount(const Attempt *attempt, double value, const char *formula, Term first,
                              Term second);
/* Two numbers of one kind. */
gboolean attempt_compare(const Attempt *attempt, Term one, Term base);
gboolean attempt_compare_both_ways(const Attempt *attempt, Term first, Term second);
gboolean attempt_share(const Attempt *attempt, Term part, Term whole);
/* Two numbers of any kinds. */
gboolean attempt_relate(const Attempt *attempt, Term first, Term second);
