/* providers.h: the providers, and which of them the settings mean. */
#pragma once

#include "llm/model.h"

const Provider *provider_choose(const AskdbConfig *config, GError **error);
/* The model that the settings name for @provider, else its default, else NULL. */
const char *provider_choose_model(const Provider *provider, const AskdbConfig *config);
