// What the checker remembers from one pass of a loop to the next must not hide a fault in a late one.
#include "tests/check/examples.h"
#include "tests/check/kernels/repeats.h"

#include <criterion/criterion.h>

enum { COUNT = 64, MORE_BLOCKS_THAN_CORES = 100 };

static cJSON *run(int variant, int blocks)
{
    return example_run(&(example){"repeats.c", blocks, "fp32", COUNT, blocks * COUNT, NULL}, variant, 0);
}

static const cJSON *assert_one_error(const cJSON *report, const char *message)
{
    cr_assert_eq(count_findings(report, "error"), 1, "%s", cJSON_PrintUnformatted(report));
    assert_contains(json_text_at(report, "findings.0.message"), message);
    return json_at(report, "findings.0");
}

static void assert_one_race(const cJSON *report, const char *hazard)
{
    const cJSON *found = assert_one_error(report, hazard);
    cr_assert_eq(json_number_at(found, "count"), 1);
    assert_marked(json_at(found, "locations.0"), "repeats.c", "[1]");
    assert_marked(json_at(found, "locations.1"), "repeats.c", "[2]");
}

Test(repeats, a_late_fault_is_found)
{
    g_autoptr(cJSON) sound = run(SOUND, MORE_BLOCKS_THAN_CORES);
    assert_clean(sound);
    g_autoptr(cJSON) race = run(LATE_RACE, 1);
    assert_one_race(race, "(WAW)");
    g_autoptr(cJSON) undefined = run(LATE_UNDEFINED, 1);
    assert_one_error(undefined, "256 undefined bytes reach the output y, first bytes 0 to 255");
    g_autoptr(cJSON) later_block = run(LATER_BLOCK_UNDEFINED, MORE_BLOCKS_THAN_CORES);
    assert_one_error(later_block, "256 undefined bytes reach the output y, first bytes 25344 to 25599");
    g_autoptr(cJSON) crowd = run(RACE_WITH_AN_OLD_TILE, 1);
    assert_one_race(crowd, "(RAW)");
}
