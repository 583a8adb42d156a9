// The host step of `elementwise`: tensors, tile size, cores and the reference.
#include "aicsim/tiling.h"

#include "lib/budget.h"
#include "operation.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHORTEST_GOOD_COPY_BYTES = 8192, // below this, the start of a copy costs more than another core gains
    LONGEST_USEFUL_COPY_BYTES = 32768,
    REFERENCE_CHUNK = 4096,
};

typedef struct {
    int op;
    aicsim_dtype dtype;
    int64_t elements, buffers;
    bool widens;
} Problem;

static double exact_result(int op, double x, double y)
{
    switch (op) {
    case OP_ADD:
        return x + y;
    case OP_SUB:
        return x - y;
    case OP_MUL:
        return x * y;
    case OP_RELU:
        return x < 0 ? 0 : x;
    case OP_EXP:
        return exp(x);
    default:
        return 0.5 * x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    }
}

// Integers wrap. The product of two int32 is too long for a double.
static double wrapped_result(const Problem *problem, double x, double y)
{
    int64_t whole = problem->op == OP_MUL ? (int64_t)x * (int64_t)y : (int64_t)exact_result(problem->op, x, y);
    return problem->dtype == AICSIM_INT16 ? (int16_t)whole : (int32_t)whole;
}

static void reference(aicsim_context *context, const aicsim_part *z, const void *state)
{
    const Problem *problem = state;
    double x[REFERENCE_CHUNK], y[REFERENCE_CHUNK] = {0};
    bool is_float = aicsim_dtype_is_float(problem->dtype);
    for (int64_t done = 0; done < z->columns; done += REFERENCE_CHUNK) {
        int64_t first = z->first_column + done, count = min_of(REFERENCE_CHUNK, z->columns - done);
        aicsim_tensor_read(context, aicsim_find_tensor(context, "x"), first, count, x);
        if (IS_BINARY(problem->op)) {
            aicsim_tensor_read(context, aicsim_find_tensor(context, "y"), first, count, y);
        }
        for (int64_t i = 0; i < count; i++) {
            z->values[done + i] =
                is_float ? exact_result(problem->op, x[i], y[i]) : wrapped_result(problem, x[i], y[i]);
        }
    }
}

static int64_t ub_bytes_needed(const Problem *problem, int64_t tile)
{
    int64_t slots = (IS_BINARY(problem->op) ? 3 : 2) * problem->buffers;
    int64_t wide_bytes = problem->widens ? 2 * round_up(tile * (int64_t)sizeof(float), 32) : 0;
    return slots * round_up(tile * (int64_t)aicsim_dtype_bytes(problem->dtype), 32) + wide_bytes;
}

// The longest power of two that fits, shortened until every core can keep its buffers busy.
static int64_t default_tile(const Problem *problem, int64_t ub_bytes, int64_t cores)
{
    int64_t element_bytes = (int64_t)aicsim_dtype_bytes(problem->dtype);
    int64_t tile = LONGEST_USEFUL_COPY_BYTES / element_bytes;
    while (tile > 1 && ub_bytes_needed(problem, tile) > ub_bytes) {
        tile /= 2;
    }
    while (tile * element_bytes > SHORTEST_GOOD_COPY_BYTES && problem->elements < tile * cores * problem->buffers) {
        tile /= 2;
    }
    return tile;
}

static int64_t choose_tile_and_cores(aicsim_context *context, const Problem *problem)
{
    const aicsim_platform *platform = aicsim_context_platform(context);
    int64_t ub_bytes = physical_memory_bytes(platform, AICSIM_MEM_UB), chip_cores = aicsim_get_core_num_aiv(platform);
    int64_t cores = cores_allowed(context, chip_cores);
    int64_t tile = aicsim_param_int_or(context, "tile", 1, INT32_MAX, default_tile(problem, ub_bytes, cores));
    aicsim_require(context, ub_bytes_needed(problem, tile) <= ub_bytes,
                   "UB: tile = %" PRId64 " with buffers = %" PRId64 " takes %" PRId64 " bytes, %" PRId64 " available",
                   tile, problem->buffers, ub_bytes_needed(problem, tile), ub_bytes);

    // Each core makes the launch longer, so leave out those that would get no tile.
    int64_t tiles = ceil_div(problem->elements, tile), busy_cores = ceil_div(tiles, ceil_div(tiles, cores));
    aicsim_set_block_count(context, aicsim_param_int_or(context, "cores", 1, chip_cores, busy_cores));
    return tile;
}

static void add_tensors(aicsim_context *context, const Problem *problem)
{
    double peak = aicsim_dtype_is_float(problem->dtype) ? 4 : 100;
    aicsim_tensor_spec input = {"x", problem->dtype, AICSIM_SHAPE(problem->elements), .random = {-peak, peak},
                                .bypass_l2 = aicsim_param_bool(context, "bypass_l2")};
    aicsim_add_tensor(context, &input);
    input.name = "y";
    if (IS_BINARY(problem->op)) {
        aicsim_add_tensor(context, &input);
    } else {
        aicsim_add_null(context, "y");
    }
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"z", problem->dtype, input.shape, .output = true});
}

static void define_types(aicsim_context *context, const Problem *problem)
{
    aicsim_define(context, "ELEMENT", "%s", aicsim_dtype_c_name(problem->dtype));
    if (!aicsim_dtype_is_float(problem->dtype)) {
        aicsim_define(context, "INTEGER", "1");
    }
    if (problem->widens) {
        const char *narrow = problem->dtype == AICSIM_FP16 ? "half" : "bfloat16";
        aicsim_define(context, "WIDEN", "asc_%s2float", narrow);
        aicsim_define(context, "NARROW", "asc_float2%s_rn", narrow);
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    Problem problem = {
        .op = aicsim_param_choice(context, "op", OPERATION_NAMES),
        .dtype = aicsim_param_dtype(context, "dtype", "fp16|bf16|fp32|int16|int32"),
        .elements = aicsim_param_int(context, "elements", 1, INT64_C(1) << 40),
        .buffers = aicsim_param_int_or(context, "buffers", 1, 2, 2),
    };
    aicsim_require(context, aicsim_dtype_is_float(problem.dtype) || problem.op <= OP_RELU,
                   "op = %s needs a dtype of fp16, bf16 or fp32, not %s", aicsim_param_string(context, "op"),
                   aicsim_dtype_name(problem.dtype));
    // The vector unit has no bfloat16 arithmetic, and the eight steps of GELU would lose too much in half.
    problem.widens = problem.dtype == AICSIM_BF16 || (problem.dtype == AICSIM_FP16 && problem.op == OP_GELU);

    int64_t tile = choose_tile_and_cores(context, &problem);
    define_types(context, &problem);
    add_tensors(context, &problem);
    aicsim_add_int(context, "op", problem.op);
    aicsim_add_int(context, "elements", problem.elements);
    aicsim_add_int(context, "tile", tile);
    aicsim_add_int(context, "buffers", problem.buffers);
    aicsim_set_part_reference(context, reference, aicsim_keep(context, &problem, sizeof problem));
    return AICSIM_TILING_OK;
}
