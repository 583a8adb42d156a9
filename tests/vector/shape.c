#include "tests/vector/shape.h"

shape dense_shape(int count, int target_bits, int source_bits)
{
    shape s = {.mode = BY_COUNT,
               .lanes = 2048 / MAX(target_bits, source_bits),
               .count = count,
               .address = {DST, SRC0, SRC1},
               .bits = {target_bits, source_bits, source_bits},
               .block_stride = {1, 1, 1}};
    s.repeats = (count + s.lanes - 1) / s.lanes;
    for (int i = 0; i < 3; i++) {
        s.repeat_stride[i] = s.lanes * s.bits[i] / 256;
    }
    return s;
}

static void choose_mask(trial *t, shape *s, int lane_step)
{
    enum { ALL, FIRST_LANES, SCATTERED, SPARSE, ONE_RUN };
    int kind = pick(t, ALL, ONE_RUN);
    int first = kind == ONE_RUN ? pick(t, 0, s->lanes - 1) : 0;
    int last = pick(t, first, s->lanes - 1);
    for (int lane = 0; lane < 128; lane += lane_step) {
        bool live = kind == ALL || (kind == SCATTERED ? pick(t, 0, 1)
                                    : kind == SPARSE  ? pick(t, 0, 20) == 0
                                                      : lane >= first && lane <= last);
        s->mask[lane / 64] |= (live ? (1ULL << lane_step) - 1 : 0) << lane % 64;
    }
}

shape random_shape(trial *t, walk_mode mode, int target_bits, int source_bits)
{
    int lanes = 2048 / MAX(target_bits, source_bits);
    int lane_step = MIN(target_bits, source_bits) == 4 ? 2 : 1;
    bool is_long = pick(t, 0, 9) == 0;
    int count = pick(t, 1, (is_long ? 50 : 4) * lanes / lane_step) * lane_step;
    shape s = dense_shape(count, target_bits, source_bits);
    s.mode = mode;
    s.repeat_field = mode == COUNTER_MODE ? pick(t, 0, 3) : s.repeats;
    for (int i = 0; i < 3; i++) {
        s.address[i] += 32 * pick(t, 0, 7);
        if (mode != BY_COUNT && pick(t, 0, 2)) {
            s.block_stride[i] = pick(t, i == 0, 3);
            s.repeat_stride[i] = pick(t, 0, is_long ? 9 : 30);
        }
    }
    choose_mask(t, &s, lane_step);
    // A count form must work whatever it finds in the registers.
    bool counts = mode == BY_COUNT ? pick(t, 0, 1) : mode == COUNTER_MODE;
    RIG_CALL0(t->bench, counts ? "asc_set_mask_count" : "asc_set_mask_norm");
    RIG_CALL(t->bench, "asc_set_vector_mask", ISA_VOID, ISA_VOID, s.mask[1],
             mode == COUNTER_MODE ? (uint64_t)count : s.mask[0]);
    return s;
}

void make_in_place(shape *s, int source)
{
    if (s->bits[0] == s->bits[source] && s->repeat_stride[0] > 7 * s->block_stride[0]) {
        s->address[source] = s->address[0];
        s->block_stride[source] = s->block_stride[0];
        s->repeat_stride[source] = s->repeat_stride[0];
    }
}

bool is_live(const shape *s, int repeat, int lane)
{
    return s->mode == NORMAL_MODE ? s->mask[lane / 64] >> lane % 64 & 1 : repeat * s->lanes + lane < s->count;
}

size_t lane_bit(const shape *s, int operand, int repeat, int lane)
{
    int bit = lane * s->bits[operand];
    int block = repeat * s->repeat_stride[operand] + bit / 256 * s->block_stride[operand];
    return 8 * s->address[operand] + 256 * block + bit % 256;
}

void run_shaped(trial *t, const char *name, isa_type source, isa_type target, const shape *s, int operands,
                const uint64_t *scalar)
{
    uint64_t arguments[ISA_MAX_ARGUMENTS];
    int count = 0;
    for (int i = 0; i < operands; i++) {
        arguments[count++] = s->address[i];
    }
    if (scalar) {
        arguments[count++] = *scalar;
    }
    arguments[count++] = s->mode == BY_COUNT ? s->count : s->repeat_field;
    for (int i = 0; s->mode != BY_COUNT && i < 2 * operands; i++) {
        arguments[count++] = i < operands ? s->block_stride[i] : s->repeat_stride[i - operands];
    }
    trial_run(t, name, source, target, count, arguments);
}
