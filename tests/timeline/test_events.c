// What a timeline says of a run, and its indexed queries against plain scans of its events.
#include "aicsim/timeline.h"
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static aicsim_result *run_stream(const char *const *settings)
{
    aicsim_result *result = run_case(STREAM_CASE, settings, AICSIM_KEEP_TIMELINE | AICSIM_TIMING_ONLY);
    cr_assert_not_null(aicsim_result_timeline(result));
    return result;
}

static const aicsim_timeline_call *call_of(const aicsim_timeline *timeline, uint32_t event)
{
    return aicsim_timeline_get_info(timeline)->calls[aicsim_timeline_get_event(timeline, event).call];
}

static uint32_t line_of(const aicsim_timeline *timeline, uint32_t event)
{
    return aicsim_timeline_get_info(timeline)->sites[call_of(timeline, event)->site]->own_frame->line;
}

static uint32_t nth_work(const aicsim_timeline *timeline, uint32_t core, aicsim_lane lane, int nth)
{
    const uint32_t *first_event = aicsim_timeline_get_info(timeline)->cores[core]->first_event;
    for (uint32_t event = first_event[lane]; event < first_event[lane + 1]; event++) {
        if (call_of(timeline, event)->role == AICSIM_ROLE_WORK && nth-- == 0) {
            return event;
        }
    }
    cr_assert_fail("the lane has too little work");
    return AICSIM_NO_INDEX;
}

Test(events, each_copy_keeps_its_operands_and_its_source)
{
    g_autoptr(aicsim_result) result = run_stream(NULL);
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    for (uint32_t tile = 0; tile < STREAM_TILES; tile++) {
        uint32_t load = nth_work(timeline, 1, AICSIM_LANE_MTE2, tile);
        aicsim_timeline_operand target = aicsim_timeline_get_operand(timeline, load, 0);
        aicsim_timeline_operand source = aicsim_timeline_get_operand(timeline, load, 1);
        cr_assert_str_eq(info->buffers[target.buffer]->name, "in");
        cr_assert_str_eq(info->buffers[source.buffer]->name, "x");
        cr_assert_eq(target.offset_bytes, tile % 2 * STREAM_TILE_BYTES);
        cr_assert_eq(source.offset_bytes, (STREAM_TILES + tile) * STREAM_TILE_BYTES);
        cr_assert(target.writes && source.reads && source.touched_bytes == STREAM_TILE_BYTES);
        cr_assert_eq(aicsim_timeline_get_event(timeline, load).hbm_read_bytes, STREAM_TILE_BYTES);
        cr_assert_eq(line_of(timeline, load), LOAD_LINE);
    }
    g_autofree char *text = aicsim_timeline_describe(timeline, nth_work(timeline, 0, AICSIM_LANE_MTE2, 1));
    cr_assert_str_eq(text, "writes UB in 16384..32768, reads GM x 16384..32768");
    assert_contains(info->sources[0]->lines[LOAD_LINE - 1], "asc_copy_gm2ub_align");
}

Test(events, in_a_serial_kernel_each_step_is_produced_by_the_one_before)
{
    g_autoptr(aicsim_result) result = run_stream(WORDS("blocks=1", "slots=1"));
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_lane lanes[] = {AICSIM_LANE_MTE2, AICSIM_LANE_V, AICSIM_LANE_MTE3};
    uint32_t store = nth_work(timeline, 0, lanes[2], 5);
    uint32_t add = aicsim_timeline_producer(timeline, store);
    cr_assert_eq(line_of(timeline, add), ADD_LINE);
    cr_assert_eq(aicsim_timeline_producer(timeline, add), nth_work(timeline, 0, lanes[0], 5));
    cr_assert_eq(aicsim_timeline_producer(timeline, nth_work(timeline, 0, lanes[0], 6)), store);
    cr_assert(aicsim_timeline_get_event(timeline, add).critical);

    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    for (uint32_t i = 1; i < info->critical_count; i++) {
        cr_assert_eq(aicsim_timeline_get_event(timeline, info->critical_path[i]).cause, info->critical_path[i - 1]);
    }
    cr_assert_float_eq(aicsim_timeline_get_event(timeline, info->critical_path[info->critical_count - 1]).end_cycles,
                       aicsim_result_task_us(result) * info->clock_mhz, 1);
}

// By looking at a thousand instants of the stretch.
static aicsim_timeline_load sample_load(const aicsim_timeline *timeline, uint32_t first, uint32_t end,
                                        double begin_cycles, double span_cycles)
{
    enum { SAMPLES = 1000 };
    bool is_busy[SAMPLES] = {0};
    bool is_held[SAMPLES] = {0};
    for (uint32_t number = first; number < end; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
        aicsim_role role = call_of(timeline, number)->role;
        bool is_near = event.end_cycles > begin_cycles && event.start_cycles < begin_cycles + span_cycles;
        for (int i = 0; is_near && role != AICSIM_ROLE_SET && i < SAMPLES; i++) {
            double cycles = begin_cycles + (i + 0.5) * span_cycles / SAMPLES;
            (role == AICSIM_ROLE_WORK ? is_busy : is_held)[i] |=
                event.start_cycles <= cycles && cycles < event.end_cycles;
        }
    }
    aicsim_timeline_load load = {0};
    for (int i = 0; i < SAMPLES; i++) {
        load.busy_cycles += is_busy[i] * span_cycles / SAMPLES;
        load.waiting_cycles += (is_held[i] && !is_busy[i]) * span_cycles / SAMPLES;
    }
    return load;
}

Test(events, load_and_seek_agree_with_a_scan)
{
    g_autoptr(aicsim_result) result = run_stream(WORDS("row_bytes=1024", "tiles=256"));
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    const aicsim_lane lanes[] = {AICSIM_LANE_MTE2, AICSIM_LANE_V, AICSIM_LANE_MTE3, AICSIM_LANE_M};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 60; trial++) {
        aicsim_lane lane = lanes[trial % G_N_ELEMENTS(lanes)];
        const uint32_t *range = &info->cores[1]->first_event[lane];
        double begin_cycles = g_rand_double_range(random, -0.05, 1.05) * info->end_cycles;
        double step_cycles = g_rand_double_range(random, 10, 500);
        aicsim_timeline_load bins[3];
        aicsim_timeline_get_load(timeline, 1, lane, begin_cycles, step_cycles, bins, G_N_ELEMENTS(bins));
        aicsim_timeline_load sampled =
            sample_load(timeline, range[0], range[1], begin_cycles + 2 * step_cycles, step_cycles);
        cr_assert_float_eq(bins[2].busy_cycles, sampled.busy_cycles, 0.01 * step_cycles);
        cr_assert_float_eq(bins[2].waiting_cycles, sampled.waiting_cycles, 0.01 * step_cycles);

        uint32_t first = range[0];
        while (first < range[1] && aicsim_timeline_get_event(timeline, first).end_cycles <= begin_cycles) {
            first++;
        }
        cr_assert_eq(aicsim_timeline_seek(timeline, 1, lane, begin_cycles), first);
    }
}

Test(events, totals_agree_with_the_report)
{
    g_autoptr(aicsim_result) result = run_stream(WORDS("blocks=1", "wrap=4", "tiles=64", "n=1048576"));
    g_autoptr(cJSON) report = report_of(result);
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    aicsim_timeline_load load;
    aicsim_timeline_get_load(timeline, 0, AICSIM_LANE_MTE2, 0, info->end_cycles, &load, 1);
    cr_assert_float_eq(load.busy_cycles / info->clock_mhz, json_number_at(report, "pipes_us.aiv_mte2_time"), 1e-4);
    aicsim_timeline_traffic halves[2];
    aicsim_timeline_get_traffic(timeline, 0, info->end_cycles / 2, halves, 2);
    cr_assert_float_eq(halves[0].hbm_read_bytes, 4 * STREAM_TILE_BYTES, 1);
    cr_assert_float_eq(halves[1].hbm_read_bytes, 0, 1);
}

Test(events, a_deadlock_points_at_its_stuck_wait)
{
    g_autofree char *path = write_case("#include \"c_api/asc_simd.h\"\n"
                                       "__global__ __vector__ void k(void) { asc_sync_wait(PIPE_V, PIPE_MTE2, 3); }\n",
                                       "'blocks': 1, 'args': []");
    g_autoptr(aicsim_result) result = run_case(path, NULL, AICSIM_KEEP_TIMELINE);
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_finding *found = aicsim_timeline_get_info(timeline)->findings[0];
    cr_assert_str_eq(found->kind, "deadlock");
    uint32_t wait = found->locations[0].event;
    cr_assert_neq(wait, AICSIM_NO_INDEX);
    cr_assert(aicsim_timeline_get_event(timeline, wait).stuck);
    g_autofree char *text = aicsim_timeline_describe(timeline, wait);
    cr_assert_str_eq(text, "V to MTE2, flag 3");
}
