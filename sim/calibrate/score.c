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

static void tally(error_tally *errors, const measurement *row, double error)
{
    double size = fabs(error);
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

static bool is_within(const measurement *row, row_filter filter)
{
    if (filter.side != ALL_ROWS && row->is_held_out != (filter.side == HELD_OUT_ROWS)) {
        return false;
    }
    return (!filter.workload || g_str_equal(row->workload, filter.workload)) &&
           (!filter.kind || g_str_equal(row->kind, filter.kind));
}

static bool is_ranked(const measurement *row, row_filter filter)
{
    return is_within(row, filter) && row->score <= SCORE_RANK && row->counts[TIME_TASK] && *row->sweep;
}

static bool are_rivals(const measurement *one, const measurement *other, row_filter filter)
{
    return one != other && is_ranked(one, filter) && is_ranked(other, filter) && g_str_equal(one->sweep, other->sweep);
}

static void add_ranking(cJSON *totals, const GPtrArray *rows, const time_set *predicted, row_filter filter)
{
    int pairs = 0, right = 0;
    for (guint i = 0; i < rows->len; i++) {
        for (guint j = 0; j < rows->len; j++) {
            const measurement *fast = rows->pdata[i], *slow = rows->pdata[j];
            if (are_rivals(fast, slow, filter) &&
                slow->measured.us[TIME_TASK] > fast->measured.us[TIME_TASK] * least_ranked_ratio) {
                pairs++;
                if (predicted[j].us[TIME_TASK] > predicted[i].us[TIME_TASK]) {
                    right++;
                }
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

// How much slower that row was measured than the best of its sweep. NAN unless it is the one that a sweep would pick.
static double regret_of(const GPtrArray *rows, const time_set *predicted, row_filter filter, guint index)
{
    const measurement *row = rows->pdata[index];
    double best_rival_us = INFINITY, own_us = predicted[index].us[TIME_TASK];
    for (guint i = 0; i < rows->len; i++) {
        const measurement *rival = rows->pdata[i];
        if (!are_rivals(row, rival, filter)) {
            continue;
        }
        if (predicted[i].us[TIME_TASK] < own_us || (predicted[i].us[TIME_TASK] == own_us && i < index)) {
            return NAN;
        }
        best_rival_us = MIN(best_rival_us, rival->measured.us[TIME_TASK]);
    }
    return isfinite(best_rival_us) ? MAX(0, row->measured.us[TIME_TASK] / best_rival_us - 1) : NAN;
}

static void add_regret(cJSON *totals, const GPtrArray *rows, const time_set *predicted, row_filter filter)
{
    error_tally regrets = {0};
    for (guint i = 0; i < rows->len; i++) {
        double regret = regret_of(rows, predicted, filter, i);
        if (!isnan(regret)) {
            tally(&regrets, rows->pdata[i], regret);
        }
    }
    add_tally(totals, "regret", &regrets);
}

typedef struct {
    error_tally task, busiest, pipes, every_pipe;
} time_tallies;

static void tally_row(time_tallies *tallies, const measurement *row, const time_set *predicted)
{
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        if (row->measured.us[kind] == 0) {
            continue;
        }
        double error = error_of(row, predicted, kind);
        if (kind != TIME_TASK) {
            tally(&tallies->every_pipe, row, error);
        }
        if (row->score != SCORE_ALL || !row->counts[kind]) {
            continue;
        }
        tally(kind == TIME_TASK ? &tallies->task : &tallies->pipes, row, error);
        if (kind != TIME_TASK && kind == measurement_busiest_pipe(row)) {
            tally(&tallies->busiest, row, error);
        }
    }
}

cJSON *score_totals(const GPtrArray *rows, const time_set *predicted, row_filter filter)
{
    time_tallies tallies = {0};
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        if (row->score != SCORE_NONE && is_within(row, filter)) {
            tally_row(&tallies, row, &predicted[i]);
        }
    }
    cJSON *totals = cJSON_CreateObject();
    add_tally(totals, "task", &tallies.task);
    add_tally(totals, "busiest_pipe", &tallies.busiest);
    add_tally(totals, "pipes", &tallies.pipes);
    add_tally(totals, "every_pipe", &tallies.every_pipe);
    add_ranking(totals, rows, predicted, filter);
    add_regret(totals, rows, predicted, filter);
    return totals;
}

static bool has_row_within(const GPtrArray *rows, row_filter filter)
{
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        if (row->score != SCORE_NONE && is_within(row, filter)) {
            return true;
        }
    }
    return false;
}

static void add_side(cJSON *report, const char *key, const GPtrArray *rows, const time_set *predicted, row_side side)
{
    cJSON *scores = cJSON_AddObjectToObject(report, key);
    cJSON_AddItemToObject(scores, "totals", score_totals(rows, predicted, (row_filter){.side = side}));
    cJSON *kinds = cJSON_AddObjectToObject(scores, "kinds");
    for (const char *const *name = workload_kind_names; *name; name++) {
        row_filter filter = {.kind = *name, .side = side};
        if (has_row_within(rows, filter)) {
            cJSON_AddItemToObject(kinds, *name, score_totals(rows, predicted, filter));
        }
    }
}

static error_figures task_error_in(const cJSON *totals)
{
    const cJSON *task = json_member(totals, "task");
    return (error_figures){json_number_in(task, "count") > 0, json_number_in(task, "mean_error"),
                           json_number_in(task, "worst_error")};
}

model_accuracy score_accuracy(const cJSON *report)
{
    const cJSON *held_out = json_member(report, "held_out");
    model_accuracy accuracy = {.all = task_error_in(json_member(held_out ? held_out : report, "totals"))};
    for (workload_kind kind = 0; kind < KIND_COUNT; kind++) {
        accuracy.kinds[kind] = task_error_in(json_member(json_member(held_out, "kinds"), workload_kind_names[kind]));
    }
    return accuracy;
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
    cJSON_AddItemToObject(report, "totals", score_totals(rows, predicted, (row_filter){0}));
    if (has_row_within(rows, (row_filter){.side = HELD_OUT_ROWS})) {
        add_side(report, "fitted", rows, predicted, FITTED_ROWS);
        add_side(report, "held_out", rows, predicted, HELD_OUT_ROWS);
    }
    cJSON *workloads = cJSON_AddObjectToObject(report, "workloads");
    g_autoptr(GPtrArray) names = score_workloads(rows);
    for (guint i = 0; i < names->len; i++) {
        cJSON_AddItemToObject(workloads, names->pdata[i],
                              score_totals(rows, predicted, (row_filter){.workload = names->pdata[i]}));
    }
    cJSON *run = cJSON_AddArrayToObject(report, "rows"), *left_out = cJSON_AddArrayToObject(report, "left_out");
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        cJSON *object = json_append_object(row->score == SCORE_NONE ? left_out : run);
        cJSON_AddStringToObject(object, "id", row->id);
        cJSON_AddStringToObject(object, "workload", row->workload);
        cJSON_AddStringToObject(object, "kernel_kind", row->kind);
        cJSON_AddBoolToObject(object, "held_out", row->is_held_out);
        if (row->score != SCORE_NONE) {
            add_times(object, row, &predicted[i]);
        }
        cJSON_AddStringToObject(object, "source", row->source);
        cJSON_AddStringToObject(object, "note", row->note);
    }
}
