// Measured against predicted times, as the JSON that the summary and the plot are made from.
#pragma once

#include "sim/base/json.h"
#include "sim/calibrate/measurements.h"

// Each workload of a row that is run, in order of first appearance. The strings are the rows'.
GPtrArray *score_workloads(const GPtrArray *rows);
// {"task", "busiest_pipe", "pipes", "ranking"} over one workload, or over all for NULL.
cJSON *score_totals(const GPtrArray *rows, const time_set *predicted, const char *workload);
// Adds "totals", "workloads", "rows" and "left_out".
void score_add_all(cJSON *report, const GPtrArray *rows, const time_set *predicted);

// summary.c and plot.c. The caller frees the text.
char *score_summary(const cJSON *report, int columns, bool colour);
char *score_plot_svg(const cJSON *report);
