#include "checks/bind.h"

/* Enough to look each of 2,000 columns up among as many. */
#define MAX_STEPS 10000000

static void
block_free(void *data)
{
    Block *block = data;

    FOR_EACH_POINTER (Input, input, block->inputs)
        g_clear_pointer(&input->fields, g_array_unref);
    g_ptr_array_unref(block->named_queries);
    g_ptr_array_unref(block->inputs);
    g_ptr_array_unref(block->merged);
    g_ptr_array_unref(block->groups);
    g_array_unref(block->fields);
    g_array_unref(block->conditions);
    g_array_unref(block->order);
    g_free(block);
}

Outline *
outline_new(const Tree *tree, const Schema *schema)
{
    const Node *select = node_get(node_get(node_first(tree->statements), "stmt"), "SelectStmt");
    g_autoptr(Outline) outline = g_new(Outline, 1);

    *outline = (Outline){tree->tokens,
                         tree,
                         schema,
                         tree->tokens->dialect->traits,
                         .blocks = g_ptr_array_new_with_free_func(block_free),
                         .exprs = g_ptr_array_new_full(64, g_free),
                         .kept = g_ptr_array_new_full(32, g_free),
                         .steps_left = MAX_STEPS};
    outline->top = select ? bind_block(outline, NULL, select) : NULL;
    return outline->top != NULL && outline_spend(outline, 0) ? g_steal_pointer(&outline) : NULL;
}

void
outline_free(Outline *outline)
{
    g_ptr_array_unref(outline->blocks);
    g_ptr_array_unref(outline->exprs);
    g_ptr_array_unref(outline->kept);
    g_free(outline);
}

void *
outline_keep(Outline *outline, void *memory)
{
    g_ptr_array_add(outline->kept, memory);
    return memory;
}

const char *
outline_printf(Outline *outline, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return outline_keep(outline, text);
}

gboolean
outline_spend(Outline *outline, guint steps)
{
    outline->steps_left -= steps;
    return outline->steps_left > 0;
}
