/* validate.h: hold a request to its operation in the OpenAPI document.
 *
 * Only the keywords that the document uses for requests are known: $ref, type, required,
 * properties, items, enum, minLength, maxLength, maxItems, minimum and maximum. Unknown fields are
 * ignored. */
#pragma once

#include "server/request.h"

/* Sets request->json. On FALSE it has replied with 422, or 413. */
gboolean validate_request(Request *request, const json_t *document, const json_t *operation);
