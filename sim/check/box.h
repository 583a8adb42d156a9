// Strided sets of bytes at absolute addresses, and exact tests between them.
#pragma once

#include "isa/instruction.h"
#include "sim/diagnostics/regions.h"

#include <string.h>

// Rows of `run_bytes`, repeated along dimensions of ascending stride. Unused dimensions are zero and there is no
// padding, so two boxes can be compared as bytes.
typedef struct {
    uint64_t begin, end;
    uint64_t run_bytes;
    uint64_t stride_bytes[3];
    uint32_t count[3];
    uint32_t dimensions;
} byte_box;

static inline byte_box box_of_range(uint64_t begin, uint64_t end)
{
    return (byte_box){.begin = begin, .end = end, .run_bytes = end - begin};
}

void box_add_dimensions(byte_box *box, const isa_box *source);

static inline void box_from_footprint(byte_box *box, const isa_box *source, uint64_t address)
{
    memset(box, 0, sizeof *box);
    box->begin = address + source->offset_bytes;
    box->end = address + source->offset_bytes + source->run_bytes;
    box->run_bytes = source->run_bytes;
    if ((source->count[0] | source->count[1] | source->count[2]) > 1) {
        box_add_dimensions(box, source);
    }
}

static inline bool box_equal(const byte_box *left, const byte_box *right)
{
    if (left->begin != right->begin || left->end != right->end || left->run_bytes != right->run_bytes) {
        return false;
    }
    return left->dimensions == 0 || memcmp(left, right, sizeof *left) == 0;
}

static inline uint32_t box_hash(const byte_box *box)
{
    return (uint32_t)((box->begin * 0x9E3779B97F4A7C15 + (box->end + 7 * box->run_bytes) * 0xC2B2AE3D27D4EB4F) >> 32);
}

static inline bool box_is_whole_blocks(const byte_box *box)
{
    uint64_t bits = box->begin | box->run_bytes | box->stride_bytes[0] | box->stride_bytes[1] | box->stride_bytes[2];
    return bits % ISA_BLOCK_BYTES == 0;
}

// Stores one run of bytes that both hold, if `shared` is not NULL.
bool box_overlaps(const byte_box *left, const byte_box *right, byte_range *shared);
// Whether some 32-byte block holds a byte of each. Stores its address.
bool box_shares_block(const byte_box *left, const byte_box *right, uint64_t *block_address);
// The first byte that the box has from `address` on, or its end.
uint64_t box_next_byte(const byte_box *box, uint64_t address);
// A bit for each byte that the box has of the 64 from `address` on.
uint64_t box_mask(const byte_box *box, uint64_t address);
// Never true wrongly, but it may miss a strided box that covers a different one.
bool box_covers(const byte_box *outer, const byte_box *inner);

// for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row))
typedef struct {
    uint64_t begin, end;
    uint32_t index[3];
} box_row;

static inline box_row box_first_row(const byte_box *box)
{
    return (box_row){.begin = box->begin, .end = box->begin + box->run_bytes};
}

static inline void box_next_row(const byte_box *box, box_row *row)
{
    for (uint32_t d = 0; d < box->dimensions; d++) {
        if (++row->index[d] < box->count[d]) {
            row->begin += box->stride_bytes[d];
            row->end = row->begin + box->run_bytes;
            return;
        }
        row->begin -= (box->count[d] - 1) * box->stride_bytes[d];
        row->index[d] = 0;
    }
    row->end = row->begin;
}
