#include "aicsim/tiling.h"

#include "loops.h"

enum { LOOP_MULTIPLY_ADD, LOOP_BRANCH, LOOP_CHASE, LOOP_EQUAL };
enum { CHASE_STRIDE = 37 };

typedef struct {
    int op;
    int64_t count;
} Loop;

static void expect_equal(aicsim_context *context, double *same, int64_t elements)
{
    const double *x = aicsim_tensor_values(context, aicsim_find_tensor(context, "x"));
    const double *y = aicsim_tensor_values(context, aicsim_find_tensor(context, "y"));
    for (int64_t i = 0; i < elements; i++) {
        same[i] = x[i] == y[i];
    }
}

static void reference(aicsim_context *context, const void *state)
{
    const Loop *loop = state;
    double *result = aicsim_expected_values(context, aicsim_find_tensor(context, "result"));
    switch (loop->op) {
    case LOOP_MULTIPLY_ADD:
        *result = (double)loop->count;
        break;
    case LOOP_BRANCH: // each turn adds an odd number, so x and i are always both odd or both even
        *result = 7 * (double)loop->count;
        break;
    case LOOP_CHASE:
        *result = (double)(loop->count * CHASE_STRIDE % TABLE_ENTRIES);
        break;
    default:
        expect_equal(context, result, loop->count * UNIT_ELEMENTS);
    }
}

static void add_table(aicsim_context *context)
{
    uint32_t *next = aicsim_alloc(context, TABLE_ENTRIES, sizeof *next);
    for (uint32_t i = 0; i < TABLE_ENTRIES; i++) {
        next[i] = (i + CHASE_STRIDE) % TABLE_ENTRIES;
    }
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"next", AICSIM_UINT32, AICSIM_SHAPE(TABLE_ENTRIES), .data = next});
}

static void set_up_equal(aicsim_context *context, int64_t units, int64_t share)
{
    aicsim_shape shape = AICSIM_SHAPE(units, UNIT_ELEMENTS);
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"result", AICSIM_UINT8, shape, .output = true});
    // Halves are whole numbers here, so many pairs are equal.
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_FP16, shape, .random = {1024, 1027}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", AICSIM_FP16, shape, .random = {1024, 1027}});
    aicsim_add_int(context, "count", units);
    aicsim_add_int(context, "share", share);
    aicsim_set_block_count(context, (units + share - 1) / share);
}

static void set_up_chain(aicsim_context *context, const Loop *loop)
{
    aicsim_dtype dtype = loop->op == LOOP_MULTIPLY_ADD ? AICSIM_FP32 : AICSIM_UINT32;
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"result", dtype, AICSIM_SHAPE(1), .output = true});
    if (loop->op == LOOP_MULTIPLY_ADD) {
        aicsim_add_float(context, "factor", 1);
        aicsim_add_float(context, "addend", 1);
    } else if (loop->op == LOOP_CHASE) {
        add_table(context);
    }
    aicsim_add_int(context, "count", loop->count);
    aicsim_set_block_count(context, 1);
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    static const char *const entries[] = {"multiply_add", "branch", "chase", "equal"};
    Loop loop = {aicsim_param_choice(context, "op", "multiply_add|branch|chase|equal")};
    loop.count = aicsim_param_int(context, "count", 1, loop.op == LOOP_EQUAL ? 1 << 16 : 1 << 24);
    int64_t share = aicsim_param_int(context, "share", 1, loop.op == LOOP_EQUAL ? loop.count : 1);
    if (loop.op == LOOP_EQUAL) {
        set_up_equal(context, loop.count, share);
    } else {
        set_up_chain(context, &loop);
    }
    aicsim_set_entry(context, entries[loop.op]);
    aicsim_set_reference(context, reference, aicsim_keep(context, &loop, sizeof loop));
    return AICSIM_TILING_OK;
}
