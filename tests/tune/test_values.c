// The spelling of values, and the arithmetic of spaces and shards.
#include "sim/tune/space.h"
#include "tests/tune/studies.h"

#include <criterion/criterion.h>

Test(values, lists_and_ranges)
{
    const char *const spellings[][2] = {
        {"64,128", "64 128"},
        {"16:64:16", "16 32 48 64"},
        {"16:63:16", "16 32 48"},
        {"-1:1", "-1 0 1"},
        {"0.1:0.3:0.1", "0.1 0.2 0.3"},
        {"16:128:*2", "16 32 64 128"},
        {"1, 4:6, 5", "1 4 5 6"},
        {"linear,true,null", "linear true null"},
        {"[[32,64],[16,128]]", "[32,64] [16,128]"},
        {"[\"a,b\", \"7\", 4294967296]", "a,b \"7\" 4294967296"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GPtrArray) values = values_parse(spellings[i][0], NULL);
        cr_assert_not_null(values, "%s", spellings[i][0]);
        g_ptr_array_add(values, NULL);
        g_autofree char *text = g_strjoinv(" ", (char **)values->pdata);
        cr_assert_str_eq(text, spellings[i][1]);
    }
}

Test(values, bad_spaces_are_refused_with_their_count_and_before_any_folder_is_made)
{
    g_autofree char *folder = scratch_folder();
    const char *const refused[][2] = {
        {"a=", "0 values"},
        {"a=[]", "0 values"},
        {"a=64:16:16", "backward"},
        {"a=1:9:0", "step above 0"},
        {"a=1:9:*1", "factor above"},
        {"a=1:x", "not a range"},
        {"a=1,,2", "is missing"},
        {"a=[1,", "JSON list"},
        {"a", "KEY=VALUES"},
        {"b=1", "twice"},
        {"habbit=1", "habit"},
        {"a=1:1000000000000", "1000000000000 values"},
        {"a=1:1000", "1000000 points (1000 x 1000)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        assert_refusal(folder, WORDS("sweep", VALLEY, "--vary", "b=1:1000", "--vary", refused[i][0], "--out", "out"),
                       refused[i][1]);
    }
    assert_refusal(folder, WORDS("sweep", VALLEY), "--vary");
    assert_refusal(folder, WORDS("sweep", VALLEY, "--vary", "a=1", "--shard", "3/2"), "I/N");
    assert_refusal(folder, WORDS("tune", VALLEY, "--vary", "note=1:1000"), "1024000 points");
    assert_refusal(folder, WORDS("tune", VALLEY, "--set", "a=1", "--set", "b=1"), "nothing is left");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    cr_assert_null(g_dir_read_name(listing));
}

Test(values, shards_share_out_every_point_once_and_evenly)
{
    enum { POINTS = 1000 };
    for (int count = 1; count <= 12; count++) {
        int owners[POINTS] = {0};
        for (int number = 1; number <= count; number++) {
            int owned = 0;
            for (uint32_t point = 0; point < POINTS; point++) {
                owned += shard_owns((sweep_shard){number, count}, point);
                owners[point] += shard_owns((sweep_shard){number, count}, point);
            }
            cr_assert(owned == POINTS / count || owned == POINTS / count + 1);
        }
        for (int point = 0; point < POINTS; point++) {
            cr_assert_eq(owners[point], 1);
        }
    }
}
