// Copies rows of any length between GM and UB. A pitch runs from the start of a row to the start of the next, and in UB
// it is a multiple of 32 bytes.
#ifndef AICSIM_LIB_ROW_COPIES_H
#define AICSIM_LIB_ROW_COPIES_H

#include "c_api/asc_simd.h"

#include "lib/integers.h"

enum { ROWS_MAX_BURSTS = 4095 };

typedef struct {
    int64_t rows, row_bytes;
    int64_t gm_pitch_bytes, ub_pitch_bytes;
} RowCopy;

// One instruction, unless there are more rows or a longer gap than its fields hold.
static __aicore__ inline void rows_copy(bool loads, __ubuf__ uint8_t *ub, __gm__ uint8_t *gm, RowCopy copy)
{
    int64_t most_rows = copy.gm_pitch_bytes - copy.row_bytes <= UINT32_MAX ? ROWS_MAX_BURSTS : 1;
    int64_t ub_gap_blocks = (copy.ub_pitch_bytes - copy.row_bytes) / 32;
    for (int64_t row = 0; row < copy.rows; row += most_rows) {
        int64_t rows = min_of(most_rows, copy.rows - row);
        int64_t gm_gap_bytes = rows > 1 ? copy.gm_pitch_bytes - copy.row_bytes : 0;
        __ubuf__ uint8_t *ub_row = ub + row * copy.ub_pitch_bytes;
        __gm__ uint8_t *gm_row = gm + row * copy.gm_pitch_bytes;
        if (loads) {
            asc_copy_gm2ub_align(ub_row, gm_row, rows, copy.row_bytes, 0, 0, gm_gap_bytes, ub_gap_blocks);
        } else {
            asc_copy_ub2gm_align(gm_row, ub_row, rows, copy.row_bytes, 0, 0, ub_gap_blocks, gm_gap_bytes);
        }
    }
}

// The rest of a row's last 32-byte block gets filler.
static __aicore__ inline void rows_load(__ubuf__ void *ub, __gm__ void *gm, RowCopy copy)
{
    rows_copy(true, (__ubuf__ uint8_t *)ub, (__gm__ uint8_t *)gm, copy);
}

static __aicore__ inline void rows_store(__gm__ void *gm, __ubuf__ void *ub, RowCopy copy)
{
    rows_copy(false, (__ubuf__ uint8_t *)ub, (__gm__ uint8_t *)gm, copy);
}

// Sizes in elements.
static __aicore__ inline RowCopy rows_of(int64_t element_bytes, int64_t rows, int64_t columns, int64_t gm_pitch,
                                         int64_t ub_pitch)
{
    assert((rows <= 1 || ub_pitch * element_bytes % 32 == 0) && "the pitch of rows in UB is a multiple of 32 bytes");
    RowCopy copy = {rows, columns * element_bytes, gm_pitch * element_bytes, ub_pitch * element_bytes};
    return copy;
}

#endif
