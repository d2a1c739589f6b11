/* agent.h: take one question from its text to its end. */
#pragma once

#include "agent/conversation.h"
#include "agent/toolbox.h"
#include "base/event.h"
#include "query/executor.h"
#include "query/finder.h"

#define MAX_QUESTION_BYTES 20000

/* What every question of a handle shares. */
struct Askdb {
    AskdbConfig *config;
    Executor *executor;
    Toolbox *toolbox;
    Finder *finder;
    char *database; /* its name in the store */
    char *rules;    /* see rules_stamp() */
};

/* Differs where a model may see other things: another database, policy or model_sees. */
char *rules_stamp(const AskdbConfig *config, const char *database);
AskdbAnswer *agent_ask(const Askdb *askdb, AskdbConversation *conversation, const char *question,
                       const Caller *caller);
/* Saves the query of the turn that left @memory as verified. Gives the file's path. */
char *agent_verify(const Askdb *askdb, const json_t *memory, const char *question, GError **error);
/* Only the last step: an answer from @rows, which it takes, with its figures traced to them. */
AskdbAnswer *agent_word_rows(const Askdb *askdb, AskdbConversation *conversation,
                             const char *question, AskdbQuery *rows, const Caller *caller);
