// Transposing 16 blocks, adjacent or scattered.
#include "tests/vector/trial.h"

Test(transposes, a_square_turns_over_also_in_place)
{
    g_autoptr(trial) t = trial_create(1);
    fill_room(t, ISA_UB, SRC0, ISA_UINT16);
    TRIAL_RUN(t, "asc_transpose", ISA_UINT16, ISA_UINT16, DST, SRC0);
    for (int i = 0; i < 256; i++) {
        model_move(t, ISA_UB, DST + 2 * i, ISA_UB, SRC0 + 2 * (i % 16 * 16 + i / 16), 2);
    }
    trial_check(t);
    TRIAL_RUN(t, "asc_transpose", ISA_INT16, ISA_INT16, DST, DST);
    cr_assert_arr_eq(t->bench->memory[ISA_UB] + DST, t->bench->memory[ISA_UB] + SRC0, 512);
    RIG_CALL(t->bench, "asc_transpose", ISA_INT16, ISA_INT16, DST + 32, DST);
    assert_refused(t, ISA_BAD_OVERLAP, "overlaps");
}

// Rows `step` blocks apart, out of order, in register `first` and the next.
static void set_rows(trial *t, int first, int address, int step, uint64_t rows[16])
{
    int shuffle = 2 * pick(t, 0, 7) + 1;
    for (int i = 0; i < 16; i++) {
        rows[i] = address + 32 * step * ((i * shuffle + 5) % 16);
    }
    RIG_CALL(t->bench, "asc_set_va_reg", ISA_VOID, ISA_VOID, first, (uintptr_t)rows);
    RIG_CALL(t->bench, "asc_set_va_reg", ISA_VOID, ISA_VOID, first + 1, (uintptr_t)(rows + 8));
}

Test(transposes, scattered_rows_become_columns)
{
    static const char *const names[] = {"asc_transto5hd_b8", "asc_transto5hd_b16", "asc_transto5hd_b32"};
    g_autoptr(trial) t = trial_create(2);
    fill_room(t, ISA_UB, SRC0, ISA_UINT32);
    for (int round = 0; round < 90; round++) {
        int element_bytes = 1 << round % 3;
        uint64_t targets[16];
        uint64_t sources[16];
        int target_register = round % 2 ? 0 : 6;
        set_rows(t, target_register, DST, pick(t, 1, 9), targets);
        set_rows(t, 2, SRC0, pick(t, 0, 9), sources);
        int repeats = pick(t, 0, 4);
        int target_stride = pick(t, 0, 20);
        int source_stride = pick(t, 0, 20);
        bool high_target = element_bytes == 1 && pick(t, 0, 1);
        bool high_source = element_bytes == 1 && pick(t, 0, 1);
        uint64_t arguments[] = {target_register, 2, repeats, target_stride, source_stride, high_target, high_source};
        trial_run(t, names[round % 3], ISA_VOID, ISA_VOID, element_bytes == 1 ? 7 : 5, arguments);
        for (int repeat = 0; repeat < repeats; repeat++) {
            int step = repeats == 1 ? 1 : repeat; // a lone repeat starts one stride in
            int columns = element_bytes == 4 ? 8 : 16;
            for (int i = 0; i < 16 * columns; i++) {
                // A column of 32-bit elements fills two blocks.
                size_t target = targets[i / columns] + 32 * step * target_stride + 16 * high_target;
                size_t source = sources[i % 16] + 32 * step * source_stride + 16 * high_source;
                model_move(t, ISA_UB, target + i % columns * element_bytes, ISA_UB, source + i / 16 * element_bytes,
                           element_bytes);
            }
        }
        trial_check(t);
    }
}

Test(transposes, scattered_rows_follow_the_rules_of_overlap)
{
    g_autoptr(trial) t = trial_create(3);
    RIG_CALL(t->bench, "asc_transto5hd_b16", ISA_VOID, ISA_VOID, 0, 2, 1, 0, 0);
    assert_refused(t, ISA_BAD_RANGE, "VA0 holds no addresses");
    uint64_t rows[16];
    set_rows(t, 0, DST, 1, rows);
    set_rows(t, 2, DST, 1, rows);
    RIG_CALL(t->bench, "asc_transto5hd_b16", ISA_VOID, ISA_VOID, 0, 2, 3, 16, 16);
    assert_accepted(t);
    RIG_CALL(t->bench, "asc_transto5hd_b8", ISA_VOID, ISA_VOID, 0, 2, 3, 16, 0, true, false);
    assert_accepted(t);
    RIG_CALL(t->bench, "asc_transto5hd_b16", ISA_VOID, ISA_VOID, 0, 2, 3, 16, 0);
    assert_refused(t, ISA_BAD_OVERLAP, "repeat 1 reads from src what an earlier repeat wrote");
    RIG_CALL(t->bench, "asc_transto5hd_b16", ISA_VOID, ISA_VOID, 0, 2, 1, 1, 0);
    assert_refused(t, ISA_BAD_OVERLAP, "overlap in part");
}
