// The tensors of `paged_attention`, and their random contents.
#ifndef PAGED_ATTENTION_TENSORS_H
#define PAGED_ATTENTION_TENSORS_H

#include "problem.h"

#include <math.h>
#include <string.h>

enum { LEVELS = 1 << 16, BF16_NAN = 0x7FC0 };

static const double PUBLISHED_EPS = 0.0005; // also the share of elements that PyPTO lets off

// SplitMix64.
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

// A random permutation of the pages, handed out entry by entry. Unused slots hold -1.
static void deal_pages(aicsim_context *context, const aicsim_tensor *tensor, void *elements, const void *state)
{
    (void)tensor;
    const Problem *problem = state;
    int32_t *table = elements;
    int32_t *pages = aicsim_alloc(context, problem->pages, sizeof *pages);
    uint64_t random = aicsim_seed(context);
    for (int32_t page = 0; page < problem->pages; page++) {
        uint64_t other = next_random(&random) % (page + 1);
        pages[page] = pages[other];
        pages[other] = page;
    }
    for (int64_t entry = 0, dealt = 0; entry < problem->batch; entry++) {
        for (int64_t slot = 0; slot < problem->table_width; slot++) {
            bool is_used = slot * problem->block_size < problem->lengths[entry];
            aicsim_require(context, !is_used || dealt < problem->pages,
                           "pages = %" PRId64 " is too few for the lengths: entry %" PRId64
                           " gets none for slot %" PRId64,
                           problem->pages, entry, slot);
            *table++ = is_used ? pages[dealt++] : -1;
        }
    }
}

// For each page, the rows that some entry reads. A table from a file may give one page to several.
static const int32_t *count_live_rows(aicsim_context *context, const Problem *problem)
{
    int32_t *live_rows = aicsim_alloc(context, problem->pages, sizeof *live_rows);
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        const int32_t *page = problem->table + entry * problem->table_width;
        for (int64_t left = problem->lengths[entry]; left > 0; left -= problem->block_size, page++) {
            live_rows[*page] = (int32_t)max_of(live_rows[*page], min_of(left, problem->block_size));
        }
    }
    return live_rows;
}

static uint16_t padding_bits(const Problem *problem, uint64_t *state)
{
    if (problem->padding == PADDING_NOISE) {
        return (uint16_t)next_random(state);
    }
    return problem->padding == PADDING_NAN ? BF16_NAN : 0;
}

static void pad_cache(aicsim_context *context, const Problem *problem, uint16_t *cache, int64_t columns,
                      uint64_t *state)
{
    const int32_t *live_rows = count_live_rows(context, problem);
    int64_t block_size = problem->block_size, strip = problem->cache_is_nz ? FRACTAL : columns;
    for (int64_t page = 0; page < problem->pages; page++) {
        for (int64_t column = 0; column < columns; column += strip, cache += block_size * strip) {
            for (int64_t i = live_rows[page] * strip; i < block_size * strip; i++) {
                cache[i] = padding_bits(problem, state);
            }
        }
    }
}

// Each cache has random numbers of its own, unless V is to equal K.
static uint64_t stream_of(const Problem *problem, const char *name)
{
    if (strcmp(name, "k_rope") == 0) {
        return 1;
    }
    return strcmp(name, "v") == 0 && !problem->v_is_k ? 2 : 3;
}

// Uniform from -1 to 1, and then the padding.
static void generate_cache(aicsim_context *context, const aicsim_tensor *tensor, void *elements, const void *state)
{
    const Problem *problem = state;
    const aicsim_tensor *keys = aicsim_find_tensor(context, "k_nope");
    if (problem->v_is_k && keys->from_file && strcmp(tensor->name, "v") == 0) {
        memcpy(elements, aicsim_tensor_data(context, keys), tensor->element_count * BF16_BYTES);
        return;
    }
    double *values = aicsim_alloc(context, LEVELS, sizeof *values);
    uint16_t *levels = aicsim_alloc(context, LEVELS, sizeof *levels), *cache = elements;
    for (int level = 0; level < LEVELS; level++) {
        values[level] = 2.0 * level / LEVELS - 1;
    }
    aicsim_from_doubles(AICSIM_BF16, values, LEVELS, levels);

    uint64_t random = aicsim_seed(context) ^ stream_of(problem, tensor->name) << 56;
    for (int64_t i = 0; i < tensor->element_count; i += 4) {
        uint64_t word = next_random(&random);
        cache[i] = levels[(uint16_t)word];
        cache[i + 1] = levels[(uint16_t)(word >> 16)];
        cache[i + 2] = levels[(uint16_t)(word >> 32)];
        cache[i + 3] = levels[word >> 48];
    }
    pad_cache(context, problem, cache, tensor->shape.dims[1], &random);
}

static void add_cache(aicsim_context *context, const Problem *problem, const char *name, int64_t columns)
{
    aicsim_tensor_spec cache = {name, AICSIM_BF16, AICSIM_SHAPE(problem->pages * problem->block_size, columns),
                                .generate = generate_cache, .state = problem};
    if (problem->cache_is_nz) {
        cache.storage_format = AICSIM_FORMAT_NZ;
        cache.storage_shape =
            (aicsim_shape)AICSIM_SHAPE(problem->pages, columns / FRACTAL, problem->block_size, FRACTAL);
    }
    aicsim_add_tensor(context, &cache);
}

// Either may come from a file, so it is their contents that are checked, and that count from here on.
static void add_table_and_lengths(aicsim_context *context, Problem *problem)
{
    const aicsim_tensor *table = aicsim_add_tensor(
        context, &(aicsim_tensor_spec){"block_table", AICSIM_INT32, AICSIM_SHAPE(problem->batch, problem->table_width),
                                       .generate = deal_pages, .state = problem});
    const aicsim_tensor *lengths =
        aicsim_add_tensor(context, &(aicsim_tensor_spec){"seq_lens", AICSIM_INT32, AICSIM_SHAPE(problem->batch),
                                                         .data = problem->lengths});

    problem->lengths = aicsim_tensor_data(context, lengths);
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        check_length(context, problem, lengths->from_file ? "seq_lens" : "lengths", entry);
    }
    if (lengths->from_file) { // so that the result's parameters tell what ran
        int64_t *values = aicsim_alloc(context, problem->batch, sizeof *values);
        for (int64_t entry = 0; entry < problem->batch; entry++) {
            values[entry] = problem->lengths[entry];
        }
        aicsim_choose_ints(context, "lengths", values, problem->batch);
        aicsim_choose_int(context, "pages", problem->pages);
        aicsim_choose_int(context, "table_width", problem->table_width);
    }
    problem->table = aicsim_tensor_data(context, table);
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        check_pages(context, problem, entry);
    }
}

static bool has_data_from_files(const aicsim_context *context)
{
    static const char *const names[] = {"q_nope", "q_rope", "k_nope", "k_rope", "v"};
    bool found = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        found |= aicsim_find_tensor(context, names[i])->from_file;
    }
    return found;
}

// PyPTO's rule holds for its random data, from 128 keys up. With fewer, the rounding of P to bfloat16 averages out
// less: its error grows as 1 / sqrt(keys), up to the rounding step of one weight. Other data gets 0, which is no rule.
static double read_eps(aicsim_context *context, const Problem *problem)
{
    if (aicsim_param_given(context, "eps")) {
        double eps = aicsim_param_float(context, "eps");
        aicsim_require(context, eps > 0, "eps = %g must be above 0", eps);
        return eps;
    }
    double eps = PUBLISHED_EPS;
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        if (problem->lengths[entry] > 1) { // a single weight is exactly 1
            eps = fmax(eps, fmin(PUBLISHED_EPS * sqrt(128.0 / problem->lengths[entry]), 1.0 / 512));
        }
    }
    return has_data_from_files(context) ? 0 : eps;
}

// That rule alone passes a kernel that drops keys, so the reference's bounds hold too, unless the user loosens `eps`.
static void add_output(aicsim_context *context, const Problem *problem)
{
    int64_t rows = problem->batch * problem->heads;
    aicsim_tolerance tolerance = {.eps = read_eps(context, problem)};
    tolerance.max_wrong = tolerance.eps > 0 ? (uint64_t)((double)rows * LATENT * PUBLISHED_EPS) : 0;
    const aicsim_tensor *out =
        aicsim_add_tensor(context, &(aicsim_tensor_spec){"out", AICSIM_FP32, AICSIM_SHAPE(rows, LATENT), .output = true,
                                                         .tolerance = &tolerance});
    if (!aicsim_param_given(context, "eps") || tolerance.eps <= PUBLISHED_EPS) {
        aicsim_use_error_bounds(context, out);
    }
}

static void add_tensors(aicsim_context *context, Problem *problem)
{
    int64_t rows = problem->batch * problem->heads;
    aicsim_add_tensor(context,
                      &(aicsim_tensor_spec){"q_nope", AICSIM_BF16, AICSIM_SHAPE(rows, LATENT), .random = {-1, 1}});
    aicsim_add_tensor(context,
                      &(aicsim_tensor_spec){"q_rope", AICSIM_BF16, AICSIM_SHAPE(rows, ROPE), .random = {-1, 1}});
    add_cache(context, problem, "k_nope", LATENT);
    add_cache(context, problem, "k_rope", ROPE);
    add_cache(context, problem, "v", LATENT);
    add_table_and_lengths(context, problem);
    add_output(context, problem);
}

#endif
