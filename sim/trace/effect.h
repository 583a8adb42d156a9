// An instruction at the moment before it takes effect.
#pragma once

#include "sim/engine/engine.h"

typedef struct {
    const isa_instruction *instruction; // NULL once, when the launch is over
    const isa_footprint *footprint;     // NULL if it touches no memory
    int core;
    uint32_t block;
    uint64_t sequence;
    engine *cores;
    int core_count;
} effect;

typedef struct effect_tap {
    void (*see)(void *context, const effect *next);
    void *context;
} effect_tap;

// Waits for the arithmetic of every earlier instruction, so that the operands' `data` may be read.
static inline void effect_settle(const effect *next)
{
    for (int core = 0; core < next->core_count; core++) {
        engine_vector_results(next->cores, core);
    }
}
