/* prose.h: get the model's words on the results, and keep what the results support. */
#pragma once

#include "agent/run.h"

/* Unless @text has it already. A @separator goes between sentences. */
void add_sentence(GString *text, const char *separator, const char *sentence);
/* Called before each request to the model. */
void run_prepare_speaker(Run *run, Pace pace);
/* Direct mode's last step: asks for the prose, and ends the run. */
gboolean run_write_prose(Run *run, const char *digest, GError **error);
