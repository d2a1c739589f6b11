/* chart.h: draw one of askdb's Vega-Lite specs in the terminal, as bars, lines or dots. */
#pragma once

/* To standard output. A NULL @spec prints nothing. */
void print_chart(const char *spec);
