// The host step of `paged_attention`.
#include "aicsim/tiling.h"

#include "planner.h"
#include "reference.h"
#include "tensors.h"

enum { MOST_IMMEDIATE_SLOTS = 4096 };

static void define_list(aicsim_context *context, const char *name, const int32_t *values, int64_t count)
{
    char *text = aicsim_alloc(context, count + 1, sizeof "-2147483648,"), *end = text;
    for (int64_t i = 0; i < count; i++) {
        end += sprintf(end, "%d,", values[i]);
    }
    aicsim_define(context, name, "%s", text);
}

static void define_immediates(aicsim_context *context, const Problem *problem)
{
    int64_t slots = problem->batch * problem->table_width;
    aicsim_require(context, slots <= MOST_IMMEDIATE_SLOTS,
                   "variant = immediate compiles the block table in, and takes up to %d slots, not %" PRId64,
                   MOST_IMMEDIATE_SLOTS, slots);
    define_list(context, "IMMEDIATE_LENGTHS", problem->lengths, problem->batch);
    define_list(context, "IMMEDIATE_TABLE", problem->table, slots);
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    Problem *problem = aicsim_alloc(context, 1, sizeof *problem);
    *problem = read_problem(context);
    add_tensors(context, problem);
    AttentionTiling tiling = plan(context, problem);
    if (problem->variant == IMMEDIATE) {
        define_immediates(context, problem);
    }
    aicsim_add_int(context, "sync_address", 0);
    int64_t cores = aicsim_param_int(context, "cores", 1, INT32_MAX);
    int64_t saved_states = (int64_t)head_tile_count(&tiling) * tiling.kv_splits * 2;
    aicsim_set_block_count(context, cores);
    aicsim_add_workspace(context, cores * core_workspace_bytes(&tiling) + saved_states * saved_state_bytes(&tiling));
    aicsim_set_tiling_data(context, &tiling, sizeof tiling);
    aicsim_set_reference(context, reference, problem);
    return AICSIM_TILING_OK;
}
