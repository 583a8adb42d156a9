// One core without GM. Each expected count is a sum of the profile's constants.
#include "tests/timing/script.h"

#define K(name) constant(s, name)

Test(pipes, a_stream_pays_its_latency_once)
{
    g_autoptr(script) s = script_create(0, 1);
    for (int i = 0; i < 3; i++) {
        compute(s, ISA_PIPE_V, "vector_exp_fp32", 50);
    }
    double busy = 3 * 50 * K("vector_exp_fp32") + K("vector_latency_cycles");
    double cycles = script_run(s);
    assert_cycles(cycles, K("issue_cycles") + busy);
    assert_cycles(s->totals->cores[0].pipes[ISA_PIPE_V].busy_cycles, busy);
    assert_cycles(s->totals->cores[0].pipes[ISA_PIPE_S].busy_cycles, 3 * K("issue_cycles"));
}

Test(pipes, a_pipe_barrier_makes_each_instruction_pay_it)
{
    g_autoptr(script) s = script_create(0, 1);
    for (int i = 0; i < 3; i++) {
        compute(s, ISA_PIPE_V, "vector_basic", 64);
        add_line(s, ISA_BARRIER, ISA_PIPE_V);
    }
    double cycles = script_run(s);
    assert_cycles(cycles, K("issue_cycles") + 3 * (64 + K("vector_latency_cycles")));
}

static double load_cycles(const script *s)
{
    return 64 * K("load_l0b") + K("mte1_start_cycles");
}

static double mmad_cycles(const script *s)
{
    return 512 * K("mmad_16bit") + K("cube_start_cycles");
}

static void add_steps(script *s, int steps, int buffers, bool barrier)
{
    for (int step = 0; step < steps; step++) {
        if (step >= buffers) {
            wait_flag(s, ISA_PIPE_M, ISA_PIPE_MTE1, step % buffers);
        }
        compute(s, ISA_PIPE_MTE1, "load_l0b", 64);
        hand_over(s, ISA_PIPE_MTE1, ISA_PIPE_M, step % buffers);
        compute(s, ISA_PIPE_M, "mmad_16bit", 512);
        if (step + buffers < steps) {
            set_flag(s, ISA_PIPE_M, ISA_PIPE_MTE1, step % buffers);
        }
        if (barrier) {
            add_line(s, ISA_BARRIER_ALL, ISA_PIPE_S);
        }
    }
}

Test(pipes, one_buffer_alternates)
{
    g_autoptr(script) s = script_create(1, 0);
    add_steps(s, 4, 1, false);
    double step = load_cycles(s) + K("mte1_latency_cycles") + mmad_cycles(s) + K("cube_latency_cycles");
    double cycles = script_run(s);
    assert_cycles(cycles, K("issue_cycles") + 4 * step + 7 * K("flag_cycles"));
}

Test(pipes, two_buffers_hide_every_load_but_the_first)
{
    g_autoptr(script) s = script_create(1, 0);
    add_steps(s, 4, 2, false);
    double first_load = K("issue_cycles") + load_cycles(s) + K("mte1_latency_cycles") + K("flag_cycles");
    double cycles = script_run(s);
    assert_cycles(cycles, first_load + 4 * mmad_cycles(s) + K("cube_latency_cycles"));
}

Test(pipes, a_full_barrier_undoes_double_buffering)
{
    g_autoptr(script) s = script_create(1, 0);
    add_steps(s, 2, 2, true);
    double step = K("issue_cycles") + load_cycles(s) + K("mte1_latency_cycles") + K("flag_cycles") + mmad_cycles(s) +
                  K("cube_latency_cycles");
    double cycles = script_run(s);
    assert_cycles(cycles, 2 * step);
}

Test(pipes, a_full_queue_stalls_issue_to_every_pipe)
{
    g_autoptr(script) s = script_create(1, 0);
    int depth = (int)K("queue_depth");
    for (int i = 0; i < depth + 3; i++) {
        compute(s, ISA_PIPE_M, "mmad_16bit", 512);
    }
    compute(s, ISA_PIPE_MTE1, "load_l0a", 1);
    script_run(s);
    // The last mmad gets its place when the third one starts.
    double room = K("issue_cycles") + 2 * mmad_cycles(s);
    const core_totals *core = &s->totals->cores[0];
    assert_cycles(event_at(s, 0, depth + 3)->start_cycles - core->start_cycles, room + 2 * K("issue_cycles"));
    assert_cycles(core->pipes[ISA_PIPE_M].queue_full_cycles, room - (depth + 2) * K("issue_cycles"));
}

Test(pipes, the_scalar_unit_waits_for_a_flag_and_then_works)
{
    g_autoptr(script) s = script_create(0, 1);
    compute(s, ISA_PIPE_V, "vector_basic", 100);
    hand_over(s, ISA_PIPE_V, ISA_PIPE_S, 0);
    isa_instruction *access = &add_line(s, ISA_SCALAR_LOAD, ISA_PIPE_S)->instruction;
    *access = (isa_instruction){.kind = ISA_SCALAR_LOAD, .work.bytes = 4, .operands = {{.memory = ISA_UB}}};
    think(s, 1000);
    double released = K("issue_cycles") + 100 + K("vector_latency_cycles") + K("flag_cycles");
    double cycles = script_run(s);
    assert_cycles(cycles, released + K("scalar_ub_cycles") + 1000);
    assert_cycles(s->totals->cores[0].pipes[ISA_PIPE_S].waiting_cycles, released - 3 * K("issue_cycles"));
}

Test(pipes, a_second_block_starts_after_the_first_has_drained)
{
    g_autoptr(script) s = script_create(0, 1);
    compute(s, ISA_PIPE_V, "vector_basic", 100);
    add_line(s, ISA_BLOCK_END, ISA_PIPE_S)->instruction.form = NULL;
    s->rounds = 2;
    double cycles = script_run(s);
    assert_cycles(cycles, 2 * (K("issue_cycles") + 100 + K("vector_latency_cycles")) + K("block_restart_us") * 1850);
    assert_cycles(s->totals->assumed_critical_cycles, K("block_restart_us") * 1850);
}

static void add_flagged_mmad(script *s, int unit_flag, isa_unit_handover unit)
{
    isa_instruction *mmad = &compute(s, ISA_PIPE_M, "mmad_16bit", 512)->instruction;
    mmad->unit_flag = unit_flag;
    mmad->unit = unit;
    mmad->operand_count = 2;
    mmad->operands[1] = (isa_operand){.memory = ISA_L0C, .writes = true};
}

Test(pipes, the_unit_flag_overlaps_fixpipe_with_the_mmads_on_either_side)
{
    g_autoptr(script) s = script_create(1, 0);
    set_constant(s, "cube_requests", 1000);
    add_flagged_mmad(s, 2, (isa_unit_handover){0});
    add_flagged_mmad(s, 3, (isa_unit_handover){.number = 1});
    isa_instruction *fixpipe = &store(s, ISA_L0C, CACHED, 1 << 18)->instruction;
    fixpipe->unit_flag = 3;
    fixpipe->unit = (isa_unit_handover){.number = 1, .awaited = 1};
    add_flagged_mmad(s, 2, (isa_unit_handover){.awaited = 1});
    script_run(s);
    assert_cycles(event_at(s, 0, 2)->start_cycles, event_at(s, 0, 1)->start_cycles);
    double drained = event_at(s, 0, 1)->start_cycles + (1 << 18) / K("fixpipe_bytes_per_cycle");
    assert_cycles(event_at(s, 0, 3)->end_cycles, drained + K("cube_latency_cycles"));
}

Test(pipes, a_wait_that_is_never_released_is_reported_as_stuck)
{
    g_autoptr(script) s = script_create(0, 1);
    wait_flag(s, ISA_PIPE_MTE2, ISA_PIPE_V, 0);
    think(s, 500);
    wait_cross(s, 3);
    script_run(s);
    cr_assert(event_at(s, 0, 0)->stuck && !event_at(s, 0, 1)->stuck && event_at(s, 0, 2)->stuck);
    assert_cycles(event_at(s, 0, 0)->end_cycles, s->totals->task_cycles);
}

Test(pipes, a_rate_that_the_profile_lacks_is_never_free)
{
    g_autoptr(script) s = script_create(0, 1);
    compute(s, ISA_PIPE_V, "vector_new", 1);
    script_run(s);
    cr_assert_str_eq(clock_fault(s->clock),
                     "asc_test cannot be timed: the profile of Ascend910B1 has no rate timing.vector_new");
}

Test(pipes, a_constant_that_makes_no_sense_is_refused)
{
    g_autoptr(script) s = script_create(0, 1);
    set_constant(s, "queue_depth", 1000);
    g_autofree char *error = NULL;
    cr_assert_null(timing_model_create(s->platform, &error));
    cr_assert_not_null(strstr(error, "timing.queue_depth is 1000"), "%s", error);
}
