// Moves a piece between GM and UB, tile by tile. In UB every burst starts on a 32-byte block.
#ifndef CONCAT_COPIES_H
#define CONCAT_COPIES_H

#include "c_api/asc_simd.h"

#include "lib/row_copies.h"

#include "tiling.h"

typedef enum { INPUT, OUTPUT } Side;

// A box of elements, as it lies in an input and in the output.
typedef struct {
    __gm__ uint8_t *start[2];
    int64_t step_bytes[2][RANK];
    int64_t extent[RANK];
} Box;

// The same box in bytes, with dimensions joined where both sides allow: that makes for fewer and longer bursts.
static __aicore__ inline Box join_dimensions(const Box *box)
{
    Box joined = *box;
    int inner = RANK - 1;
    joined.extent[inner] *= box->step_bytes[INPUT][inner];
    joined.step_bytes[INPUT][inner] = joined.step_bytes[OUTPUT][inner] = 1;
    for (int d = RANK - 2; d >= 0; d--) {
        joined.extent[d] = 1;
        if (box->step_bytes[INPUT][d] == joined.extent[inner] * joined.step_bytes[INPUT][inner] &&
            box->step_bytes[OUTPUT][d] == joined.extent[inner] * joined.step_bytes[OUTPUT][inner]) {
            joined.extent[inner] *= box->extent[d];
        } else if (box->extent[d] > 1) {
            inner--;
            joined.extent[inner] = box->extent[d];
            joined.step_bytes[INPUT][inner] = box->step_bytes[INPUT][d];
            joined.step_bytes[OUTPUT][inner] = box->step_bytes[OUTPUT][d];
        }
    }
    return joined;
}

// Loads from the input or stores to the output. Like the next, it returns the end of what it used in UB.
static __aicore__ inline __ubuf__ uint8_t *copy_tile(Side side, __ubuf__ uint8_t *ub, const Box *tile)
{
    Box box = join_dimensions(tile);
    const int64_t *step_bytes = box.step_bytes[side];
    RowCopy plane = {box.extent[2], box.extent[3], step_bytes[2], round_up(box.extent[3], 32)};
    for (int64_t i = 0; i < box.extent[0]; i++) {
        for (int64_t j = 0; j < box.extent[1]; j++) {
            rows_copy(side == INPUT, ub, box.start[side] + i * step_bytes[0] + j * step_bytes[1], plane);
            ub += plane.rows * plane.ub_pitch_bytes;
        }
    }
    return ub;
}

// Counts `first` on, as an odometer does, so that no tile needs a division. False after the last tile.
static __aicore__ inline bool next_tile(int64_t *first, const Box *piece, const int32_t *tile_shape)
{
    for (int d = RANK - 1; d >= 0; d--) {
        first[d] += tile_shape[d];
        if (first[d] < piece->extent[d]) {
            return true;
        }
        first[d] = 0;
    }
    return false;
}

static __aicore__ inline __ubuf__ uint8_t *copy_piece(Side side, __ubuf__ uint8_t *ub, const Box *piece,
                                                      const int32_t *tile_shape)
{
    Box tile = *piece;
    int64_t first[RANK] = {0};
    do {
        __gm__ uint8_t *start = piece->start[side];
        for (int d = 0; d < RANK; d++) {
            start += first[d] * piece->step_bytes[side][d];
            tile.extent[d] = min_of(tile_shape[d], piece->extent[d] - first[d]);
        }
        tile.start[side] = start;
        ub = copy_tile(side, ub, &tile);
    } while (next_tile(first, piece, tile_shape));
    return ub;
}

#endif
