// What the rows of a transfer cost by their length and their pitch, and where vector cores meet.
#include "tests/timing/script.h"

#define K(name) constant(s, name)

static const uint64_t kib = 1024, mib = 1 << 20;

static script *cores_that_start_together(int cube_cores, int vector_cores)
{
    script *s = script_create(cube_cores, vector_cores);
    set_constant(s, "launch_per_core_us", 0);
    set_constant(s, "launch_per_vector_core_us", 0);
    return s;
}

Test(rows, a_conversion_takes_contiguous_rows_one_by_one)
{
    g_autoptr(script) s = script_create(1, 0);
    load(s, ISA_L1, CACHED, 32 * kib, 1, 0)->instruction.work.nd_row_bytes = 128;
    script_run(s);
    script_run(s);
    assert_cycles(duration_of(s, 0, 0), 256 * K("nd2nz_request_cycles") + K("read_latency_cycles"));
}

Test(rows, fixpipe_pays_for_each_row_that_straddles_lines)
{
    g_autoptr(script) s = script_create(1, 0);
    store(s, ISA_L0C, CACHED, 16 * kib)->instruction.work.nd_row_bytes = 512;
    add_line(s, ISA_BARRIER, ISA_PIPE_FIX);
    store(s, ISA_L0C, CACHED + 128, 16 * kib)->instruction.work.nd_row_bytes = 512;
    script_run(s);
    double aligned = 16384 / K("fixpipe_bytes_per_cycle") + K("fixpipe_latency_cycles");
    assert_cycles(duration_of(s, 0, 0), aligned);
    assert_cycles(duration_of(s, 0, 2), aligned + 32 * K("fixpipe_straddle_cycles"));
}

// The time of the first core, when each reads 128 rows of 1 KiB from HBM.
static double column_cycles(int cores, uint64_t pitch_bytes, uint64_t column_step_bytes)
{
    g_autoptr(script) s = cores_that_start_together(cores, 0);
    for (s->core = 0; s->core < cores; s->core++) {
        load(s, ISA_L1, BYPASSED + s->core * (32 * mib + column_step_bytes), kib, 128, pitch_bytes);
    }
    script_run(s);
    return duration_of(s, 0, 0);
}

Test(rows, cores_in_one_column_share_one_channel_of_hbm_at_a_pitch_of_32_kib)
{
    g_autoptr(script) s = script_create(1, 0);
    double service = 128 * 1024 / (K("hbm_channel_share") * 1.6e12 / 1850e6);
    double latency = K("read_latency_cycles") + K("hbm_latency_ns") * 1.85;
    assert_cycles(column_cycles(8, 32 * kib, 0), 8 * service + latency);
    assert_cycles(column_cycles(8, 32 * kib, 2 * kib), column_cycles(1, 32 * kib, 0));
    assert_cycles(column_cycles(1, 32 * kib, 0), column_cycles(1, 33 * kib, 0));
}

Test(rows, a_wait_drains_a_vector_cores_transfers)
{
    g_autoptr(script) s = script_create(0, 1);
    set_flag(s, ISA_PIPE_V, ISA_PIPE_MTE2, 0);
    load(s, ISA_UB, CACHED, 8 * kib, 1, 0);
    wait_flag(s, ISA_PIPE_V, ISA_PIPE_MTE2, 0);
    load(s, ISA_UB, CACHED, 8 * kib, 1, 0);
    script_run(s);
    assert_cycles(event_at(s, 0, 3)->start_cycles, event_at(s, 0, 1)->end_cycles);
}

Test(rows, vector_blocks_spread_over_ai_cores_before_two_share_a_port)
{
    g_autoptr(script) s = cores_that_start_together(0, 25);
    set_constant(s, "vector_requests", 64);
    for (s->core = 0; s->core < 25; s->core++) {
        if (s->core < 2 || s->core == 24) {
            load(s, ISA_UB, CACHED + s->core * mib, 64 * kib, 1, 0);
        }
    }
    script_run(s);
    script_run(s);
    double latency = K("vector_read_latency_cycles");
    assert_cycles(duration_of(s, 1, 0), 65536 / K("ub_read_bytes_per_cycle") + latency);
    assert_cycles(duration_of(s, 24, 0), 2 * 65536 / K("vector_pair_bytes_per_cycle") + latency);
}
