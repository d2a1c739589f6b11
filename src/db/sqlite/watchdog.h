/* watchdog.h: interrupt a SQLite statement at its deadline, or when it is cancelled.
 *
 * A progress handler would need no thread, but it counts instructions, and one
 * instruction can count a whole table or build a huge value. */
#pragma once

#include <askdb.h>
#include <glib.h>
#include <sqlite3.h>

typedef struct Watchdog Watchdog;

Watchdog *watchdog_new(sqlite3 *db, GError **error);
void watchdog_free(Watchdog *watchdog);

void watchdog_arm(Watchdog *watchdog, gint64 deadline, const AskdbCancel *cancel);
/* Once this returns, nothing is interrupted and `cancel` is no longer read. */
void watchdog_disarm(Watchdog *watchdog);
