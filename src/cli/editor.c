#include "cli/editor.h"

#include "cli/terminal.h"

#include <dlfcn.h>
#include <errno.h>
#include <histedit.h>
#include <langinfo.h>
#include <locale.h>

#define PROMPT "askdb> "
#define HISTORY_LINES 1000
/* Twice the longest statement. The rest of such a line is dropped, and the library refuses it. */
#define MAX_LINE_BYTES 2000000

/* libedit and the three libraries under it are loaded here, so that only a chat pays for them. */
#define EDIT(editor, function) ((__typeof__(&(function)))dlsym((editor)->library, #function))

struct Editor {
    void *library;
    EditLine *line;
    History *history;
};

static const char *
give_prompt(EditLine *line G_GNUC_UNUSED)
{
    return PROMPT;
}

Editor *
editor_new(void)
{
    Editor *editor = g_new0(Editor, 1);
    HistEvent event;

    if (!isatty(STDIN_FILENO) || !isatty(OUT))
        return editor;
    editor->library = dlopen(LIBEDIT_SONAME, RTLD_LAZY);
    if (editor->library == NULL) {
        say(ERR, STYLE_PLAIN,
            "note: There is no line editing, since " LIBEDIT_SONAME " is missing.", "\n");
        return editor;
    }
    /* askdb speaks UTF-8, and in another locale libedit drops what is not ASCII. */
    if (setlocale(LC_CTYPE, "") == NULL || !g_str_equal(nl_langinfo(CODESET), "UTF-8"))
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    editor->line = EDIT(editor, el_init)("askdb", stdin, stdout, stderr);
    editor->history = EDIT(editor, history_init)();
    EDIT(editor, history)(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    EDIT(editor, history)(editor->history, &event, H_SETUNIQUE, 1);
    EDIT(editor, el_set)(editor->line, EL_EDITOR, "emacs");
    EDIT(editor, el_set)(editor->line, EL_PROMPT, give_prompt);
    EDIT(editor, el_set)(editor->line, EL_SIGNAL, 1);
    EDIT(editor, el_set)(editor->line, EL_HIST, EDIT(editor, history), editor->history);
    EDIT(editor, el_set)(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    EDIT(editor, el_set)(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    EDIT(editor, el_set)(editor->line, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    EDIT(editor, el_source)(editor->line, NULL);
    return editor;
}

void
editor_free(Editor *editor)
{
    if (editor->line != NULL) {
        EDIT(editor, el_end)(editor->line);
        EDIT(editor, history_end)(editor->history);
    }
    g_free(editor);
}

static char *
read_edited(Editor *editor)
{
    int count = 0;
    const char *typed = EDIT(editor, el_gets)(editor->line, &count);
    char *line;
    HistEvent event;

    if (typed == NULL) {
        const gboolean is_interrupted = count < 0 && errno == EINTR;

        write_raw(OUT, "\n");
        return is_interrupted ? g_strdup("") : NULL;
    }
    line = g_strstrip(g_strdup(typed));
    if (*line != '\0')
        EDIT(editor, history)(editor->history, &event, H_ENTER, line);
    return line;
}

char *
read_plain_line(const char *prompt)
{
    g_autoptr(GString) line = g_string_new(NULL);
    int byte;

    if (isatty(STDIN_FILENO))
        write_raw(ERR, prompt);
    while ((byte = getchar()) != EOF && byte != '\n') {
        if (line->len < MAX_LINE_BYTES && byte != '\0')
            g_string_append_c(line, (char)byte);
    }
    if (ferror(stdin) && errno == EINTR) {
        clearerr(stdin);
        return g_strdup("");
    }
    /* Without its blanks, what is left of it might be short enough to run. */
    if (line->len == MAX_LINE_BYTES)
        return g_strdup(line->str);
    return byte == EOF && line->len == 0 ? NULL : g_strstrip(g_strdup(line->str));
}

char *
editor_read(Editor *editor)
{
    return editor->line != NULL ? read_edited(editor) : read_plain_line(PROMPT);
}
