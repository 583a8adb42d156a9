// stream/stream.c, a kernel whose habits are parameters, so that one compilation serves every test. Each block takes
// `tiles` tiles (block 0 `extra` more) of `rows` rows of `row_bytes` from x, `gap_bytes` apart and starting over after
// `wrap` tiles. It doubles each `repeats` times, in one of `slots` buffers, and stores it to y.
#pragma once

#include "tests/support/harness.h"

// Its lines.
enum { LOAD_LINE = 20, LOADED_LINE = 21, AWAIT_LOAD_LINE = 22, ADD_LINE = 24, STORE_LINE = 29 };
// Its defaults.
enum { STREAM_BLOCKS = 2, STREAM_TILES = 16, STREAM_TILE_BYTES = 16384 };

static const char STREAM_CASE[] = SOURCE_ROOT "/tests/report/stream/case.json";

// Timing only. `settings` is WORDS("tiles=4", ...) or NULL.
cJSON *report_of_stream(const char *const *settings);
// Runs a case through the library with values and a timeline, and gives the folder of its results.
char *folder_of_case(const char *name, const char *const *settings);
// The first of a kind, or NULL.
const cJSON *advice_of_kind(const cJSON *report, const char *kind);
// Following the advice has saved its stake, within a factor of four.
void assert_saves(const cJSON *given, const cJSON *before, const cJSON *after);
// The same for advice with these words, which is given before and not after.
void assert_cured(const char *kind, const char *words, const cJSON *before, const cJSON *after);
cJSON *read_json(const char *folder, const char *name);
