// The host step of `concat`: tensors, tiles and cores.
#include "aicsim/tiling.h"

#include "lib/budget.h"

#include "problem.h"

enum {
    SHORTEST_GOOD_TILE_BYTES = 16384, // below this, starting another core costs more than it gains
    LONGEST_USEFUL_TILE_BYTES = 65536,
};

static bool widens(const Problem *problem)
{
    return is_fused(problem) && problem->dtype != AICSIM_FP32;
}

// A parameter with an extent for each dimension, clipped to `limit`.
static void read_extents(aicsim_context *context, const Problem *problem, const char *name, const int32_t *limit,
                         int32_t *extents)
{
    aicsim_ints given = aicsim_param_ints(context, name, 1, INT32_MAX);
    aicsim_require(context, given.count == (size_t)problem->rank, "%s has %zu extents, but the inputs have rank %d",
                   name, given.count, problem->rank);
    for (int d = 0, ones = RANK - problem->rank; d < RANK; d++) {
        extents[d] = d < ones ? 1 : (int32_t)min_of(given.values[d - ones], limit[d]);
    }
}

// A tile of at most so many elements, with the inner dimensions as whole as can be.
static void shape_tile(int64_t elements, const int32_t *limit, int32_t *tile)
{
    for (int d = RANK - 1; d >= 0; d--) {
        tile[d] = (int32_t)min_of(elements, limit[d]);
        elements /= tile[d];
    }
}

static int64_t slot_bytes(const ConcatTiling *t)
{
    int64_t width = t->piece[RANK - 1], tile_width = t->tile[RANK - 1];
    int64_t bytes = width / tile_width * round_up(tile_width * t->element_bytes, 32) +
                    round_up(width % tile_width * t->element_bytes, 32);
    for (int d = 0; d < RANK - 1; d++) {
        bytes *= t->piece[d];
    }
    return bytes;
}

static Budget ub_budget(aicsim_context *context, const Problem *problem, const ConcatTiling *t)
{
    Budget ub = budget_of(context, AICSIM_MEM_UB);
    if (!is_fused(problem)) {
        budget_add(&ub, "pieces", BUFFERS, slot_bytes(t));
        return ub;
    }
    budget_add(&ub, "in", BUFFERS, slot_bytes(t));
    budget_add(&ub, "out", BUFFERS, slot_bytes(t));
    if (widens(problem)) {
        budget_add(&ub, "wide", 1, 2 * slot_bytes(t));
    }
    return ub;
}

// The largest tile that fits and still leaves work for both buffers of every core.
static void choose_tile(aicsim_context *context, const Problem *problem, const int32_t *limit, int64_t cores,
                        ConcatTiling *t)
{
    int64_t output_bytes = aicsim_get_shape_size(problem->output.dims, problem->rank) * t->element_bytes;
    int64_t tile_bytes = LONGEST_USEFUL_TILE_BYTES;
    while (tile_bytes > SHORTEST_GOOD_TILE_BYTES && output_bytes < tile_bytes * cores * BUFFERS) {
        tile_bytes /= 2;
    }
    do {
        shape_tile(tile_bytes / t->element_bytes, limit, t->tile);
        memcpy(t->piece, t->tile, sizeof t->piece);
        tile_bytes /= 2;
    } while (tile_bytes >= 32 && !budget_fits(ub_budget(context, problem, t)));

    int64_t chosen[RANK];
    for (int d = 0; d < RANK; d++) {
        chosen[d] = t->tile[d];
    }
    aicsim_choose_ints(context, "tile", chosen + RANK - problem->rank, problem->rank);
}

static void read_tiles(aicsim_context *context, const Problem *problem, int64_t cores, ConcatTiling *t)
{
    memcpy(t->view, t->shape, sizeof t->view);
    if (aicsim_param_given(context, "view")) {
        read_extents(context, problem, "view", t->shape, t->view);
        t->view[t->axis] = t->shape[t->axis];
    }
    int32_t limit[RANK];
    memcpy(limit, t->view, sizeof limit);
    limit[t->axis] = 1;
    for (int input = 0; input < problem->input_count; input++) {
        limit[t->axis] = (int32_t)max_of(limit[t->axis], problem->inputs[input].dims[problem->axis]);
    }

    if (!aicsim_param_given(context, "tile")) {
        choose_tile(context, problem, limit, cores, t);
    } else if (aicsim_param(context, "tile")->kind == AICSIM_VALUE_LIST) {
        read_extents(context, problem, "tile", limit, t->tile);
    } else {
        shape_tile(aicsim_param_int(context, "tile", 1, INT32_MAX), limit, t->tile);
    }
    memcpy(t->piece, t->tile, sizeof t->piece);
    bool has_own_piece = aicsim_param_given(context, "op_before_tile");
    if (has_own_piece) {
        aicsim_require(context, problem->op_before != FUNCTION_NONE, "op_before_tile is given, but op_before is not");
        read_extents(context, problem, "op_before_tile", limit, t->piece);
    }
    budget_require(context, ub_budget(context, problem, t), has_own_piece ? "op_before_tile" : "tile");
    t->slot_bytes = (int32_t)slot_bytes(t);
}

static ConcatData plan(aicsim_context *context, const Problem *problem, int64_t cores)
{
    int ones = RANK - problem->rank;
    ConcatData data = {.tiling = {.axis = problem->axis + ones,
                                  .input_count = problem->input_count,
                                  .element_bytes = (int32_t)aicsim_dtype_bytes(problem->dtype),
                                  .op_before = problem->op_before,
                                  .op_after = problem->op_after}};
    ConcatTiling *t = &data.tiling;
    for (int d = 0; d < RANK; d++) {
        t->shape[d] = d < ones ? 1 : (int32_t)problem->output.dims[d - ones];
    }
    read_tiles(context, problem, cores, t);

    for (int input = 0; input < problem->input_count; input++) {
        int64_t length = problem->inputs[input].dims[problem->axis];
        data.starts[input + 1] = (InputStart){data.starts[input].index + (int32_t)length,
                                              data.starts[input].piece + (int32_t)ceil_div(length, t->piece[t->axis])};
    }
    for (int d = 0; d < RANK; d++) {
        t->pieces_in_view[d] =
            d == t->axis ? data.starts[problem->input_count].piece : (int32_t)ceil_div(t->view[d], t->piece[d]);
    }
    return data;
}

static aicsim_ints input_range(aicsim_context *context, const Problem *problem)
{
    static const int64_t around_zero[] = {-1, 1}, positive[] = {0, 100};
    if (aicsim_param_given(context, "input_range")) {
        aicsim_ints range = aicsim_param_ints(context, "input_range", INT32_MIN, INT32_MAX);
        aicsim_require(context, range.count == 2 && range.values[0] < range.values[1],
                       "input_range: expected [low, high], with low below high");
        return range;
    }
    int first_function = problem->op_before != FUNCTION_NONE ? problem->op_before : problem->op_after;
    bool is_positive = first_function == FUNCTION_SQRT || !aicsim_dtype_is_float(problem->dtype);
    return (aicsim_ints){2, is_positive ? positive : around_zero};
}

static void add_tensors(aicsim_context *context, const Problem *problem)
{
    aicsim_ints range = input_range(context, problem);
    aicsim_tensor_spec *inputs = aicsim_alloc(context, problem->input_count, sizeof *inputs);
    for (int input = 0; input < problem->input_count; input++) {
        inputs[input] = (aicsim_tensor_spec){.dtype = problem->dtype,
                                             .shape = problem->inputs[input],
                                             .random = {(double)range.values[0], (double)range.values[1]}};
    }
    aicsim_add_tensor_list(context, "x", inputs, problem->input_count);

    static const aicsim_tolerance exact = {0};
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", problem->dtype, problem->output, .output = true,
                                                     .tolerance = is_fused(problem) ? NULL : &exact});
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    const Problem *problem = read_problem(context);
    int64_t chip_cores = aicsim_get_core_num_aiv(aicsim_context_platform(context));
    int64_t cores = cores_allowed(context, chip_cores);
    ConcatData data = plan(context, problem, cores);

    // Each core makes the launch longer. So take the fewest that finish as soon, and let each use both its buffers.
    int64_t pieces = piece_count(&data.tiling), turns = max_of(ceil_div(pieces, cores), BUFFERS);
    aicsim_set_block_count(context, aicsim_param_int_or(context, "cores", 1, chip_cores, ceil_div(pieces, turns)));

    if (widens(problem)) {
        const char *narrow = problem->dtype == AICSIM_FP16 ? "half" : "bfloat16";
        aicsim_define(context, "NARROW_TYPE", "%s", aicsim_dtype_c_name(problem->dtype));
        aicsim_define(context, "WIDEN", "asc_%s2float", narrow);
        aicsim_define(context, "NARROW", "asc_float2%s_rn", narrow);
    }
    add_tensors(context, problem);
    aicsim_set_tiling_data(context, &data, sizeof data);
    aicsim_set_reference(context, reference, problem);
    return AICSIM_TILING_OK;
}
