/* binding.c: decide which of the rows that a sentence names a figure is said of.
 *
 * A name in the figure's own clause wins. Where the wording allows several readings, all count. */
#include "report/sentence.h"

typedef struct {
    const Sentence *sentence;
    const Claim *claim;
    int clause;
    GPtrArray *names; /* the mentions of one column, in order, without the claim itself */
} Scene;

static const Mention *
name_at(const Scene *scene, int index)
{
    return index >= 0 && index < (int)scene->names->len ? scene->names->pdata[index] : NULL;
}

static int
clause_at(const Sentence *sentence, int word)
{
    return word_at(sentence->words, word)->clause;
}

static gboolean
is_amount(const Claim *claim)
{
    return claim->figure.kind == FIGURE_NUMBER && !claim->is_name && claim->figure.date.year == 0;
}

static gboolean
has_amount_between(const Sentence *sentence, int after, int before)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        const Claim *claim = claim_at(sentence, i);

        if (is_amount(claim) && claim->figure.first > after && claim->figure.first < before)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_amount_in_clause(const Sentence *sentence, int clause)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        const Claim *claim = claim_at(sentence, i);

        if (is_amount(claim) && clause_at(sentence, claim->figure.first) == clause &&
            !(word_at(sentence->words, claim->figure.first - 1)->cues & CUE_TOP))
            return TRUE;
    }
    return FALSE;
}

/* "2025" and "March" narrow each other; "March" and "May" are alternatives. */
static const Rows *
combine(const Sentence *sentence, const Rows *rows, const Rows *more)
{
    return rows != NULL && more != NULL && rows_count_common(rows, more) > 0
               ? rows_common(sentence->pool, rows, more)
               : rows_union(sentence->pool, rows, more);
}

static int
count_before(const Scene *scene, int word)
{
    int count = 0;

    while (name_at(scene, count) != NULL && name_at(scene, count)->first < word)
        count++;
    return count;
}

static gboolean
are_listed(const Sentence *sentence, const Claim *first, const Claim *second)
{
    const int after = first->figure.last;
    const gboolean has_unit = word_at(sentence->words, after + 1)->cues == 0;

    return is_amount(first) && is_amount(second) && first->figure.unit == second->figure.unit &&
           second->figure.first - after <= 4 &&
           (words_cues(sentence->words, after, second->figure.first) & (CUE_PAUSE | CUE_TURN)) &&
           sentence_is_joined(sentence, after + has_unit, second->figure.first, 1);
}

static gboolean
is_list_of_names(const Scene *scene, int first, int count)
{
    for (int i = first + 1; i < first + count; i++) {
        if (!sentence_is_joined(scene->sentence, name_at(scene, i - 1)->last,
                                name_at(scene, i)->first, 2))
            return FALSE;
    }
    return TRUE;
}

/* "A, B and C have 1, 2 and 3", "1 and 2 for A and B", and "A beats B, 2 to 1". */
static const Rows *
bind_in_order(const Scene *scene)
{
    const Sentence *sentence = scene->sentence;
    const Claim *first = scene->claim;
    const Claim *last = scene->claim;
    const Rows *rows = NULL;
    int count;
    int start;

    /* What stands for a superlative is not among the sentence's claims. */
    if (!is_amount(scene->claim))
        return NULL;
    while (first > claim_at(sentence, 0) && are_listed(sentence, first - 1, first))
        first--;
    while (last < claim_at(sentence, sentence->claims->len - 1) &&
           are_listed(sentence, last, last + 1))
        last++;
    count = (int)(last - first) + 1;
    start = count_before(scene, first->figure.first);
    if (count < 2 || start != count_before(scene, last->figure.first) ||
        (count == 2 && word_is(word_at(sentence->words, last->figure.first - 1), ",") &&
         !(sentence->cues & CUE_ORDERED)))
        return NULL;
    if (start >= count &&
        !has_amount_between(sentence, name_at(scene, start - count)->last, first->figure.first))
        start -= count;
    else if (name_at(scene, start + count - 1) == NULL || !is_list_of_names(scene, start, count))
        return NULL;
    if (is_list_of_names(scene, start, count) &&
        !(sentence_cues_near(sentence, &first->figure) & CUES_OF_CHANGE))
        return name_at(scene, start + (int)(scene->claim - first))->rows;
    for (int i = start; i < start + count; i++)
        rows = rows_union(sentence->pool, rows, name_at(scene, i)->rows);
    return rows;
}

static const Rows *
bind_in_clause(const Scene *scene)
{
    const Sentence *sentence = scene->sentence;
    const Figure *figure = &scene->claim->figure;
    const Mention *before = name_at(scene, count_before(scene, figure->first) - 1);
    const Rows *rows = bind_in_order(scene);

    if (rows != NULL)
        return rows;
    /* "Brazil (34)", "Brazil: 34" and "Brazil's 34". */
    if (before != NULL && word_is(word_at(sentence->words, before->last + 1), "( : = ' ’ （ ：") &&
        figure->first - before->last <=
            2 + word_is(word_at(sentence->words, figure->first - 1), "s"))
        return before->rows;
    for (int i = (int)scene->names->len - 1; i >= 0; i--) {
        const Mention *name = name_at(scene, i);
        const int clause = clause_at(sentence, name->first);

        if (clause != scene->clause)
            continue;
        rows = combine(sentence, rows, name->rows);
        /* In "A and B have 5", A has no figure of its own. */
        for (; i > 0 && name->first < figure->first && is_list_of_names(scene, i - 1, 2) &&
               !has_amount_in_clause(sentence, clause_at(sentence, name_at(scene, i - 1)->first));
             i--)
            rows = combine(sentence, rows, name_at(scene, i - 1)->rows);
    }
    return rows;
}

static gboolean
turns_between(const Sentence *sentence, int after, int before)
{
    return (words_cues(sentence->words, after + 1, before - 1) & CUE_TURN) != 0;
}

/* The name that opens the next clause, as in "With 103, the US leads". */
static const Rows *
bind_forward(const Scene *scene, const Mention *next)
{
    const Sentence *sentence = scene->sentence;
    int end = scene->claim->figure.last;

    while (clause_at(sentence, end + 1) == scene->clause)
        end++;
    return next != NULL && !turns_between(sentence, end, next->first) &&
                   sentence_is_joined(sentence, end, next->first, 2) &&
                   !has_amount_in_clause(sentence, clause_at(sentence, next->first))
               ? next->rows
               : NULL;
}

static Binding
bind_across_clauses(const Scene *scene)
{
    const Sentence *sentence = scene->sentence;
    const int word = scene->claim->figure.first;
    const int count = count_before(scene, word);
    const Mention *nearest = name_at(scene, count - 1);
    const Rows *ahead = bind_forward(scene, name_at(scene, count));
    const Mention *next = name_at(scene, count);
    const int after = scene->claim->figure.last + 1;
    const Rows *rows;

    /* "$723 from Sam". */
    if (next != NULL && next->first == after + 1 &&
        word_is(word_at(sentence->words, after), "from") &&
        shape_of(sentence, next->query)->columns[next->column].role == COLUMN_LABEL)
        return (Binding){next->rows, TRUE};
    if (nearest == NULL)
        return (Binding){ahead, FALSE};
    rows = nearest->rows;
    /* Also those with no figure yet, and the sentence's subject once the nearest has its own. */
    for (int i = count - 2; i >= 0; i--) {
        const Mention *name = name_at(scene, i);

        if ((!has_amount_between(sentence, name->last, name_at(scene, i + 1)->first) &&
             !has_amount_in_clause(sentence, clause_at(sentence, name->first))) ||
            (i == 0 && (turns_between(sentence, nearest->last, word) ||
                        has_amount_in_clause(sentence, clause_at(sentence, nearest->first)))))
            rows = combine(sentence, rows, name->rows);
    }
    if (turns_between(sentence, nearest->last, word))
        rows = rows_union(sentence->pool, rows, ahead);
    return (Binding){rows, TRUE};
}

/* "Against 87", "the next has 87", "down from 87", or a name that is spelt otherwise in the rows.
 */
static gboolean
speaks_of_another(const Scene *scene, const Shape *shape)
{
    const Sentence *sentence = scene->sentence;
    const Figure *figure = &scene->claim->figure;
    const Cues near = sentence_cues_near(sentence, figure);

    for (guint i = 0; i < sentence->unknown->len; i++) {
        if (!sentence->is_foreign &&
            clause_at(sentence, g_array_index(sentence->unknown, int, i)) == scene->clause)
            return TRUE;
    }
    if ((near & CUE_OTHER) || (sentence->cues & CUE_RANGE))
        return TRUE;
    if ((near & CUE_TURN) && (near & (CUE_HIGHEST | CUE_LOWEST)))
        return TRUE;
    return shape->period != NO_COLUMN && (sentence->cues & (CUE_UP | CUE_DOWN)) &&
           (word_is(word_at(sentence->words, figure->first - 1), "from 从 由 von de") ||
            word_is(word_at(sentence->words, figure->first - 2), "from"));
}

/* Fills the scene with the mentions of the column of mention @index, if that is its first. */
static gboolean
gather(Scene *scene, guint index, guint query)
{
    const Mention *lead = mention_at(scene->sentence, index);

    g_ptr_array_set_size(scene->names, 0);
    for (guint i = 0; lead->query == query && i < scene->sentence->mentions->len; i++) {
        const Mention *name = mention_at(scene->sentence, i);

        if (name->query != query || name->column != lead->column)
            continue;
        /* One date says nothing of the row of another. */
        if (i < index || name->first == scene->claim->figure.first)
            return FALSE;
        if (name->rows->len < shape_of(scene->sentence, query)->rows)
            g_ptr_array_add(scene->names, (Mention *)name);
    }
    return scene->names->len > 0;
}

/* "Germany is second. It has 87." In a series, "it" is more often the measure. */
static const Rows *
bind_pronoun(const Sentence *sentence, guint query)
{
    const Sentence *previous = sentence->previous;

    return previous != NULL && previous->mentions->len == 1 && sentence->mentions->len == 0 &&
                   mention_at(previous, 0)->query == query &&
                   shape_of(sentence, query)->timeline == NULL &&
                   word_is(word_at(sentence->words, 0), "it its he his she her 它 他 她")
               ? mention_at(previous, 0)->rows
               : NULL;
}

Binding
bind_rows(const Sentence *sentence, const Claim *claim, guint query)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GArray) outside = g_array_new(FALSE, FALSE, sizeof(Binding));
    Scene scene = {sentence, claim, clause_at(sentence, claim->figure.first), names};
    Binding binding = {NULL, TRUE};

    for (guint i = 0; i < sentence->mentions->len; i++) {
        const Rows *inside;

        if (!gather(&scene, i, query))
            continue;
        inside = bind_in_clause(&scene);
        binding.rows = combine(sentence, binding.rows, inside);
        if (inside == NULL)
            g_array_append_vals(outside, (Binding[]){bind_across_clauses(&scene)}, 1);
    }
    if (binding.rows == NULL && speaks_of_another(&scene, shape_of(sentence, query)))
        return (Binding){0};
    if (binding.rows == NULL)
        binding.rows = bind_pronoun(sentence, query);
    for (guint i = 0; i < outside->len; i++) {
        const Binding *more = &g_array_index(outside, Binding, i);

        if (binding.rows == NULL)
            binding = *more;
        else if (more->rows != NULL && rows_count_common(binding.rows, more->rows) > 0)
            binding.rows = rows_common(sentence->pool, binding.rows, more->rows);
    }
    binding.is_firm &= binding.rows != NULL;
    return binding;
}

gboolean
is_of_other_query(const Sentence *sentence, const Claim *claim, guint query)
{
    const GPtrArray *constants = sentence->evidence->constants;
    const Words *own = constants->pdata[query];
    const int clause = clause_at(sentence, claim->figure.first);
    gboolean names_other = FALSE;

    if (!is_amount(claim) || own->len == 0 || shape_of(sentence, query)->rows > 1 ||
        (sentence->cues & CUE_ORDERED))
        return FALSE;
    for (int at = 0; at < (int)sentence->words->len; at++) {
        const Word *word = word_at(sentence->words, at);
        gboolean is_other = FALSE;

        for (guint other = 0; other < constants->len; other++)
            is_other |= other != query && words_hold(constants->pdata[other], word) &&
                        ((Words *)constants->pdata[other])->len == own->len;
        if (words_hold(own, word) && !is_other &&
            (word->clause == clause || !has_amount_in_clause(sentence, word->clause)))
            return FALSE;
        names_other |= word->clause == clause && is_other && !words_hold(own, word);
    }
    return names_other;
}
