#include "sim/tune/shapes/schedule.h"

#include "sim/base/c_locale.h"

#include <math.h>

enum { JOBS_FOR_EACH_SHAPE = 3 }; // about as many as its search keeps busy

typedef enum { WAITING, RUNNING, OVER } entry_state;

typedef struct entry {
    guint position;
    const shape *tuned;
    const struct entry *similar; // or NULL
    entry_state state;
} entry;

typedef struct {
    const aicsim_tuner *tuner;
    const GPtrArray *shapes;
    bool (*tune)(const aicsim_tuner *tuner, const shape_task *task);
    GAsyncQueue *turns;
    GThread *calling_thread;
    guint entry_count;

    GMutex lock; // of what follows
    GCond has_changed;
    entry *entries;
    guint started_count;
    bool is_stopped;
} schedule;

// How many times one number is doubled to give the other, summed over the first shape's settings. Any other difference
// counts as one.
static double distance_from(const shape *first, const shape *second)
{
    double distance = 0;
    for (const cJSON *own = first->settings->child; own; own = own->next) {
        const cJSON *other = json_member(second->settings, own->string);
        if (cJSON_GetNumberValue(own) > 0 && cJSON_GetNumberValue(other) > 0) {
            distance += fabs(log2(own->valuedouble / other->valuedouble));
        } else if (!cJSON_Compare(own, other, true)) {
            distance += 1;
        }
    }
    return distance;
}

// The latest of the nearest, so that equal shapes, which share a folder, never run at once.
static const entry *find_similar(const entry *entries, guint count, const shape *wanted)
{
    const entry *nearest = NULL;
    double least_distance = INFINITY;
    for (guint i = 0; i < count; i++) {
        double distance = distance_from(wanted, entries[i].tuned) + distance_from(entries[i].tuned, wanted);
        if (distance <= least_distance) {
            nearest = &entries[i];
            least_distance = distance;
        }
    }
    return nearest;
}

// With the lock held. NULL once there is nothing left to start.
static entry *await_next(schedule *plan)
{
    while (!plan->is_stopped && plan->started_count < plan->entry_count) {
        for (guint i = 0; i < plan->entry_count; i++) {
            entry *next = &plan->entries[i];
            if (next->state == WAITING && (!next->similar || next->similar->state == OVER)) {
                next->state = RUNNING;
                plan->started_count++;
                return next;
            }
        }
        g_cond_wait(&plan->has_changed, &plan->lock);
    }
    return NULL;
}

static void *tune_in_turn(void *context)
{
    USE_C_LOCALE;
    schedule *plan = context;
    g_mutex_lock(&plan->lock);
    for (entry *next = await_next(plan); next; next = await_next(plan)) {
        g_mutex_unlock(&plan->lock);
        shape_task task = {plan->shapes, next->position, next->similar ? next->similar->tuned : NULL, plan->turns,
                           .is_on_calling_thread = g_thread_self() == plan->calling_thread};
        bool goes_on = plan->tune(plan->tuner, &task);
        g_mutex_lock(&plan->lock);
        next->state = OVER;
        plan->is_stopped = plan->is_stopped || !goes_on;
        g_cond_broadcast(&plan->has_changed);
    }
    g_mutex_unlock(&plan->lock);
    return NULL;
}

// A caller's reference may not expect other threads, and a shape that shares its seconds would get fewer runs.
static guint thread_count_for(const aicsim_tuner *tuner, guint shape_count)
{
    guint jobs = (guint)tuner_job_count(tuner);
    if (jobs == 1 || tuner->request->reference || tuner->max_seconds > 0) {
        return 1;
    }
    return MIN(MAX(jobs / JOBS_FOR_EACH_SHAPE, 2), shape_count);
}

void schedule_shapes(const aicsim_tuner *tuner, const GPtrArray *shapes, const GArray *positions,
                     bool (*tune)(const aicsim_tuner *tuner, const shape_task *task))
{
    g_autofree entry *entries = g_new(entry, positions->len);
    for (guint i = 0; i < positions->len; i++) {
        guint position = g_array_index(positions, guint, i);
        const shape *tuned = shapes->pdata[position];
        entries[i] = (entry){position, tuned, find_similar(entries, i, tuned), WAITING};
    }
    guint thread_count = thread_count_for(tuner, positions->len);
    g_autoptr(GAsyncQueue) turns = thread_count > 1 ? pool_turns_create(tuner_job_count(tuner)) : NULL;
    schedule plan = {tuner, shapes, tune, turns, g_thread_self(), positions->len, .entries = entries};
    g_mutex_init(&plan.lock);
    g_cond_init(&plan.has_changed);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 1; i < thread_count; i++) {
        g_ptr_array_add(threads, g_thread_new("shapes", tune_in_turn, &plan));
    }
    tune_in_turn(&plan);
    for (guint i = 0; i < threads->len; i++) {
        g_thread_join(threads->pdata[i]);
    }
    g_cond_clear(&plan.has_changed);
    g_mutex_clear(&plan.lock);
}
