// What `paged_attention` should give: one softmax over all of an entry's keys, in float64.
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
static const double *read_block(const Reference *r, const char *cache, int64_t page, int64_t rows, int64_t columns)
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

static void attend(const Reference *r, int64_t entry, double *out)
{
    const Problem *problem = r->problem;
    int heads = (int)problem->heads, length = problem->lengths[entry];
    add_scores(r, entry, "q_nope", "k_nope", LATENT, 0);
    add_scores(r, entry, "q_rope", "k_rope", ROPE, 1);
    for (int64_t head = 0; head < heads; head++) {
        softmax(r->scores + head * length, length);
    }
    const int32_t *page = problem->table + entry * problem->table_width;
    for (int key = 0; key < length; key += (int)problem->block_size) {
        int keys = (int)min_of(problem->block_size, length - key);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, heads, LATENT, keys, 1, r->scores + key, length,
                    read_block(r, "v", *page++, keys, LATENT), LATENT, key > 0, out, LATENT);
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
    double *out = aicsim_expected_values(context, aicsim_find_tensor(context, "out"));
    for (int64_t entry = 0; entry < problem->batch; entry++) {
        attend(&r, entry, out + entry * problem->heads * LATENT);
    }
}

#endif
