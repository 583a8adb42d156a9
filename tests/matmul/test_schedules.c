// What each tiling field does to the instructions.
#include "tests/matmul/stream.h"

#include <criterion/criterion.h>

// One tile of 4 x 4 base blocks and 4 K steps, with every field given, so that the planner has nothing to change.
#define ONE_TILE                                                                                                       \
    "m=128 n=128 k=128 cores=1 order=linear single_core_m=128 single_core_n=128 base_m=32 base_n=32 base_k=32 "        \
    "step_m=1 step_n=1 step_ka=1 step_kb=1 depth_a1=2 depth_b1=2 iterate_order=0 db_l0a=2 db_l0b=2 db_l0c=1 "          \
    "unit_flag=false "
// 3 x 4 tiles of one base block.
#define MANY_TILES "m=48 n=64 k=16 base_m=16 base_n=16 "

enum { BLOCK_BYTES = 32 * 32 * 2 };

static call_stream *schedule_of(const char *settings, const char *more)
{
    g_autofree char *all = g_strconcat(settings, *more && !g_str_has_suffix(settings, " ") ? " " : "", more, NULL);
    return stream_of("matmul", g_strchomp(all), AICSIM_TIMING_ONLY);
}

static void assert_each_changes(const char *settings, const char *const *changes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *changes; changes++) {
        g_autoptr(call_stream) stream = schedule_of(settings, *changes);
        char *digest = stream_digest(stream);
        const char *twin = g_hash_table_lookup(seen, digest);
        cr_assert_null(twin, "\"%s\" issues the same as \"%s\"", *changes, twin);
        g_hash_table_insert(seen, digest, (void *)*changes);
    }
}

Test(schedules, every_field_changes_the_instructions)
{
    assert_each_changes(ONE_TILE "config=MDL bias_dtype=fp32 step_ka=4 step_kb=4 depth_a1=8 depth_b1=8",
                        WORDS("", "m=112", "n=112", "k=112", "ka=144", "kb=144 trans_b=true", "trans_b=true",
                              "single_core_m=64", "single_core_m=64 cores=2", "single_core_n=64 cores=2", "base_m=64",
                              "base_n=64", "base_k=64", "step_m=2", "step_n=2", "step_ka=2", "step_kb=2", "depth_a1=4",
                              "depth_b1=4", "is_bias=0", "iterate_order=1", "db_l0a=1", "db_l0c=2", "unit_flag=true",
                              "config=NORM", "view_m=48", "view_n=80"));
    assert_each_changes(ONE_TILE "config=NORM out_dtype=fp32",
                        WORDS("", "depth_a1=1", "depth_a1=3", "depth_a1=4", "depth_b1=1", "depth_b1=4", "step_n=2",
                              "iterate_order=1", "iterate_order=1 step_m=2", "db_l0b=1", "single_core_k=64"));
}

Test(schedules, reserved_fields_and_the_shared_l0_switch_change_nothing)
{
    const char *const pairs[][2] = {
        {"", "trans_length=0 share_l1_size=0 batch_m=1 single_batch_n=1 batch_num=1 mx_type_para=16843009"},
        {"db_l0a=1", "db_l0b=1"},
        {"", "db_l0a=0 db_l0b=0 db_l0c=0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(call_stream) first = schedule_of(ONE_TILE, pairs[i][0]), second = schedule_of(ONE_TILE, pairs[i][1]);
        g_autofree char *first_digest = stream_digest(first), *second_digest = stream_digest(second);
        cr_assert_str_eq(first_digest, second_digest, "%s", pairs[i][1]);
    }
}

// Without reuse each operand is loaded for 16 blocks of C x 4 steps = 64 base blocks. It has 16.
Test(schedules, norm_and_mdl_move_what_l1_does_not_keep)
{
    const struct {
        const char *settings;
        uint64_t a_loads, a_blocks, b_loads, b_blocks;
    } cases[] = {
        {"config=NORM", 64, 64, 64, 64},
        {"config=NORM depth_a1=4 depth_b1=4", 64, 64, 16, 16},
        {"config=NORM depth_a1=4 depth_b1=4 iterate_order=1", 16, 16, 64, 64},
        {"config=NORM depth_b1=3", 64, 64, 4 + 16 * 3, 4 + 16 * 3},                // one of a column's four stays
        {"config=NORM depth_a1=4 step_n=2 depth_b1=8", 32, 32, 16, 16},            // a row of A serves two columns
        {"config=NORM step_n=2 depth_b1=7", 64, 64, 2 * 5 + 8 * 3, 2 * 5 + 8 * 3}, // five of a group's eight stay
        {"config=NORM k=32 depth_b1=1", 16, 16, 4, 4},
        {"config=NORM k=32 depth_b1=2", 16, 16, 16, 16}, // a pair keeps nothing
        {"config=MDL step_ka=2 depth_a1=4 step_kb=2 depth_b1=4", 32, 64, 32, 64},
        {"config=MDL step_kb=4 depth_b1=4", 64, 64, 4, 16},
        {"config=MDL step_ka=4 depth_a1=4 step_kb=4 step_n=2 depth_b1=8", 8, 32, 2, 16},
        {"config=MDL step_ka=4 step_m=4 depth_a1=16", 1, 16, 64, 64},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(call_stream) stream = schedule_of(ONE_TILE, cases[i].settings);
        call_totals a = stream_totals(stream, AICSIM_LANE_MTE2, "a"), b = stream_totals(stream, AICSIM_LANE_MTE2, "b");
        cr_assert(a.count == cases[i].a_loads && a.bytes == cases[i].a_blocks * BLOCK_BYTES &&
                      b.count == cases[i].b_loads && b.bytes == cases[i].b_blocks * BLOCK_BYTES,
                  "%s: A %d loads of %d bytes, B %d of %d", cases[i].settings, (int)a.count, (int)a.bytes, (int)b.count,
                  (int)b.bytes);
    }
}

Test(schedules, blocks_and_tiles_come_in_the_order_asked_for)
{
    const struct {
        const char *settings;
        uint32_t core;
        const char *blocks;
    } cases[] = {
        {ONE_TILE "m=64 n=96", 0, "0,0 1,0 0,1 1,1 0,2 1,2"},
        {ONE_TILE "m=64 n=96 iterate_order=1", 0, "0,0 0,1 0,2 1,0 1,1 1,2"},
        {ONE_TILE "m=64 n=96 config=NORM step_n=2", 0, "0,0 0,1 1,0 1,1 0,2 1,2"},
        {ONE_TILE "m=96 n=64 config=NORM step_m=2 iterate_order=1", 0, "0,0 1,0 0,1 1,1 2,0 2,1"},
        {MANY_TILES "order=linear cores=5", 1, "0,1 1,2 2,3"},
        {MANY_TILES "swizzle_count=3 cores=1", 0, "0,0 0,1 0,2 1,0 1,1 1,2 2,0 2,1 2,2 0,3 1,3 2,3"},
        {MANY_TILES "swizzle_count=2 serpentine=true cores=1", 0, "0,0 0,1 1,0 1,1 2,0 2,1 2,2 2,3 1,2 1,3 0,2 0,3"},
        {MANY_TILES "order=diagonal m=32 cores=1", 0, "0,0 1,1 0,2 1,3 0,1 1,2 0,3 1,0"},
        {MANY_TILES "grid_m=2 grid_n=2 iterate_order=0", 2, "0,2 1,2 0,3 1,3"},
        {MANY_TILES "order=linear cores=1 m=32 view_n=32", 0, "0,0 0,1 1,0 1,1 0,2 0,3 1,2 1,3"},
        {MANY_TILES "order=linear cores=1 m=32 l2_tile_m=1 l2_tile_n=2", 0, "0,0 0,1 0,2 0,3 1,2 1,3 1,0 1,1"},
        {MANY_TILES "partial=true used_core_num=6 single_core_m=16 single_core_n=32", 4, "1,2 1,3"},
        {MANY_TILES "order=linear cores=2 triangle=lower", 1, "1,0 2,0 2,2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(call_stream) stream = schedule_of(cases[i].settings, "");
        g_autofree char *blocks = stream_blocks(stream, cases[i].core);
        cr_assert_str_eq(blocks, cases[i].blocks, "%s: %s", cases[i].settings, blocks);
    }
}

Test(schedules, a_skipped_block_is_not_loaded)
{
    g_autoptr(call_stream) stream = schedule_of(ONE_TILE, "config=NORM triangle=upper bias_dtype=fp32");
    cr_assert_eq(stream_totals(stream, AICSIM_LANE_MTE2, "a").count, 10 * 4);
    cr_assert_eq(stream_totals(stream, AICSIM_LANE_MTE2, "b").count, 10 * 4);
    cr_assert_eq(stream_totals(stream, AICSIM_LANE_MTE2, "bias").count, 10);
}

Test(schedules, each_second_buffer_and_the_unit_flag_save_time)
{
    const char *tile = "m=256 n=256 k=1024 cores=1 order=linear config=MDL base_m=128 base_n=128 base_k=128 step_ka=2 "
                       "step_kb=2 depth_a1=4 depth_b1=4 db_l0a=2 db_l0b=2 db_l0c=1 unit_flag=false a_format=NZ "
                       "b_format=NZ";
    const char *const pairs[][2] = {{"depth_a1=2 depth_b1=2", ""},
                                    {"db_l0a=1", ""},
                                    {"k=128", "k=128 db_l0c=2"},
                                    {"k=128", "k=128 unit_flag=true"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(call_stream) slow = schedule_of(tile, pairs[i][0]), fast = schedule_of(tile, pairs[i][1]);
        cr_assert_lt(json_number_at(fast->report, "task_us"), json_number_at(slow->report, "task_us"), "%s, %s",
                     pairs[i][0], pairs[i][1]);
    }
}

Test(schedules, the_unit_flag_is_on_for_norm_and_off_for_mdl)
{
    g_autoptr(call_stream) norm = schedule_of(MANY_TILES, "config=NORM"), mdl = schedule_of(MANY_TILES, "config=MDL");
    cr_assert(cJSON_IsTrue(json_at(norm->report, "params.unit_flag")));
    cr_assert(cJSON_IsFalse(json_at(mdl->report, "params.unit_flag")));
}

// The timing model is fitted to measurements of this schedule.
Test(schedules, the_defaults_complete_matmul_v3)
{
    g_autoptr(call_stream) stream = schedule_of("m=512 n=1024 k=1024 config=MDL order=diagonal unit_flag=true cores=3",
                                                "base_m=128 base_n=256 base_k=64 step_ka=8 step_kb=4");
    const struct {
        const char *path;
        double value;
    } defaults[] = {{"single_core_m", 128}, {"single_core_n", 256}, {"depth_a1", 16}, {"depth_b1", 8},
                    {"step_m", 1},          {"step_n", 1},          {"db_l0a", 2},    {"db_l0b", 2},
                    {"db_l0c", 1},          {"l2_tile_m", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        cr_assert_eq(json_number_at(json_at(stream->report, "params"), defaults[i].path), defaults[i].value, "%s",
                     defaults[i].path);
    }
    g_autofree char *blocks = stream_blocks(stream, 1);
    cr_assert_str_eq(blocks, "1,1 0,1 3,0 2,0 1,0");
    cr_assert_eq(stream_totals(stream, AICSIM_LANE_MTE2, "a").count, 16 * 2);
    cr_assert_eq(stream_totals(stream, AICSIM_LANE_MTE2, "b").count, 16 * 4);
    cr_assert_eq(stream_totals(stream, AICSIM_LANE_MTE1, "").count, 16 * 16 * 2);
}

// One row of four tiles, whose A is one panel.
Test(schedules, a_diagonal_tile_loads_an_operand_that_other_orders_keep)
{
    const char *row = "m=128 n=1024 k=512 config=MDL cores=1 base_m=128 base_n=256 base_k=64 step_ka=8 step_kb=4";
    g_autoptr(call_stream) diagonal = schedule_of(row, "order=diagonal"), linear = schedule_of(row, "order=linear");
    cr_assert_eq(stream_totals(diagonal, AICSIM_LANE_MTE2, "a").count, 4);
    cr_assert_eq(stream_totals(linear, AICSIM_LANE_MTE2, "a").count, 1);
}

Test(schedules, a_chain_keeps_its_first_product_in_l1_where_it_can)
{
    const char *chain = "m=130 n=200 k=64 chain_side=left chain_p=40";
    g_autoptr(call_stream) in_l1 = schedule_of(chain, ""), in_gm = schedule_of(chain, "out_dtype=fp32");
    cr_assert_str_eq(json_text_at(in_l1->report, "params.chain_route"), "L1");
    cr_assert_eq(stream_totals(in_l1, AICSIM_LANE_FIX, "workspace").count, 0);
    cr_assert_gt(stream_totals(in_l1, AICSIM_LANE_FIX, "").count, 0);
    cr_assert_eq(stream_totals(in_gm, AICSIM_LANE_FIX, "workspace").bytes, 130 * 200 * sizeof(float));
}
