/* request.h: one HTTP request and its reply. A handler has a thread to itself and may block. It
 * ends with one respond_ call, or with a stream. */
#pragma once

#include "server/server.h"

#define MAX_BODY_BYTES 2000000

typedef enum {
    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_NO_CONTENT = 204,
    HTTP_FOUND = 302,
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_CONFLICT = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_INTERNAL_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
} HttpStatus;

typedef struct Outbox Outbox;

typedef struct {
    const Server *server;
    char *id;
    char *method;
    char *path;          /* still percent-encoded */
    char *peer;          /* the client's address */
    GHashTable *headers; /* by lower-case name */
    GString *body;
    AskdbCancel *cancel; /* requested when the client leaves */
    gint64 start;

    /* Set before the handler runs. All text in them is valid UTF-8. */
    const char *route;  /* the path as the OpenAPI document writes it */
    json_t *parameters; /* of the path and the query, as strings */
    json_t *json;       /* the body, where the route's schema describes one, which it then fits */
    char *user;         /* who signed in; "" for the single user; NULL on an open route */

    HttpStatus status; /* 0 until the reply has begun */
    Outbox *outbox;
} Request;

const char *request_header(const Request *request, const char *lower_case_name);
/* The caller frees it. NULL when there is none. */
char *request_cookie(const Request *request, const char *name);
/* A string of the path or the query, or else of the body; or NULL. */
const char *request_text(const Request *request, const char *name);
gboolean request_wants_stream(const Request *request);
/* The user's own view of the store. The caller closes it. */
AskdbStore *request_store(const Request *request);

/* Before the reply. */
void respond_header(Request *request, const char *name, const char *value);
/* Takes @body. */
void respond_bytes(Request *request, HttpStatus status, const char *type, GBytes *body);
/* Takes @json, which is text. */
void respond_json_text(Request *request, HttpStatus status, char *json);
/* Takes @json. */
void respond_json(Request *request, HttpStatus status, json_t *json);
void respond_empty(Request *request, HttpStatus status);
/* {"detail": message, "error": {"code", "message", "hint"}}. These three return FALSE. */
gboolean respond_problem(Request *request, HttpStatus status, const char *code, const char *hint,
                         const char *format, ...) G_GNUC_PRINTF(5, 6);
/* The same, with the status that fits @error. */
gboolean respond_error(Request *request, const GError *error);
/* 422, naming the field of @place, which is "body", "query" or "path". */
gboolean respond_invalid(Request *request, const char *place, const char *field,
                         const char *complaint);
void respond_retry_after(Request *request, double seconds);

/* Server-sent events: the first begins the reply, and the handler's return ends it. */
void stream_send(Request *request, const char *json);
