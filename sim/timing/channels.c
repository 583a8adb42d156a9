#include "sim/timing/channels.h"

#include <glib.h>

void channels_init(hbm_channels *hbm, const timing_constants *constants, double peak_bytes_per_cycle, int core_count)
{
    *hbm = (hbm_channels){
        .count = (uint64_t)constants->value[HBM_CHANNELS],
        .stretch_bytes = (uint64_t)constants->value[HBM_CHANNEL_BYTES],
        .share = constants->value[HBM_CHANNEL_SHARE],
        .bytes_per_cycle = constants->value[HBM_CHANNEL_SHARE] * peak_bytes_per_cycle,
        .coming = g_new0(crowded_read, core_count),
        .core_count = core_count,
    };
}

void channels_finish(hbm_channels *hbm)
{
    g_free(hbm->coming);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static uint64_t crowded_channels(const hbm_channels *hbm, const gm_span *span)
{
    if (span->count[0] < 2 || span->stride_bytes[0] % hbm->stretch_bytes != 0) {
        return 0;
    }
    uint64_t step = common_divisor(span->stride_bytes[0] / hbm->stretch_bytes, hbm->count);
    uint64_t first = span->address / hbm->stretch_bytes;
    uint64_t width = (span->address + span->run_bytes - 1) / hbm->stretch_bytes - first + 1;
    uint64_t reached = width * (hbm->count / step), channels = 0;
    if (width >= step || (double)reached * hbm->share >= 1) {
        return 0;
    }
    for (uint64_t stretch = first; stretch < first + width; stretch++) {
        for (uint64_t channel = stretch % step; channel < hbm->count; channel += step) {
            channels |= UINT64_C(1) << channel;
        }
    }
    return channels;
}

void channels_announce(hbm_channels *hbm, int core, const gm_span *span, double start_cycles)
{
    uint64_t channels = crowded_channels(hbm, span);
    if (channels != 0) {
        double bytes = (double)span->run_bytes * span->count[0] * span->count[1] * span->count[2];
        hbm->coming[core] = (crowded_read){channels, start_cycles, bytes / __builtin_popcountll(channels)};
    }
}

// A channel takes requests from all its readers in turn, so a read is also slowed by those that start while it runs.
// Returns their work in multiples of its own.
static double later_reads(const hbm_channels *hbm, const crowded_read *own, double duration_cycles)
{
    double reads = 0;
    for (const crowded_read *other = hbm->coming; other < hbm->coming + hbm->core_count; other++) {
        if ((other->channels & own->channels) != 0) {
            double overlap = 1 - (other->start_cycles - own->start_cycles) / duration_cycles;
            reads += CLAMP(overlap, 0, 1) * MIN(1, other->bytes_per_channel / own->bytes_per_channel);
        }
    }
    return reads;
}

double channels_serve(hbm_channels *hbm, int core, double fetched_bytes, double alone_cycles)
{
    crowded_read own = hbm->coming[core];
    hbm->coming[core].channels = 0;
    if (own.channels == 0 || fetched_bytes == 0) {
        return 0;
    }
    double service_cycles = fetched_bytes / __builtin_popcountll(own.channels) / hbm->bytes_per_cycle, turn = 0;
    for (uint64_t left = own.channels; left != 0; left &= left - 1) {
        double *free_cycles = &hbm->free_cycles[__builtin_ctzll(left)];
        *free_cycles = MAX(*free_cycles, own.start_cycles) + service_cycles;
        turn = MAX(turn, *free_cycles);
    }
    return turn + service_cycles * later_reads(hbm, &own, MAX(alone_cycles, turn - own.start_cycles));
}
