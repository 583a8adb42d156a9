// The index of boxes against a scan of them all, and crowds and bitsets against arrays.
#include "sim/base/bitset.h"
#include "sim/check/box_index.h"
#include "sim/check/crowds.h"

#include <criterion/criterion.h>

enum { MEMBERS = 200, BASE_ADDRESS = 4096 };

static int below(GRand *random, int end)
{
    return g_rand_int_range(random, 0, end);
}

// There are more pitches than an index has trees for, and some are multiples of others.
static byte_box random_box(GRand *random)
{
    static const uint64_t pitches[] = {512, 512, 512, 512, 1024, 256, 500, 40, 96, 100, 130, 700, 4096, 4100};
    isa_box source = {.offset_bytes = below(random, 60000),
                      .run_bytes = 1 + below(random, below(random, 8) ? 24 : 600)};
    for (int d = 0; d < 3; d++) {
        source.count[d] = below(random, 2 + 2 * d) == 0 ? 2 + below(random, 12) : 1;
        source.stride_bytes[d] = pitches[below(random, G_N_ELEMENTS(pitches))];
    }
    byte_box box;
    box_from_footprint(&box, &source, BASE_ADDRESS);
    return box;
}

static byte_box widened(byte_box box, uint64_t margin_bytes)
{
    box.begin -= margin_bytes;
    box.end += margin_bytes;
    box.run_bytes += 2 * margin_bytes;
    return box;
}

static bool is_ascending(const GPtrArray *found)
{
    for (guint i = 1; i < found->len; i++) {
        const indexed_box *left = found->pdata[i - 1], *right = found->pdata[i];
        if (left->box.begin > right->box.begin ||
            (left->box.begin == right->box.begin && left->serial >= right->serial)) {
            return false;
        }
    }
    return true;
}

Test(box_index, finds_all_that_overlap_and_few_others)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autofree indexed_box *members = g_new0(indexed_box, MEMBERS);
    box_index index = {0};
    uint64_t overlap_count = 0, found_count = 0;
    for (int trial = 0; trial < 3000; trial++) {
        indexed_box *replaced = &members[trial < MEMBERS ? trial : below(random, MEMBERS)];
        box_index_remove(replaced);
        *replaced = (indexed_box){.box = random_box(random), .serial = trial};
        box_index_add(&index, replaced);

        byte_box sought = random_box(random);
        uint64_t margin_bytes = below(random, 2) ? 31 : 0;
        g_ptr_array_set_size(found, 0);
        box_index_find(&index, &sought, margin_bytes, found);
        box_index_sort(found);
        cr_assert(is_ascending(found), "trial %d", trial);
        found_count += found->len;
        sought = widened(sought, margin_bytes);
        for (int i = 0; i < MIN(trial + 1, MEMBERS); i++) {
            if (box_overlaps(&members[i].box, &sought, NULL)) {
                overlap_count++;
                if (!g_ptr_array_find(found, &members[i], NULL)) {
                    cr_assert_fail("trial %d: member %d is missed", trial, i);
                }
            }
        }
    }
    cr_assert_gt(overlap_count, 3000);
    cr_assert_lt(found_count, overlap_count + overlap_count / 10);
    for (int i = 0; i < MEMBERS; i++) {
        indexed_box_finish(&members[i]);
    }
}

Test(box_index, passes_over_the_other_columns_of_a_matrix)
{
    enum { STRIPS = 1000, STRIP_BYTES = 32, PITCH_BYTES = STRIPS * STRIP_BYTES };
    g_autofree indexed_box *strips = g_new0(indexed_box, STRIPS);
    box_index index = {0};
    for (uint64_t i = 0; i < STRIPS; i++) {
        isa_box strip = {i * STRIP_BYTES, STRIP_BYTES, .stride_bytes = {PITCH_BYTES}, .count = {64, 1, 1}};
        box_from_footprint(&strips[i].box, &strip, BASE_ADDRESS);
        box_index_add(&index, &strips[i]);
    }
    for (int i = 0; i < STRIPS; i++) {
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        box_index_find(&index, &strips[i].box, 0, found);
        cr_assert(found->len == 1 && found->pdata[0] == &strips[i], "strip %d finds %u", i, found->len);
    }
}

enum { CROWD = 100, CROWD_BYTES = 256 };

static bool has_byte(const byte_box *box, uint64_t address)
{
    byte_box byte = box_of_range(address, address + 1);
    return box_overlaps(box, &byte, NULL);
}

static bool is_touched_again(const touch *crowd, const touch *old, uint64_t address)
{
    for (const touch *newer = old + 1; newer < crowd + CROWD; newer++) {
        if (newer->by.block == old->by.block && newer->by.write == old->by.write && has_byte(&newer->box, address)) {
            return true;
        }
    }
    return false;
}

Test(crowds, hide_what_the_same_program_has_touched_again_in_the_same_way)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int hidden_count = 0;
    for (int trial = 0; trial < 20; trial++) {
        touch crowd[CROWD];
        crowd_member members[CROWD];
        for (uint32_t i = 0; i < CROWD; i++) {
            isa_box rows = {.offset_bytes = below(random, 100),
                            .run_bytes = 1 + below(random, 70),
                            .stride_bytes = {40 + below(random, 2)},
                            .count = {1 + below(random, 3), 1, 1}};
            box_from_footprint(&crowd[i].box, &rows, 0);
            crowd[i].by = (memory_access){.sequence = i, .block = below(random, 2), .write = below(random, 2)};
            members[i] = (crowd_member){&crowd[i].box, &crowd[i].by, .owner = i};
        }
        crowd_mark_hidden(members, CROWD);
        for (const crowd_member *member = members; member < members + CROWD; member++) {
            bool is_hidden = true;
            for (uint64_t at = 0; is_hidden && at < CROWD_BYTES; at++) {
                is_hidden = !has_byte(member->box, at) || is_touched_again(crowd, &crowd[member->owner], at);
            }
            if (member->is_hidden != is_hidden) {
                cr_assert_fail("trial %d: member %u", trial, member->owner);
            }
            hidden_count += is_hidden ? 1 : 0;
        }
    }
    cr_assert(hidden_count > 5 * CROWD && hidden_count < 19 * CROWD, "%d", hidden_count);
}

static uint64_t first_with(const bool *has, bool value, byte_range range)
{
    const bool *first = memchr(has + range.begin, value, range.end - range.begin);
    return first != NULL ? (uint64_t)(first - has) : range.end;
}

// Of any length, and often with an end beside the edge of a word at some level.
static byte_range random_range(GRand *random, uint64_t size)
{
    uint64_t begin = (uint64_t)below(random, (int)size) & (UINT64_MAX << (6 * below(random, 4)));
    uint64_t end = begin + 1 + below(random, 1 << below(random, 21));
    return (byte_range){begin, MIN(end, size)};
}

Test(bitset, agrees_with_an_array)
{
    enum { SIZE = 600000 }; // more than two bits of the top level
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree bool *has = g_new0(bool, SIZE);
    bitset set;
    bitset_init(&set, SIZE);
    for (int trial = 0; trial < 20000; trial++) {
        byte_range changed = random_range(random, SIZE);
        bool adds = below(random, 8) == 0;
        memset(has + changed.begin, adds, changed.end - changed.begin);
        (adds ? bitset_add_range : bitset_remove_range)(&set, changed.begin, changed.end);

        byte_range asked = random_range(random, SIZE);
        uint64_t first = first_with(has, true, asked);
        if (bitset_next(&set, asked.begin, asked.end) != first ||
            bitset_has_none(&set, asked.begin, asked.end) != (first == asked.end) ||
            bitset_next_absent(&set, asked.begin, asked.end) != first_with(has, false, asked)) {
            cr_assert_fail("trial %d", trial);
        }
    }
    bitset_finish(&set);
}
