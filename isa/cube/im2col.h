// The behaviour of the 3D load. It unrolls a feature map [C1][H][W][C0] into a matrix, with a row for each position of
// the filter and the columns (c1, filter row, filter column, c0), and moves a window of that matrix to L0A or L0B.
#pragma once

#include "isa/cube/cube.h"

typedef struct {
    isa_feature_map map;
    uint16_t filter_width, filter_height;
    uint8_t stride_width, stride_height, dilation_width, dilation_height;
    uint32_t output_width, matrix_rows;
    uint32_t planes;     // of a whole block for each pixel
    uint32_t tail_bytes; // for each pixel of a last, narrower plane

    uint32_t first_row, rows;
    uint32_t first_block, row_bytes;
    uint32_t repeat_step; // in rows, or in blocks if the repeats go across
    uint8_t repeats;
    bool repeats_across;

    bool plain;      // the matrix is the feature map itself: a matrix in the Nz layout
    bool transposes; // into L0A or L0B, as `element_bytes` of 2 or 4
    uint8_t element_bytes;
    uint32_t padding;
    uint64_t wrap_bytes; // if not 0, source bytes from this offset on come from a third operand, the start of L1
} cube_im2col;

static inline uint32_t cube_im2col_taps(const cube_im2col *load)
{
    return load->filter_width * load->filter_height;
}

static inline uint64_t cube_im2col_matrix_row_bytes(const cube_im2col *load)
{
    return (uint64_t)cube_im2col_taps(load) * (load->planes * ISA_BLOCK_BYTES + load->tail_bytes);
}

extern const isa_behaviour cube_im2col_behaviour;

// How many bytes of L0A or L0B the load writes.
uint64_t cube_im2col_written_bytes(const cube_im2col *load);
// The first source byte that the load reads, and one past the last, before any wrapping. Equal if it reads none.
void cube_im2col_source_span(const cube_im2col *load, uint64_t *start, uint64_t *end);
