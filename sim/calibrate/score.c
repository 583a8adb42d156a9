#include "sim/calibrate/score.h"

#include "sim/base/json.h"

#include <math.h>

// Times closer than this are a tie.
static const double least_ranked_ratio = 1.05;

typedef struct {
    int count;
    double sum, worst;
    const char *worst_id;
} error_tally;

static double rounded(double value)
{
    return round(value * 1e4) / 1e4;
}

static double error_of(const measurement *row, const time_set *predicted, time_kind kind)
{
    return predicted->us[kind] / row->measured.us[kind] - 1;
}

static void tally(error_tally *errors, const measurement *row, const time_set *predicted, time_kind kind)
{
    double size = fabs(error_of(row, predicted, kind));
    errors->count++;
    errors->sum += size;
    if (size >= errors->worst) {
        errors->worst = size;
        errors->worst_id = row->id;
    }
}

static void add_tally(cJSON *totals, const char *key, const error_tally *errors)
{
    cJSON *object = cJSON_AddObjectToObject(totals, key);
    cJSON_AddNumberToObject(object, "count", errors->count);
    if (errors->count > 0) {
        cJSON_AddNumberToObject(object, "mean_error", rounded(errors->sum / errors->count));
        cJSON_AddNumberToObject(object, "worst_error", rounded(errors->worst));
        cJSON_AddStringToObject(object, "worst_row", errors->worst_id);
    }
}

static bool is_within(const measurement *row, const char *workload)
{
    return !workload || g_str_equal(row->workload, workload);
}

static bool is_ranked(const measurement *row, const char *workload)
{
    return is_within(row, workload) && row->score <= SCORE_RANK && row->counts[TIME_TASK] && *row->sweep;
}

static void add_ranking(cJSON *totals, const GPtrArray *rows, const time_set *predicted, const char *workload)
{
    int pairs = 0, right = 0;
    for (guint i = 0; i < rows->len; i++) {
        for (guint j = 0; j < rows->len; j++) {
            const measurement *fast = rows->pdata[i], *slow = rows->pdata[j];
            if (is_ranked(fast, workload) && is_ranked(slow, workload) && g_str_equal(fast->sweep, slow->sweep) &&
                slow->measured.us[TIME_TASK] > fast->measured.us[TIME_TASK] * least_ranked_ratio) {
                pairs++;
                right += predicted[j].us[TIME_TASK] > predicted[i].us[TIME_TASK];
            }
        }
    }
    cJSON *ranking = cJSON_AddObjectToObject(totals, "ranking");
    cJSON_AddNumberToObject(ranking, "pairs", pairs);
    cJSON_AddNumberToObject(ranking, "right", right);
    if (pairs > 0) {
        cJSON_AddNumberToObject(ranking, "share", rounded((double)right / pairs));
    }
}

cJSON *score_totals(const GPtrArray *rows, const time_set *predicted, const char *workload)
{
    error_tally task = {0}, busiest = {0}, pipes = {0};
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        for (time_kind kind = 0; kind < TIME_COUNT && row->score == SCORE_ALL && is_within(row, workload); kind++) {
            if (row->counts[kind]) {
                tally(kind == TIME_TASK ? &task : &pipes, row, &predicted[i], kind);
            }
            if (kind != TIME_TASK && kind == measurement_busiest_pipe(row)) {
                tally(&busiest, row, &predicted[i], kind);
            }
        }
    }
    cJSON *totals = cJSON_CreateObject();
    add_tally(totals, "task", &task);
    add_tally(totals, "busiest_pipe", &busiest);
    add_tally(totals, "pipes", &pipes);
    add_ranking(totals, rows, predicted, workload);
    return totals;
}

GPtrArray *score_workloads(const GPtrArray *rows)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        if (row->score != SCORE_NONE && !g_ptr_array_find_with_equal_func(names, row->workload, g_str_equal, NULL)) {
            g_ptr_array_add(names, row->workload);
        }
    }
    return names;
}

static void add_times(cJSON *object, const measurement *row, const time_set *predicted)
{
    cJSON_AddStringToObject(object, "score", score_names[row->score]);
    cJSON_AddStringToObject(object, "chip", aicsim_platform_name(row->platform));
    cJSON_AddStringToObject(object, "l2", row->warm ? "warm" : "cold");
    if (measurement_busiest_pipe(row) != TIME_TASK) {
        cJSON_AddStringToObject(object, "busiest_pipe", time_name(measurement_busiest_pipe(row)));
    }
    cJSON *times = cJSON_AddObjectToObject(object, "times");
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        if (row->measured.us[kind] > 0) {
            cJSON *time = cJSON_AddObjectToObject(times, time_name(kind));
            cJSON_AddNumberToObject(time, "measured", row->measured.us[kind]);
            cJSON_AddNumberToObject(time, "predicted", rounded(predicted->us[kind]));
            cJSON_AddNumberToObject(time, "error", rounded(error_of(row, predicted, kind)));
            cJSON_AddBoolToObject(time, "counts", row->counts[kind]);
        }
    }
}

void score_add_all(cJSON *report, const GPtrArray *rows, const time_set *predicted)
{
    cJSON_AddItemToObject(report, "totals", score_totals(rows, predicted, NULL));
    cJSON *workloads = cJSON_AddObjectToObject(report, "workloads");
    g_autoptr(GPtrArray) names = score_workloads(rows);
    for (guint i = 0; i < names->len; i++) {
        cJSON_AddItemToObject(workloads, names->pdata[i], score_totals(rows, predicted, names->pdata[i]));
    }
    cJSON *run = cJSON_AddArrayToObject(report, "rows"), *left_out = cJSON_AddArrayToObject(report, "left_out");
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        cJSON *object = json_append_object(row->score == SCORE_NONE ? left_out : run);
        cJSON_AddStringToObject(object, "id", row->id);
        cJSON_AddStringToObject(object, "workload", row->workload);
        if (row->score != SCORE_NONE) {
            add_times(object, row, &predicted[i]);
        }
        cJSON_AddStringToObject(object, "source", row->source);
        cJSON_AddStringToObject(object, "note", row->note);
    }
}
