// Sorting 32 records, and merging sorted lists.
#include "tests/vector/trial.h"

#include <stdlib.h>

typedef struct {
    number score;
    uint64_t bits;
    int position, list;
} record;

static int by_falling_score(const void *first, const void *second)
{
    const record *a = first;
    const record *b = second;
    if (a->score > b->score) {
        return -1;
    }
    return a->score < b->score ? 1 : a->position - b->position;
}

// Many are equal.
static number random_score(trial *t)
{
    return pick(t, 0, 30) ? pick(t, -20, 20) / 4.0 : pick(t, 0, 1) ? INFINITY : -INFINITY;
}

Test(sorts, bitsort_orders_each_32_scores_and_keeps_ties_in_order)
{
    g_autoptr(trial) t = trial_create(1);
    for (int round = 0; round < 20; round++) {
        isa_type type = round % 2 ? ISA_HALF : ISA_FLOAT;
        int bits = bits_of(type);
        int repeats = pick(t, 0, 7);
        for (int i = 0; i < 32 * repeats; i++) {
            put(t, SRC0, i, type, random_score(t));
        }
        TRIAL_RUN(t, "asc_bitsort", type, type, DST, SRC0, SRC1, repeats);
        for (int first = 0; first < 32 * repeats; first += 32) {
            record records[32];
            for (int i = 0; i < 32; i++) {
                uint64_t score = model_load(t, 8 * SRC0 + (first + i) * bits, bits);
                uint64_t index = model_load(t, 8 * SRC1 + (first + i) * 32, 32);
                records[i] = (record){value_of(score, type), score | index << 32, .position = i};
            }
            qsort(records, 32, sizeof records[0], by_falling_score);
            for (int i = 0; i < 32; i++) {
                model_store(t, 8 * DST + 64 * (first + i), 64, records[i].bits);
            }
        }
        trial_check(t);
    }
}

Test(sorts, an_undefined_index_spoils_only_indices_and_an_undefined_score_all)
{
    g_autoptr(trial) t = trial_create(2);
    t->bench->tags[ISA_UB][SRC1 + 4 * 3] = 1;
    t->bench->tags[ISA_UB][SRC0 + 4 * 40] = 2;
    TRIAL_RUN(t, "asc_bitsort", ISA_FLOAT, ISA_FLOAT, DST, SRC0, SRC1, 2);
    uint64_t lists[4] = {DST, DST + 128};
    TRIAL_RUN(t, "asc_mrgsort4", ISA_FLOAT, ISA_FLOAT, SRC0, (uintptr_t)lists, 1, 16, 16, 0, 0, false, 3);
    for (int i = 0; i < 256; i++) {
        cr_assert_eq(t->bench->tags[ISA_UB][DST + i], i % 8 >= 4);
        cr_assert_eq(t->bench->tags[ISA_UB][DST + 256 + i], 2);
        cr_assert_eq(t->bench->tags[ISA_UB][SRC0 + i], i % 8 >= 4);
    }
}

typedef struct {
    isa_type type;
    uint64_t addresses[4];
    int lengths[4];
    int lists, repeats, total;
    bool stops;
} merge;

static merge random_merge(trial *t, isa_type type, bool repeats)
{
    merge m = {.type = type,
               .lists = repeats ? 4 : pick(t, 2, 4),
               .repeats = repeats ? pick(t, 2, 4) : 1,
               .stops = !repeats && pick(t, 0, 1)};
    for (int list = 0; list < 4; list++) {
        m.lengths[list] = repeats && list > 0 ? m.lengths[0] : pick(t, m.stops || repeats, 40);
        m.addresses[list] = SRC0 + (repeats ? 8 * m.total : 1000 * list);
        m.total += list < m.lists ? m.lengths[list] : 0;
    }
    for (int i = 0; i < 4 * m.repeats; i++) {
        number score = 20;
        for (int k = 0; k < m.lengths[i % 4]; k++) {
            score -= pick(t, 0, 2);
            put(t, m.addresses[i % 4] + 8 * (i / 4 * m.total + k), 0, type, score);
        }
    }
    return m;
}

static void model_merge(trial *t, const merge *m, int repeat, uint16_t taken[4])
{
    record records[4 * 40];
    int count = 0;
    for (int list = 0; list < m->lists; list++) {
        for (int i = 0; i < m->lengths[list]; i++, count++) {
            uint64_t bits = model_load(t, 8 * m->addresses[list] + 64 * (repeat * m->total + i), 64);
            records[count] = (record){value_of(bits, m->type), bits, count, list};
        }
    }
    qsort(records, count, sizeof records[0], by_falling_score);
    for (int i = 0; i < count; i++) {
        model_store(t, 8 * DST + 64 * (repeat * m->total + i), 64, records[i].bits);
        if (++taken[records[i].list] == m->lengths[records[i].list] && m->stops) {
            return;
        }
    }
}

Test(sorts, mrgsort4_merges_its_lists_and_may_stop_when_one_runs_out)
{
    g_autoptr(trial) t = trial_create(3);
    for (int round = 0; round < 90; round++) {
        merge m = random_merge(t, round % 2 ? ISA_HALF : ISA_FLOAT, round % 3 == 0);
        TRIAL_RUN(t, "asc_mrgsort4", m.type, m.type, DST, (uintptr_t)m.addresses, m.repeats, m.lengths[0], m.lengths[1],
                  m.lengths[2], m.lengths[3], m.stops, (1 << m.lists) - 1);
        uint16_t taken[4] = {0};
        for (int repeat = 0; repeat < m.repeats; repeat++) {
            model_merge(t, &m, repeat, taken);
        }
        trial_check(t);
        if (m.stops) {
            uint16_t counts[4];
            RIG_CALL(t->bench, "asc_get_vms4_sr", ISA_VOID, ISA_VOID, (uintptr_t)counts);
            cr_assert_arr_eq(counts, taken, sizeof counts, "%s", t->label->str);
        }
    }
}

Test(sorts, mrgsort4_refuses_what_its_page_rules_out)
{
    g_autoptr(trial) t = trial_create(4);
    uint64_t lists[4] = {SRC0, SRC0 + 64, SRC0 + 128, SRC0 + 256};
    RIG_CALL(t->bench, "asc_mrgsort4", ISA_FLOAT, ISA_FLOAT, DST, (uintptr_t)lists, 1, 8, 8, 8, 8, false, 5);
    assert_refused(t, ISA_BAD_RANGE, "valid_bit is 5");
    RIG_CALL(t->bench, "asc_mrgsort4", ISA_FLOAT, ISA_FLOAT, DST, (uintptr_t)lists, 2, 8, 8, 8, 8, false, 15);
    assert_refused(t, ISA_BAD_RANGE, "four adjacent lists");
    RIG_CALL(t->bench, "asc_mrgsort4", ISA_FLOAT, ISA_FLOAT, SRC0, (uintptr_t)lists, 1, 8, 8, 8, 8, false, 15);
    assert_refused(t, ISA_BAD_OVERLAP, "cannot work in place");
    lists[1] += 4;
    RIG_CALL(t->bench, "asc_mrgsort4", ISA_FLOAT, ISA_FLOAT, DST, (uintptr_t)lists, 1, 8, 8, 8, 8, false, 3);
    assert_refused(t, ISA_BAD_ALIGNMENT, "src[1]");
}
