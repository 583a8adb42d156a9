#include "isa/cube/write_out.h"

#include "isa/atomic.h"

_Static_assert(sizeof(cube_write_out) <= ISA_DETAIL_BYTES, "the detail must fit in the record");

static void add_source(const isa_instruction *instruction, isa_footprint *boxes)
{
    const cube_write_out *out = (const void *)instruction->detail;
    // The unit reads whole fractals and drops what it was not asked for. Only the unit flags can tell.
    bool whole = instruction->unit_flag != 0;
    uint32_t rows = whole ? cube_round_up(out->m, CUBE_SIDE) : out->m;
    uint32_t columns = whole ? cube_round_up(out->n, CUBE_SIDE) : out->n;
    isa_footprint_add(boxes, (isa_box){.operand = CUBE_SOURCE,
                                       .run_bytes = rows * CUBE_SUM_ROW_BYTES,
                                       .count = {columns / CUBE_SIDE, out->matrices, 1},
                                       .stride_bytes = {out->source_band_bytes, out->source_matrix_bytes}});
    isa_footprint_add(boxes, (isa_box){.operand = CUBE_SOURCE,
                                       .offset_bytes = (uint64_t)columns / CUBE_SIDE * out->source_band_bytes,
                                       .run_bytes = columns % CUBE_SIDE * CUBE_SUM_BYTES,
                                       .count = {rows, out->matrices, 1},
                                       .stride_bytes = {CUBE_SUM_ROW_BYTES, out->source_matrix_bytes}});
}

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const cube_write_out *out = (const void *)instruction->detail;
    if (out->matrices == 0) {
        return;
    }
    add_source(instruction, boxes);
    if (out->slope_operand) {
        isa_footprint_add_rows(boxes, out->slope_operand, false, 0, out->n * sizeof out->slope, 1, 0);
    }
    if (out->scale_operand) {
        isa_footprint_add_rows(boxes, out->scale_operand, false, 0, out->n * sizeof out->scale, 1, 0);
    }
    if (out->band_columns == 0) {
        isa_footprint_add(boxes, (isa_box){.operand = CUBE_TARGET,
                                           .write = true,
                                           .run_bytes = out->n * out->element_bytes,
                                           .count = {out->m, out->matrices, 1},
                                           .stride_bytes = {out->target_step_bytes, out->target_matrix_bytes}});
        return;
    }
    uint32_t bands = out->n / out->band_columns;
    uint64_t column_bytes = out->m * out->element_bytes;
    isa_footprint_add_rows(boxes, CUBE_TARGET, true, 0, out->band_columns * column_bytes, bands,
                           out->target_step_bytes);
    isa_footprint_add_rows(boxes, CUBE_TARGET, true, bands * out->target_step_bytes,
                           out->n % out->band_columns * column_bytes, 1, 0);
}

// What one pass over the instruction moves: values, or their tags.
typedef struct {
    const cube_write_out *out;
    uint8_t *target;
    const uint8_t *sums, *scales, *slopes;
    uint64_t scale; // for the columns that have none of their own
    uint32_t slope; //
    isa_atomic_mode atomic;
    cube_converter *convert; // NULL for tags
} pass;

static void convert_tags(const pass *tags, const cube_columns *factors, uint8_t *target, size_t target_step_bytes,
                         const uint8_t *sums, size_t rows)
{
    size_t element_bytes = tags->out->element_bytes;
    for (size_t lane = 0; lane < CUBE_SIDE; lane++) {
        uint8_t scale_tag = isa_largest_tag(0, (const uint8_t *)&factors->scales[lane], sizeof factors->scales[lane]);
        scale_tag = isa_largest_tag(scale_tag, (const uint8_t *)&factors->slopes[lane], sizeof factors->slopes[lane]);
        for (size_t row = 0; row < rows; row++) {
            uint8_t tag =
                isa_largest_tag(scale_tag, sums + row * CUBE_SUM_ROW_BYTES + lane * CUBE_SUM_BYTES, CUBE_SUM_BYTES);
            // The first, middle and last bytes: all of an element of 1, 2 or 4.
            uint8_t *element = target + row * target_step_bytes + lane * element_bytes;
            element[0] = element[(element_bytes - 1) / 2] = element[element_bytes / 2] = tag;
            element[element_bytes - 1] = tag;
        }
    }
}

// Converts up to a fractal's height of rows into `staged`, row-major with `staged_row_bytes` between rows.
static void stage(const pass *moving, uint8_t *staged, size_t staged_row_bytes, const uint8_t *sums, size_t rows)
{
    const cube_write_out *out = moving->out;
    cube_columns factors;
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        factors.scales[lane] = moving->scale;
        factors.slopes[lane] = moving->slope;
    }
    for (size_t first = 0; first < out->n; first += CUBE_SIDE) {
        size_t columns = cube_min(CUBE_SIDE, out->n - first);
        const uint8_t *band = sums + first / CUBE_SIDE * out->source_band_bytes;
        uint8_t padded[CUBE_SUM_FRACTAL_BYTES];
        if (columns < CUBE_SIDE) {
            memset(padded, 0, sizeof padded);
            for (size_t row = 0; row < rows; row++) {
                memcpy(padded + row * CUBE_SUM_ROW_BYTES, band + row * CUBE_SUM_ROW_BYTES, columns * CUBE_SUM_BYTES);
            }
            band = padded;
        }
        if (out->scale_operand) {
            memcpy(factors.scales, moving->scales + first * sizeof out->scale, columns * sizeof out->scale);
        }
        if (out->slope_operand) {
            memcpy(factors.slopes, moving->slopes + first * sizeof out->slope, columns * sizeof out->slope);
        }
        uint8_t *target = staged + first * out->element_bytes;
        if (moving->convert) {
            moving->convert(&out->conversion, &factors, target, staged_row_bytes, band, rows);
        } else {
            convert_tags(moving, &factors, target, staged_row_bytes, band, rows);
        }
    }
}

static void store_row(const pass *moving, uint8_t *matrix, size_t row, const uint8_t *staged)
{
    const cube_write_out *out = moving->out;
    size_t row_bytes = out->n * out->element_bytes;
    if (out->band_columns == 0) {
        isa_atomic_store(moving->atomic, matrix + row * out->target_step_bytes, staged, row_bytes);
        return;
    }
    size_t band_row_bytes = out->band_columns * out->element_bytes;
    for (size_t band = 0, at = 0; at < row_bytes; band++, at += band_row_bytes) {
        size_t size_bytes = cube_min(band_row_bytes, row_bytes - at);
        isa_atomic_store(moving->atomic, matrix + band * out->target_step_bytes + row * size_bytes, staged + at,
                         size_bytes);
    }
}

static void move(const pass *moving, uint8_t *staged)
{
    const cube_write_out *out = moving->out;
    size_t staged_row_bytes = cube_round_up(out->n, CUBE_SIDE) * out->element_bytes;
    for (size_t matrix = 0; matrix < out->matrices; matrix++) {
        const uint8_t *sums = moving->sums + matrix * out->source_matrix_bytes;
        for (size_t first = 0; first < out->m; first += CUBE_SIDE) {
            size_t rows = cube_min(CUBE_SIDE, out->m - first);
            stage(moving, staged, staged_row_bytes, sums + first * CUBE_SUM_ROW_BYTES, rows);
            for (size_t row = 0; row < rows; row++) {
                store_row(moving, moving->target + matrix * out->target_matrix_bytes, first + row,
                          staged + row * staged_row_bytes);
            }
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    const cube_write_out *out = (const void *)instruction->detail;
    move(&(pass){.out = out,
                 .target = instruction->operands[CUBE_TARGET].data,
                 .sums = instruction->operands[CUBE_SOURCE].data,
                 .scales = instruction->operands[out->scale_operand].data,
                 .slopes = instruction->operands[out->slope_operand].data,
                 .scale = out->scale,
                 .slope = out->slope,
                 .atomic = instruction->atomic,
                 .convert = CUBE_AT_LEVEL(cube_convert, context->simd)},
         context->scratch);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    const cube_write_out *out = (const void *)instruction->detail;
    move(&(pass){.out = out,
                 .target = shadow->tags[CUBE_TARGET],
                 .sums = shadow->tags[CUBE_SOURCE],
                 .scales = shadow->tags[out->scale_operand],
                 .slopes = shadow->tags[out->slope_operand]},
         context->scratch);
}

static isa_fault judge_scales(const isa_instruction *instruction, const isa_footprint *boxes)
{
    const cube_write_out *out = (const void *)instruction->detail;
    for (size_t column = 0; column < out->n && boxes->box_count > 0; column++) {
        uint64_t scale;
        memcpy(&scale, instruction->operands[out->scale_operand].data + column * sizeof scale, sizeof scale);
        if (!cube_scale_is_allowed(scale)) {
            return (isa_fault){
                ISA_BAD_RANGE,
                "a column's scale in the fixpipe buffer is infinity, NaN or subnormal, and none of these is allowed"};
        }
    }
    return (isa_fault){0};
}

const isa_behaviour cube_scaled_write_out_behaviour = {
    .footprint = footprint, .execute = execute, .propagate = propagate, .judge_values = judge_scales};
const isa_behaviour cube_write_out_behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
