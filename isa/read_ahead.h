// Rows of a tensor that a later instruction will load. A behaviour that computes for long asks the host's cache for
// them meanwhile, so that the load does not wait for the host's memory. Nothing is read, so no result depends on it.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { ISA_HOST_LINE_BYTES = 64 };

typedef struct {
    const uint8_t *row;
    size_t rows_left, row_bytes, pitch_bytes;
    size_t fetched_bytes; // of `row`
} isa_read_ahead;

static inline void isa_fetch_ahead(isa_read_ahead *ahead, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes && ahead->rows_left > 0; done += ISA_HOST_LINE_BYTES) {
        __builtin_prefetch(ahead->row + ahead->fetched_bytes, 0, 2);
        ahead->fetched_bytes += ISA_HOST_LINE_BYTES;
        if (ahead->fetched_bytes >= ahead->row_bytes) {
            ahead->fetched_bytes = 0;
            ahead->row += ahead->pitch_bytes;
            ahead->rows_left--;
        }
    }
}
