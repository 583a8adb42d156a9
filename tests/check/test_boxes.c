// The tests between strided boxes, against the same boxes spelled out byte by byte.
#include "sim/check/box.h"

#include <criterion/criterion.h>
#include <glib.h>

enum { SPACE_BYTES = 4096 };

typedef struct {
    byte_box box;
    bool has[SPACE_BYTES];
} spelled_box;

static void make_box(spelled_box *made, GRand *random)
{
    static const uint64_t strides[] = {0, 8, 32, 40, 96, 96, 96, 100, 256};
    isa_box source = {.offset_bytes = g_rand_int_range(random, 0, 300), .run_bytes = g_rand_int_range(random, 1, 40)};
    if (g_rand_boolean(random)) {
        source.offset_bytes -= source.offset_bytes % 32;
        source.run_bytes = g_rand_boolean(random) ? 32 : source.run_bytes;
    }
    for (int d = 0; d < 3; d++) {
        source.count[d] = g_rand_int_range(random, 0, 3) ? 1 : g_rand_int_range(random, 2, 5);
        source.stride_bytes[d] = strides[g_rand_int_range(random, 0, G_N_ELEMENTS(strides))];
    }
    box_from_footprint(&made->box, &source, 0);
    memset(made->has, 0, sizeof made->has);
    for (uint32_t row = 0; row < source.count[0] * source.count[1] * source.count[2]; row++) {
        uint64_t first = source.offset_bytes + row % source.count[0] * source.stride_bytes[0] +
                         row / source.count[0] % source.count[1] * source.stride_bytes[1] +
                         row / source.count[0] / source.count[1] * source.stride_bytes[2];
        memset(made->has + first, true, source.run_bytes);
    }
}

static const char *disagreement(const spelled_box *left, const spelled_box *right, uint64_t line)
{
    bool overlaps = false, shares_block = false, covers = true;
    uint64_t mask = 0;
    for (uint64_t at = 0; at < MAX(left->box.end, right->box.end); at++) {
        overlaps |= left->has[at] && right->has[at];
        covers &= left->has[at] || !right->has[at];
        shares_block |= left->has[at] && memchr(right->has + at / 32 * 32, true, 32);
        mask |= at - line < 64 ? (uint64_t)left->has[at] << (at - line) : 0;
    }
    byte_range run = {0};
    uint64_t block = 0;
    if (box_overlaps(&left->box, &right->box, &run) != overlaps) {
        return "overlap";
    }
    if (overlaps && (memchr(left->has + run.begin, false, run.end - run.begin) ||
                     memchr(right->has + run.begin, false, run.end - run.begin))) {
        return "shared run";
    }
    if (box_shares_block(&left->box, &right->box, &block) != shares_block) {
        return "shared block";
    }
    const bool *next = memchr(left->has + line, true, SPACE_BYTES - line);
    if (box_next_byte(&left->box, line) != (next != NULL ? (uint64_t)(next - left->has) : left->box.end)) {
        return "next byte";
    }
    if (!covers && box_covers(&left->box, &right->box)) {
        return "cover";
    }
    return box_mask(&left->box, line) != mask ? "mask" : NULL;
}

Test(boxes, agree_with_their_bytes)
{
    GRand *random = g_rand_new_with_seed(1);
    spelled_box left, right;
    for (int trial = 0; trial < 50000; trial++) {
        make_box(&left, random);
        make_box(&right, random);
        const char *wrong = disagreement(&left, &right, (uint64_t)64 * g_rand_int_range(random, 0, 8));
        if (wrong) {
            cr_assert_fail("trial %d: wrong %s", trial, wrong);
        }
    }
    g_rand_free(random);
}
