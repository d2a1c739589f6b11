#include "sql/tree.h"

#include "base/error.h"
#include "base/text.h"
#include "sql/rewrite.h"

#include <pg_query.h>
#include <pthread.h>
#include <stdatomic.h>

/* libpg_query recurses once for each operator in a chain, and never checks its stack. */
#define MAX_TOKENS_ON_CALLERS_STACK 1000
#define STACK_BYTES_PER_TOKEN 512
#define SPARE_STACK_BYTES 1000000
/* It also keeps 24 KB in each thread that has called it, until that ends. A crowded server has a
 * thread for each question, so the later ones parse in a thread that ends at once. */
#define MAX_PARSING_THREADS 64

typedef struct {
    const char *sql;
    PgQueryParseResult result;
} Job;

static void *
run_job(void *data)
{
    Job *job = data;

    job->result = pg_query_parse(job->sql);
    return NULL;
}

static void
give_up_place(void *taken)
{
    atomic_fetch_sub((atomic_int *)taken, 1);
}

static gboolean
may_parse_here(void)
{
    static atomic_int taken;
    static GPrivate place = G_PRIVATE_INIT(give_up_place);

    if (g_private_get(&place) == NULL && taken < MAX_PARSING_THREADS) {
        taken++;
        g_private_set(&place, &taken);
    }
    return g_private_get(&place) != NULL;
}

static gboolean
run_with_room(Job *job, guint token_count)
{
    const gboolean is_short = token_count <= MAX_TOKENS_ON_CALLERS_STACK;
    pthread_attr_t attributes;
    pthread_t thread;
    gboolean is_started;

    if (is_short && may_parse_here())
        return run_job(job) == NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes,
                              SPARE_STACK_BYTES + (size_t)token_count * STACK_BYTES_PER_TOKEN);
    is_started = pthread_create(&thread, &attributes, run_job, job) == 0;
    pthread_attr_destroy(&attributes);
    return is_started ? pthread_join(thread, NULL) == 0 : is_short && run_job(job) == NULL;
}

/* Unescapes in place the string that starts after a quote, and returns what follows it. */
static char *
read_string(char *at)
{
    static const char ESCAPES[] = "b\bf\fn\nr\rt\t";
    char *out = at += strcspn(at, "\"\\");

    for (; *at != '"'; at++) {
        if (*at != '\\') {
            *out++ = *at;
        } else if (*++at == 'u') {
            /* Only ASCII is escaped. */
            *out++ = (char)(g_ascii_xdigit_value(at[3]) * 16 + g_ascii_xdigit_value(at[4]));
            at += 4;
        } else {
            *out++ = g_ascii_isalpha(*at) ? strchr(ESCAPES, *at)[1] : *at;
        }
    }
    *out = '\0';
    return at + 1;
}

/* A general JSON library would take several times as long as the parse itself. This reads only
 * what libpg_query writes: well-formed, and without white space. */
static gboolean
read_nodes(GArray *nodes, char *at)
{
    guint open[MAX_TREE_DEPTH];
    guint depth = 0;
    Node node = {"", NULL, 1};

    while (*at != '\0') {
        char *start = at++;

        if (*start == ',' || *start == '}' || *start == ']') {
            if (*start != ',' && depth > 0) {
                const guint parent = open[--depth];

                g_array_index(nodes, Node, parent).size = nodes->len - parent;
            }
            *start = '\0';
            continue;
        }
        if (*start == '"') {
            at = read_string(at);
            if (*at == ':') {
                node.key = start + 1;
                at++;
                continue;
            }
            node.text = start + 1;
        } else if (*start == '{' || *start == '[') {
            if (depth == MAX_TREE_DEPTH)
                return FALSE;
            open[depth++] = nodes->len;
        } else {
            node.text = start;
            at += strcspn(at, ",}]");
        }
        g_array_append_val(nodes, node);
        node = (Node){"", NULL, 1};
    }
    return TRUE;
}

static gboolean
parse_text(Tree *tree, const char *sql, GError **error)
{
    Job job = {sql};

    if (!run_with_room(&job, tree->tokens->count)) {
        fail(error, ERROR_REFUSED, "Shorten it.",
             "could not get the memory to read so long a statement");
        return FALSE;
    }
    if (job.result.error != NULL) {
        g_autofree char *valid = g_utf8_make_valid(job.result.error->message, -1);
        g_autofree char *message = text_clip_line(valid, 200);

        fail(error, ERROR_QUERY, NULL, "%s", message);
        error_set_fault(error, FAULT_SYNTAX, NULL);
    } else {
        tree->json = g_steal_pointer(&job.result.parse_tree);
    }
    pg_query_free_parse_result(job.result);
    return tree->json != NULL;
}

Tree *
tree_parse(const Tokens *tokens, GError **error)
{
    const gboolean is_native = tokens->dialect->rules->has_own_tree;
    g_autoptr(Tree) tree = g_new0(Tree, 1);

    tree->tokens = tokens;
    tree->nodes = g_array_sized_new(FALSE, FALSE, sizeof(Node), 512);
    if (!is_native || !parse_text(tree, tokens->sql, NULL)) {
        g_autofree char *rewritten = NULL;

        tree->offsets = g_array_sized_new(FALSE, FALSE, sizeof(gsize), tokens->count);
        rewritten = (is_native ? sql_backport : sql_rewrite)(tokens, tree->offsets);
        if (!parse_text(tree, rewritten, error))
            return NULL;
    }
    if (!read_nodes(tree->nodes, tree->json)) {
        fail(error, ERROR_REFUSED, "Split long chains of operators or of UNIONs.",
             "cannot run a statement whose parts are nested more than %d deep", MAX_TREE_DEPTH / 2);
        return NULL;
    }
    tree->root = &g_array_index(tree->nodes, Node, 0);
    tree->statements = node_get(tree->root, "stmts");
    return g_steal_pointer(&tree);
}

void
tree_free(Tree *tree)
{
    g_array_unref(tree->nodes);
    g_clear_pointer(&tree->offsets, g_array_unref);
    free(tree->json);
    g_free(tree);
}

const Token *
tree_token(const Tree *tree, const Node *node)
{
    const char *location = node_text(node, "location");
    const gint64 offset = location ? g_ascii_strtoll(location, NULL, 10) : 0;
    guint low = 0;
    guint high = tree->offsets->len;

    /* The last token that starts at or before it. */
    while (low < high) {
        const guint middle = (low + high) / 2;

        if ((gint64)g_array_index(tree->offsets, gsize, middle) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return tree->tokens->first + low - 1;
}

const Node *
node_first(const Node *parent)
{
    return parent != NULL && parent->size > 1 ? parent + 1 : NULL;
}

const Node *
node_next(const Node *parent, const Node *child)
{
    return child + child->size < parent + parent->size ? child + child->size : NULL;
}

const Node *
node_get(const Node *parent, const char *key)
{
    FOR_EACH_CHILD (child, parent) {
        if (g_str_equal(child->key, key))
            return child;
    }
    return NULL;
}

const char *
node_text(const Node *parent, const char *key)
{
    const Node *child = node_get(parent, key);

    return child ? child->text : NULL;
}

const Node *
node_find(const Node *ancestor, const char *key)
{
    for (guint i = 1; ancestor != NULL && i < ancestor->size; i++) {
        if (ancestor[i].key[0] == key[0] && g_str_equal(ancestor[i].key, key))
            return &ancestor[i];
    }
    return NULL;
}

guint
node_count(const Node *list)
{
    guint count = 0;

    FOR_EACH_CHILD (item, list)
        count++;
    return count;
}

const char *
node_string(const Node *item)
{
    return node_text(node_get(item, "String"), "sval");
}

const char *
node_name_part(const Node *list, guint back)
{
    guint remaining = node_count(list);

    FOR_EACH_CHILD (item, list) {
        if (--remaining == back)
            return node_string(item);
    }
    return NULL;
}
