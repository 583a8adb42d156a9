// The parts of report.json.
#pragma once

#include "sim/report/explanation.h"

enum { REPORT_FORMAT = 1 };

// Printed, with U+FFFD for whatever in a user's text is not UTF-8.
char *json_valid_text(const cJSON *root);

// Adds the times of a finished launch, and then, as "explain", the reasons for them.
void json_add_times(cJSON *report, const explanation *explained);
void json_add_explanation(cJSON *report, const explanation *explained);

void json_add_findings(cJSON *report, const aicsim_result *result);

// Adds "file", "line" and "source", unless `frame` is NULL.
void json_add_place(cJSON *object, const aicsim_result *result, const source_frame *frame);
