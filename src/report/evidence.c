/* evidence.c: all that an answer's figures may come from, indexed once for all its sentences. */
#include "base/text.h"
#include "report/sentence.h"

#define MAX_NAME_BYTES 200
#define MIN_PART_BYTES 3
#define MAX_SUBJECT_CHARACTERS 300

typedef struct {
    SourceKind kind;
    char *text;
    char *subject; /* or NULL */
} Text;

static void
text_clear(void *text)
{
    g_free(((Text *)text)->text);
    g_free(((Text *)text)->subject);
}

guint64
name_hash(guint64 hash, const Word *word)
{
    return (hash ^ word->stem) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + 1;
}

static void
add_name(Evidence *evidence, guint64 hash, CellPlace place, gboolean is_part)
{
    void *key = GSIZE_TO_POINTER(hash); /* NOLINT(*int-to-ptr) */
    const NameEntry entry = {place, is_part,
                             GPOINTER_TO_UINT(g_hash_table_lookup(evidence->names, key))};

    g_array_append_val(evidence->name_entries, entry);
    /* NOLINTNEXTLINE(*int-to-ptr) */
    g_hash_table_insert(evidence->names, key, GUINT_TO_POINTER(evidence->name_entries->len));
}

/* A name is also known by each of its words, and by its initials. */
static void
index_cell(Evidence *evidence, const Words *words, CellPlace place)
{
    g_autoptr(GArray) short_form = NULL;
    char initials[MAX_KEY_BYTES] = "";
    size_t capitals = 0;
    guint64 hash = 0;
    guint count = 0;
    guint numbers = 0;

    for (int i = 0; i < (int)words->len; i++) {
        const Word *word = word_at(words, i);

        if (word->kind == WORD_MARK)
            continue;
        hash = name_hash(hash, word);
        count++;
        numbers += word->kind == WORD_DIGITS;
        if (word->is_capitalised && capitals + 1 < sizeof initials)
            initials[capitals++] = g_ascii_isalpha(word->key[0]) ? word->key[0] : '?';
        if (words->len > 1 && word->kind == WORD_LETTERS && strlen(word->key) >= MIN_PART_BYTES)
            add_name(evidence, name_hash(0, word), place, TRUE);
    }
    /* "12.50" is a number, and "18-25" a name. */
    if (numbers < count || (count == 2 && word_is(word_at(words, 1), "- –")))
        add_name(evidence, hash, place, FALSE);
    if (capitals >= 2 && place.row < 50) {
        short_form = words_new();
        words_cut(short_form, initials, capitals);
        add_name(evidence, ~name_hash(0, word_at(short_form, 0)), place, TRUE);
    }
}

static void
learn_words(Evidence *evidence, const Words *words)
{
    for (int i = 0; i < (int)words->len; i++) /* NOLINTNEXTLINE(*int-to-ptr) */
        g_hash_table_add(evidence->vocabulary, GUINT_TO_POINTER(word_at(words, i)->stem));
}

static Words *
read_constants(const Words *sql)
{
    Words *constants = words_new();
    gboolean is_quoted = FALSE;

    for (int i = 0; i < (int)sql->len; i++) {
        const Word *word = word_at(sql, i);

        is_quoted ^= word->key[0] == '\'';
        if (word->kind == WORD_DIGITS ? strlen(word->key) == 4
                                      : is_quoted && strlen(word->key) > 1 && word->cues == 0)
            g_array_append_vals(constants, word, 1);
    }
    return constants;
}

static void
index_result(Evidence *evidence, const Shape *shape, guint query)
{
    g_autoptr(GArray) words = words_of_name(shape->result->sql);

    learn_words(evidence, words);
    g_ptr_array_add(evidence->constants, read_constants(words));
    for (guint column = 0; column < shape->width; column++) {
        learn_words(evidence, shape->columns[column].name);
        for (guint row = 0; shape->columns[column].role == COLUMN_LABEL && row < shape->rows;
             row++) {
            const Value *value = result_value(shape->result, row, column);

            if (value->type != ASKDB_VALUE_TEXT ||
                strnlen(value->text, MAX_NAME_BYTES) == MAX_NAME_BYTES)
                continue;
            words_cut(words, value->text, strlen(value->text));
            index_cell(evidence, words, (CellPlace){query, row, column});
        }
    }
}

Evidence *
evidence_new(const GPtrArray *queries, const char *question, const Schema *schema)
{
    Evidence *evidence = g_new0(Evidence, 1);

    evidence->shapes = g_ptr_array_new();
    evidence->schema = schema;
    evidence->question = words_of_prose(question);
    evidence->is_european = words_are_european(evidence->question);
    evidence->vocabulary = g_hash_table_new(NULL, NULL);
    evidence->names = g_hash_table_new(NULL, NULL);
    evidence->name_entries = g_array_new(FALSE, FALSE, sizeof(NameEntry));
    evidence->constants = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    evidence->unread = g_array_new(FALSE, FALSE, sizeof(Text));
    evidence->quotes = g_array_new(FALSE, FALSE, sizeof(Quote));
    evidence->subjects = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_array_set_clear_func(evidence->unread, text_clear);
    learn_words(evidence, evidence->question);
    evidence_add_text(evidence, SOURCE_QUESTION, question);
    for (guint query = 0; query < queries->len; query++) {
        g_ptr_array_add(evidence->shapes, (Shape *)shape_for(queries->pdata[query]));
        index_result(evidence, evidence->shapes->pdata[query], query);
        evidence_add_text(evidence, SOURCE_SQL, askdb_query_sql(queries->pdata[query]));
    }
    return evidence;
}

void
evidence_add_text(Evidence *evidence, SourceKind kind, const char *text)
{
    const Text copy = {kind, g_utf8_make_valid(text, -1)};

    g_array_append_val(evidence->unread, copy);
    if (kind == SOURCE_DEFINITION) {
        g_autoptr(GArray) words = words_of_name(copy.text);

        learn_words(evidence, words);
    }
}

void
evidence_add_earlier(Evidence *evidence, const char *question, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *asked = text_clip(question, MAX_SUBJECT_CHARACTERS);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        const Text copy = {SOURCE_EARLIER_ANSWER, g_strdup(*line),
                           g_strconcat(*line, " ", asked, NULL)};

        g_array_append_val(evidence->unread, copy);
    }
}

void
evidence_free(Evidence *evidence)
{
    g_ptr_array_unref(evidence->shapes);
    g_array_unref(evidence->question);
    g_hash_table_unref(evidence->vocabulary);
    g_hash_table_unref(evidence->names);
    g_array_unref(evidence->name_entries);
    g_ptr_array_unref(evidence->constants);
    g_array_unref(evidence->unread);
    g_array_unref(evidence->quotes);
    g_ptr_array_unref(evidence->subjects);
    g_free(evidence);
}

gboolean
evidence_knows(const Evidence *evidence, const Word *word)
{
    /* NOLINTNEXTLINE(*int-to-ptr) */
    return g_hash_table_contains(evidence->vocabulary, GUINT_TO_POINTER(word->stem));
}

/* A small number in SQL is mostly a position, a count of decimals or the 1 of LIMIT 1. */
static gboolean
is_sql_plumbing(const Words *words, const Figure *figure)
{
    const Word *before = word_at(words, figure->first - 1);

    if (figure->kind != FIGURE_NUMBER)
        return FALSE;
    if (figure->is_in_words || word_is(before, "by then else"))
        return TRUE;
    if (word_is(before, "limit"))
        return figure->reading.value == 1;
    for (int at = figure->first - 1; word_is(before, ",") && figure->reading.value < 10; at--) {
        if (word_at(words, at)->kind != WORD_DIGITS && !word_is(word_at(words, at), ", ("))
            return !word_is(word_at(words, at), "in");
    }
    return FALSE;
}

static void
read_text(Evidence *evidence, const Text *text)
{
    g_autoptr(GArray) words = words_of_prose(text->text);
    g_autoptr(GArray) figures = NULL;
    Words *subject = text->subject ? words_of_prose(text->subject) : NULL;

    if (subject != NULL)
        g_ptr_array_add(evidence->subjects, subject);
    /* In SQL a comma never parts thousands. */
    for (guint i = 0; text->kind == SOURCE_SQL && i < words->len; i++)
        g_array_index(words, Word, i).is_spaced |= word_is(word_at(words, (int)i), ",");
    figures = figures_read(text->text, words, text->kind != SOURCE_SQL && evidence->is_european);
    for (guint i = 0; i < figures->len; i++) {
        const Quote quote = {text->kind, g_array_index(figures, Figure, i), subject};

        if (text->kind != SOURCE_SQL || !is_sql_plumbing(words, &quote.figure))
            g_array_append_val(evidence->quotes, quote);
    }
}

const GArray *
evidence_quotes(Evidence *evidence)
{
    for (guint i = 0; i < evidence->unread->len; i++)
        read_text(evidence, &g_array_index(evidence->unread, Text, i));
    g_array_set_size(evidence->unread, 0);
    return evidence->quotes;
}
