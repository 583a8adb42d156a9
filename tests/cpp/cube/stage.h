// The bytes of a copy's two sides, and what a plain model expects of the target.
#pragma once

#include "tests/cpp/cube/forms.h"
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>
#include <string.h>

#define FIELDS(...) ((const uint32_t[MOST_FIELDS]){__VA_ARGS__})

typedef struct {
    uint8_t source[STAGE_BYTES], target[STAGE_BYTES], expected[STAGE_BYTES];
} stage;

static inline stage *random_stage(void)
{
    stage *sides = g_new(stage, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(2201);
    for (size_t i = 0; i < STAGE_BYTES; i++) {
        sides->source[i] = g_rand_int(random);
        sides->target[i] = sides->expected[i] = g_rand_int(random);
    }
    return sides;
}

static inline void expect_copied(stage *sides, size_t to, size_t from, size_t size_bytes)
{
    memcpy(sides->expected + to, sides->source + from, size_bytes);
}

static inline void expect_bursts(stage *sides, const uint32_t *fields)
{
    size_t length = fields[1];
    for (size_t burst = 0; burst < fields[0]; burst++) {
        expect_copied(sides, burst * (length + fields[3]) * 32, burst * (length + fields[2]) * 32, length * 32);
    }
}

// `fields` are those of Nd2NzParams. A column is `column_bytes` wide. The rest of a row's last block is zeros in L1,
// and in UB it repeats the first element that the row has in that column.
static inline void expect_nz(stage *sides, const uint32_t *fields, size_t element_bytes, size_t column_bytes,
                             bool in_l1)
{
    size_t row_bytes = fields[2] * element_bytes;
    for (size_t matrix = 0; matrix < fields[0]; matrix++) {
        for (size_t row = 0; row < fields[1]; row++) {
            const uint8_t *from = sides->source + (matrix * fields[3] + row * fields[4]) * element_bytes;
            size_t to = matrix * fields[7] * element_bytes + row * fields[6] * 32;
            for (size_t at = 0; at < (row_bytes + 31) / 32 * 32; at++) {
                uint8_t filler = in_l1 ? 0 : from[at - at % column_bytes + at % element_bytes];
                sides->expected[to + at / column_bytes * fields[5] * 32 + at % column_bytes] =
                    at < row_bytes ? from[at] : filler;
            }
        }
    }
}

static inline void assert_as_expected(const stage *sides)
{
    for (size_t i = 0; i < STAGE_BYTES; i++) {
        if (sides->target[i] != sides->expected[i]) {
            cr_assert_fail("byte %zu is %u, not %u", i, sides->target[i], sides->expected[i]);
        }
    }
}
