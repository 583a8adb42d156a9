// The scalar unit's own calls, against plain models of the vendor's pages.
#include "tests/support/rig.h"

#include <criterion/criterion.h>

static int64_t value_of(rig *bench, const char *name, uint64_t value)
{
    cr_assert(RIG_CALL(bench, name, ISA_VOID, ISA_VOID, value), "%s", bench->message);
    return (int64_t)bench->call.returned;
}

static int64_t count_bits(uint64_t value, uint64_t bit)
{
    int64_t count = 0;
    for (int i = 0; i < 64; i++) {
        count += (value >> i & 1) == bit;
    }
    return count;
}

static int64_t lowest_position(uint64_t value, uint64_t bit)
{
    for (int i = 0; i < 64; i++) {
        if ((value >> i & 1) == bit) {
            return i;
        }
    }
    return -1;
}

static int64_t leading_run(uint64_t value, uint64_t bit)
{
    int64_t count = 0;
    while (count < 64 && (value >> (63 - count) & 1) == bit) {
        count++;
    }
    return count;
}

static void check_bit_calls(rig *bench, uint64_t value)
{
    cr_assert_eq(value_of(bench, "asc_popc", value), count_bits(value, 1));
    cr_assert_eq(value_of(bench, "asc_zero_bits_cnt", value), count_bits(value, 0));
    cr_assert_eq(value_of(bench, "asc_ffs", value), lowest_position(value, 1));
    cr_assert_eq(value_of(bench, "asc_ffz", value), lowest_position(value, 0));
    cr_assert_eq(value_of(bench, "asc_clz", value), leading_run(value, 0));
    int64_t sign_run = leading_run(value, value >> 63);
    cr_assert_eq(value_of(bench, "asc_sflbits", value), sign_run == 64 ? -1 : sign_run - 1);
}

Test(bits, counts_and_positions)
{
    rig *bench = rig_create(ISA_AIV, 1);
    check_bit_calls(bench, 0);
    check_bit_calls(bench, UINT64_MAX);
    for (int shift = 0; shift < 64; shift++) {
        uint64_t noise = (uint64_t)g_rand_int(bench->random) << 32 | g_rand_int(bench->random);
        check_bit_calls(bench, noise >> shift);
        check_bit_calls(bench, ~(noise >> shift));
        check_bit_calls(bench, noise << shift);
    }
    rig_destroy(bench);
}

Test(bits, set_and_clear)
{
    rig *bench = rig_create(ISA_AIC, 2);
    cr_assert(RIG_CALL(bench, "asc_set_nthbit", ISA_VOID, ISA_VOID, 0x10, 63));
    cr_assert_eq(bench->call.returned, 0x8000000000000010);
    cr_assert(RIG_CALL(bench, "asc_clear_nthbit", ISA_VOID, ISA_VOID, 0xff, 3));
    cr_assert_eq(bench->call.returned, 0xf7);
    cr_assert_not(RIG_CALL(bench, "asc_set_nthbit", ISA_VOID, ISA_VOID, 0, 64));
    cr_assert_eq(bench->problem, ISA_BAD_RANGE);
    rig_destroy(bench);
}

Test(registers, setters_reach_their_getters)
{
    rig *bench = rig_create(ISA_AIV, 3);
    cr_assert(RIG_CALL(bench, "asc_set_ctrl", ISA_VOID, ISA_VOID, UINT64_C(1) << 53));
    cr_assert(RIG_CALL(bench, "asc_set_ffts_base_addr", ISA_VOID, ISA_VOID, 0x1234));
    cr_assert(RIG_CALL0(bench, "asc_get_ctrl"));
    cr_assert_eq(bench->call.returned, UINT64_C(1) << 53);
    cr_assert(RIG_CALL0(bench, "asc_get_ffts_base_addr"));
    cr_assert_eq(bench->call.returned, 0x1234);
    rig_destroy(bench);
}

Test(registers, an_undocumented_one_says_so)
{
    rig *bench = rig_create(ISA_AIV, 4);
    cr_assert_not(RIG_CALL0(bench, "asc_get_smmu_tag_version"));
    cr_assert(bench->complained && bench->problem == ISA_UNSUPPORTED);
    rig_destroy(bench);
}

Test(registers, init_ends_atomics_on_a_vector_core_only)
{
    for (isa_core_kind kind = ISA_AIC; kind <= ISA_AIV; kind++) {
        rig *bench = rig_create(kind, 5);
        cr_assert(RIG_CALL0(bench, "asc_set_atomic_max_bfloat"));
        cr_assert(bench->registers.atomic.op == ISA_ATOMIC_MAX && bench->registers.atomic.type == ISA_BFLOAT16);
        cr_assert(RIG_CALL0(bench, "asc_init"));
        cr_assert_eq(bench->registers.atomic.op, kind == ISA_AIV ? ISA_ATOMIC_NONE : ISA_ATOMIC_MAX);
        rig_destroy(bench);
    }
}

Test(sync, a_vector_core_has_a_flag_for_each_pair_of_its_four_pipes)
{
    const bool has[16] = {[ISA_PIPE_S] = true, [ISA_PIPE_V] = true, [ISA_PIPE_MTE2] = true, [ISA_PIPE_MTE3] = true};
    rig *bench = rig_create(ISA_AIV, 6);
    for (uint64_t source = 0; source < G_N_ELEMENTS(has); source++) {
        for (uint64_t target = 0; target < G_N_ELEMENTS(has); target++) {
            cr_assert_eq(RIG_CALL(bench, "asc_sync_notify", ISA_VOID, ISA_VOID, source, target, 7),
                         has[source] && has[target] && source != target);
        }
    }
    cr_assert_not(RIG_CALL(bench, "asc_sync_wait", ISA_VOID, ISA_VOID, ISA_PIPE_MTE2, ISA_PIPE_V, 8));
    cr_assert_not(RIG_CALL(bench, "asc_sync_pipe", ISA_VOID, ISA_VOID, ISA_PIPE_S));
    rig_destroy(bench);
}
