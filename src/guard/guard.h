/* guard.h: decide whether a statement may be sent to a database, and what of its result may be
 * shown.
 *
 * Model output is untrusted, so what cannot be classified is refused. This is the first barrier:
 * the engine's session is read-only too, and has limits. No I/O; a guard serves any thread. */
#pragma once

#include "guard/mask.h"
#include "guard/policy.h"
#include "sql/dialect.h"

typedef struct Guard Guard;

typedef struct {
    Mask mask;
    gboolean handles_hidden; /* so the engine's error text could quote a hidden value */
} Verdict;

static inline void
verdict_clear(Verdict *verdict)
{
    mask_clear(&verdict->mask);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* Marks the hidden columns of @schema, and unlists the tables that may not be read. @schema and
 * @policy outlive the guard. */
Guard *guard_new(Schema *schema, const Dialect *dialect, const Policy *policy);
void guard_free(Guard *guard);

gboolean guard_check(const Guard *guard, const char *sql, Verdict *verdict, GError **error);

/* Of the tables that the engine listed. */
guint guard_count_unlisted(const Guard *guard);
/* Why each view that no rule names was unlisted, as sentences. */
GPtrArray *guard_list_unsafe_views(const Guard *guard);
