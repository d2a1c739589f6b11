/* dates.h: dates and times, as cells hold them and as prose writes them. */
#pragma once

#include "report/words.h"

/* A field that was not given is 0. */
typedef struct {
    int year;
    int month, last_month; /* they differ for a quarter or a half */
    int day;
    int minute;          /* of the day, from 1 */
    int second;          /* from 1 */
    gboolean is_swapped; /* 03/04/2025: the day may be the month */
} Date;

/* Reads a date that starts at word @first, other than a year alone. Returns how many words. */
int date_read(const Words *words, int first, Date *date);
/* Whether all of @text is a date. @scratch is overwritten. */
gboolean date_parse(const char *text, Words *scratch, Date *date);
/* They have a field in common, and differ in none. */
gboolean dates_agree(const Date *said, const Date *held);
/* Grows with time. In days, if the date has a year. */
double date_position(const Date *date);
Date date_add_days(const Date *date, int days);
