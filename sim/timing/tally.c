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

// Bins are filled only when a pipe's work leaves one, since most stretches are far shorter.
static void close_bin(launch_clock *clock, clock_pipe *pipe, pipe_totals *counted)
{
    counted->busy_cycles += pipe->unbinned_cycles;
    counted->busy_bins[(int)(pipe->bin_from_cycles / clock->totals->bin_cycles)] += (float)pipe->unbinned_cycles;
    pipe->unbinned_cycles = 0;
}

void tally_close_busy(launch_clock *clock, clock_core *core, isa_pipe name)
{
    clock_pipe *pipe = &core->pipes[name];
    pipe_totals *counted = &core->totals->pipes[name];
    double from = pipe->busy_from_cycles, until = pipe->busy_until_cycles;
    cover_with_bins(clock->totals, until);
    double width = clock->totals->bin_cycles;
    close_bin(clock, pipe, counted);
    for (int bin = (int)(from / width); from < until; bin++) {
        pipe->bin_from_cycles = bin * width;
        pipe->bin_until_cycles = (bin + 1) * width;
        pipe->unbinned_cycles = MIN(until, pipe->bin_until_cycles) - from;
        from = pipe->bin_until_cycles;
        close_bin(clock, pipe, counted);
    }
}

void tally_traffic(launch_clock *clock, clock_core *core, const clock_op *op, l2_access access,
                   const l2_traffic *traffic)
{
    core_totals *totals = core->totals;
    bool reads = access == L2_READ;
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
    core->totals->pipes[ISA_PIPE_S].instructions += core->pushed;
    return end;
}

static void charge_critical_path(launch_clock *clock, moment end)
{
    timing_totals *totals = clock->totals;
    g_autofree double *account_cycles = g_new0(double, 2 * (size_t)clock->sites->len + 1);
    totals->critical_start_cycles = path_sum(&clock->paths, end, account_cycles);
    totals->site_count = (int)clock->sites->len;
    totals->sites = g_new(site_totals, clock->sites->len);
    for (uint32_t i = 0; i < clock->sites->len; i++) {
        double assumed_cycles = account_cycles[account_of(i, true)];
        totals->sites[i] = clock_site_at(clock, i)->totals;
        totals->sites[i].critical_cycles = account_cycles[account_of(i, false)] + assumed_cycles;
        totals->assumed_critical_cycles += assumed_cycles;
    }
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
    totals->block_restart_cycles = clock->k[BLOCK_RESTART_US] * clock->constants->hardware.clock_mhz;
    totals->plain_load_cycles = clock->k[READ_LATENCY_CYCLES];
    totals->plain_load_bytes_per_cycle = clock->k[L1_READ_BYTES_PER_CYCLE];
    totals->banks = clock->banks.layout;
    totals->kind = kind_of_launch(clock);
    totals->kind_error = clock->setup.model->accuracy->kinds[totals->kind];
}

void timing_totals_destroy(timing_totals *totals)
{
    if (totals != NULL) {
        g_free(totals->cores);
        g_free(totals->sites);
        g_free(totals);
    }
}
