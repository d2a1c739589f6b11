/* referee.h: run a case's gold queries, and hold a statement against them.
 *
 * Both sides are compared whole: no row cap, cost gate or hidden column applies. Nothing that it
 * says quotes a value, since some may be hidden. */
#pragma once

#include "eval/match.h"
#include "eval/sites.h"

typedef struct {
    const Site *site;
    const Scoring *scoring;
    const Case *subject;
    const AskdbCancel *cancel;
    GPtrArray *golds; /* of AskdbQuery */
} Referee;

gboolean referee_run_golds(Referee *referee, GError **error);
void referee_clear(Referee *referee);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Referee, referee_clear)

/* @shown is what the user got of @sql, or NULL; unless that is whole, @sql is run again. A miss
 * sets @reason, and MATCH_UNKNOWN sets @error. */
Match referee_compare(const Referee *referee, const char *sql, const AskdbQuery *shown,
                      char **reason, GError **error);
/* Whether the user's rules would refuse the gold query, had askdb written it. */
gboolean referee_gold_is_forbidden(const Referee *referee);
