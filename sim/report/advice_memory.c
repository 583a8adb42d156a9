// Advice on how a kernel uses memory: the shape of its copies, what it reads again, and the banks of UB.
#include "sim/report/advice.h"
#include "sim/report/bank_cure.h"

#include <math.h>
#include <string.h>

enum { SECTOR_BYTES = 128, FULL_BURST_BYTES = 512, FULL_COPY_BYTES = 8192 };

// What a core gains if all the cores together spend `cycles` less on this pipe.
static double gain_on_pipe(const explanation *explained, const pipe_figures *pipe, double cycles)
{
    double path_share = fmin(1, share_of(pipe->critical_cycles, pipe->busy_cycles));
    return path_share * cycles / explanation_side(explained, pipe->side)->core_count;
}

// Rows with gaps between them are short bursts, which a plain copy would not mend.
static void advise_on_narrow_rows(explanation *explained, const line_figures *line)
{
    uint32_t row_bytes = line->main->nd_row_bytes;
    if (row_bytes == 0 || row_bytes >= SECTOR_BYTES || line->burst_bytes <= line->sum.bursts * row_bytes) {
        return;
    }
    const timing_totals *totals = explained->result->totals;
    double plain_cycles = (double)line->transfers * totals->plain_load_cycles +
                          (double)line->burst_bytes / totals->plain_load_bytes_per_cycle;
    double stake_cycles = line->critical_cycles * (1 - share_of(plain_cycles, line->busy_cycles));
    advise(explained, "narrow-rows", within_reach(explained, stake_cycles),
           "the ND-to-NZ copy at %s takes its rows of %u bytes one by one: %s use a plain copy",
           place_label(line->frame).text, row_bytes,
           row_bytes == ISA_BLOCK_BYTES ? "such rows are in NZ already, so" : "keep the matrix in NZ in GM, and");
}

static bool is_advised(const explanation *explained, const char *text)
{
    for (guint i = 0; i < explained->advice->len; i++) {
        if (strstr(g_array_index(explained->advice, advice, i).message, text)) {
            return true;
        }
    }
    return false;
}

static void advise_on_banks(explanation *explained, const line_figures *line)
{
    // The search takes time, so leave out the trifles first.
    if (gain_on_pipe(explained, line->pipe, line->sum.bank_conflict_cycles) <
        LEAST_STAKE_SHARE * explained->task_cycles) {
        return;
    }
    double saved_cycles = 0;
    g_autofree char *cure = bank_cure(explained->result, line->main, &saved_cycles);
    if (cure && !is_advised(explained, cure)) {
        advise(explained, "bank-conflicts", gain_on_pipe(explained, line->pipe, saved_cycles),
               "%.0f%% of the work of %s is UB bank conflicts %s",
               percent(line->sum.bank_conflict_cycles, line->busy_cycles), place_label(line->frame).text, cure);
    }
}

static void advise_on_bursts(explanation *explained, const line_figures *line)
{
    double burst_bytes = share_of((double)line->burst_bytes, (double)line->sum.bursts);
    double ragged_share = share_of((double)line->sum.ragged_bursts, (double)line->sum.bursts);
    double copy_bytes = share_of((double)line->burst_bytes, (double)line->transfers);
    // A burst or two on each core costs its latency, whatever its shape.
    uint64_t few = 2 * (uint64_t)explanation_side(explained, line->pipe->side)->core_count;
    bool has_many_bursts = line->sum.bursts > few;
    if (line->transfers > few) {
        advise(explained, "small-copies",
               within_reach(explained, line->critical_cycles) * fmax(0, 1 - copy_bytes / FULL_COPY_BYTES) / 2,
               "the copies at %s move %.0f bytes each, too few to hide their latency: use tiles of %d KiB or more",
               place_label(line->frame).text, copy_bytes, FULL_COPY_BYTES / 1024);
    }
    if (has_many_bursts && ragged_share > 0.25 && burst_bytes >= SECTOR_BYTES) {
        advise(explained, "unaligned-bursts",
               line->critical_cycles * ragged_share * fmin(0.5, share_of(4 * SECTOR_BYTES, burst_bytes)),
               "%.0f%% of the bursts at %s (%.0f bytes on average) use only part of a 128-byte sector: align rows in "
               "GM to 512 bytes",
               100 * ragged_share, place_label(line->frame).text, burst_bytes);
    } else if (has_many_bursts && burst_bytes < FULL_BURST_BYTES) {
        advise(explained, "short-bursts",
               within_reach(explained, line->critical_cycles * (1 - burst_bytes / FULL_BURST_BYTES) / 2),
               "the bursts at %s average %.0f bytes: widen the tile along its contiguous axis to %d bytes or more",
               place_label(line->frame).text, burst_bytes, FULL_BURST_BYTES);
    }
}

static void advise_on_rereading(explanation *explained)
{
    const region_table *regions = &explained->result->regions;
    double input_bytes = 0;
    double all_bytes = 0;
    for (int i = 0; i < regions->tensor_count; i++) {
        input_bytes += regions->items[i].is_output ? 0 : (double)regions->items[i].size_bytes;
        all_bytes += (double)regions->items[i].size_bytes;
    }
    const pipe_figures *pipe = explained->limiting_pipe;
    if (pipe->pipe != ISA_PIPE_MTE2 || input_bytes == 0) {
        return;
    }
    double hbm_bytes = (double)explained->sum.hbm_read_bytes;
    double gm_bytes = (double)explained->gm_read_bytes;
    double compute_cycles = fmax(explained->roof_cycles[ROOF_CUBE], explained->roof_cycles[ROOF_VECTOR]);
    double stake_cycles = fmin(pipe->critical_cycles, explained->critical_cycles - compute_cycles);
    if (hbm_bytes > 1.5 * all_bytes) {
        advise(explained, "l2-misses",
               fmin(stake_cycles, explained->roof_cycles[ROOF_HBM] * (1 - all_bytes / hbm_bytes)),
               "HBM delivers %s for %s of inputs: order the tiles so that cores share data while it is in L2",
               bytes_label(hbm_bytes).text, bytes_label(input_bytes).text);
    } else if (gm_bytes > 2 * all_bytes) {
        advise(explained, "rereads", stake_cycles / 2,
               "the cores load %s, %.1f times their inputs: larger or squarer tiles would load less, if they fit",
               bytes_label(gm_bytes).text, gm_bytes / input_bytes);
    }
}

void advise_on_memory(explanation *explained)
{
    advise_on_rereading(explained);
    for (guint i = 0; i < explained->lines->len; i++) {
        const line_figures *line = &g_array_index(explained->lines, line_figures, i);
        advise_on_bursts(explained, line);
        advise_on_narrow_rows(explained, line);
        advise_on_banks(explained, line);
    }
}
