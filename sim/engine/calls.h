// How a kernel's calls enter the engine.
#pragma once

#include "sim/engine/state.h"

// Begins each call. Other cores may run first, and it does not return if time is up.
static inline core *leave_kernel(void)
{
    core *self = running_core;
    self->in_kernel = false;
    if (G_UNLIKELY(self->scalar.loop_site != SITE_NONE)) {
        scalar_work_end_loop(self);
    }
    if (G_UNLIKELY(self->issued >= self->batch_end)) {
        core_pause(self);
    }
    if (G_UNLIKELY(self->launch->watch.passed)) {
        launch_stop(self);
    }
    return self;
}

static inline uint32_t site_of(const core *self, const void *pc)
{
    return sites_intern(self->launch->setup.sites, self->frame_site, pc);
}

// The `call` of aicsim_runtime.
uint64_t calls_make(const void *pc, uint32_t code, uint64_t *arguments, int argument_count);
