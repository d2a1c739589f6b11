#include "checks/traits.h"

static const struct {
    const Rules *rules;
    Traits traits;
} ENGINES[] = {
    {&SQLITE_RULES,
     {.truncates_division = TRUE,
      .has_loose_types = TRUE,
      .takes_first_row = TRUE,
      .takes_bare_columns = TRUE,
      .follows_extreme_row = TRUE,
      .takes_names_as_text = TRUE,
      .sorts_null_lowest = TRUE,
      .row_id = "rowid",
      .lower = "lower",
      .other_aggregates = "total median percentile* json_group_* jsonb_group_*"}},
    {&POSTGRES_RULES,
     {.truncates_division = TRUE,
      .sorts_null_highest = TRUE,
      .lower = "lower",
      .other_aggregates = "array_agg json_agg jsonb_agg json_object_agg jsonb_object_agg bool_* "
                          "every mode percentile_* corr covar_* regr_*"}},
    {&MYSQL_RULES,
     {.compares_as_numbers = TRUE,
      .takes_bad_dates = TRUE,
      .takes_bare_columns = TRUE,
      .sorts_null_lowest = TRUE,
      .lower = "lower",
      .other_aggregates = "std json_arrayagg json_objectagg st_collect"}},
    {&CLICKHOUSE_RULES,
     {.skips_null_in_sets = TRUE,
      .fills_outer_rows = TRUE,
      .lower = "lowerUTF8",
      .other_aggregates = "any anylast argmin* argmax* uniq* quantile* median* group* topk* corr "
                          "covar* countif countdistinct sumif avgif minif maxif varpop varsamp"}},
};

const Traits *
traits_of(const Dialect *dialect)
{
    static const Traits STRICT = {.lower = "lower"};

    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++) {
        if (ENGINES[i].rules == dialect->rules)
            return &ENGINES[i].traits;
    }
    return &STRICT;
}
