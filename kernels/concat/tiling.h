// What the host step tells the kernel. Every shape has four dimensions: a lower rank gets ones in front.
#ifndef CONCAT_TILING_H
#define CONCAT_TILING_H

#include "lib/integers.h"

enum { RANK = 4, MAX_INPUTS = 128, BUFFERS = 2 };

#define FUNCTION_NAMES "none|exp|sqrt"
enum { FUNCTION_NONE, FUNCTION_EXP, FUNCTION_SQRT };

// The output is cut into views, a view's part of each input into pieces, and a piece into tiles. A piece fills one slot
// of UB, and a tile is copied at a time. The two are the same unless op_before has a tile of its own.
typedef struct {
    int32_t shape[RANK]; // of the output
    int32_t view[RANK], piece[RANK], tile[RANK];
    int32_t pieces_in_view[RANK];
    int32_t axis, input_count, element_bytes, slot_bytes;
    int32_t op_before, op_after;
} ConcatTiling;

// Where an input begins along the axis.
typedef struct {
    int32_t index, piece;
} InputStart;

typedef struct {
    ConcatTiling tiling;
    InputStart starts[MAX_INPUTS + 1]; // and where the last one ends
} ConcatData;

// Those of an edge view that lie outside the output count too.
LIB_SHARED int64_t piece_count(const ConcatTiling *tiling)
{
    int64_t count = 1;
    for (int d = 0; d < RANK; d++) {
        count *= ceil_div(tiling->shape[d], tiling->view[d]) * tiling->pieces_in_view[d];
    }
    return count;
}

#endif
