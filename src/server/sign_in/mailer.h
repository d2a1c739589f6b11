/* mailer.h: sends codes by SMTP from a thread of its own, so that neither the time of a reply nor a
 * failure of the mail server shows whether a message went out. Failures go to the log. */
#pragma once

#include "server/sign_in/team.h"

#define CODE_MINUTES 10

Mailer *mailer_new(const Server *server, GError **error);
/* Gives what is waiting a moment to leave. */
void mailer_free(Mailer *mailer);
/* @address is from address_read(). */
void mailer_send_code(Mailer *mailer, const char *address, const char *code);
