// The values that a parameter takes in a sweep. Each is kept as the text that --set takes: 128, linear, [32,64].
#pragma once

#include "sim/base/json.h"

// A space must have fewer points than this.
enum { POINT_LIMIT = 1000 * 1000 };

// "64,128", "16:256:16" with its end included, "16:256:*2", any of those joined by commas, or a JSON list. Repeats are
// dropped. The result is never empty.
GPtrArray *values_parse(const char *text, char **error);
// A list, or a string for values_parse.
GPtrArray *values_from_json(const cJSON *item, char **error);

char *value_text(const cJSON *value);
cJSON *value_json(const char *text);
