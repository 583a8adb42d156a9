// The 3D load: its rows, operand rules and cost.
#include "isa/cube/im2col.h"

#include <inttypes.h>

enum {
    K_EXTENSION = 2,
    M_EXTENSION,
    K_START,
    M_START,
    STRIDE_W,
    STRIDE_H,
    FILTER_W,
    FILTER_H,
    DILATION_W,
    DILATION_H,
    WIDER_FILTER,
    TALLER_FILTER,
    TRANSPOSE,
    RIGHT_MAP,
    CHANNELS,
};

static bool take_filter(cube_im2col *load, isa_call *call)
{
    const isa_feature_map *map = &load->map;
    int padded_width = map->width + map->pad_left + map->pad_right;
    int padded_height = map->height + map->pad_top + map->pad_bottom;
    int reach_width = (load->filter_width - 1) * load->dilation_width + 1;
    int reach_height = (load->filter_height - 1) * load->dilation_height + 1;
    if (reach_width > padded_width || reach_height > padded_height) {
        return isa_refuse(call, ISA_BAD_RANGE, "the filter reaches over %d x %d pixels, but the padded map is %d x %d",
                          reach_height, reach_width, padded_height, padded_width);
    }
    load->output_width = (uint32_t)(padded_width - reach_width) / load->stride_width + 1;
    load->matrix_rows = load->output_width * ((uint32_t)(padded_height - reach_height) / load->stride_height + 1);
    load->plain = cube_im2col_taps(load) == 1 && load->stride_width == 1 && load->stride_height == 1 &&
                  padded_width == map->width && padded_height == map->height;
    if (!load->plain && map->height != map->width &&
        call->registers->cube.map_is_from_c_api[call->arguments[RIGHT_MAP]]) {
        isa_warn(call, ISA_BAD_RANGE,
                 "the card takes l1_height of asc_l13d_fmatrix_config for the width and l1_width for the height, so "
                 "this map is %u wide and %u high; set_fmatrix takes the same word without this warning",
                 map->width, map->height);
    }
    return true;
}

static bool is_power_of_two(unsigned value)
{
    return __builtin_popcount(value) == 1;
}

static bool take_channels(cube_im2col *load, isa_call *call, unsigned bits)
{
    enum { MIN_TAIL = 4 }; // in channels and in bytes
    unsigned channels = call->arguments[CHANNELS];
    unsigned tail_bits = channels * bits % (ISA_BLOCK_BYTES * 8);
    load->planes = channels * bits / (ISA_BLOCK_BYTES * 8);
    load->tail_bytes = tail_bits / 8;
    if (tail_bits > 0 && (!is_power_of_two(tail_bits) || tail_bits < MIN_TAIL * bits || load->tail_bytes < MIN_TAIL)) {
        return isa_refuse(call, ISA_BAD_RANGE,
                          "channel_size is %u; it must be a multiple of %u, plus nothing or a power of two from %u up",
                          channels, ISA_BLOCK_BYTES * 8 / bits, bits == 4 ? 2 * MIN_TAIL : MIN_TAIL);
    }
    return true;
}

// A window is made of whole fractals, except where it reaches the edge of the matrix.
static bool take_window(cube_im2col *load, isa_instruction *instruction, isa_call *call, unsigned bits)
{
    unsigned per_block = ISA_BLOCK_BYTES * 8 / bits;
    uint64_t start_bits = call->arguments[K_START] * bits;
    if (start_bits % (ISA_BLOCK_BYTES * 8) != 0) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT, "k_start_pt is %u, which is not a multiple of %u",
                          (unsigned)call->arguments[K_START], per_block);
    }
    load->first_block = start_bits / (ISA_BLOCK_BYTES * 8);
    uint64_t span = (uint64_t)(load->repeats - 1) * load->repeat_step;
    uint64_t end_row = load->first_row + load->rows + (load->repeats_across ? 0 : span);
    uint64_t end_byte = (load->first_block + (load->repeats_across ? span : 0)) * ISA_BLOCK_BYTES + load->row_bytes;
    uint64_t matrix_bytes = cube_im2col_matrix_row_bytes(load);
    uint64_t padding_bytes = bits == 32 ? 2 * ISA_BLOCK_BYTES : ISA_BLOCK_BYTES;
    if (end_row >= load->matrix_rows + CUBE_SIDE || end_byte >= matrix_bytes + padding_bytes) {
        return isa_refuse(call, ISA_BAD_RANGE,
                          "the window ends at row %" PRIu64 " and column %" PRIu64 ", but the feature map and "
                          "channel_size give a matrix of %u x %" PRIu64,
                          end_row, end_byte * 8 / bits, load->matrix_rows, matrix_bytes * 8 / bits);
    }
    bool ragged_rows = load->rows % CUBE_SIDE != 0;
    bool ragged_columns = load->row_bytes % ISA_BLOCK_BYTES != 0;
    if ((ragged_rows && bits < 32 && end_row < load->matrix_rows) || (ragged_columns && end_byte < matrix_bytes)) {
        isa_warn(call, ISA_BAD_RANGE,
                 "a window of %u x %u that stops short of the matrix's edge should be whole fractals of 16 x %u",
                 load->rows, (unsigned)call->arguments[K_EXTENSION], per_block);
    }
    instruction->makes_undefined =
        ragged_rows || ragged_columns || end_row > load->matrix_rows || end_byte > matrix_bytes;
    return true;
}

static bool take_boundary(cube_im2col *load, isa_instruction *instruction, isa_call *call)
{
    uint64_t boundary_bytes = call->registers->cube.load_boundary_bytes;
    uint64_t address = instruction->operands[CUBE_SOURCE].address;
    if (boundary_bytes == 0) {
        return true;
    }
    if (address >= boundary_bytes) {
        return isa_refuse(call, ISA_BAD_RANGE,
                          "src is at %" PRIu64 " in L1, beyond the boundary of %" PRIu64 " from asc_set_l13d_size",
                          address, boundary_bytes);
    }
    uint64_t start;
    uint64_t end;
    cube_im2col_source_span(load, &start, &end);
    if (address + end > boundary_bytes) {
        load->wrap_bytes = boundary_bytes - address;
        cube_add_source(instruction, ISA_L1, 0, call->source_type);
    }
    return true;
}

// The vendor's table of cycles for each fractal, by the filter's stride and the rows of the map that it slides over.
static unsigned filter_cycles(unsigned stride, unsigned map_rows)
{
    enum { SLOWEST_CYCLES = 16 };
    if (stride > 8 || !is_power_of_two(stride)) {
        return SLOWEST_CYCLES;
    }
    return cube_min(2 * stride + (map_rows > 1 ? map_rows : 0), SLOWEST_CYCLES);
}

static void take_cost(const cube_im2col *load, isa_instruction *instruction)
{
    enum { EXTRA_L0B_CYCLES = 2 };
    isa_memory target = instruction->operands[CUBE_TARGET].memory;
    isa_work *work = &instruction->work;
    work->bytes = cube_im2col_written_bytes(load);
    work->steps = (work->bytes + ISA_FRACTAL_BYTES - 1) / ISA_FRACTAL_BYTES;
    work->rate = cube_load_rate(target);
    // A plain matrix may be described as one row or as one column.
    if (load->plain && (load->map.height == 1 || load->map.width == 1)) {
        return;
    }
    unsigned stride = load->stride_width;
    unsigned map_rows =
        (load->first_row + load->rows - 1) / load->output_width - load->first_row / load->output_width + 1;
    if (stride > 1 || map_rows > 1) {
        work->rate = "load_3d";
        work->steps *= filter_cycles(stride, map_rows) + (target == ISA_L0B ? EXTRA_L0B_CYCLES : 0);
    }
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *arguments = call->arguments;
    const isa_cube_registers *cube = &call->registers->cube;
    unsigned bits = isa_type_bits(call->source_type);
    bool repeats_across = cube->load_repeat >> 24 & 1;
    cube_im2col *load = (void *)instruction->detail;
    *load = (cube_im2col){.map = cube->feature_maps[arguments[RIGHT_MAP]],
                          .filter_width = arguments[FILTER_W] + 256 * arguments[WIDER_FILTER],
                          .filter_height = arguments[FILTER_H] + 256 * arguments[TALLER_FILTER],
                          .stride_width = arguments[STRIDE_W],
                          .stride_height = arguments[STRIDE_H],
                          .dilation_width = arguments[DILATION_W],
                          .dilation_height = arguments[DILATION_H],
                          .first_row = arguments[M_START],
                          .rows = arguments[M_EXTENSION],
                          .row_bytes = cube_ceil_div(arguments[K_EXTENSION] * bits, 8),
                          .repeat_step = (uint16_t)cube->load_repeat * (repeats_across ? 1 : CUBE_SIDE),
                          .repeats = cube->has_load_repeat ? cube->load_repeat >> 16 : 1,
                          .repeats_across = repeats_across,
                          .transposes = arguments[TRANSPOSE] || instruction->operands[CUBE_TARGET].memory == ISA_L0B,
                          .element_bytes = bits / 8,
                          .padding = bits == 32 ? cube->load_padding : cube_pattern_of_16_bits(cube->load_padding)};
    instruction->behaviour = &cube_im2col_behaviour;
    instruction->reads_state = ISA_STATE_FMATRIX;
    if (!load->repeats || !load->rows || !load->row_bytes || !arguments[CHANNELS] || !cube_im2col_taps(load) ||
        !load->map.height || !load->map.width) {
        load->repeats = 0;
        instruction->work.rate = cube_load_rate(instruction->operands[CUBE_TARGET].memory);
        return true;
    }
    if (load->transposes && bits < 16) {
        return isa_refuse(call, ISA_BAD_RANGE, "a 3D load cannot transpose %s: only 16-bit and 32-bit elements",
                          isa_type_name(call->source_type));
    }
    if (!take_filter(load, call) || !take_channels(load, call, bits) || !take_window(load, instruction, call, bits)) {
        return false;
    }
    take_cost(load, instruction);
    return take_boundary(load, instruction, call);
}

#define PARAMETERS(memory_)                                                                                            \
    {ISA_OUT("dst", memory_, ISA_TARGET_TYPE, ISA_FRACTAL_BYTES),                                                      \
     ISA_IN("src", ISA_L1, ISA_SOURCE_TYPE, ISA_BLOCK_BYTES),                                                          \
     ISA_UINT("k_extension", 16),                                                                                      \
     ISA_UINT("m_extension", 16),                                                                                      \
     ISA_UINT("k_start_pt", 16),                                                                                       \
     ISA_LIMITED("m_start_pt", 16, 0, INT16_MAX),                                                                      \
     ISA_LIMITED("stride_w", 8, 1, 63),                                                                                \
     ISA_LIMITED("stride_h", 8, 1, 63),                                                                                \
     ISA_UINT("filter_w", 8),                                                                                          \
     ISA_UINT("filter_h", 8),                                                                                          \
     ISA_UINT("dilation_filter_w", 8),                                                                                 \
     ISA_UINT("dilation_filter_h", 8),                                                                                 \
     ISA_BOOL("filter_size_w"),                                                                                        \
     ISA_BOOL("filter_size_h"),                                                                                        \
     ISA_BOOL("transpose"),                                                                                            \
     ISA_BOOL("f_matrix_ctrl"),                                                                                        \
     ISA_UINT("channel_size", 16),                                                                                     \
     ISA_END}

static const isa_parameter l0a[] = PARAMETERS(ISA_L0A);
static const isa_parameter l0b[] = PARAMETERS(ISA_L0B);

static const isa_type_pair l0b_types[] = {ISA_SAME(ISA_HALF),   ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_INT32),
                                          ISA_SAME(ISA_UINT32), ISA_SAME(ISA_FLOAT),    ISA_TYPES_END};

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_l12l0a", "LOAD_3D", ISA_PIPE_MTE1, l0a, cube_fractal_types, decode, NULL),
    CUBE_FORM("asc_copy_l12l0b", "LOAD_3D", ISA_PIPE_MTE1, l0b, l0b_types, decode, NULL),
    CUBE_INTRINSIC("img2colv2_cbuf_to_ca", "LOAD_3D", ISA_PIPE_MTE1, l0a, cube_byte_fractal_types, .decode = decode),
    CUBE_INTRINSIC("img2colv2_cbuf_to_ca_s4", "LOAD_3D", ISA_PIPE_MTE1, l0a, ISA_ONLY(ISA_INT4, ISA_INT4),
                   .decode = decode),
    CUBE_INTRINSIC("img2colv2_cbuf_to_cb", "LOAD_3D", ISA_PIPE_MTE1, l0b, l0b_types, .decode = decode),
};

const isa_family cube_load3d_family = ISA_FAMILY(forms);
