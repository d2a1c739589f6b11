/* history.h: stored conversations and their turns. */
#pragma once

#include "store/store.h"

#define MAX_SEARCH_WORDS 8

typedef struct {
    const char *conversation;
    const char *title; /* taken if the conversation is new */
    const char *database;
    const char *folded_text; /* what a search looks in */
    const char *memory;      /* what later questions get to know, or NULL */
    const char *answer;      /* its JSON */
} StoredTurn;

/* Returns the turn's number, which is above those before it; or -1. */
gint64 history_add(const AskdbStore *store, const StoredTurn *turn, GError **error);
/* Number and memory of the last @limit turns after number @after, newest first. */
AskdbQuery *history_read_memories(const AskdbStore *store, const char *conversation, gint64 after,
                                  size_t limit, GError **error);
/* turn, asked_at, database and answer, oldest first. */
AskdbQuery *history_read_answers(const AskdbStore *store, const char *conversation, GError **error);

enum {
    TURN_ANSWER,
    TURN_DATABASE,
    TURN_MEMORY,
    TURN_TIME,
    TURN_PREVIOUS_TIME
};

/* Those columns of the turn at @position, which counts from 1, or with 0 of the last; or no row. */
AskdbQuery *history_read_turn(const AskdbStore *store, const char *conversation, gint64 position,
                              GError **error);
/* Its title and updated_at; or no row. */
AskdbQuery *history_read_heading(const AskdbStore *store, const char *conversation, GError **error);
/* A search then finds it by @folded_title, and no longer by @folded_old_title. */
gboolean history_rename(const AskdbStore *store, const char *conversation, const char *title,
                        const char *folded_title, const char *folded_old_title, GError **error);
/* id, updated_at, questions and title, newest first, of those with a turn that holds all of the
 * folded @words. There are at most MAX_SEARCH_WORDS, and NULL ends them. */
AskdbQuery *history_list(const AskdbStore *store, char **words, size_t limit, GError **error);
/* All of them when @conversation is NULL. Returns how many there were, or -1. */
gssize history_delete(const AskdbStore *store, const char *conversation, GError **error);
