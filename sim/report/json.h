// The parts of report.json.
#pragma once

#include "sim/report/explanation.h"

enum { REPORT_FORMAT = 1 };

// Adds the times of a finished launch, and then, as "explain", the reasons for them.
void json_add_times(cJSON *report, const explanation *explained);
void json_add_explanation(cJSON *report, const explanation *explained);

void json_add_findings(cJSON *report, const aicsim_result *result);
void json_fill_location(cJSON *object, const aicsim_result *result, const finding_location *location);
void json_add_value(cJSON *object, const char *key, aicsim_dtype dtype, long double value);

// Adds "file", "line" and "source", unless `frame` is NULL.
void json_add_place(cJSON *object, const aicsim_result *result, const source_frame *frame);
