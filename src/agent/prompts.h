/* prompts.h: the files of prompts/, compiled in. text_fill() fills their {names}. */
#pragma once

extern const char embedded_tools[];
extern const char embedded_given_rows_system[];
extern const char embedded_tools_system[];
extern const char embedded_unseen_results[];
extern const char embedded_coached_system[];
extern const char embedded_direct_system[];
extern const char embedded_direct_question[];
extern const char embedded_direct_about_schema[];
extern const char embedded_direct_unrelated[];
extern const char embedded_direct_repair[];
extern const char embedded_direct_doubt[];
extern const char embedded_direct_no_sql[];
extern const char embedded_direct_prose[];
