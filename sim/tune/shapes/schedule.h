// Tunes several shapes at once, so that one shape's runs fill the time in which another waits for a single long run.
// Each shape starts from the winner of the most similar one before it in the table, and waits for that. So no result
// depends on how many are tuned at once.
#pragma once

#include "sim/tune/shapes/shapes.h"

typedef struct {
    const GPtrArray *shapes; // of the table
    guint position;
    const shape *similar; // its tune is over; or NULL
    GAsyncQueue *turns;   // as in pool_share_turns, or NULL
    bool is_on_calling_thread;
} shape_task;

// `positions` holds guints. `tune` may be called on any thread, and returns false if no more shapes are to start.
void schedule_shapes(const aicsim_tuner *tuner, const GPtrArray *shapes, const GArray *positions,
                     bool (*tune)(const aicsim_tuner *tuner, const shape_task *task));
