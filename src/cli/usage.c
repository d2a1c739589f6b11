#include "cli/usage.h"

#define FOR(command) (1U << COMMAND_##command)
#define TALKING (FOR(ASK) | FOR(CHAT))
#define ASKING (TALKING | FOR(EVAL) | FOR(SERVE) | FOR(MCP) | FOR(DOCTOR))
#define LISTING (FOR(TABLES) | FOR(HISTORY))

const char USAGE_PURPOSE[] = "ask a database a question in plain language";

const CommandUsage COMMANDS[COMMAND_COUNT] = {
    [COMMAND_ASK] = {"ask", "QUESTION",
                     "answer one question, with its SQL and rows; \"ask\" may be left out"},
    [COMMAND_CHAT] = {"chat", "[QUESTION]", "ask with follow-ups; so does askdb alone"},
    [COMMAND_SQL] = {"sql", "STATEMENT", "run your own read-only SQL; \"-\" reads standard input"},
    [COMMAND_TABLES] = {"tables", NULL, "list tables, views and columns"},
    [COMMAND_HISTORY] = {"history", "[ACTION]",
                         "list conversations; also: search TEXT, show ID, delete ID, clear, "
                         "readings, forget [METRIC]",
                         "search show delete clear readings forget"},
    [COMMAND_REPLAY] = {"replay", "[TRACE]",
                        "show a question's steps again; from a file, a conversation's id, or the "
                        "last one",
                        .paths = PATHS_FILES},
    [COMMAND_INIT] = {"init", NULL, "write a starting metrics.yaml"},
    [COMMAND_CHECK] = {"check", NULL, "check metrics.yaml against the database"},
    [COMMAND_EVAL] = {"eval", "[RUN]",
                      "measure how often askdb is right; RUN is a saved one, for --compare",
                      .paths = PATHS_FILES},
    [COMMAND_SERVE] = {"serve", NULL, "serve the web page, the HTTP API and MCP"},
    [COMMAND_MCP] = {"mcp", NULL, "an MCP server on standard input and output"},
    [COMMAND_DOCTOR] = {"doctor", NULL, "check the database, its account and the model"},
    [COMMAND_HELP] = {"help", NULL, "list the commands and flags"},
    [COMMAND_VERSION] = {"version", NULL, "show the version"},
};

const FlagUsage FLAGS[FLAG_COUNT] = {
    [FLAG_DB] = {"db", "PATH|URL",
                 "a SQLite file or a URL; postgres://, mysql:// or clickhouse://, or \"demo\" for "
                 "the built-in shop",
                 0, "demo", PATHS_FILES, .is_setting = TRUE, .section = "Data"},
    [FLAG_METRICS] = {"metrics", "FILE", "definitions and verified queries (./metrics.yaml)",
                      .paths = PATHS_FILES, .is_setting = TRUE},
    [FLAG_DBT] = {"dbt", "PATH", "take descriptions, keys and metrics from a dbt project",
                  .paths = PATHS_FILES, .is_setting = TRUE},
    [FLAG_MAX_ROWS] = {"max-rows", "N", "cut a result after N rows (1000)", .is_setting = TRUE},
    [FLAG_TIMEOUT] = {"timeout", "SECONDS", "stop a statement after this long (30)",
                      .is_setting = TRUE},
    [FLAG_MAX_COST] = {"max-cost", "N", "do not run a statement whose plan costs more",
                       .is_setting = TRUE},
    [FLAG_APPROVE] = {"approve", NULL, "show each statement, and wait for yes, no or an edit",
                      TALKING | FOR(SERVE)},

    [FLAG_PROVIDER] = {"provider", "NAME",
                       "who serves the model; openai, anthropic, gemini, groq, deepseek, azure, "
                       "ollama, openai-compatible or local. By default the first whose key is set, "
                       "else local",
                       ASKING,
                       "openai anthropic gemini groq deepseek azure ollama openai-compatible local",
                       .is_setting = TRUE, .section = "Model"},
    [FLAG_MODEL] = {"model", "NAME",
                    "the model; for local, an Ollama name, Hugging Face repository or folder",
                    ASKING, .is_setting = TRUE},
    [FLAG_BASE_URL] = {"base-url", "URL", "the address of an OpenAI-compatible server", ASKING,
                       .is_setting = TRUE},
    [FLAG_MODE] = {"mode", "tools|direct", "direct suits small models, and needs no tool calls",
                   ASKING, "tools direct", .is_setting = TRUE},
    [FLAG_MAX_TURNS] = {"max-turns", "N", "allow a question N tool calls (24)", ASKING},
    [FLAG_MODEL_SEES] = {"model-sees", "WHAT",
                         "schema, samples (of values too) or results (the default)", ASKING,
                         "schema samples results", .is_setting = TRUE},

    [FLAG_FORMAT] = {"format", "FORMAT", "table, csv or markdown",
                     TALKING | LISTING | FOR(SQL) | FOR(REPLAY) | FOR(EVAL), "table csv markdown",
                     .section = "Output"},
    [FLAG_JSON] = {"json", NULL, "one JSON object, also on failure"},
    [FLAG_EVENTS] = {"events", NULL, "each step, as JSON Lines", TALKING | FOR(REPLAY)},
    [FLAG_VERBOSE] = {"verbose", NULL, "show THINK, ACT and OBSERVE, then tokens, time and cost",
                      TALKING | FOR(REPLAY) | FOR(EVAL), .letter = 'v'},
    [FLAG_CHART] = {"chart", "FILE", "write the chart there, as Vega-Lite JSON", TALKING,
                    .paths = PATHS_FILES},
    [FLAG_SEARCH] = {"search", "TEXT", "rank tables, or find conversations", LISTING},
    [FLAG_LIMIT] = {"limit", "N", "list at most N tables or conversations", LISTING},
    [FLAG_CONVERSATION] = {"conversation", "ID", "go on with that conversation, or start it",
                           TALKING},
    [FLAG_RERUN] = {"rerun", NULL, "run a replay's SQL again, and show what changed", FOR(REPLAY)},

    [FLAG_CASES] = {"cases", "FILE", "your questions and their right SQL; YAML, JSON or CSV",
                    FOR(EVAL), .paths = PATHS_FILES, .section = "Evaluation"},
    [FLAG_PUBLIC] = {"public", "FILE", "the cases of Spider, BIRD, Defog, SParC or CoSQL",
                     FOR(EVAL), .paths = PATHS_FILES},
    [FLAG_DB_DIR] = {"db-dir", "DIR", "where each case's database is, as NAME/NAME.sqlite",
                     FOR(EVAL), .paths = PATHS_FOLDERS},
    [FLAG_DATABASES] = {"databases", "A,B", "only the cases of these databases", FOR(EVAL)},
    [FLAG_ONLY] = {"only", "A,B", "only the cases with one of these ids, kinds or tags", FOR(EVAL)},
    [FLAG_SAMPLE] = {"sample", "N", "only N of the cases, drawn by --seed", FOR(EVAL)},
    [FLAG_SEED] = {"seed", "N", "the same seed draws the same sample (0)", FOR(EVAL)},
    [FLAG_NO_EVIDENCE] = {"no-evidence", NULL, "ask without the hints that come with the cases",
                          FOR(EVAL)},
    [FLAG_SCORING] = {"scoring", "RULES", "askdb (the default), spider, bird, defog or multiset",
                      FOR(EVAL), "askdb spider bird defog multiset"},
    [FLAG_PREDICTIONS] = {"predictions", "FILE", "score this SQL instead, one statement a line",
                          FOR(EVAL), .paths = PATHS_FILES},
    [FLAG_DRY_RUN] = {"dry-run", NULL, "run the gold queries alone, and ask no model", FOR(EVAL)},
    [FLAG_JUDGE] = {"judge", NULL, "have the model rate each answer's prose too", FOR(EVAL)},
    [FLAG_JUDGE_MODEL] = {"judge-model", "NAME", "have this model of the same provider rate it",
                          FOR(EVAL)},
    [FLAG_CONCURRENCY] = {"concurrency", "N", "ask N questions at once (1)", FOR(EVAL)},
    [FLAG_RESUME] = {"resume", NULL, "go on from where the same run stopped", FOR(EVAL)},
    [FLAG_OUTPUT] = {"output", "FILE", "write the report there; Markdown, or JSON for *.json",
                     FOR(EVAL), .paths = PATHS_FILES},
    [FLAG_COMPARE] = {"compare", "FILE", "show what changed since the run saved in this JSON",
                      FOR(EVAL), .paths = PATHS_FILES},

    [FLAG_PORT] = {"port", "N", "the port to serve on (8000)", FOR(SERVE), .is_setting = TRUE,
                   .section = "Server"},
    [FLAG_LISTEN] = {"listen", "ADDRESS", "the address to serve on (127.0.0.1)", FOR(SERVE),
                     .is_setting = TRUE},

    [FLAG_CONFIG] = {"config", "FILE",
                     "read settings from FILE instead of ./askdb.yaml; \".\" trusts this folder's "
                     ".env and askdb.yaml as your own",
                     .paths = PATHS_FILES, .section = "Other"},
    [FLAG_STORE] = {"store", "PATH|URL",
                    "where conversations are kept; a file, postgres:// or \"off\"", 0, "off",
                    PATHS_FILES, .is_setting = TRUE},
    [FLAG_NO_TRACE] = {"no-trace", NULL, "leave no trace of the question's steps",
                       TALKING | FOR(SERVE) | FOR(MCP)},
    [FLAG_INTERACTIVE] = {"interactive", NULL, "the same as \"chat\"", FOR(ASK), .letter = 'i'},
    [FLAG_HELP] = {"help", NULL, "list the commands and flags", .letter = 'h'},
    [FLAG_VERSION] = {"version", NULL, "show the version", FOR(ASK)},
};

const char *const USAGE_EXAMPLES[] = {
    "askdb --db demo \"How many orders were cancelled?\"",
    "askdb ask --db shop.db --format csv \"Revenue by month in 2026\" > revenue.csv",
    "askdb ask --db shop.db --json \"Who are our 5 best customers?\" | jq .answer",
    "askdb chat --db shop.db --base-url http://localhost:8000/v1 --model my-model",
    "askdb sql --db demo \"SELECT status, count(*) FROM orders GROUP BY 1\"",
    NULL,
};

const char USAGE_SETTINGS[] =
    "Settings come from flags, then the environment and .env (ASKDB_DB, ASKDB_MODEL, "
    "OPENAI_API_KEY and so on), then askdb.yaml. \"--\" ends the flags.";

const char USAGE_EXIT_STATUS[] =
    "0 answered; 1 failed, refused or declined; 2 usage or configuration; 3 check or eval found "
    "failures; 4 a clarifying question; 75 worth retrying later; 130 interrupted";
