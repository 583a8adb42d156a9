// The ordering analysis against a brute-force model. Each random stream is first made safe by muting the accesses that
// race. The checker must then find no race and exactly the needless syncs, and find each muted access when it is back.
#include "tests/check/stream.h"

#include <criterion/criterion.h>

typedef struct {
    int seed;
    GRand *random;
    stream steps;
    stream_order order, weakened;
    stream_verdict verdict;
    int races, needed_syncs, needless_syncs;
} trial;

static bool races_with_earlier(const stream *steps, const stream_order *order, int step)
{
    for (int earlier = 0; steps->steps[step].access_count > 0 && earlier < step; earlier++) {
        if (model_races(steps, order, earlier, step)) {
            return true;
        }
    }
    return false;
}

static void check_needless(trial *run)
{
    for (int sync = 0; sync < run->steps.sync_count; sync++) {
        model_order(&run->steps, sync, &run->weakened);
        bool is_needed = false;
        for (int step = 0; step < run->steps.step_count && !is_needed; step++) {
            is_needed = races_with_earlier(&run->steps, &run->weakened, step);
        }
        if (run->verdict.is_needless[sync] == is_needed) {
            cr_assert_fail("seed %d: sync %d is %s", run->seed, sync, is_needed ? "needed" : "needless");
        }
        run->needed_syncs += is_needed;
        run->needless_syncs += !is_needed;
    }
}

static void check_races_are_found(trial *run)
{
    stream_check(&run->steps, run->random, &run->verdict);
    if (run->verdict.race_count == 0) {
        cr_assert_fail("seed %d: a race is missed", run->seed);
    }
    for (int i = 0; i < run->verdict.race_count; i++) {
        const int *pair = run->verdict.races[i];
        if (!model_races(&run->steps, &run->order, pair[0], pair[1])) {
            cr_assert_fail("seed %d: steps %d and %d do not race", run->seed, pair[0], pair[1]);
        }
    }
    run->races++;
}

static void check_stream(trial *run, bool with_needless, int race_sample)
{
    stream *steps = &run->steps;
    model_order(steps, NO_SYNC, &run->order);
    for (int step = 0; step < steps->step_count; step++) {
        steps->steps[step].is_muted = races_with_earlier(steps, &run->order, step);
    }
    stream_check(steps, run->random, &run->verdict);
    cr_assert_eq(run->verdict.race_count, 0, "seed %d: steps %d and %d do not race", run->seed,
                 run->verdict.races[0][0], run->verdict.races[0][1]);
    if (with_needless) {
        check_needless(run);
    }
    for (stream_step *step = steps->steps; step < steps->steps + steps->step_count; step++) {
        if (step->is_muted && g_rand_int_range(run->random, 0, race_sample) == 0) {
            step->is_muted = false;
            check_races_are_found(run);
            step->is_muted = true;
        }
    }
}

static void check_streams(stream_launch launch, int length, int call_count, int count)
{
    // A long stream is there to fill the checker's logs, and is too slow to try every sync and every access of.
    bool is_short = length < 300;
    g_autofree trial *run = g_new0(trial, 1);
    for (run->seed = 0; run->seed < count; run->seed++) {
        run->random = g_rand_new_with_seed(run->seed);
        stream_generate(&run->steps, run->random, launch, length, call_count);
        check_stream(run, is_short, is_short ? 2 : 10);
        g_rand_free(run->random);
    }
    cr_assert_gt(run->races, count);
    cr_assert(!is_short || (run->needed_syncs > count && run->needless_syncs > count));
    cr_log_info("%d races, %d needed and %d needless syncs", run->races, run->needed_syncs, run->needless_syncs);
}

Test(ordering, one_core)
{
    check_streams(ONE_CORE, 60, 0, 600);
}

Test(ordering, long_streams)
{
    check_streams(ONE_CORE, 1000, 0, 8);
}

Test(ordering, blocks_that_share_a_core)
{
    check_streams(FOUR_BLOCKS_ON_TWO_CORES, 100, 0, 100);
}

Test(ordering, cube_and_vector_cores)
{
    check_streams(ONE_MIXED_BLOCK, 100, 0, UNDER_SANITIZERS ? 100 : 500);
}

Test(ordering, two_mixed_blocks)
{
    check_streams(TWO_MIXED_BLOCKS, 160, 0, 60);
}

Test(ordering, loops_of_a_few_calls)
{
    check_streams(ONE_CORE, 120, 6, 100);
    check_streams(FOUR_BLOCKS_ON_TWO_CORES, 160, 4, 40);
}
