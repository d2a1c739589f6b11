/* respellings.h: forms that mean nothing for a statement's tree, or have another spelling there.
 *
 * None takes away a star, a table or a join. */
#pragma once

#include "sql/tokens.h"

typedef enum {
    SPOT_OPERATOR, /* after an operand; the replacement wants another */
    SPOT_SUFFIX,   /* after an operand, which it leaves whole */
    SPOT_PREFIX,   /* before an operand */
    SPOT_ANY,      /* among keywords */
} Spot;

typedef struct Respelling {
    Spot spot;
    int count; /* tokens replaced; a last one that opens brackets takes them all */
    const char *pattern;
    const char *replacement;
} Respelling;

/* Each ends with an empty item. */
extern const Respelling SQLITE_RESPELLINGS[];
extern const Respelling MYSQL_RESPELLINGS[];

/* The one that starts at @at, or NULL. */
const Respelling *find_respelling(const Dialect *dialect, const Token *at,
                                  gboolean follows_operand);
