#include "sim/check/box.h"

#include <glib.h>

void box_add_dimensions(byte_box *box, const isa_box *source)
{
    int sorted[3];
    int used = 0;
    for (int d = 0; d < 3; d++) {
        if (source->count[d] == 1) {
            continue;
        }
        int at = used++;
        for (; at > 0 && source->stride_bytes[sorted[at - 1]] > source->stride_bytes[d]; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = d;
    }
    for (int i = 0; i < used; i++) {
        uint64_t stride_bytes = source->stride_bytes[sorted[i]];
        uint32_t count = source->count[sorted[i]];
        box->end += (count - 1) * stride_bytes;
        if (box->dimensions == 0 && stride_bytes <= box->run_bytes) {
            box->run_bytes = box->end - box->begin;
        } else {
            box->stride_bytes[box->dimensions] = stride_bytes;
            box->count[box->dimensions++] = count;
        }
    }
}

// A box with its outer dimensions fixed.
typedef struct {
    const byte_box *box;
    uint64_t begin, end;
    uint32_t dimensions;
} slice;

static slice whole(const byte_box *box)
{
    return (slice){box, box->begin, box->end, box->dimensions};
}

static uint64_t outer_stride(slice part)
{
    return part.dimensions == 0 ? 0 : part.box->stride_bytes[part.dimensions - 1];
}

static slice slice_at(slice part, uint64_t index)
{
    uint64_t stride_bytes = outer_stride(part);
    uint64_t later = part.box->count[part.dimensions - 1] - 1 - index;
    return (slice){part.box, part.begin + index * stride_bytes, part.end - later * stride_bytes, part.dimensions - 1};
}

// The index of the first inner slice that ends after `address`.
static uint64_t first_slice_after(slice part, uint64_t address)
{
    uint64_t first_end = slice_at(part, 0).end;
    return address < first_end ? 0 : (address - first_end) / outer_stride(part) + 1;
}

// Addresses that differ only in the bits of `ignored` count as one.
static bool slices_meet(slice left, slice right, uint64_t ignored, byte_range *shared)
{
    if (outer_stride(left) < outer_stride(right)) {
        return slices_meet(right, left, ignored, shared);
    }
    uint64_t low = right.begin & ~ignored;
    uint64_t high = (right.end + ignored) & ~ignored;
    if (left.begin >= high || left.end <= low) {
        return false;
    }
    if (left.dimensions == 0) {
        *shared = (byte_range){MAX(left.begin, low), MIN(left.end, high)};
        return true;
    }
    uint64_t stride_bytes = outer_stride(left);
    if (stride_bytes == outer_stride(right) && (stride_bytes & ignored) == 0) {
        // Rows i and j meet exactly if rows i - 1 and j - 1 do, so tiles of one matrix are told apart at once.
        return slices_meet(left, slice_at(right, 0), ignored, shared) ||
               slices_meet(slice_at(left, 0), right, ignored, shared);
    }
    uint64_t count = left.box->count[left.dimensions - 1];
    for (uint64_t i = first_slice_after(left, low); i < count && left.begin + i * stride_bytes < high; i++) {
        if (slices_meet(slice_at(left, i), right, ignored, shared)) {
            return true;
        }
    }
    return false;
}

bool box_overlaps(const byte_box *left, const byte_box *right, byte_range *shared)
{
    byte_range unused;
    return slices_meet(whole(left), whole(right), 0, shared != NULL ? shared : &unused);
}

// Rules out most pairs without walking rows whose pitch is not a multiple of the block.
static bool is_within_a_block(const byte_box *left, const byte_box *right)
{
    byte_box widened = *left;
    widened.run_bytes += 2 * ISA_BLOCK_BYTES;
    widened.end += 2 * ISA_BLOCK_BYTES;
    byte_box shifted = *right;
    shifted.begin += ISA_BLOCK_BYTES;
    shifted.end += ISA_BLOCK_BYTES;
    return box_overlaps(&widened, &shifted, NULL);
}

bool box_shares_block(const byte_box *left, const byte_box *right, uint64_t *block_address)
{
    uint64_t ignored = box_is_whole_blocks(left) && box_is_whole_blocks(right) ? 0 : ISA_BLOCK_BYTES - 1;
    byte_range shared;
    if ((ignored != 0 && !is_within_a_block(left, right)) ||
        !slices_meet(whole(left), whole(right), ignored, &shared)) {
        return false;
    }
    *block_address = shared.begin & ~ignored;
    return true;
}

bool box_covers(const byte_box *outer, const byte_box *inner)
{
    if (outer->dimensions == 0) {
        return outer->begin <= inner->begin && inner->end <= outer->end;
    }
    return box_equal(outer, inner);
}

// The lesser of `best` and the slice's first byte from `address` on.
static uint64_t next_byte_before(slice part, uint64_t address, uint64_t best)
{
    if (part.end <= address) {
        return best;
    }
    if (part.dimensions == 0) {
        return MIN(best, MAX(part.begin, address));
    }
    // Inner slices may interleave, so a later one can have an earlier byte.
    uint64_t count = part.box->count[part.dimensions - 1];
    for (uint64_t i = first_slice_after(part, address); i < count && slice_at(part, i).begin < best; i++) {
        best = next_byte_before(slice_at(part, i), address, best);
    }
    return best;
}

uint64_t box_next_byte(const byte_box *box, uint64_t address)
{
    return next_byte_before(whole(box), address, box->end);
}

static uint64_t mask_within(const byte_box *box, uint64_t address, uint64_t begin, uint64_t end)
{
    byte_box range = box_of_range(begin, end);
    byte_range run;
    if (begin == end || !box_overlaps(box, &range, &run)) {
        return 0;
    }
    return UINT64_MAX >> (64 - (run.end - run.begin)) << (run.begin - address) |
           mask_within(box, address, begin, run.begin) | mask_within(box, address, run.end, end);
}

uint64_t box_mask(const byte_box *box, uint64_t address)
{
    return mask_within(box, address, address, address + 64);
}
