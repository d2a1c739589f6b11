/* Not built yet: admits everything. */
#include "server/state/limits.h"
#include "server/state/recent.h"

Limits *
limits_new(const Server *server G_GNUC_UNUSED)
{
    return NULL;
}
void
limits_free(Limits *limits G_GNUC_UNUSED)
{
}
gboolean
limits_admit_request(Request *request G_GNUC_UNUSED)
{
    return TRUE;
}
gboolean
limits_begin_question(Request *request G_GNUC_UNUSED)
{
    return TRUE;
}
void
limits_end_question(const Request *request G_GNUC_UNUSED, gint64 tokens G_GNUC_UNUSED)
{
}
gboolean
recent_load(const Request *request G_GNUC_UNUSED, AskdbConversation *conversation G_GNUC_UNUSED,
            GError **error G_GNUC_UNUSED)
{
    return TRUE;
}
void
recent_save(const Request *request G_GNUC_UNUSED,
            const AskdbConversation *conversation G_GNUC_UNUSED)
{
}
gboolean
recent_forget(const Request *request G_GNUC_UNUSED, const char *conversation G_GNUC_UNUSED,
              GError **error G_GNUC_UNUSED)
{
    return TRUE;
}
