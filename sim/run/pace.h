// Tells early whether a launch is too slow, from how much of its outputs it has written and when.
#pragma once

#include "isa/instruction.h"
#include "sim/diagnostics/regions.h"

// When a launch is given up. A time of 0 is no limit.
typedef struct {
    double task_us;      // once it has taken so long
    double projected_us; // once, at its pace so far, it will take so long
    double flops;        // that the problem needs, or 0 if that is not known
} pace_limits;

typedef struct {
    pace_limits limits;
    const region_table *regions;
    uint64_t output_bytes;
    uint64_t flops, written_bytes;    // issued so far
    int first_writer;                 // until there is one, the core that ran last
    double start_us, first_output_us; // 0 until then
    double projected_us;              // the longest time that its pace has pointed to
} pace_watch;

pace_watch pace_begin(pace_limits limits, const region_table *regions);
void pace_count_store(pace_watch *watch, const isa_instruction *instruction, const isa_footprint *footprint);
bool pace_passes_limit(pace_limits limits, double now_us);
// True if the launch is to be given up. Called before a core issues its next batch, once it has passed the last.
bool pace_is_too_slow(pace_watch *watch, int core, double now_us);

// For every instruction. `footprint` may be NULL.
static inline void pace_count(pace_watch *watch, const isa_instruction *instruction, const isa_footprint *footprint)
{
    watch->flops += instruction->work.flops;
    if (footprint && (instruction->pipe == ISA_PIPE_MTE3 || instruction->pipe == ISA_PIPE_FIX)) {
        pace_count_store(watch, instruction, footprint);
    }
}
