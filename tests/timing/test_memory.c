// Transfers to and from GM. Each expected count is a sum of the profile's constants.
#include "tests/timing/script.h"

#include "aicsim/platform.h"

#define K(name) constant(s, name)

static const uint64_t kib = 1024, mib = 1 << 20;

static script *cores_that_start_together(int cube_cores, int vector_cores)
{
    script *s = script_create(cube_cores, vector_cores);
    set_constant(s, "launch_per_core_us", 0);
    set_constant(s, "launch_per_vector_core_us", 0);
    set_constant(s, "cube_requests", 64);
    return s;
}

static double run_warm(script *s)
{
    script_run(s);
    return script_run(s);
}

static double miss_cycles(const script *s)
{
    return K("vector_read_latency_cycles") + K("hbm_latency_ns") * 1.85;
}

Test(memory, a_lone_load_pays_its_latency_and_a_miss_pays_hbm_too)
{
    g_autoptr(script) s = script_create(0, 1);
    load(s, ISA_UB, CACHED, 8 * kib, 1, 0);
    double port = 8192 / K("ub_read_bytes_per_cycle");
    script_run(s);
    assert_cycles(duration_of(s, 0, 0), port + miss_cycles(s));
    cr_assert_eq(event_at(s, 0, 0)->hbm_read_bytes, 8 * kib);
    script_run(s);
    assert_cycles(duration_of(s, 0, 0), port + K("vector_read_latency_cycles"));
    cr_assert_eq(event_at(s, 0, 0)->l2_hit_bytes, 8 * kib);
}

Test(memory, a_read_that_bypasses_l2_always_misses)
{
    g_autoptr(script) s = script_create(0, 1);
    load(s, ISA_UB, BYPASSED, 8 * kib, 1, 0);
    run_warm(s);
    assert_cycles(duration_of(s, 0, 0), 8192 / K("ub_read_bytes_per_cycle") + miss_cycles(s));
}

Test(memory, queued_loads_overlap_their_latencies)
{
    g_autoptr(script) s = script_create(0, 1);
    load(s, ISA_UB, CACHED, 128, 1, 0);
    s->rounds = 100;
    double cycles = run_warm(s);
    assert_cycles(cycles, K("issue_cycles") + 100 * K("transfer_least_cycles") + K("vector_read_latency_cycles"));
}

Test(memory, short_rows_are_paced_by_the_requests_in_flight)
{
    g_autoptr(script) s = cores_that_start_together(1, 0);
    load(s, ISA_L1, CACHED, 128, 256, 1536);
    run_warm(s);
    // Four rounds of 64 requests, and the data of the last round.
    assert_cycles(duration_of(s, 0, 0), 4 * K("read_latency_cycles") + 64 * 128 / K("l1_read_bytes_per_cycle"));
}

static double warm_rows_cycles(uint64_t offset_bytes, uint64_t run_bytes, uint64_t pitch_bytes)
{
    g_autoptr(script) s = cores_that_start_together(1, 0);
    load(s, ISA_L1, CACHED + offset_bytes, run_bytes, 256, pitch_bytes);
    run_warm(s);
    return duration_of(s, 0, 0);
}

Test(memory, rows_that_start_off_a_line_take_more_requests)
{
    g_autoptr(script) s = script_create(1, 0);
    double latency = K("read_latency_cycles"), rate = K("l1_read_bytes_per_cycle");
    // 128 + 256 | 128 bytes, in 12 rounds.
    assert_cycles(warm_rows_cycles(128, 512, 1536), 12 * latency + 256 * 512 / rate / 12);
    // 96 + 128 + 256 | 32 bytes, two of them ragged.
    assert_cycles(warm_rows_cycles(32, 512, 1536), (16 + 8 * K("ragged_requests")) * latency + 256 * 640 / rate / 16);
}

Test(memory, a_pitch_of_16_kib_leads_every_row_to_one_channel)
{
    g_autoptr(script) s = script_create(1, 0);
    double latency = K("read_latency_cycles");
    assert_cycles(warm_rows_cycles(0, 512, 16 * kib), 256 * 512 / K("l2_channel_bytes_per_cycle") + latency);
    cr_assert_lt(warm_rows_cycles(0, 512, 16 * kib + 512), 0.75 * warm_rows_cycles(0, 512, 16 * kib));
}

// In TB/s, of cores that each read their own 2 MiB.
static double streaming_rate(const char *chip, double clock_mhz, int cores, bool warm)
{
    g_autoptr(script) s = script_create(0, cores);
    aicsim_platform_destroy(s->platform);
    s->platform = aicsim_platform_open(chip, NULL);
    cr_assert(aicsim_platform_set_clock_mhz(s->platform, clock_mhz, NULL));
    for (s->core = 0; s->core < cores; s->core++) {
        for (uint64_t offset = 0; offset < 2 * mib; offset += 32 * kib) {
            load(s, ISA_UB, CACHED + 2 * mib * s->core + offset, 32 * kib, 1, 0);
        }
    }
    double cycles = warm ? run_warm(s) : script_run(s);
    return 2.0 * (double)mib * cores / cycles * clock_mhz / 1e6;
}

// The vendor's copy sample reads 1.49 TB/s from HBM and 6.0 from L2, and one core of its add 0.044 with every latency
// exposed.
Test(memory, cores_share_the_published_rates)
{
    cr_expect_float_eq(streaming_rate("Ascend910B1", 1850, 48, false), 1.49, 0.06);
    cr_expect_float_eq(streaming_rate("Ascend910B1", 1850, 48, true), 6.0, 0.75);
    double alone = streaming_rate("Ascend910B1", 1850, 1, false);
    cr_expect(alone > 0.044 && alone < 2 * 0.044, "%g", alone);
}

Test(memory, hbm_follows_the_chip_and_not_the_core_clock)
{
    double whole = streaming_rate("Ascend910B3", 1800, 40, false);
    cr_expect_float_eq(streaming_rate("Ascend910B3", 1500, 40, false) / whole, 1, 0.02);
    cr_expect_float_eq(streaming_rate("Ascend910B4", 1500, 40, false) / whole, 0.5, 0.02);
}

Test(memory, more_cores_never_read_less)
{
    double fewer = 0;
    for (int cores = 1; cores <= 32; cores *= 2) {
        double rate = streaming_rate("Ascend910B1", 1850, cores, false);
        cr_expect_gt(rate, fewer, "%d cores", cores);
        fewer = rate;
    }
}

Test(memory, a_line_in_flight_is_fetched_once_and_awaited_by_all)
{
    g_autoptr(script) s = cores_that_start_together(2, 0);
    for (s->core = 0; s->core < 2; s->core++) {
        load(s, ISA_L1, CACHED, 8 * kib, 1, 0);
    }
    script_run(s);
    cr_assert_eq(event_at(s, 0, 0)->hbm_read_bytes + event_at(s, 1, 0)->hbm_read_bytes, 8 * kib);
    assert_cycles(event_at(s, 1, 0)->end_cycles, event_at(s, 0, 0)->end_cycles);
}

static double bypassed_reads_cycles(uint64_t core_offset_bytes)
{
    g_autoptr(script) s = cores_that_start_together(0, 48);
    for (s->core = 0; s->core < 48; s->core++) {
        load(s, ISA_UB, BYPASSED + s->core * core_offset_bytes, 128, 128, kib);
    }
    s->rounds = 50;
    return script_run(s);
}

// The vendor measured 54% more.
Test(memory, cores_that_read_one_line_from_hbm_queue_for_it)
{
    cr_assert_float_eq(bypassed_reads_cycles(0) / bypassed_reads_cycles(mib), 1.54, 0.25);
}

Test(memory, a_write_stays_in_l2_and_an_atomic_one_takes_longer)
{
    g_autoptr(script) s = script_create(0, 1);
    store(s, ISA_UB, CACHED, 16 * kib);
    add_line(s, ISA_BARRIER, ISA_PIPE_MTE3);
    store(s, ISA_UB, CACHED, 16 * kib)->instruction.atomic.op = ISA_ATOMIC_ADD;
    script_run(s);
    double port = 16384 / K("write_bytes_per_cycle");
    assert_cycles(duration_of(s, 0, 0), port + K("write_latency_cycles"));
    assert_cycles(duration_of(s, 0, 2), K("atomic_slowdown") * (port + K("write_latency_cycles")));
    cr_assert_eq(s->totals->cores[0].hbm_read_bytes + s->totals->cores[0].hbm_write_bytes, 0);
}
