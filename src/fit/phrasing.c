#include "fit/phrasing.h"

#include "catalog/words.h"

#include <math.h>

#define STARTS_CONDITION                                                                           \
    "that|who|whom|whose|which|where|when|with|without|has|have|had|having|by|sort|sorted|order|"  \
    "ordered|ranked|ascending|descending|alphabetical|alphabetically|above|below|older|younger|"   \
    "more|less|than|from the|if"
#define RESUMES_SHOWING                                                                            \
    "along with|together with|as well as|and what|and how|and which|and its|and their|and the|"    \
    "and list|and show|and give|and also|also|, list|, show|, what|, how|, return|, give|, find"

static void
term_clear(void *item)
{
    g_free(((Term *)item)->text);
    g_free(((Term *)item)->root);
}

const Term *
phrasing_term(const Phrasing *phrasing, int index)
{
    static const Term NONE = {"", ""};

    return index >= 0 && (guint)index < phrasing->terms->len
               ? &g_array_index(phrasing->terms, Term, index)
               : &NONE;
}

static gboolean
starts_sentence(const Phrasing *phrasing, int index)
{
    return index == 0 || g_str_equal(phrasing_term(phrasing, index - 1)->text, ".");
}

static void
add_term(Phrasing *phrasing, const char *start, const char *end, gboolean is_quoted)
{
    g_autofree char *written = g_strndup(start, (gsize)(end - start));
    Term term = {words_fold(written)};

    term.root = words_root(term.text);
    term.is_name = g_unichar_isalnum(g_utf8_get_char(start)) &&
                   (is_quoted || (g_unichar_isupper(g_utf8_get_char(start)) && end - start > 1 &&
                                  !starts_sentence(phrasing, (int)phrasing->terms->len)));
    g_array_append_val(phrasing->terms, term);
}

static gboolean
continues_word(const char *at)
{
    return g_unichar_isalnum(g_utf8_get_char(at)) ||
           ((*at == '.' || *at == ',') && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]));
}

static void
read_terms(Phrasing *phrasing, const char *question)
{
    gboolean is_quoted = FALSE;

    for (const char *at = question; *at != '\0' && phrasing->terms->len < MAX_TERMS;) {
        const char *start = at;

        at = g_utf8_next_char(at);
        if (g_unichar_isalnum(g_utf8_get_char(start))) {
            while (continues_word(at))
                at = g_utf8_next_char(at);
            add_term(phrasing, start, at, is_quoted);
        } else if (*start == '"' || *start == '\'') {
            /* An apostrophe opens nothing. */
            is_quoted = !is_quoted && (start == question || start[-1] == ' ');
        } else if (!is_quoted && strchr(",.?!;:\n", *start) != NULL) {
            const char *mark = *start == ',' ? "," : ".";

            add_term(phrasing, mark, mark + 1, FALSE);
        }
    }
}

static gboolean
resumes_showing(const Phrasing *phrasing, int index)
{
    return phrasing_has_at(phrasing, index, RESUMES_SHOWING) ||
           phrasing_has_at(phrasing, index, "and number|and count");
}

static void
mark_shown(Phrasing *phrasing)
{
    gboolean is_shown = TRUE;
    gboolean asks_which = FALSE;
    gboolean is_listing = TRUE;
    guint listed = 1;
    guint items = 1;

    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        if (starts_sentence(phrasing, i)) {
            is_shown = is_listing = TRUE;
            listed = 1;
            /* "Which shop…? Give its name" names one thing twice. */
            items += i > 0 && !(asks_which && !phrasing_has(phrasing, "also"));
            asks_which = phrasing_has_at(phrasing, i, "which|who");
            is_listing = !asks_which && !phrasing_has_at(phrasing, i, "how|for|in|among|are|is|do");
        } else if (resumes_showing(phrasing, i)) {
            items += !phrasing_has_at(phrasing, i - 1, ",");
            listed += is_listing && phrasing_has_at(phrasing, i, "and") &&
                      !phrasing_has_at(phrasing, i - 1, ",");
            is_shown = TRUE;
        } else if ((phrasing_has_at(phrasing, i, STARTS_CONDITION) &&
                    !phrasing_has_at(phrasing, i - 1, "along with|together with|and which")) ||
                   (asks_which && phrasing_has_at(phrasing, i, SUPERLATIVES))) {
            is_shown = is_listing = FALSE;
        } else if (phrasing_has_at(phrasing, i, ",|and") &&
                   !phrasing_has_at(phrasing, i + 1, STARTS_CONDITION "|in") &&
                   !phrasing_has_at(phrasing, i - 1, ",")) {
            items += is_shown;
            listed += is_listing;
        }
        is_listing &= !phrasing_has_at(phrasing, i, "of|for|from|in|on|at|between|both|to") &&
                      !phrasing_term(phrasing, i)->is_name;
        g_array_index(phrasing->terms, Term, i).is_shown = is_shown;
        phrasing->least_items = MAX(phrasing->least_items, listed);
    }
    phrasing->most_items = items;
}

Phrasing *
phrasing_new(const char *question)
{
    Phrasing *phrasing = g_new0(Phrasing, 1);

    phrasing->terms = g_array_new(FALSE, FALSE, sizeof(Term));
    g_array_set_clear_func(phrasing->terms, term_clear);
    read_terms(phrasing, question);
    mark_shown(phrasing);
    return phrasing;
}

void
phrasing_free(Phrasing *phrasing)
{
    g_array_unref(phrasing->terms);
    g_free(phrasing);
}

gboolean
phrasing_has_at(const Phrasing *phrasing, int index, const char *phrases)
{
    int place = index;
    gboolean matches = TRUE;

    for (const char *at = phrases;; at++) {
        const size_t length = strcspn(at, " |");
        const char *text = phrasing_term(phrasing, place++)->text;

        matches = matches && strncmp(text, at, length) == 0 && text[length] == '\0';
        at += length;
        if (*at == ' ')
            continue;
        if (matches || *at == '\0')
            return matches;
        place = index;
        matches = TRUE;
    }
}

int
phrasing_find(const Phrasing *phrasing, int start, const char *phrases)
{
    for (int i = start; (guint)i < phrasing->terms->len; i++) {
        if (!phrasing_term(phrasing, i)->is_name && phrasing_has_at(phrasing, i, phrases))
            return i;
    }
    return -1;
}

gboolean
phrasing_has(const Phrasing *phrasing, const char *phrases)
{
    return phrasing_find(phrasing, 0, phrases) >= 0;
}

gboolean
phrasing_shows(const Phrasing *phrasing, const char *phrases)
{
    int at = phrasing_find(phrasing, 0, phrases);

    while (at >= 0 && !phrasing_term(phrasing, at)->is_shown)
        at = phrasing_find(phrasing, at + 1, phrases);
    return at >= 0;
}

gboolean
phrasing_has_root(const Phrasing *phrasing, const char *root, gboolean must_be_shown)
{
    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        const Term *term = phrasing_term(phrasing, i);

        if ((term->is_shown || !must_be_shown) &&
            (g_str_equal(term->root, root) ||
             (g_str_equal(root, "id") && g_str_equal(term->text, "ids")) ||
             (strlen(root) >= MIN_PREFIX_BYTES && g_str_has_prefix(term->text, root) &&
              !g_str_equal(root, "count"))))
            return TRUE;
    }
    return FALSE;
}

gboolean
term_has_meaning(const Term *term)
{
    g_autoptr(GArray) words = words_of_question(term->text);

    for (guint i = 0; i < words->len; i++) {
        if (g_array_index(words, QuestionWord, i).role == WORD_PLAIN)
            return TRUE;
    }
    return FALSE;
}

double
term_number(const Term *term)
{
    static const char *const WORDS[] = {"zero",  "one",   "two",  "three", "four",   "five",  "six",
                                        "seven", "eight", "nine", "ten",   "eleven", "twelve"};
    g_autoptr(GString) digits = g_string_new(term->text);
    char *end = NULL;
    double number;

    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        if (g_str_equal(term->text, WORDS[i]))
            return (double)i;
    }
    g_string_replace(digits, ",", "", 0);
    number = g_ascii_strtod(digits->str, &end);
    return g_ascii_isdigit(*digits->str) && *end == '\0' ? number : NAN;
}
