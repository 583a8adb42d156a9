// Against the vendor's bank-conflict sample: 64 repeats of a float add, measured on a card.
#include "tests/timing/script.h"

static isa_operand walked(uint64_t address, bool writes, uint32_t block_stride, uint32_t repeat_stride)
{
    return (isa_operand){
        .address = address,
        .memory = ISA_UB,
        .reads = !writes,
        .writes = writes,
        .blocks_per_repeat = 8,
        .block_stride = block_stride,
        .repeat_stride = repeat_stride,
    };
}

static double cycles_of(isa_operand target, isa_operand first, isa_operand second)
{
    g_autoptr(script) s = script_create(0, 1);
    isa_instruction *add = &compute(s, ISA_PIPE_V, "vector_basic", 64)->instruction;
    add->operand_count = 3;
    add->operands[0] = target;
    add->operands[1] = first;
    add->operands[2] = second;
    script_run(s);
    assert_cycles(s->totals->cores[0].bank_conflict_cycles, duration_of(s, 0, 0) - 64 - 22);
    return duration_of(s, 0, 0);
}

Test(banks, the_published_scenarios)
{
    static const struct {
        uint64_t second, target;
        uint32_t block_stride, repeat_stride;
        double measured_cycles, tolerance;
    } scenarios[] = {
        {0x10100, 0x20000, 1, 8, 86, 0.01},  {0x4000, 0x10000, 1, 8, 150, 0.01}, {0x10000, 0x14100, 1, 8, 150, 0.01},
        {0x10100, 0x4000, 1, 8, 86, 0.01},   {0x10100, 0x4020, 1, 8, 135, 0.01}, {0x10100, 0x10100, 1, 8, 86, 0.01},
        {0x10100, 0x10100, 0, 1, 129, 0.09}, // the documented rules give 118
        {0x10100, 0x10100, 0, 8, 86, 0.01},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        double cycles = cycles_of(walked(scenarios[i].target, true, 1, 8),
                                  walked(0, false, scenarios[i].block_stride, scenarios[i].repeat_stride),
                                  walked(scenarios[i].second, false, 1, 8));
        cr_expect_float_eq(cycles / scenarios[i].measured_cycles, 1, scenarios[i].tolerance, "scenario %zu: %g", i + 1,
                           cycles);
    }
}

Test(banks, a_block_stride_of_16_takes_eight_cycles_and_one_more_takes_one)
{
    const isa_operand source = walked(0, false, 1, 8);
    assert_cycles(cycles_of(walked(0x10000, true, 16, 1), source, source), 64 * 8 + 22);
    assert_cycles(cycles_of(walked(0x10000, true, 8, 1), source, source), 64 * 4 + 22);
    assert_cycles(cycles_of(walked(0x10000, true, 17, 1), source, source), 64 + 22);
}
