#include "agent/prose.h"

#include "agent/prompts.h"
#include "sql/extract.h"

void
run_prepare_speaker(Run *run, Pace pace)
{
    run->speaker.pace = pace;
}

static gboolean
can_show(Run *run, const Figures *figures, const GString *prose, Finish finish)
{
    g_autofree char *sql = sql_extract(run->dialect, prose->str, NULL);

    if (finish != FINISH_STOP || sql != NULL)
        return FALSE;
    if (figures_find_untraced(figures, prose->str, 0, FALSE) == prose->len)
        return TRUE;
    warnings_add(run->answer->warnings, "untraced_figure",
                 "The model's wording had a figure that is not in the rows, so it was left out.");
    return FALSE;
}

/* The request extends the one that got the SQL, so the model reads only what is new. */
gboolean
run_write_prose(Run *run, const char *digest, GError **error)
{
    g_autoptr(Figures) figures = figures_new(run->answer->queries->pdata[0], run->question);
    Finish finish = FINISH_NONE;
    const Message *reply;

    if (!run_withholds_results(run))
        run_tell_template(run, embedded_direct_prose, "digest", digest);
    if (!run_has_values(run)) {
        run_answer(run, NULL);
        return TRUE;
    }
    run->is_repeating = FALSE;
    run->speaker.figures = figures;
    reply = run_ask_model(run, PACE_PIECES, &finish, error);
    run->speaker.figures = NULL;
    if (reply == NULL)
        return FALSE;
    g_ptr_array_set_size(reply->calls, 0);
    run_answer(run, can_show(run, figures, reply->text, finish) ? reply->text->str : NULL);
    return TRUE;
}
