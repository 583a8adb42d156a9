// The footprint and the definedness of mmad.
#include "isa/cube/product.h"

// Adds the live bytes of `lines` rows of A, or columns of B, in bands of `band_lines` whose blocks are contiguous.
static void add_lines(isa_footprint *boxes, int operand, uint64_t offset_bytes, uint32_t band_lines, uint32_t bands,
                      uint64_t band_step_bytes, uint32_t line_bytes, uint64_t block_step_bytes)
{
    uint32_t blocks = line_bytes / ISA_BLOCK_BYTES;
    isa_footprint_add(boxes, (isa_box){.operand = operand,
                                       .offset_bytes = offset_bytes,
                                       .run_bytes = band_lines * ISA_BLOCK_BYTES,
                                       .count = {blocks, bands, 1},
                                       .stride_bytes = {block_step_bytes, band_step_bytes}});
    if (line_bytes % ISA_BLOCK_BYTES != 0) {
        isa_footprint_add(boxes, (isa_box){.operand = operand,
                                           .offset_bytes = offset_bytes + blocks * block_step_bytes,
                                           .run_bytes = line_bytes % ISA_BLOCK_BYTES,
                                           .count = {band_lines, bands, 1},
                                           .stride_bytes = {ISA_BLOCK_BYTES, band_step_bytes}});
    }
}

// The padding of A and B is not read. That of C is written, with nothing that the vendor defines.
static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const cube_product *product = (const void *)instruction->detail;
    uint32_t bands = product->m / CUBE_SIDE;
    add_lines(boxes, CUBE_A, 0, CUBE_SIDE, bands, product->a_band_step_bytes, product->a_row_bytes,
              product->a_block_step_bytes);
    if (product->m % CUBE_SIDE != 0) {
        add_lines(boxes, CUBE_A, (uint64_t)bands * product->a_band_step_bytes, product->m % CUBE_SIDE, 1, 0,
                  product->a_row_bytes, product->a_block_step_bytes);
    }
    add_lines(boxes, CUBE_B, 0, product->n, 1, 0, product->b_column_bytes, product->b_block_step_bytes);
    uint64_t c_bytes = (uint64_t)cube_ceil_div(product->n, CUBE_SIDE) * product->c_band_step_bytes;
    if (product->start == CUBE_FROM_BIAS) {
        isa_footprint_add_rows(boxes, CUBE_BIAS, false, 0, product->n * CUBE_SUM_BYTES, 1, 0);
    } else if (product->start == CUBE_FROM_C) {
        isa_footprint_add_rows(boxes, CUBE_C, false, 0, c_bytes, 1, 0);
    }
    isa_footprint_add_rows(boxes, CUBE_C, true, 0, c_bytes, 1, 0);
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    CUBE_AT_LEVEL(cube_multiply, context->simd)(instruction, context);
}

// The largest tag of a row of A or a column of B.
static uint8_t line_tag(const uint8_t *tags, uint32_t line_bytes, size_t block_step_bytes)
{
    uint8_t lanes[ISA_BLOCK_BYTES] = {0};
    for (; line_bytes >= ISA_BLOCK_BYTES; line_bytes -= ISA_BLOCK_BYTES, tags += block_step_bytes) {
        for (int lane = 0; lane < ISA_BLOCK_BYTES; lane++) {
            lanes[lane] = isa_larger_tag(lanes[lane], tags[lane]);
        }
    }
    return isa_largest_tag(isa_largest_tag(0, lanes, ISA_BLOCK_BYTES), tags, line_bytes);
}

// Every byte of a sum has the same tag, so a byte-wise maximum carries the old sum's tag too.
static void tag_row(uint8_t *restrict sums, const uint8_t *restrict columns, uint8_t row_tag, bool from_c)
{
    uint8_t kept = from_c ? UINT8_MAX : 0;
    for (int at = 0; at < CUBE_SUM_ROW_BYTES; at++) {
        sums[at] = isa_larger_tag(sums[at] & kept, isa_larger_tag(columns[at], row_tag));
    }
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    const cube_product *product = (const void *)instruction->detail;
    uint8_t *row_tags = context->scratch;
    for (size_t row = 0; row < product->m; row++) {
        row_tags[row] = line_tag(shadow->tags[CUBE_A] + cube_a_offset(product, row, 0), product->a_row_bytes,
                                 product->a_block_step_bytes);
    }
    for (size_t first = 0; first < product->n; first += CUBE_SIDE) {
        uint8_t columns[CUBE_SUM_ROW_BYTES];
        memset(columns, shadow->own_tag, sizeof columns);
        for (size_t column = first; column < cube_min(first + CUBE_SIDE, product->n); column++) {
            uint8_t tag = line_tag(shadow->tags[CUBE_B] + cube_b_offset(product, column, 0), product->b_column_bytes,
                                   product->b_block_step_bytes);
            if (product->start == CUBE_FROM_BIAS) {
                tag = isa_largest_tag(tag, shadow->tags[CUBE_BIAS] + column * CUBE_SUM_BYTES, CUBE_SUM_BYTES);
            }
            memset(columns + (column - first) * CUBE_SUM_BYTES, tag, CUBE_SUM_BYTES);
        }
        uint8_t *band = shadow->tags[CUBE_C] + first / CUBE_SIDE * product->c_band_step_bytes;
        for (size_t row = 0; row < product->m; row++) {
            tag_row(band + row * CUBE_SUM_ROW_BYTES, columns, row_tags[row], product->start == CUBE_FROM_C);
        }
        size_t live_bytes = product->m * CUBE_SUM_ROW_BYTES;
        memset(band + live_bytes, shadow->own_tag, product->c_band_step_bytes - live_bytes);
    }
}

const isa_behaviour cube_product_behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
