/* listing.h: check a hosted model by the server's list of models, which costs nothing. */
#pragma once

#include "llm/model.h"

char *listing_diagnose(Model *model, const Caller *caller, GError **error);
