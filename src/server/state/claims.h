/* claims.h: which replica has each conversation's question in hand, in Redis, and the messages that
 * other replicas leave for it. A claim that is not renewed lapses, as those of a killed replica do.
 */
#pragma once

#include "server/state/redis.h"

#define CLAIM_SECONDS 10

typedef struct {
    Redis *redis;
    char *replica; /* this process, among all that ever ran */
} Claims;

typedef enum {
    ADMISSION_GRANTED,
    ADMISSION_BUSY,     /* the conversation has another question */
    ADMISSION_TOO_MANY, /* the user has */
    ADMISSION_FAILED,
} Admission;

/* The scripts in claims.c return these as numbers. */
typedef enum {
    POSTING_SENT,
    POSTING_TOO_LATE, /* another request has decided */
    POSTING_UNKNOWN,  /* nothing in Redis waits for it, or Redis is away */
} Posting;

/* @key names the user and the conversation, and @number this question of it. With a @most of 0, the
 * user's questions are not counted. */
Admission claims_take(const Claims *claims, const char *key, gint64 number, const char *user,
                      size_t most, GError **error);
void claims_release(const Claims *claims, const char *key);
/* @held is an array of pairs: a key and its user. */
void claims_renew(const Claims *claims, const json_t *held);
/* Says that the question waits for its @approval'th decision; with 0, that it no longer does. */
void claims_await(const Claims *claims, const char *key, gint64 approval);

Posting claims_post_cancel(Redis *redis, const char *key);
Posting claims_post_decision(Redis *redis, const char *key, gboolean is_approved, const char *edit);
/* Takes the messages for this replica: objects with "key" and "number", and for a decision also
 * "approval", "is_approved" and perhaps "edit". */
json_t *claims_collect(const Claims *claims);
