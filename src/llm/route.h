/* route.h: from a base URL, as people write it, to the address of a request.
 *
 * The base URL is first read as the provider's SDK reads it. If the server has no such route,
 * the other readings are tried: with or without the version's path. All keep the same origin. */
#pragma once

#include "llm/model.h"

/* Chooses the protocol and the first reading. */
void route_start(Model *model);
/* Once only, so that two protocols cannot point to each other. */
gboolean route_change_protocol(Model *model, const Protocol *protocol);
/* Whether @exchange says that there is no such route, as opposed to no such model. */
gboolean route_is_missing(const Exchange *exchange);
/* Moves to the next reading, if there is one. */
gboolean route_try_next(Model *model);

/* @path goes before the base URL's query, if it has one. */
char *model_url(const Model *model, const char *path);
gboolean route_is_provider_s_own(const Model *model);
/* Puts the model's name in place of the deployment that the base URL names. */
void route_replace_deployment(Model *model);
/* The deployment that an Azure URL names, or NULL. */
char *route_deployment(const char *url);
