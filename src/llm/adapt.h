/* adapt.h: change a request that the server rejected, where it said what is wrong.
 *
 * A model's name tells little behind a proxy or a deployment, so askdb learns from the refusal.
 * Each change can be made only once, so the tries end. */
#pragma once

#include "llm/model.h"

/* Returns whether the next request will differ. */
gboolean adapt_to_rejection(Model *model, const ModelRequest *request, const Exchange *exchange,
                            const Caller *caller);
