#include "tests/cpp/math/stage.h"

cJSON *stage_run(stage *operands, struct order asked)
{
    entry_launch launch = {"math/calls.cpp", "call", .flags = AICSIM_NO_AUTO_SYNC};
    return LAUNCH_ENTRY(launch, IN_BYTES(&asked, sizeof asked), IN(operands->x), IN(operands->y), OUT(operands->z));
}

void stage_run_clean(stage *operands, struct order asked)
{
    g_autoptr(cJSON) report = stage_run(operands, asked);
    assert_clean(report);
}

void fill_whole(uint8_t *bytes, isa_type type, int least, int most)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)(most - least));
    for (size_t i = 0; i < 8 * OPERAND_BYTES / isa_type_bits(type); i++) {
        set_element(bytes, type, i, g_rand_int_range(random, least, most + 1));
    }
}
