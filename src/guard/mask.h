/* mask.h: which columns of a query's result come from hidden ones. */
#pragma once

#include "base/result.h"

typedef struct {
    guint position;
    char *name;         /* NULL when the engine chooses it */
    const char *source; /* the hidden column */
} MaskedColumn;

typedef struct {
    GArray *columns; /* of MaskedColumn; NULL for none */
    guint width;     /* of the whole result; 0 when that, and so each position, is uncertain */
} Mask;

void mask_add(Mask *mask, guint position, const char *name, const char *source);
void mask_clear(Mask *mask);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mask, mask_clear)

/* Takes the columns out of @result, with a warning. Fails if none is left, or if @result is not
 * what the mask was made for. */
gboolean mask_apply(const Mask *mask, AskdbQuery *result, GError **error);
