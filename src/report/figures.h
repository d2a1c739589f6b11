/* figures.h: read the numbers, dates and ranks in prose, with how exactly each is meant. */
#pragma once

#include "report/dates.h"

typedef enum {
    FIGURE_NUMBER,
    FIGURE_DATE,
    FIGURE_RANK,
} FigureKind;

typedef enum {
    UNIT_NONE,
    UNIT_MONEY,
    UNIT_PERCENT,
    UNIT_POINTS, /* of percentage */
    UNIT_TIMES,
    UNIT_SECONDS,
    UNIT_BYTES,
} Unit;

typedef struct {
    double value; /* without its sign */
    double step;  /* what its last digit is worth */
} Reading;

typedef struct {
    FigureKind kind;
    int first, last; /* words */
    Reading reading;
    Reading rival; /* 1.234 in German, or 5m as metres; its step is 0 if there is none */
    Unit unit;
    double unit_size; /* in seconds or bytes */
    int sign;         /* as written; 0 if none is */
    Cues hedge;       /* CUE_ABOUT, CUE_ABOVE, CUE_BELOW or none */
    Date date;        /* also of a number that could be a year, or a day */
    gboolean is_in_words;
} Figure;

/* Of Figure. In a language that @is_european, 1.234 and 1 234 may be thousands. */
GArray *figures_read(const char *text, const Words *words, gboolean is_european);
/* Whether the figure is @number, as exactly as it was written. Signs are not compared. */
gboolean figure_matches(const Figure *figure, double number);
/* How many other figures could have been written as exactly: 1,000 for 35.3. */
double figure_precision(const Figure *figure);

/* numerals.c: each reads a number that starts at word @first, and returns how many words. */
int numeral_read_digits(const char *text, const Words *words, int first, gboolean is_european,
                        Figure *figure);
int numeral_read_words(const Words *words, int first, Figure *figure);
int numeral_read_han(const Words *words, int first, Figure *figure);
