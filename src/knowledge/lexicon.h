/* lexicon.h: the part that common English and Chinese words play in defining a figure. */
#pragma once

#include <glib.h>

typedef enum {
    ROLE_TELLING,   /* any word that the lexicon lacks, and some that it has synonyms for */
    ROLE_CHARACTER, /* a Chinese character of an unknown word, which tells with its neighbour */
    ROLE_COMMON,    /* many questions have it: it tells only beside another */
    ROLE_NUMBER,
    ROLE_TIME_UNIT,
    ROLE_BASIS, /* "by", "according to" */
    ROLE_OF,
    ROLE_OWNER,    /* "team", "definition": the word before says whose */
    ROLE_RELATIVE, /* "who": the word before is what is counted */
    ROLE_WITH,     /* "including", "before" */
    ROLE_WITHOUT,  /* "excluding", "after" */
    ROLE_NOT,
    ROLE_CONTRAST, /* "rather than": what follows is not meant */
    ROLE_SILENT,   /* "the": its neighbours are adjacent */
    ROLE_FILLER,   /* says nothing, and parts its neighbours */
    ROLE_PAUSE,
} Role;

typedef struct {
    char *text; /* the same for synonyms, in either language */
    Role role;
    gboolean is_known;
} Sense;

/* An array of Sense, in order, without the silent ones. */
GArray *senses_of(const char *text);
gboolean text_has_role(const char *text, Role role);
