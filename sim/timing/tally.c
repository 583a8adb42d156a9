#include "sim/timing/state.h"

static void widen_bins(timing_totals *totals)
{
    totals->bin_cycles *= 2;
    for (int core = 0; core < totals->core_count; core++) {
        for (int pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
            pipe_totals *counted = &totals->cores[core].pipes[pipe];
            if (counted->busy_cycles == 0) {
                continue;
            }
            for (size_t bin = 0; bin < TIMING_BINS / 2; bin++) {
                counted->busy_bins[bin] = counted->busy_bins[2 * bin] + counted->busy_bins[2 * bin + 1];
            }
            memset(counted->busy_bins + TIMING_BINS / 2, 0, sizeof counted->busy_bins / 2);
        }
    }
}

static void cover_with_bins(timing_totals *totals, double end_cycles)
{
    while (end_cycles > totals->bin_cycles * TIMING_BINS) {
        widen_bins(totals);
    }
}

void tally_close_busy(launch_clock *clock, clock_core *core, isa_pipe pipe)
{
    double from = core->pipes[pipe].busy_from_cycles;
    double until = core->pipes[pipe].busy_until_cycles;
    pipe_totals *counted = &core->totals->pipes[pipe];
    cover_with_bins(clock->totals, until);
    counted->busy_cycles += until - from;
    double width = clock->totals->bin_cycles;
    for (int bin = (int)(from / width); from < until; bin++) {
        double part_end = MIN(until, (bin + 1) * width);
        counted->busy_bins[bin] += (float)(part_end - from);
        from = part_end;
    }
}

void tally_wait(launch_clock *clock, const clock_op *op, double held_cycles, moment release)
{
    clock_site *site = clock_site_at(clock, op->site);
    site->totals.cycles += held_cycles;
    if (held_cycles > site->longest_wait_cycles && release.link != 0) {
        site->longest_wait_cycles = held_cycles;
        site->totals.releasing_site = clock_site_at(clock, clock->paths.links[release.link].account / 2)->totals.site;
    }
}

void tally_traffic(launch_clock *clock, clock_core *core, const clock_op *op, const l2_traffic *traffic)
{
    core_totals *totals = core->totals;
    bool reads = op->access == L2_READ;
    *(reads ? &totals->l2_read_hit_bytes : &totals->l2_write_hit_bytes) +=
        (traffic->sectors - traffic->missed_sectors) * L2_SECTOR_BYTES;
    *(reads ? &totals->l2_read_miss_bytes : &totals->l2_write_miss_bytes) += traffic->missed_sectors * L2_SECTOR_BYTES;
    totals->hbm_read_bytes += traffic->hbm_read_sectors * L2_SECTOR_BYTES;
    totals->hbm_write_bytes += traffic->hbm_write_sectors * L2_SECTOR_BYTES;
    site_totals *site = &clock_site_at(clock, op->site)->totals;
    site->bursts += traffic->bursts;
    site->ragged_bursts += traffic->ragged_bursts;
}

static moment finish_core(launch_clock *clock, clock_core *core)
{
    moment end = core->pipes[ISA_PIPE_S].free;
    for (isa_pipe name = 0; name < ISA_PIPE_COUNT; name++) {
        const clock_pipe *pipe = &core->pipes[name];
        end = moment_later(moment_later(end, pipe->free), pipe->done);
        tally_close_busy(clock, core, name);
    }
    core->totals->end_cycles = end.cycles;
    return end;
}

static void charge_critical_path(launch_clock *clock, moment end)
{
    timing_totals *totals = clock->totals;
    g_autofree double *account_cycles = g_new0(double, 2 * (size_t)clock->sites->len + 1);
    path_sum(&clock->paths, end, account_cycles);
    totals->site_count = (int)clock->sites->len;
    totals->sites = g_new(site_totals, clock->sites->len);
    double path_cycles = 0;
    for (uint32_t i = 0; i < clock->sites->len; i++) {
        double assumed_cycles = account_cycles[account_of(i, true)];
        totals->sites[i] = clock_site_at(clock, i)->totals;
        totals->sites[i].critical_cycles = account_cycles[account_of(i, false)] + assumed_cycles;
        totals->assumed_critical_cycles += assumed_cycles;
        path_cycles += totals->sites[i].critical_cycles;
    }
    totals->critical_start_cycles = end.cycles - path_cycles;
}

void tally_launch(launch_clock *clock)
{
    timing_totals *totals = clock->totals;
    moment last = {0};
    for (int i = 0; i < clock->core_count; i++) {
        moment end = finish_core(clock, &clock->cores[i]);
        if (end.cycles >= last.cycles) {
            last = end;
            totals->critical_core = i;
        }
    }
    totals->task_cycles = last.cycles;
    cover_with_bins(totals, last.cycles);
    charge_critical_path(clock, last);
}

void timing_totals_destroy(timing_totals *totals)
{
    if (totals != NULL) {
        g_free(totals->cores);
        g_free(totals->sites);
        g_free(totals);
    }
}
