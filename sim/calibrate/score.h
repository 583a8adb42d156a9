// Measured against predicted times, as the JSON that the summary and the plot are made from.
#pragma once

#include "sim/base/json.h"
#include "sim/calibrate/measurements.h"
#include "sim/chip/accuracy.h"

typedef enum { ALL_ROWS, FITTED_ROWS, HELD_OUT_ROWS } row_side;

// NULL stands for any.
typedef struct {
    const char *workload, *kind;
    row_side side;
} row_filter;

// Each workload of a row that is run, in order of first appearance. The strings are the rows'.
GPtrArray *score_workloads(const GPtrArray *rows);
// {"task", "busiest_pipe", "pipes", "every_pipe", "ranking", "regret"}
cJSON *score_totals(const GPtrArray *rows, const time_set *predicted, row_filter filter);
// Adds "totals", "workloads", "rows" and "left_out"; and "fitted" and "held_out" if any row is held out.
void score_add_all(cJSON *report, const GPtrArray *rows, const time_set *predicted);
// What a profile may claim after such a report: the errors of the held-out rows, if there are any.
model_accuracy score_accuracy(const cJSON *report);

// summary.c and plot.c. The caller frees the text.
char *score_summary(const cJSON *report, int columns, bool colour);
char *score_plot_svg(const cJSON *report);
