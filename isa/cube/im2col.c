#include "isa/cube/im2col.h"

#include "isa/cube/transpose.h"

_Static_assert(sizeof(cube_im2col) <= ISA_DETAIL_BYTES, "the detail must fit in the record");

enum { WRAPPED = CUBE_SOURCE + 1 };

// The repeats form one matrix, in which each starts at a new fractal.
static uint32_t total_rows(const cube_im2col *load)
{
    return load->repeats_across ? load->rows : (load->repeats - 1) * cube_round_up(load->rows, CUBE_SIDE) + load->rows;
}

static uint32_t total_blocks(const cube_im2col *load)
{
    return cube_ceil_div(load->row_bytes, ISA_BLOCK_BYTES) * (load->repeats_across ? load->repeats : 1);
}

// The load writes tiles one block wide: whole fractals, or squares of 8 x 8 when it transposes 32-bit elements.
typedef struct {
    uint32_t rows, per_fractal;
    uint32_t down, across;
    uint64_t step_down_bytes;
    uint64_t step_across_bytes; // from one fractal to the next
} tiling;

static tiling tiles_of(const cube_im2col *load, isa_memory target)
{
    uint32_t rows = total_rows(load);
    uint32_t per_fractal = load->transposes && load->element_bytes == 4 ? 2 : 1;
    tiling tiles = {.rows = CUBE_SIDE / per_fractal,
                    .per_fractal = per_fractal,
                    .down = cube_ceil_div(rows, CUBE_SIDE / per_fractal),
                    .across = total_blocks(load),
                    .step_across_bytes = ISA_FRACTAL_BYTES};
    tiles.step_down_bytes = (uint64_t)cube_ceil_div(tiles.across, per_fractal) * ISA_FRACTAL_BYTES;
    if (load->transposes && target == ISA_L0A) {
        tiles.step_down_bytes = ISA_FRACTAL_BYTES;
        tiles.step_across_bytes = (uint64_t)cube_ceil_div(rows, CUBE_SIDE) * per_fractal * ISA_FRACTAL_BYTES;
    }
    return tiles;
}

uint64_t cube_im2col_written_bytes(const cube_im2col *load)
{
    tiling tiles = tiles_of(load, ISA_L0B);
    return (uint64_t)tiles.down * tiles.across * tiles.rows * ISA_BLOCK_BYTES;
}

static void add_target(const cube_im2col *load, isa_memory target, isa_footprint *boxes)
{
    tiling tiles = tiles_of(load, target);
    uint32_t fractals = tiles.across / tiles.per_fractal;
    cube_grid whole = {ISA_FRACTAL_BYTES, tiles.down, (int64_t)tiles.step_down_bytes, fractals,
                       (int64_t)tiles.step_across_bytes};
    cube_add_target_matrices(boxes, whole, 1, 0);
    if (tiles.across % tiles.per_fractal != 0) {
        isa_footprint_add_rows(boxes, CUBE_TARGET, true, fractals * tiles.step_across_bytes, ISA_FRACTAL_BYTES / 2,
                               tiles.down, tiles.step_down_bytes);
    }
}

// Exact for a plain matrix. Under a filter it is every pixel of the feature map's rows that the window reaches.
static void add_source(const cube_im2col *load, uint32_t repeat, isa_footprint *boxes)
{
    uint32_t first_row = load->first_row + (load->repeats_across ? 0 : repeat * load->repeat_step);
    uint32_t first_block = load->first_block + (load->repeats_across ? repeat * load->repeat_step : 0);
    int64_t start = first_row;
    int64_t end = cube_min(first_row + load->rows, load->matrix_rows);
    uint32_t first_plane = first_block;
    uint32_t last_plane = first_block + (load->row_bytes - 1) / ISA_BLOCK_BYTES;
    if (!load->plain) {
        int64_t top = start / load->output_width * load->stride_height - load->map.pad_top;
        int64_t bottom = (end - 1) / load->output_width * load->stride_height - load->map.pad_top +
                         (load->filter_height - 1) * load->dilation_height + 1;
        start = (top > 0 ? top : 0) * load->map.width;
        end = (bottom < load->map.height ? bottom : load->map.height) * load->map.width;
        first_plane /= cube_im2col_taps(load);
        last_plane /= cube_im2col_taps(load);
    }
    if (start >= end) {
        return;
    }
    uint64_t plane_bytes = (uint64_t)load->map.height * load->map.width * ISA_BLOCK_BYTES;
    if (first_plane < load->planes) {
        isa_footprint_add_rows(boxes, CUBE_SOURCE, false, first_plane * plane_bytes + start * ISA_BLOCK_BYTES,
                               (end - start) * ISA_BLOCK_BYTES, cube_min(last_plane + 1, load->planes) - first_plane,
                               plane_bytes);
    }
    if (last_plane >= load->planes) {
        isa_footprint_add_rows(boxes, CUBE_SOURCE, false, load->planes * plane_bytes + start * load->tail_bytes,
                               (end - start) * load->tail_bytes, 1, 0);
    }
}

void cube_im2col_source_span(const cube_im2col *load, uint64_t *start, uint64_t *end)
{
    isa_footprint boxes;
    boxes.box_count = 0;
    for (uint32_t repeat = 0; repeat < load->repeats; repeat++) {
        add_source(load, repeat, &boxes);
    }
    *start = *end = 0;
    for (int i = 0; i < boxes.box_count; i++) {
        const isa_box *box = &boxes.boxes[i];
        if (i == 0 || box->offset_bytes < *start) {
            *start = box->offset_bytes;
        }
        if (isa_box_end(box) > *end) {
            *end = isa_box_end(box);
        }
    }
}

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const cube_im2col *load = (const void *)instruction->detail;
    if (load->repeats == 0) {
        return;
    }
    if (load->wrap_bytes) {
        uint64_t start;
        uint64_t end;
        cube_im2col_source_span(load, &start, &end);
        uint64_t split = start > load->wrap_bytes ? start : load->wrap_bytes;
        isa_footprint_add_rows(boxes, CUBE_SOURCE, false, start, split - start, 1, 0);
        isa_footprint_add_rows(boxes, WRAPPED, false, split - load->wrap_bytes, end - split, 1, 0);
    } else {
        for (uint32_t repeat = 0; repeat < load->repeats; repeat++) {
            add_source(load, repeat, boxes);
        }
    }
    add_target(load, instruction->operands[CUBE_TARGET].memory, boxes);
}

// The bytes that a load moves: values, or their tags.
typedef struct {
    uint8_t *target;
    const uint8_t *source, *wrapped;
    uint32_t padding;
    uint8_t outside; // for what a fractal holds beyond the window
    cube_transposer *transpose;
} moved_bytes;

static void read_source(const cube_im2col *load, const moved_bytes *bytes, uint8_t *to, uint64_t offset,
                        size_t size_bytes)
{
    if (!load->wrap_bytes) {
        memcpy(to, bytes->source + offset, size_bytes);
        return;
    }
    for (uint64_t at = offset; at < offset + size_bytes; at++) {
        *to++ = at >= load->wrap_bytes ? bytes->wrapped[at - load->wrap_bytes] : bytes->source[at];
    }
}

// Reads `size_bytes` of the matrix, from the start of a block of one of its rows.
static void gather_block(const cube_im2col *load, const moved_bytes *bytes, uint8_t *to, uint32_t row, uint32_t block,
                         uint32_t size_bytes)
{
    uint32_t taps = cube_im2col_taps(load);
    uint32_t plane = cube_min(block / taps, load->planes);
    uint32_t pixel_bytes = plane < load->planes ? ISA_BLOCK_BYTES : load->tail_bytes;
    uint64_t plane_offset = (uint64_t)plane * load->map.height * load->map.width * ISA_BLOCK_BYTES;
    int64_t top = (int64_t)(row / load->output_width) * load->stride_height - load->map.pad_top;
    int64_t left = (int64_t)(row % load->output_width) * load->stride_width - load->map.pad_left;
    for (uint32_t at = 0; at < size_bytes; at += pixel_bytes) {
        uint32_t tap = ((block - plane * taps) * ISA_BLOCK_BYTES + at) / pixel_bytes;
        int64_t y = top + tap / load->filter_width * load->dilation_height;
        int64_t x = left + tap % load->filter_width * load->dilation_width;
        uint32_t piece_bytes = cube_min(pixel_bytes, size_bytes - at);
        if (y < 0 || y >= load->map.height || x < 0 || x >= load->map.width) {
            cube_fill(to + at, bytes->padding, piece_bytes);
        } else {
            read_source(load, bytes, to + at, plane_offset + (y * load->map.width + x) * pixel_bytes, piece_bytes);
        }
    }
}

// How much of [start, start + wanted) lies below `end`.
static uint32_t part_below(uint64_t start, uint32_t wanted, uint64_t end)
{
    if (start >= end) {
        return 0;
    }
    return end - start < wanted ? end - start : wanted;
}

static void place_tile(const cube_im2col *load, const moved_bytes *bytes, uint8_t *target, const uint8_t *tile,
                       size_t tile_bytes)
{
    if (load->transposes) {
        bytes->transpose(target, target + tile_bytes / 2, tile, load->element_bytes);
    } else {
        memcpy(target, tile, tile_bytes);
    }
}

// Moves the tiles of one block's width and of one repeat.
static void move_strip(const cube_im2col *load, const moved_bytes *bytes, const tiling *tiles, uint8_t *target,
                       uint32_t first_row, uint32_t padded_rows, uint32_t block, uint32_t size_bytes)
{
    uint32_t live_rows = part_below(first_row, load->rows, load->matrix_rows);
    size_bytes = part_below((uint64_t)block * ISA_BLOCK_BYTES, size_bytes, cube_im2col_matrix_row_bytes(load));
    bool in_place = load->plain && !load->wrap_bytes && size_bytes == ISA_BLOCK_BYTES;
    for (uint32_t row = 0; row < padded_rows; row += tiles->rows, target += tiles->step_down_bytes) {
        uint8_t gathered[ISA_FRACTAL_BYTES];
        const uint8_t *tile = gathered;
        if (in_place && row + tiles->rows <= live_rows) {
            tile = bytes->source + ((uint64_t)block * load->matrix_rows + first_row + row) * ISA_BLOCK_BYTES;
        } else {
            memset(gathered, bytes->outside, sizeof gathered);
            for (uint32_t line = 0; line < part_below(row, tiles->rows, live_rows); line++) {
                gather_block(load, bytes, gathered + line * ISA_BLOCK_BYTES, first_row + row + line, block, size_bytes);
            }
        }
        place_tile(load, bytes, target, tile, tiles->rows * ISA_BLOCK_BYTES);
    }
}

static void move(const isa_instruction *instruction, const moved_bytes *bytes)
{
    const cube_im2col *load = (const void *)instruction->detail;
    if (load->repeats == 0) {
        return;
    }
    tiling tiles = tiles_of(load, instruction->operands[CUBE_TARGET].memory);
    uint32_t blocks = cube_ceil_div(load->row_bytes, ISA_BLOCK_BYTES);
    uint32_t repeat_rows = cube_round_up(load->rows, CUBE_SIDE);
    for (uint32_t repeat = 0; repeat < load->repeats; repeat++) {
        uint32_t down = load->repeats_across ? 0 : repeat;
        uint32_t across = repeat - down;
        uint32_t rows = cube_min(repeat_rows, tiles.down * tiles.rows - down * repeat_rows);
        uint8_t *target = bytes->target + down * repeat_rows / tiles.rows * tiles.step_down_bytes;
        for (uint32_t block = 0; block < blocks; block++) {
            uint32_t lines = (across * blocks + block) * tiles.rows;
            move_strip(load, bytes, &tiles,
                       target + lines / CUBE_SIDE * tiles.step_across_bytes + lines % CUBE_SIDE * ISA_BLOCK_BYTES,
                       load->first_row + down * load->repeat_step, rows,
                       load->first_block + across * load->repeat_step + block,
                       part_below(block * ISA_BLOCK_BYTES, ISA_BLOCK_BYTES, load->row_bytes));
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    const cube_im2col *load = (const void *)instruction->detail;
    const isa_operand *operands = instruction->operands;
    move(instruction, &(moved_bytes){.target = operands[CUBE_TARGET].data,
                                     .source = operands[CUBE_SOURCE].data,
                                     .wrapped = load->wrap_bytes ? operands[WRAPPED].data : NULL,
                                     .padding = load->padding,
                                     .transpose = CUBE_AT_LEVEL(cube_transpose, context->simd)});
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    const cube_im2col *load = (const void *)instruction->detail;
    move(instruction, &(moved_bytes){.target = shadow->tags[CUBE_TARGET],
                                     .source = shadow->tags[CUBE_SOURCE],
                                     .wrapped = load->wrap_bytes ? shadow->tags[WRAPPED] : NULL,
                                     .outside = shadow->own_tag,
                                     .transpose = CUBE_AT_LEVEL(cube_transpose, context->simd)});
}

const isa_behaviour cube_im2col_behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
