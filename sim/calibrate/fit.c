#include "sim/calibrate/fit.h"

#include "sim/calibrate/regression.h"
#include "sim/chip/platform.h"

#include <math.h>

enum { MAX_SLOPE_ROUNDS = 4, MAX_TRIALS = 4, LEFT_OUT_TRIALS = 10 };

static const double long_step = 0.35, short_step = 0.05, large_effect = 0.12, least_effect = 0.002;
static const double least_gain = 0.02, first_damping = 1;
static const double damping_after_gain = 0.3, damping_after_loss = 6; // factors

// The task's time is what users rank by. Pipes tell apart causes that it cannot.
static const double busiest_pipe_weight = 0.4, other_pipe_weight = 0.15, side_row_weight = 0.3;

typedef struct {
    int row;
    time_kind kind;
} observation;

// Constants as logarithms of factors on their first values, and what they give.
typedef struct {
    double *position, *residuals;
    time_set *times;
} trial;

struct fit {
    fit_setup setup;
    GArray *constants;    // of fitted_constant
    GArray *observations; // of observation
    double *weights, *slopes;
    double *steps; // with which each constant's slopes were last measured
    bool *is_free;
};

typedef struct {
    const fit *state;
    trial *point;
} evaluation;

static fitted_constant *constant_at(const fit *state, guint i)
{
    return &g_array_index(state->constants, fitted_constant, i);
}

static observation observation_at(const fit *state, guint i)
{
    return g_array_index(state->observations, observation, i);
}

static double weight_of(const measurement *row, time_kind kind)
{
    double weight = 1;
    if (kind != TIME_TASK) {
        weight = kind == measurement_busiest_pipe(row) ? busiest_pipe_weight : other_pipe_weight;
    }
    return row->score == SCORE_ALL ? weight : weight * side_row_weight;
}

fit *fit_create(const fit_setup *setup, const aicsim_platform *platform)
{
    fit *state = g_new0(fit, 1);
    state->setup = *setup;
    state->constants = g_array_new(false, false, sizeof(fitted_constant));
    int count = 0;
    const chip_constant *constants = chip_constants(platform, &count);
    for (const chip_constant *each = constants; each < constants + count; each++) {
        if (each->origin == ORIGIN_FITTED) {
            fitted_constant added = {each->name, each->value, each->value, false};
            g_array_append_val(state->constants, added);
        }
    }
    state->observations = g_array_new(false, false, sizeof(observation));
    state->weights = g_new(double, TIME_COUNT *(size_t)setup->rows->len);
    for (guint i = 0; i < setup->rows->len; i++) {
        const measurement *row = setup->rows->pdata[i];
        if (row->score == SCORE_NONE || row->is_held_out) {
            continue;
        }
        for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
            // A pipe that the kernel does not use says nothing of the constants.
            if (row->counts[kind] && row->measured.us[kind] > 0.01 * row->measured.us[TIME_TASK]) {
                state->weights[state->observations->len] = weight_of(row, kind);
                g_array_append_vals(state->observations, &(observation){(int)i, kind}, 1);
            }
        }
    }
    state->slopes = g_new0(double, (size_t)state->constants->len * state->observations->len + 1);
    state->steps = g_new0(double, state->constants->len + 1);
    state->is_free = g_new0(bool, state->constants->len + 1);
    return state;
}

void fit_destroy(fit *state)
{
    g_array_unref(state->constants);
    g_array_unref(state->observations);
    g_free(state->weights);
    g_free(state->slopes);
    g_free(state->steps);
    g_free(state->is_free);
    g_free(state);
}

const fitted_constant *fit_constants(const fit *state, int *count)
{
    *count = (int)state->constants->len;
    return constant_at(state, 0);
}

// `position` may be NULL.
static void set_constants(const fit *state, const double *position, aicsim_platform *platform)
{
    for (guint i = 0; i < state->constants->len; i++) {
        chip_constant changed = *chip_find_constant(platform, constant_at(state, i)->name);
        changed.value = constant_at(state, i)->after * (position ? exp(position[i]) : 1);
        platform_put_constant(platform, changed);
    }
}

void fit_apply(const fit *state, aicsim_platform *platform)
{
    set_constants(state, NULL, platform);
}

static trial trial_create(const fit *state)
{
    return (trial){g_new0(double, state->constants->len + 1), g_new0(double, state->observations->len + 1),
                   g_new0(time_set, state->setup.rows->len)};
}

static void trial_clear(trial *point)
{
    g_free(point->position);
    g_free(point->residuals);
    g_free(point->times);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_clear)

static void estimate_row(void *times, void *context)
{
    const evaluation *job = context;
    ptrdiff_t index = (time_set *)times - job->point->times;
    const measurement *row = job->state->setup.rows->pdata[index];
    g_autoptr(aicsim_platform) platform = aicsim_platform_copy(row->platform);
    set_constants(job->state, job->point->position, platform);
    *(time_set *)times = estimator_times(&job->state->setup.estimators[index], platform);
}

// `wanted` says which rows to time again, and NULL means all.
static void evaluate(const fit *state, trial *point, const bool *wanted)
{
    evaluation job = {state, point};
    GThreadPool *pool = g_thread_pool_new(estimate_row, &job, MAX(state->setup.threads, 1), false, NULL);
    for (guint i = 0; i < state->setup.rows->len; i++) {
        if (state->setup.estimators[i].recorded && (!wanted || wanted[i])) {
            g_thread_pool_push(pool, &point->times[i], NULL);
        }
    }
    g_thread_pool_free(pool, false, true);
    for (guint i = 0; i < state->observations->len; i++) {
        observation seen = observation_at(state, i);
        const measurement *row = state->setup.rows->pdata[seen.row];
        double us = point->times[seen.row].us[seen.kind];
        point->residuals[i] = us > 0 ? log(us / row->measured.us[seen.kind]) : 0;
    }
}

static regression problem_at(const fit *state, const trial *point, const double *weights, const bool *is_free)
{
    return (regression){(int)state->observations->len,
                        (int)state->constants->len,
                        state->slopes,
                        point->residuals,
                        weights,
                        point->position,
                        is_free};
}

// Most constants touch few rows, so once its slopes are known only those rows are timed. Returns the largest effect.
static double measure_slope(fit *state, const trial *from, guint constant, double step)
{
    guint rows = state->setup.rows->len, count = state->observations->len;
    double *slopes = state->slopes + (size_t)constant * count;
    g_autofree bool *wanted = g_new0(bool, rows);
    for (guint i = 0; i < count; i++) {
        wanted[observation_at(state, i).row] |= state->steps[constant] == 0 || slopes[i] != 0;
    }
    g_auto(trial) moved = trial_create(state);
    memcpy(moved.position, from->position, state->constants->len * sizeof(double));
    memcpy(moved.times, from->times, rows * sizeof(time_set));
    moved.position[constant] += step;
    evaluate(state, &moved, wanted);
    double largest = 0;
    for (guint i = 0; i < count; i++) {
        double effect = moved.residuals[i] - from->residuals[i];
        slopes[i] = fabs(effect) < least_effect ? 0 : effect / step;
        largest = MAX(largest, state->weights[i] * fabs(effect));
    }
    state->steps[constant] = step;
    return largest;
}

// Times jump a little as cores change places in a queue, so a weak constant needs a long step. A strong one needs a
// short step, or another limit takes over.
static void measure_slopes(fit *state, const trial *from)
{
    for (guint i = 0; i < state->constants->len; i++) {
        state->setup.progress(state->setup.context, "fitting", (int)i, (int)state->constants->len);
        if (!state->is_free[i]) {
            continue;
        }
        bool is_first = state->steps[i] == 0;
        double step = is_first ? long_step : -state->steps[i];
        double effect = measure_slope(state, from, i, step);
        // A limit that does not bind shows only when it is tightened.
        if (is_first && effect < least_effect) {
            state->steps[i] = 0;
            effect = measure_slope(state, from, i, -long_step);
        }
        if (effect > large_effect && fabs(step) == long_step) {
            measure_slope(state, from, i, -short_step);
        }
    }
}

// Takes steps along the known slopes while they pay. Returns the share of the loss that they removed.
static double descend(const fit *state, trial *best, const double *weights, const bool *is_free, int trials)
{
    g_auto(trial) next = trial_create(state);
    regression problem = problem_at(state, best, weights, is_free);
    double first_loss = regression_loss(&problem), loss = first_loss, damping = first_damping;
    for (int i = 0; i < trials; i++) {
        problem = problem_at(state, best, weights, is_free);
        regression_step(&problem, damping, next.position);
        for (guint j = 0; j < state->constants->len; j++) {
            next.position[j] = best->position[j] + CLAMP(next.position[j], -M_LN2, M_LN2);
        }
        evaluate(state, &next, NULL);
        problem = problem_at(state, &next, weights, is_free);
        double next_loss = regression_loss(&problem);
        if (next_loss < loss) {
            trial worse = *best;
            *best = next;
            next = worse;
            loss = next_loss;
            damping *= damping_after_gain;
        } else {
            damping *= damping_after_loss;
        }
    }
    return first_loss > 0 ? 1 - loss / first_loss : 0;
}

static double to_three_digits(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.2e", value), NULL);
}

bool fit_improve(fit *state)
{
    g_auto(trial) best = trial_create(state);
    g_autofree double *kept = g_new0(double, state->constants->len + 1);
    evaluate(state, &best, NULL);
    memset(state->is_free, true, state->constants->len);
    bool has_improved = false;
    for (int round = 0; round < MAX_SLOPE_ROUNDS; round++) {
        measure_slopes(state, &best);
        if (round == 0) {
            regression problem = problem_at(state, &best, state->weights, state->is_free);
            regression_fix_undetermined(&problem, state->is_free);
        }
        // A small gain is dropped, so that fitting a fitted profile gives the same profile.
        if (descend(state, &best, state->weights, state->is_free, MAX_TRIALS) < least_gain) {
            break;
        }
        memcpy(kept, best.position, state->constants->len * sizeof(double));
        has_improved = true;
    }
    for (guint i = 0; i < state->constants->len; i++) {
        fitted_constant *constant = constant_at(state, i);
        constant->is_determined = state->is_free[i];
        if (kept[i] != 0) {
            constant->after = to_three_digits(constant->after * exp(kept[i]));
        }
    }
    return has_improved;
}

void fit_leave_out(const fit *state, const char *workload)
{
    const GPtrArray *rows = state->setup.rows;
    g_autofree double *weights = g_new(double, state->observations->len + 1);
    for (guint i = 0; i < state->observations->len; i++) {
        const measurement *row = rows->pdata[observation_at(state, i).row];
        weights[i] = g_str_equal(row->workload, workload) ? 0 : state->weights[i];
    }
    g_auto(trial) best = trial_create(state);
    g_autofree bool *is_free = g_memdup2(state->is_free, state->constants->len + 1);
    regression problem = problem_at(state, &best, weights, is_free);
    regression_fix_undetermined(&problem, is_free);

    // A fit that started from the fitted values would remember the workload wherever it failed to move.
    g_autoptr(GArray) unfitted = g_array_copy(state->constants);
    fit without = *state;
    without.constants = unfitted;
    for (guint i = 0; i < unfitted->len; i++) {
        constant_at(&without, i)->after = constant_at(state, i)->before;
    }
    evaluate(&without, &best, NULL);
    descend(&without, &best, weights, is_free, LEFT_OUT_TRIALS);
    for (guint i = 0; i < rows->len; i++) {
        const measurement *row = rows->pdata[i];
        if (row->platform && g_str_equal(row->workload, workload)) {
            set_constants(&without, best.position, row->platform);
        }
    }
}
