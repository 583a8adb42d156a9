#include "isa/architecture.h"
#include "tests/support/rig.h"

#include <criterion/criterion.h>

static bool accepts_flag(rig *bench, isa_pipe source, isa_pipe target)
{
    return RIG_CALL(bench, "asc_sync_notify", ISA_VOID, ISA_VOID, isa_pipe_number(source), isa_pipe_number(target), 0);
}

static void expect_flags_among(isa_core_kind kind, const bool has_pipe[ISA_PIPE_ALL + 1])
{
    rig *bench = rig_create(kind, 1);
    for (isa_pipe source = 0; source <= ISA_PIPE_ALL; source++) {
        for (isa_pipe target = 0; target <= ISA_PIPE_ALL; target++) {
            bool joins_m_and_mte3 = MIN(source, target) == ISA_PIPE_M && MAX(source, target) == ISA_PIPE_MTE3;
            bool is_legal = has_pipe[source] && has_pipe[target] && source != target && !joins_m_and_mte3;
            cr_expect_eq(accepts_flag(bench, source, target), is_legal, "%s to %s on a %s core", isa_pipe_name(source),
                         isa_pipe_name(target), isa_core_kind_name(kind));
        }
    }
    rig_destroy(bench);
}

Test(architecture, a_flag_joins_any_two_pipes_of_a_core_but_m_and_mte3)
{
    static const bool vector_pipes[ISA_PIPE_ALL + 1] = {
        [ISA_PIPE_S] = true, [ISA_PIPE_V] = true, [ISA_PIPE_MTE2] = true, [ISA_PIPE_MTE3] = true};
    static const bool cube_pipes[ISA_PIPE_ALL + 1] = {
        [ISA_PIPE_S] = true,    [ISA_PIPE_M] = true,    [ISA_PIPE_MTE1] = true,
        [ISA_PIPE_MTE2] = true, [ISA_PIPE_MTE3] = true, [ISA_PIPE_FIX] = true};
    expect_flags_among(ISA_AIV, vector_pipes);
    expect_flags_among(ISA_AIC, cube_pipes);
}

Test(architecture, calls_follow_the_rules_of_the_one_that_they_run_on)
{
    isa_architecture other = isa_arch_2201;
    other.pipes[ISA_PIPE_M].flag_targets = 1U << ISA_PIPE_MTE3;
    other.pipes[ISA_PIPE_MTE1].cores = ISA_AIV;
    rig *bench = rig_create(ISA_AIC, 1);
    bench->registers.architecture = &other;
    cr_expect(accepts_flag(bench, ISA_PIPE_M, ISA_PIPE_MTE3));
    cr_expect_not(accepts_flag(bench, ISA_PIPE_M, ISA_PIPE_FIX));
    cr_expect_not(accepts_flag(bench, ISA_PIPE_MTE2, ISA_PIPE_MTE1));
    rig_destroy(bench);
}
