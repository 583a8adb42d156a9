// The calls that set and read the cube unit's registers.
#include "isa/cube/cube.h"
#include "isa/numbers.h"

typedef struct {
    uint8_t bit;
    enum { CLEAR, SET, FROM_ARGUMENT } value;
    uint16_t state;
} control_bit;

static bool set_control_bit(isa_instruction *instruction, isa_call *call)
{
    const control_bit *control = instruction->form->variant;
    uint64_t value = control->value == FROM_ARGUMENT ? call->arguments[0] : control->value == SET;
    call->registers->ctrl = (call->registers->ctrl & ~(UINT64_C(1) << control->bit)) | value << control->bit;
    instruction->writes_state = control->state;
    return true;
}

static bool set_tables(isa_instruction *instruction, isa_call *call)
{
    isa_cube_registers *cube = &call->registers->cube;
    cube->relu_table = call->arguments[0];
    cube->scale_table = call->arguments[1];
    cube->cleared_unit_flags = call->arguments[2];
    instruction->clears_unit_flags = cube->cleared_unit_flags;
    instruction->writes_state = ISA_STATE_FIXPIPE_CONFIG;
    return true;
}

static bool get_relu_table(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = call->registers->cube.relu_table;
    return true;
}

static bool get_scale_table(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = call->registers->cube.scale_table;
    return true;
}

static bool get_cleared_unit_flags(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = call->registers->cube.cleared_unit_flags;
    return true;
}

static bool get_tables(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    const isa_cube_registers *cube = &call->registers->cube;
    call->returned = cube->relu_table | (uint64_t)cube->scale_table << 8 | (uint64_t)cube->cleared_unit_flags << 63;
    return true;
}

static void unpack_tables(const uint64_t *passed, uint64_t *arguments)
{
    arguments[0] = isa_bits(passed[0], 0, 8);
    arguments[1] = isa_bits(passed[0], 8, 8);
    arguments[2] = isa_bits(passed[0], 63, 1);
}

static bool set_leaky_slope(isa_instruction *instruction, isa_call *call)
{
    call->registers->cube.leaky_slope_bits = isa_float_bits(isa_real_value(call->arguments[0], call->source_type));
    instruction->writes_state = ISA_STATE_LEAKY_SLOPE;
    return true;
}

static void unpack_nd_matrices(const uint64_t *passed, uint64_t *arguments)
{
    for (unsigned field = 0; field < 3; field++) {
        arguments[field] = isa_bits(passed[0], 16 * field, 16);
    }
}

static bool set_nd_matrices(isa_instruction *instruction, isa_call *call)
{
    enum { MAX_SOURCE_STRIDE = 512 };
    isa_cube_registers *cube = &call->registers->cube;
    cube->nd_count = call->arguments[0];
    cube->nd_source_stride = call->arguments[1];
    cube->nd_target_stride = call->arguments[2];
    instruction->writes_state = ISA_STATE_FIXPIPE_ND;
    // One matrix has no stride, and libraries leave anything there.
    return cube->nd_count <= 1 || cube->nd_source_stride <= MAX_SOURCE_STRIDE ||
           isa_refuse(call, ISA_BAD_RANGE, "src_nd_stride is %u, outside 0 to %d", cube->nd_source_stride,
                      MAX_SOURCE_STRIDE);
}

static bool set_scale(isa_instruction *instruction, isa_call *call)
{
    call->registers->cube.fixpipe_scale = call->arguments[0];
    instruction->writes_state = ISA_STATE_FIXPIPE_SCALE;
    return true;
}

static bool set_feature_map(isa_instruction *instruction, isa_call *call)
{
    int side = *(const int *)instruction->form->variant;
    isa_feature_map *map = &call->registers->cube.feature_maps[side];
    call->registers->cube.map_is_from_c_api[side] = instruction->form->parameters[0].kind == ISA_CONFIG;
    memcpy(map, &call->arguments[0], sizeof *map);
    instruction->writes_state = ISA_STATE_FMATRIX;
    if (map->height > INT16_MAX || map->width > INT16_MAX) {
        return isa_refuse(call, ISA_BAD_RANGE, "the map is %u wide and %u high, but each is at most %d", map->width,
                          map->height, INT16_MAX);
    }
    return true;
}

static bool set_padding(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    uint64_t value = call->arguments[0];
    // The 64-bit overload is the one for 8-bit elements: it doubles the byte.
    call->registers->cube.load_padding =
        call->source_type == ISA_UINT64 ? value << 8 | (uint8_t)value : (uint16_t)value;
    return true;
}

static bool set_raw_padding(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->registers->cube.load_padding = call->arguments[0];
    return true;
}

static bool set_repeat(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->registers->cube.load_repeat = call->arguments[0];
    call->registers->cube.has_load_repeat = true;
    return true;
}

static bool set_boundary(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    enum { MIN_BOUNDARY_BYTES = 1024 };
    uint64_t boundary_bytes = call->arguments[0];
    if (boundary_bytes > 0 && boundary_bytes < MIN_BOUNDARY_BYTES) {
        return isa_refuse(call, ISA_BAD_RANGE, "value is %u, but a boundary is 0 (none) or at least %d bytes",
                          (unsigned)boundary_bytes, MIN_BOUNDARY_BYTES);
    }
    call->registers->cube.load_boundary_bytes = boundary_bytes;
    return true;
}

static const isa_parameter none[] = {ISA_END};
static const isa_parameter mode[] = {ISA_LIMITED("mode", 32, 0, 1), ISA_END};
// The first two are 64 bits wide in the call, and 8 in the register.
static const isa_parameter tables[] = {ISA_UINT("relu_pre", 8), ISA_UINT("quant_pre", 8), ISA_BOOL("enable_unit_flag"),
                                       ISA_END};
static const isa_parameter nd_matrices[] = {ISA_UINT("nd_num", 16), ISA_UINT("src_nd_stride", 16),
                                            ISA_UINT("dst_nd_stride", 16), ISA_END};
static const isa_parameter word[] = {ISA_UINT("config", 64), ISA_END};
static const isa_parameter number[] = {ISA_NUMBER("config", ISA_SOURCE_TYPE), ISA_END};
static const isa_parameter feature_map[] = {CUBE_CONFIG("asc_l13d_fmatrix_config"), ISA_END};
static const isa_parameter repeat[] = {CUBE_CONFIG("asc_load3d_v2_config"), ISA_END};
static const isa_parameter boundary[] = {ISA_UINT("value", 64), ISA_END};

static const isa_unpacking tables_word = {tables, unpack_tables};
static const isa_unpacking nd_word = {nd_matrices, unpack_nd_matrices};

static const isa_type_pair slope_types[] = {ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_HALF), ISA_TYPES_END};
static const isa_type_pair padding_types[] = {ISA_SAME(ISA_UINT64), ISA_SAME(ISA_HALF), ISA_SAME(ISA_INT16),
                                              ISA_SAME(ISA_UINT16), ISA_TYPES_END};

#define SCALAR(name_, parameters_, decode_)                                                                            \
    .name = (name_), .mnemonic = "MOV_SPR", .parameters = (parameters_), .pipe = ISA_PIPE_S, .cores = ISA_AIC,         \
    .decode = (decode_)
#define INTRINSIC(name_, parameters_, decode_) SCALAR(name_, parameters_, decode_), .idle_on_other_core = true
// These have no guard for the kind of core, and their bits mean nothing to a vector core.
#define CONTROL(name_, parameters_, ...)                                                                               \
    {                                                                                                                  \
        SCALAR(name_, parameters_, set_control_bit), .idle_on_other_core = true, .variant = &(const control_bit)       \
        {                                                                                                              \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

static const isa_form forms[] = {
    CONTROL("asc_enable_hf32", none, ISA_CTRL_HF32, SET, ISA_STATE_HF32),
    CONTROL("asc_set_fp32_mode", none, ISA_CTRL_HF32, CLEAR, ISA_STATE_HF32),
    CONTROL("asc_enable_hf32_trans", mode, ISA_CTRL_HF32_TIES_TO_ZERO, FROM_ARGUMENT, 0),
    CONTROL("asc_set_mmad_direction_m", none, ISA_CTRL_MMAD_N_FIRST, CLEAR, 0),
    CONTROL("asc_set_mmad_direction_n", none, ISA_CTRL_MMAD_N_FIRST, SET, 0),
    {SCALAR("asc_set_l0c2gm_config", tables, set_tables)},
    {SCALAR("asc_get_l0c2gm_relu", none, get_relu_table), .returns = ISA_UINT64},
    {SCALAR("asc_get_l0c2gm_prequant", none, get_scale_table), .returns = ISA_UINT64},
    {SCALAR("asc_get_l0c2gm_unitflag", none, get_cleared_unit_flags), .returns = ISA_UINT64},
    {SCALAR("asc_set_l0c2gm_lrelu_alpha", number, set_leaky_slope), .types = slope_types},
    {SCALAR("asc_set_l0c_copy_params", nd_matrices, set_nd_matrices)},
    {SCALAR("asc_set_l0c_copy_prequant", word, set_scale)},
    {SCALAR("asc_set_l13d_fmatrix", feature_map, set_feature_map), .variant = &(const int){0}},
    {SCALAR("asc_set_l13d_fmatrix_b", feature_map, set_feature_map), .variant = &(const int){1}},
    {SCALAR("asc_set_l13d_padding", number, set_padding), .types = padding_types},
    {SCALAR("asc_set_l13d_rpt", repeat, set_repeat)},
    {SCALAR("asc_set_l13d_size", boundary, set_boundary)},

    {INTRINSIC("set_fpc", word, set_tables), .unpacking = &tables_word},
    {INTRINSIC("get_fpc", none, get_tables), .returns = ISA_INT64},
    {INTRINSIC("set_lrelu_alpha", number, set_leaky_slope), .types = slope_types},
    {INTRINSIC("set_nd_para", word, set_nd_matrices), .unpacking = &nd_word},
    {INTRINSIC("set_quant_pre", word, set_scale)},
    {INTRINSIC("set_fmatrix", word, set_feature_map), .variant = &(const int){0}},
    {INTRINSIC("set_fmatrix_b", word, set_feature_map), .variant = &(const int){1}},
    {INTRINSIC("set_padding", word, set_raw_padding)},
    {INTRINSIC("set_l3d_rpt", word, set_repeat)},
    {INTRINSIC("set_l1_3d_size", boundary, set_boundary)},
};

const isa_family cube_setter_family = ISA_FAMILY(forms);
