#include "sim/report/blocks.h"

#include "aicsim/timeline.h"
#include "sim/report/counters.h"

#include <math.h>

int blocks_of_core(const isa_topology *topology, int core)
{
    int places = (int)isa_blocks_per_wave(topology);
    return ((int)topology->blocks - topology->cores[core].ai_core + places - 1) / places;
}

// Gives each block its time, and the number of its last instruction.
static void find_ends(const aicsim_timeline *timeline, int core, int count, block_share *shares, uint32_t *lasts)
{
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    const uint32_t *first_event = info->cores[core]->first_event;
    double start_cycles = info->cores[core]->start_cycles;
    int block = 0;
    for (uint32_t i = first_event[AICSIM_LANE_S]; i < first_event[AICSIM_LANE_S + 1] && block < count; i++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, i);
        if (g_str_equal(info->calls[event.call]->mnemonic, "END")) {
            shares[block].time = event.end_cycles - start_cycles;
            lasts[block++] = event.sequence;
            start_cycles = event.end_cycles;
        }
    }
}

static void add_lane(const aicsim_timeline *timeline, int core, int lane, int count, const uint32_t *lasts,
                     block_share *shares)
{
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    const uint32_t *first_event = info->cores[core]->first_event;
    double busy_until_cycles = 0;
    int block = 0;
    for (uint32_t i = first_event[lane]; i < first_event[lane + 1]; i++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, i);
        const aicsim_timeline_call *call = info->calls[event.call];
        while (block < count - 1 && event.sequence > lasts[block]) {
            block++;
        }
        block_share *share = &shares[block];
        double cycles = fmax(0, event.end_cycles - fmax(event.start_cycles, busy_until_cycles));
        if (call->role == AICSIM_ROLE_WORK) {
            busy_until_cycles = fmax(busy_until_cycles, event.end_cycles);
            share->pipes[lane].busy += cycles;
            share->pipes[lane].instructions++;
            share->pipes[lane].bytes += (double)call->bytes;
            share->bytes += lane == AICSIM_LANE_V || lane == AICSIM_LANE_M ? 0 : (double)call->bytes;
            share->flops += (double)call->flops;
        } else if (call->role >= AICSIM_ROLE_WAIT) {
            share->pipes[lane].waiting += cycles;
        }
    }
}

// A block_share is doubles throughout, and each becomes a fraction of its sum over the blocks.
static void turn_into_fractions(block_share *shares, int count)
{
    for (size_t offset_bytes = 0; offset_bytes < sizeof(block_share); offset_bytes += sizeof(double)) {
        double sum = 0;
        for (int block = 0; block < count; block++) {
            sum += G_STRUCT_MEMBER(double, &shares[block], offset_bytes);
        }
        for (int block = 0; block < count; block++) {
            double *figure = G_STRUCT_MEMBER_P(&shares[block], offset_bytes);
            *figure = sum > 0 ? *figure / sum : 1.0 / count;
        }
    }
}

block_share *block_shares(const aicsim_result *result, int core)
{
    int count = blocks_of_core(&result->topology, core);
    block_share *shares = g_new0(block_share, count);
    if (count > 1 && result->timeline && !aicsim_timeline_get_info(result->timeline)->truncated) {
        g_autofree uint32_t *lasts = g_new0(uint32_t, count);
        find_ends(result->timeline, core, count, shares, lasts);
        for (int lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
            add_lane(result->timeline, core, lane, count, lasts, shares);
        }
    }
    turn_into_fractions(shares, count);
    return shares;
}

static uint64_t part_of(uint64_t whole, double share)
{
    return (uint64_t)llround((double)whole * share);
}

static double share_by(const block_share *share, counter_sharing sharing)
{
    const double shares[] = {
        [SHARED_BY_TIME] = share->time,
        [SHARED_BY_BYTES] = share->bytes,
        [SHARED_BY_FLOPS] = share->flops,
        [SHARED_BY_VECTOR_TIME] = share->pipes[ISA_PIPE_V].busy,
    };
    return shares[sharing];
}

core_totals block_totals(const core_totals *core, const block_share *share)
{
    core_totals block = {.end_cycles = (core->end_cycles - core->start_cycles) * share->time};
    for (const counter *counted = core_counters.begin; counted < core_counters.end; counted++) {
        counter_set(counted, &block, counter_value(counted, core) * share_by(share, counted->sharing));
    }
    for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        const pipe_totals *whole = &core->pipes[pipe];
        block.pipes[pipe] = (pipe_totals){
            .busy_cycles = whole->busy_cycles * share->pipes[pipe].busy,
            .waiting_cycles = whole->waiting_cycles * share->pipes[pipe].waiting,
            .queue_full_cycles = whole->queue_full_cycles * share->pipes[pipe].busy,
            .instructions = part_of(whole->instructions, share->pipes[pipe].instructions),
            .bytes = part_of(whole->bytes, share->pipes[pipe].bytes),
        };
    }
    for (int from = 0; from < ISA_MEMORY_COUNT; from++) {
        for (int to = 0; to < ISA_MEMORY_COUNT; to++) {
            block.path_bytes[from][to] = part_of(core->path_bytes[from][to], share->bytes);
        }
    }
    return block;
}
