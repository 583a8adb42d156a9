// Copies in bursts, into and out of L1.
#include "isa/cube/bursts.h"

#include <inttypes.h>

enum { BIAS_UNIT_BYTES = 64, MAX_BURSTS = 4095 };

// How a burst copy counts, and what it does to each piece.
typedef struct {
    uint8_t unit_bytes; // of the length and of the target's gap
    uint8_t source_piece_bytes, target_piece_bytes;
    const char *rate; // for a path that stays on the chip
} burst_path;

typedef struct {
    uint64_t count, length, source_gap, target_gap;
} burst_fields;

static bool issue(isa_instruction *instruction, isa_call *call, const burst_path *path, burst_fields fields)
{
    cube_bursts bursts = {.count = fields.count,
                          .run_bytes = fields.length * path->unit_bytes,
                          .source_piece_bytes = path->source_piece_bytes,
                          .target_piece_bytes = path->target_piece_bytes,
                          .widens_half =
                              path->source_piece_bytes && instruction->operands[CUBE_TARGET].memory == ISA_BT};
    bursts.source_stride_bytes = bursts.run_bytes + fields.source_gap * ISA_BLOCK_BYTES;
    bursts.target_stride_bytes = cube_target_run_bytes(&bursts) + fields.target_gap * path->unit_bytes;
    cube_issue_bursts(instruction, &bursts);
    if (path->rate) {
        instruction->work.rate = path->rate;
        instruction->work.steps = instruction->work.bytes / ISA_BLOCK_BYTES;
    }
    if (instruction->operands[CUBE_TARGET].memory == ISA_GM) {
        cube_take_atomic_mode(instruction, call);
    }
    if (path->target_piece_bytes > path->source_piece_bytes && !bursts.widens_half) {
        return isa_refuse(call, ISA_UNSUPPORTED,
                          "the vendor does not say what the padding holds or which side the length counts");
    }
    if (path->unit_bytes != ISA_BLOCK_BYTES && fields.count > 1) {
        isa_warn(call, ISA_BAD_RANGE,
                 "the vendor's pages disagree on whether this call's steps are gaps or strides; this run takes them "
                 "as gaps. A single burst is safe");
    }
    return true;
}

static burst_fields fields_from(const uint64_t *arguments)
{
    return (burst_fields){arguments[0], arguments[1], arguments[2], arguments[3]};
}

static bool decode_bursts(isa_instruction *instruction, isa_call *call)
{
    return issue(instruction, call, instruction->form->variant, fields_from(call->arguments + 2));
}

static bool decode_size(isa_instruction *instruction, isa_call *call)
{
    const burst_path *path = instruction->form->variant;
    uint64_t size_bytes = call->arguments[2];
    uint64_t length = size_bytes / ISA_BLOCK_BYTES;
    if (length * path->unit_bytes != size_bytes) {
        isa_warn(call, ISA_BAD_RANGE, "a size of %" PRIu64 " bytes moves %" PRIu64 ": %s", size_bytes,
                 length * path->unit_bytes,
                 path->unit_bytes == ISA_BLOCK_BYTES
                     ? "it is rounded down to a multiple of 32"
                     : "the call divides by 32, but the unit counts in larger pieces. Use the form with len_burst");
    }
    return issue(instruction, call, path, (burst_fields){.count = 1, .length = length});
}

static bool decode_bias(isa_instruction *instruction, isa_call *call)
{
    static const burst_path widening = {BIAS_UNIT_BYTES, sizeof(uint16_t), sizeof(float), "load_bias"};
    return issue(instruction, call, call->arguments[2] ? &widening : instruction->form->variant,
                 fields_from(call->arguments + 3));
}

static bool decode_l0c(isa_instruction *instruction, isa_call *call)
{
    if (call->source_type != call->target_type) {
        return isa_refuse(call, ISA_UNSUPPORTED,
                          "the vendor does not say how a copy from %s to %s rounds, or which side its length counts",
                          isa_type_name(call->source_type), isa_type_name(call->target_type));
    }
    return decode_bursts(instruction, call);
}

// In the order of pad_t.
static const burst_path gm_paths[] = {
    {ISA_BLOCK_BYTES, 0, 0, NULL},  {ISA_BLOCK_BYTES, 1, 32, NULL}, {ISA_BLOCK_BYTES, 1, 16, NULL},
    {ISA_BLOCK_BYTES, 2, 16, NULL}, {ISA_BLOCK_BYTES, 4, 16, NULL}, {ISA_BLOCK_BYTES, 8, 16, NULL},
    {ISA_BLOCK_BYTES, 32, 4, NULL}, {ISA_BLOCK_BYTES, 32, 8, NULL}, {ISA_BLOCK_BYTES, 32, 16, NULL},
};

static bool decode_with_pad_mode(isa_instruction *instruction, isa_call *call)
{
    enum { PAD_MODE = 6 };
    return issue(instruction, call, &gm_paths[call->arguments[PAD_MODE]], fields_from(call->arguments + 2));
}

static bool decode_image(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    return isa_refuse(call, ISA_UNSUPPORTED,
                      "the image's address and format come from AIPP registers, which the C API cannot set, and the "
                      "vendor does not say what the call reads without them");
}

#define BURST_FIELDS(source_gap_, target_gap_)                                                                         \
    ISA_LIMITED("n_burst", 16, 0, MAX_BURSTS), ISA_UINT("len_burst", 16), ISA_UINT(source_gap_, 16),                   \
        ISA_UINT(target_gap_, 16)
#define BURSTS(source_gap_, target_gap_) BURST_FIELDS(source_gap_, target_gap_), ISA_END
// The call divides the size by 32 into a 16-bit length.
#define SIZE ISA_LIMITED("size", 32, 0, (UINT16_MAX + 1) * ISA_BLOCK_BYTES - 1), ISA_END
#define FROM_L1 ISA_IN("src", ISA_L1, ISA_VOID, ISA_BLOCK_BYTES)
#define GM_TO_L1 ISA_OUT("dst", ISA_L1, ISA_VOID, ISA_BLOCK_BYTES), ISA_IN("src", ISA_GM, ISA_VOID, 1)
#define TO_BT {.name = "dst", .kind = ISA_OFFSET, .memory = ISA_BT, .writes = true, .alignment_bytes = BIAS_UNIT_BYTES}
#define TO_FB ISA_OUT("dst", ISA_FB, ISA_VOID, CUBE_SCALE_TABLE_UNIT_BYTES)

static const isa_parameter gm_to_l1[] = {GM_TO_L1, BURSTS("src_gap", "dst_gap")};
static const isa_parameter gm_to_l1_size[] = {GM_TO_L1, SIZE};
static const isa_parameter l1_to_gm[] = {ISA_OUT("dst", ISA_GM, ISA_VOID, 1), FROM_L1, BURSTS("src_gap", "dst_gap")};
static const isa_parameter l1_to_bt[] = {TO_BT, FROM_L1, ISA_LIMITED("conv_control", 16, 0, 1),
                                         BURSTS("source_gap", "dst_gap")};
static const isa_parameter l1_to_bt_size[] = {TO_BT, FROM_L1, SIZE};
static const isa_parameter l1_to_fb[] = {TO_FB, FROM_L1, BURSTS("src_gap_size", "dst_gap_size")};
static const isa_parameter l1_to_fb_size[] = {TO_FB, FROM_L1, SIZE};
static const isa_parameter l1_to_l0c[] = {ISA_OUT("dst", ISA_L0C, ISA_TARGET_TYPE, CUBE_SUM_ROW_BYTES),
                                          ISA_IN("src", ISA_L1, ISA_SOURCE_TYPE, ISA_BLOCK_BYTES),
                                          BURSTS("src_gap", "dst_gap")};

static const isa_parameter raw_gm_to_l1[] = {GM_TO_L1, CUBE_STREAM, BURST_FIELDS("src_gap", "dst_gap"),
                                             ISA_ENUM("pad_mode", "pad_t", 8), ISA_END};
static const isa_parameter raw_l1_to_gm[] = {ISA_OUT("dst", ISA_GM, ISA_VOID, 1), FROM_L1, CUBE_STREAM,
                                             BURSTS("src_gap", "dst_gap")};

static const isa_parameter image[] = {
    ISA_OUT("dst", ISA_L1, ISA_TARGET_TYPE, ISA_BLOCK_BYTES),
    ISA_LIMITED("hor_size", 16, 1, 4094),
    ISA_LIMITED("ver_size", 16, 1, 4094),
    ISA_LIMITED("hor_start_pos", 16, 0, 4095),
    ISA_LIMITED("ver_start_pos", 16, 0, 4095),
    ISA_LIMITED("src_hor_size", 16, 1, 4094),
    ISA_LIMITED("top_pad_size", 8, 0, 32),
    ISA_LIMITED("bot_pad_size", 8, 0, 32),
    ISA_LIMITED("left_pad_size", 16, 0, 32),
    ISA_LIMITED("right_pad_size", 16, 0, 32),
    ISA_END,
};

static const isa_type_pair image_types[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_INT8), ISA_TYPES_END};
static const isa_type_pair l0c_types[] = {
    ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_HALF),  {ISA_FLOAT, ISA_HALF}, {ISA_FLOAT, ISA_BFLOAT16},
    ISA_SAME(ISA_FLOAT),    ISA_SAME(ISA_INT32), ISA_SAME(ISA_UINT32),  ISA_TYPES_END,
};

static const burst_path l0c_path = {.unit_bytes = ISA_BLOCK_BYTES, .rate = "load_l0c"};
static const burst_path bias_path = {.unit_bytes = BIAS_UNIT_BYTES, .rate = "load_bias"};
static const burst_path scale_path = {.unit_bytes = CUBE_SCALE_TABLE_UNIT_BYTES, .rate = "load_scales"};

// The forms with a length in bursts have no `_sync` twin.
#define BURST_FORM(name_, mnemonic_, pipe_, parameters_, decode_, path_)                                               \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .pipe = (pipe_),                                                                                                  \
     .cores = ISA_AIC,                                                                                                 \
     .decode = (decode_),                                                                                              \
     .variant = (path_)}
#define GM_TO_L1_FORMS(name_, path_)                                                                                   \
    BURST_FORM(name_, "MOV_OUT_TO_L1", ISA_PIPE_MTE2, gm_to_l1, decode_bursts, path_),                                 \
        CUBE_FORM(name_, "MOV_OUT_TO_L1", ISA_PIPE_MTE2, gm_to_l1_size, NULL, decode_size, path_)

static const isa_form forms[] = {
    GM_TO_L1_FORMS("asc_copy_gm2l1", &gm_paths[0]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad1", &gm_paths[1]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad2", &gm_paths[2]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad3", &gm_paths[3]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad4", &gm_paths[4]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad5", &gm_paths[5]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad6", &gm_paths[6]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad7", &gm_paths[7]),
    GM_TO_L1_FORMS("asc_copy_gm2l1_pad8", &gm_paths[8]),
    CUBE_FORM("asc_copy_l12gm", "MOV_L1_TO_OUT", ISA_PIPE_MTE3, l1_to_gm, NULL, decode_bursts, &gm_paths[0]),
    BURST_FORM("asc_copy_l12bt", "MOV_L1_TO_BT", ISA_PIPE_MTE1, l1_to_bt, decode_bias, &bias_path),
    CUBE_FORM("asc_copy_l12bt", "MOV_L1_TO_BT", ISA_PIPE_MTE1, l1_to_bt_size, NULL, decode_size, &bias_path),
    BURST_FORM("asc_copy_l12fb", "MOV_L1_TO_FB", ISA_PIPE_FIX, l1_to_fb, decode_bursts, &scale_path),
    CUBE_FORM("asc_copy_l12fb", "MOV_L1_TO_FB", ISA_PIPE_FIX, l1_to_fb_size, NULL, decode_size, &scale_path),
    CUBE_FORMS("asc_copy_l12l0c", "copy_matrix_cbuf_to_cc", "MOV_L1_TO_L0C", ISA_PIPE_MTE1, l1_to_l0c, l0c_types,
               decode_l0c, &l0c_path),

    CUBE_FORM("asc_load_image_to_cbuf", "LOAD_IMAGE", ISA_PIPE_MTE2, image, image_types, decode_image, NULL),

    BURST_FORM("copy_gm_to_cbuf", "MOV_OUT_TO_L1", ISA_PIPE_MTE2, raw_gm_to_l1, decode_with_pad_mode, NULL),
    BURST_FORM("copy_cbuf_to_gm", "MOV_L1_TO_OUT", ISA_PIPE_MTE3, raw_l1_to_gm, decode_bursts, &gm_paths[0]),
    BURST_FORM("copy_cbuf_to_bt", "MOV_L1_TO_BT", ISA_PIPE_MTE1, l1_to_bt, decode_bias, &bias_path),
    BURST_FORM("copy_cbuf_to_fbuf", "MOV_L1_TO_FB", ISA_PIPE_FIX, l1_to_fb, decode_bursts, &scale_path),
};

const isa_family cube_burst_family = ISA_FAMILY(forms);
