// What `paged_attention` is asked to compute.
#ifndef PAGED_ATTENTION_PROBLEM_H
#define PAGED_ATTENTION_PROBLEM_H

#include "aicsim/tiling.h"

#include "tiling.h"

#include <inttypes.h>

enum { MAX_BLOCK_SIZE = 4096, MAX_LENGTH = 1 << 24, MAX_PAGES = 1 << 24, MAX_BATCH = 1 << 14, MAX_HEADS = 1024 };

#define PADDING_NAMES "zeros|noise|nan"
enum { PADDING_ZEROS, PADDING_NOISE, PADDING_NAN };

typedef struct {
    int variant, padding;
    bool cache_is_nz, v_is_k;
    int64_t batch, heads, block_size, pages, table_width;
    const int32_t *lengths, *table; // as the kernel will find them
} Problem;

static Problem read_problem(aicsim_context *context)
{
    aicsim_ints given = aicsim_param_ints(context, "lengths", 1, MAX_LENGTH);
    aicsim_require(context, given.count >= 1 && given.count <= MAX_BATCH,
                   "lengths: expected one for each of 1 to %d batch entries, got %zu", MAX_BATCH, given.count);
    Problem problem = {
        .variant = aicsim_param_choice(context, "variant", VARIANT_NAMES),
        .padding = aicsim_param_choice(context, "padding", PADDING_NAMES),
        .cache_is_nz = aicsim_param_choice(context, "cache_format", "ND|NZ") == 1,
        .v_is_k = aicsim_param_bool(context, "v_is_k"),
        .batch = (int64_t)given.count,
        .heads = aicsim_param_int(context, "heads", 1, MAX_HEADS),
        .block_size = aicsim_param_int(context, "block_size", 1, MAX_BLOCK_SIZE),
    };
    aicsim_require(context, !problem.cache_is_nz || problem.block_size % FRACTAL == 0,
                   "block_size = %" PRId64 " must be a multiple of 16 for an NZ cache", problem.block_size);

    int32_t *lengths = aicsim_alloc(context, given.count, sizeof *lengths);
    for (size_t entry = 0; entry < given.count; entry++) {
        lengths[entry] = (int32_t)given.values[entry];
        problem.pages += ceil_div(lengths[entry], problem.block_size);
        problem.table_width = max_of(problem.table_width, ceil_div(lengths[entry], problem.block_size));
    }
    problem.lengths = lengths;
    // These two follow from the lengths, so they are not recorded as choices.
    if (aicsim_param_given(context, "pages")) {
        problem.pages = aicsim_param_int(context, "pages", 1, MAX_PAGES);
    }
    if (aicsim_param_given(context, "table_width")) {
        problem.table_width = aicsim_param_int(context, "table_width", 1, MAX_PAGES);
    }
    aicsim_require(context, problem.pages <= MAX_PAGES && problem.batch * problem.table_width <= MAX_PAGES,
                   "lengths: the cache and the block table may each hold at most %d pages", MAX_PAGES);
    return problem;
}

static void check_length(aicsim_context *context, const Problem *problem, const char *source, int64_t entry)
{
    int32_t length = problem->lengths[entry];
    int64_t block_size = problem->block_size, longest = min_of(problem->table_width * block_size, MAX_LENGTH);
    aicsim_require(context, length >= 1 && length <= longest,
                   "%s[%" PRId64 "] = %d, but a length is from 1 to %" PRId64 " with table_width = %" PRId64
                   " and block_size = %" PRId64,
                   source, entry, length, longest, problem->table_width, block_size);
    aicsim_require(context, problem->variant != MANUAL_UNROLL || length % block_size == 0,
                   "%s[%" PRId64 "] = %d, but variant = manual_unroll takes whole blocks of block_size = %" PRId64,
                   source, entry, length, block_size);
    aicsim_require(context, problem->variant != BATCH_LOOP || length == block_size,
                   "%s[%" PRId64 "] = %d, but variant = batch_loop takes exactly one block of block_size = %" PRId64,
                   source, entry, length, block_size);
}

// Slots past an entry's length are never read, and may hold anything.
static void check_pages(aicsim_context *context, const Problem *problem, int64_t entry)
{
    for (int64_t slot = 0; slot * problem->block_size < problem->lengths[entry]; slot++) {
        int32_t page = problem->table[entry * problem->table_width + slot];
        aicsim_require(context, page >= 0 && page < problem->pages,
                       "block_table[%" PRId64 "][%" PRId64 "] = %d is not a page of the cache (0 to %" PRId64
                       "), and a length of %d needs it",
                       entry, slot, page, problem->pages - 1, problem->lengths[entry]);
    }
}

#endif
