// Several cores: the launch, cross-core flags and the critical path.
#include "tests/timing/script.h"

#include "aicsim/platform.h"

#define K(name) constant(s, name)

static script *cores_that_start_together(int cube_cores, int vector_cores)
{
    script *s = script_create(cube_cores, vector_cores);
    set_constant(s, "launch_per_core_us", 0);
    set_constant(s, "launch_per_vector_core_us", 0);
    set_constant(s, "launch_cold_per_core_us", 0);
    set_constant(s, "cross_core_service_ns", 0);
    return s;
}

static double end_of(const script *s, int core)
{
    return s->totals->cores[core].end_cycles - s->totals->cores[0].start_cycles;
}

Test(cores, the_launch_costs_more_with_more_cores_and_when_cold)
{
    g_autoptr(script) s = script_create(0, 40);
    script_run(s);
    double warm_us = K("launch_us") + 40 * K("launch_per_vector_core_us");
    assert_cycles(s->totals->task_cycles, (warm_us + K("launch_cold_us") + 40 * K("launch_cold_per_core_us")) * 1850);
    s->warm = true;
    script_run(s);
    assert_cycles(s->totals->task_cycles, warm_us * 1850);
    assert_cycles(s->totals->cores[1].start_cycles, (K("launch_us") + 2 * K("launch_per_vector_core_us")) * 1850);
}

Test(cores, a_barrier_of_all_cores_waits_for_the_slowest)
{
    g_autoptr(script) s = cores_that_start_together(0, 4);
    for (s->core = 0; s->core < 4; s->core++) {
        compute(s, ISA_PIPE_V, "vector_basic", s->core == 2 ? 900 : 100);
        arrive(s, ISA_PIPE_V, ISA_CROSS_ALL_CORES, 1);
        wait_cross(s, 1);
    }
    script_run(s);
    double released = K("issue_cycles") + 900 + K("vector_latency_cycles") + K("cross_core_cycles");
    for (int core = 0; core < 4; core++) {
        assert_cycles(end_of(s, core), released);
        cr_assert(event_at(s, core, 2)->cause_core == 2 && event_at(s, core, 2)->cause_sequence == 1);
    }
    assert_cycles(s->totals->cores[0].cross_core_wait_cycles, released - 3 * K("issue_cycles"));
}

Test(cores, flags_that_are_set_together_take_turns_at_one_server)
{
    g_autoptr(script) s = cores_that_start_together(0, 48);
    set_constant(s, "cross_core_service_ns", 20);
    for (s->core = 0; s->core < 48; s->core++) {
        arrive(s, ISA_PIPE_S, ISA_CROSS_ALL_CORES, 1);
        wait_cross(s, 1);
    }
    script_run(s);
    // The first finds a turn under way.
    double turn = 20 * 1.85, alone = K("issue_cycles") + K("cross_core_cycles");
    cr_assert_float_eq(end_of(s, 0), alone + 46.5 * turn, turn / 2);
}

Test(cores, sub_blocks_wait_only_for_their_twin)
{
    g_autoptr(script) s = cores_that_start_together(2, 4);
    for (s->core = 2; s->core < 6; s->core++) {
        think(s, 1000 * s->core);
        arrive(s, ISA_PIPE_S, ISA_CROSS_SUB_BLOCKS, 0);
        wait_cross(s, 0);
    }
    script_run(s);
    assert_cycles(end_of(s, 2), 3000 + K("issue_cycles") + K("cross_core_cycles"));
    assert_cycles(end_of(s, 4), 5000 + K("issue_cycles") + K("cross_core_cycles"));
}

Test(cores, a_cube_core_releases_both_vector_cores_and_waits_for_both)
{
    g_autoptr(script) s = cores_that_start_together(1, 2);
    arrive(s, ISA_PIPE_FIX, ISA_CROSS_CUBE_VECTOR, 5);
    wait_cross(s, 3);
    for (s->core = 1; s->core < 3; s->core++) {
        wait_cross(s, 5);
        think(s, 1000 * s->core);
        arrive(s, ISA_PIPE_MTE3, ISA_CROSS_CUBE_VECTOR, 3);
    }
    s->rounds = 20;
    script_run(s);
    assert_cycles(end_of(s, 0), 20 * (2000 + 2 * (K("issue_cycles") + K("cross_core_cycles"))));
}

// Long enough for the path to be folded many times.
Test(cores, the_critical_path_crosses_cores_and_adds_up)
{
    enum { ROUNDS = 20000 };
    g_autoptr(script) s = cores_that_start_together(1, 2);
    cr_assert(aicsim_platform_set_timing(s->platform, "cross_core_cycles", 200, "assumed", "set by a test", NULL));
    compute(s, ISA_PIPE_M, "mmad_16bit", 512);
    compute(s, ISA_PIPE_MTE1, "load_l0a", 8);
    arrive(s, ISA_PIPE_M, ISA_CROSS_CUBE_VECTOR, 5);
    wait_cross(s, 3);
    for (s->core = 1; s->core < 3; s->core++) {
        wait_cross(s, 5);
        compute(s, ISA_PIPE_V, "vector_basic", 100 * (uint64_t)s->core);
        arrive(s, ISA_PIPE_V, ISA_CROSS_CUBE_VECTOR, 3);
    }
    s->rounds = ROUNDS;
    s->drops_events = true;
    double cycles = script_run(s);

    double by_pipe[ISA_PIPE_COUNT] = {0};
    double sum = 0;
    for (const site_totals *site = s->totals->sites; site < s->totals->sites + s->totals->site_count; site++) {
        by_pipe[site->pipe] += site->kind == ISA_DATA ? site->critical_cycles : 0;
        sum += site->critical_cycles;
    }
    double mmad = K("issue_cycles") + 512 + K("cube_start_cycles") + K("cube_latency_cycles");
    assert_cycles(by_pipe[ISA_PIPE_M], ROUNDS * mmad);
    assert_cycles(by_pipe[ISA_PIPE_V], ROUNDS * (K("issue_cycles") + 200 + K("vector_latency_cycles")));
    assert_cycles(by_pipe[ISA_PIPE_MTE1], 0);
    assert_cycles(sum, cycles);
    assert_cycles(s->totals->assumed_critical_cycles, ROUNDS * 2 * K("cross_core_cycles"));

    const pipe_totals *cube = &s->totals->cores[0].pipes[ISA_PIPE_M];
    double binned = 0;
    for (int bin = 0; bin < TIMING_BINS; bin++) {
        binned += cube->busy_bins[bin];
    }
    cr_assert_float_eq(binned / cube->busy_cycles, 1, 1e-4);
}
