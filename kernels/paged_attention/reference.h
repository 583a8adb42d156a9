// What `paged_attention` should give: one softmax over all of an entry's keys, in float64. And how far the
// rounding of P to bfloat16 can move each element.
#ifndef PAGED_ATTENTION_REFERENCE_H
#define PAGED_ATTENTION_REFERENCE_H

#include "problem.h"

#include <cblas.h>
#include <math.h>

typedef struct {
    aicsim_context *context;
    const Problem *problem;
    double *queries, *block, *strip, *scores;
} Reference;

// The first rows of a page, row by row.
static double *read_block(const Reference *r, const char *cache, int64_t page, int64_t rows, int64_t columns)
{
    const aicsim_tensor *tensor = aicsim_find_tensor(r->context, cache);
    int64_t block_size = r->problem->block_size, first = page * block_size * columns;
    if (!r->problem->cache_is_nz) {
        aicsim_tensor_read(r->context, tensor, first, rows * columns, r->block);
        return r->block;
    }
    for (int64_t column = 0; column < columns; column += 16) {
        aicsim_tensor_read(r->context, tensor, first + column * block_size, rows * 16, r->strip);
        for (int64_t i = 0; i < rows * 16; i++) {
            r->block[i / 16 * columns + column + i % 16] = r->strip[i];
        }
    }
    return r->block;
}

// scores = keep * scores + Q K^T / sqrt(576), for one half of the features.
static void add_scores(const Reference *r, int64_t entry, const char *queries, const char *cache, int columns,
                       double keep)
{
    const Problem *problem = r->problem;
    int heads = (int)problem->heads, length = problem->lengths[entry];
    aicsim_tensor_read(r->context, aicsim_find_tensor(r->context, queries), entry * heads * columns, heads * columns,
                       r->queries);
    const int32_t *page = problem->table + entry * problem->table_width;
    for (int key = 0; key < length; key += (int)problem->block_size) {
        int keys = (int)min_of(problem->block_size, length - key);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, heads, keys, columns, 1 / sqrt(FEATURES), r->queries,
                    columns, read_block(r, cache, *page++, keys, columns), columns, keep, r->scores + key, length);
    }
}

static void softmax(double *row, int64_t length)
{
    double peak = -INFINITY, sum = 0;
    for (int64_t i = 0; i < length; i++) {
        peak = row[i] > peak ? row[i] : peak;
    }
    for (int64_t i = 0; i < length; i++) {
        sum += row[i] = exp(row[i] - peak);
    }
    for (int64_t i = 0; i < length; i++) {
        row[i] /= sum;
    }
}

static void square(double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        values[i] *= values[i];
    }
}

// Adds P V of one page to `out`, and the squares of its terms to `squares`, if that is not NULL.
static void weigh_page(const Reference *r, int64_t entry, int key, double *out, double *squares)
{
    const Problem *problem = r->problem;
    int heads = (int)problem->heads, length = problem->lengths[entry];
    int keys = (int)min_of(problem->block_size, length - key);
    int32_t page = problem->table[entry * problem->table_width + key / problem->block_size];
    double *weights = r->scores + key, *v = read_block(r, "v", page, keys, LATENT);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, heads, LATENT, keys, 1, weights, length, v, LATENT, key > 0,
                out, LATENT);
    if (!squares) {
        return;
    }
    square(v, (int64_t)keys * LATENT);
    for (int64_t head = 0; head < heads; head++) {
        square(weights + head * length, keys);
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, heads, LATENT, keys, 1, weights, length, v, LATENT, 1,
                squares, LATENT);
}

// Each weight is off by up to 2^-8 of itself. Those errors add up at random, and three times the root of the squared
// terms is seven standard deviations. What equal weights have in common moves the result by up to 2^-8 of itself.
static void attend(const Reference *r, int64_t entry, double *out, double *bounds)
{
    const Problem *problem = r->problem;
    int heads = (int)problem->heads, length = problem->lengths[entry];
    add_scores(r, entry, "q_nope", "k_nope", LATENT, 0);
    add_scores(r, entry, "q_rope", "k_rope", ROPE, 1);
    for (int64_t head = 0; head < heads; head++) {
        softmax(r->scores + head * length, length);
    }
    for (int key = 0; key < length; key += (int)problem->block_size) {
        weigh_page(r, entry, key, out, bounds);
    }
    for (int i = 0; bounds && i < heads * LATENT; i++) {
        bounds[i] = 0x1p-8 * (3 * sqrt(bounds[i]) + fabs(out[i]));
    }
}

static void reference(aicsim_context *context, const void *state)
{
    const Problem *problem = state;
    int64_t longest = 0;
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        longest = max_of(longest, problem->lengths[entry]);
    }
    Reference r = {
        .context = context,
        .problem = problem,
        .queries = aicsim_alloc(context, problem->heads * LATENT, sizeof(double)),
        .block = aicsim_alloc(context, problem->block_size * LATENT, sizeof(double)),
        .strip = aicsim_alloc(context, problem->block_size * 16, sizeof(double)),
        .scores = aicsim_alloc(context, problem->heads * longest, sizeof(double)),
    };
    const aicsim_tensor *output = aicsim_find_tensor(context, "out");
    double *out = aicsim_expected_values(context, output), *bounds = aicsim_error_bounds(context, output);
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        int64_t first = entry * problem->heads * LATENT;
        attend(&r, entry, out + first, bounds ? bounds + first : NULL);
    }
}

#endif
