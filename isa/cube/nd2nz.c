// The copy from GM to L1 that cuts row-major matrices into columns one block wide.
#include "isa/cube/cube.h"

typedef struct {
    uint32_t matrices, rows, row_bytes;
    uint32_t source_matrix_bytes, source_row_bytes;
    uint32_t target_matrix_bytes, target_row_bytes, target_column_bytes;
} nd2nz;

// Rows go in bands, and two columns at a time, so that the host reads and writes whole lines of its cache.
enum { BAND_ROWS = 64, PAIR_BYTES = 2 * ISA_BLOCK_BYTES, PREFETCH_BYTES = 2 * ISA_HOST_LINE_BYTES };

static cube_grid target_matrix(const nd2nz *copy)
{
    return (cube_grid){ISA_BLOCK_BYTES, copy->rows, copy->target_row_bytes,
                       cube_ceil_div(copy->row_bytes, ISA_BLOCK_BYTES), copy->target_column_bytes};
}

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const nd2nz *copy = (const void *)instruction->detail;
    isa_footprint_add(boxes, (isa_box){.operand = CUBE_SOURCE,
                                       .run_bytes = copy->row_bytes,
                                       .count = {copy->rows, copy->matrices, 1},
                                       .stride_bytes = {copy->source_row_bytes, copy->source_matrix_bytes}});
    cube_add_target_matrices(boxes, target_matrix(copy), copy->matrices, copy->target_matrix_bytes);
}

static void move_two_columns(nd2nz copy, uint8_t *target, const uint8_t *source, size_t rows)
{
    for (size_t row = 0; row < rows; row++, source += copy.source_row_bytes, target += copy.target_row_bytes) {
        uint8_t left[ISA_BLOCK_BYTES];
        uint8_t right[ISA_BLOCK_BYTES];
        memcpy(left, source, sizeof left);
        memcpy(right, source + sizeof left, sizeof right);
        // Rows are often a page or more apart, which the host's own prefetcher does not follow.
        __builtin_prefetch(source + PREFETCH_BYTES, 0, 2);
        memcpy(target, left, sizeof left);
        memcpy(target + copy.target_column_bytes, right, sizeof right);
    }
}

// The zeros that end a row are also the tag of a defined byte, so this moves tags too.
static void move_column(nd2nz copy, uint8_t *target, const uint8_t *source, size_t rows, size_t width_bytes)
{
    for (size_t row = 0; row < rows; row++, source += copy.source_row_bytes, target += copy.target_row_bytes) {
        if (width_bytes >= ISA_BLOCK_BYTES) {
            memcpy(target, source, ISA_BLOCK_BYTES);
        } else {
            memset(target, 0, ISA_BLOCK_BYTES);
            memcpy(target, source, width_bytes);
        }
    }
}

static void move_band(nd2nz copy, uint8_t *target, const uint8_t *source, size_t rows)
{
    size_t at = 0;
    for (; at + PAIR_BYTES <= copy.row_bytes; at += PAIR_BYTES) {
        move_two_columns(copy, target + at / ISA_BLOCK_BYTES * copy.target_column_bytes, source + at, rows);
    }
    for (; at < copy.row_bytes; at += ISA_BLOCK_BYTES) {
        move_column(copy, target + at / ISA_BLOCK_BYTES * copy.target_column_bytes, source + at, rows,
                    copy.row_bytes - at);
    }
}

static void move(nd2nz copy, uint8_t *target, const uint8_t *source)
{
    for (size_t matrix = 0; matrix < copy.matrices && copy.row_bytes > 0; matrix++) {
        for (size_t row = 0; row < copy.rows; row += BAND_ROWS) {
            move_band(copy, target + matrix * copy.target_matrix_bytes + row * copy.target_row_bytes,
                      source + matrix * copy.source_matrix_bytes + row * copy.source_row_bytes,
                      cube_min(BAND_ROWS, copy.rows - row));
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    const nd2nz *copy = (const void *)instruction->detail;
    move(*copy, instruction->operands[CUBE_TARGET].data, instruction->operands[CUBE_SOURCE].data);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const nd2nz *copy = (const void *)instruction->detail;
    move(*copy, shadow->tags[CUBE_TARGET], shadow->tags[CUBE_SOURCE]);
}

// Two blocks of one matrix meet if some count of row steps equals some count of column steps.
static bool blocks_collide(uint32_t rows, uint32_t row_step, uint32_t columns, uint32_t column_step)
{
    uint32_t common = row_step;
    for (uint32_t rest = column_step; rest > 0 && common > 1;) {
        uint32_t next = common % rest;
        common = rest;
        rest = next;
    }
    return column_step < rows * common && row_step < columns * common;
}

// The pages start these strides at 1, but a stride is never used where there is one row or one column, and the vendor's
// own libraries then pass 0.
static bool check_stride(isa_call *call, const char *name, uint32_t stride_bytes, uint32_t steps, const char *between)
{
    return stride_bytes > 0 || steps <= 1 ||
           isa_refuse(call, ISA_BAD_RANGE, "%s is 0, but with %u %s it is at least 1", name, steps, between);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    enum { MATRICES = 2, ROWS, COLUMNS, SOURCE_MATRIX, SOURCE_ROW, TARGET_COLUMN, TARGET_ROW, TARGET_MATRIX };
    const uint64_t *arguments = call->arguments;
    uint32_t element_bytes = isa_type_bits(call->source_type) / 8;
    nd2nz *copy = (void *)instruction->detail;
    *copy = (nd2nz){.matrices = arguments[MATRICES],
                    .rows = arguments[ROWS],
                    .row_bytes = arguments[COLUMNS] * element_bytes,
                    .source_matrix_bytes = arguments[SOURCE_MATRIX] * element_bytes,
                    .source_row_bytes = arguments[SOURCE_ROW] * element_bytes,
                    .target_matrix_bytes = arguments[TARGET_MATRIX] * element_bytes,
                    .target_row_bytes = arguments[TARGET_ROW] * ISA_BLOCK_BYTES,
                    .target_column_bytes = arguments[TARGET_COLUMN] * ISA_BLOCK_BYTES};
    uint32_t columns = cube_ceil_div(copy->row_bytes, ISA_BLOCK_BYTES);
    if (!check_stride(call, "src_d_value", copy->source_row_bytes, copy->rows, "rows") ||
        !check_stride(call, "dst_nz_n_stride", copy->target_row_bytes, copy->rows, "rows") ||
        !check_stride(call, "dst_nz_c0_stride", copy->target_column_bytes, columns, "blocks in a row")) {
        return false;
    }
    if (copy->matrices > 0 && copy->rows > 1 && columns > 1 &&
        blocks_collide(copy->rows, arguments[TARGET_ROW], columns, arguments[TARGET_COLUMN])) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "%u rows of %u blocks overwrite each other with a dst_nz_c0_stride of %u and a "
                          "dst_nz_n_stride of %u; the first is usually the rows rounded up to 16, the second 1",
                          copy->rows, columns, (unsigned)arguments[TARGET_COLUMN], (unsigned)arguments[TARGET_ROW]);
    }
    if (cube_matrices_overlap(target_matrix(copy), copy->matrices, copy->target_matrix_bytes)) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "the %u matrices overwrite each other with a dst_nz_matrix_stride of %u elements",
                          copy->matrices, (unsigned)arguments[TARGET_MATRIX]);
    }
    instruction->behaviour = &behaviour;
    instruction->work.bytes = (uint64_t)copy->matrices * copy->rows * copy->row_bytes;
    instruction->work.nd_row_bytes = copy->row_bytes;
    return true;
}

#define POINTERS(type_) ISA_OUT("dst", ISA_L1, type_, ISA_BLOCK_BYTES), ISA_IN("src", ISA_GM, type_, 1)
#define FIELDS                                                                                                         \
    ISA_LIMITED("nd_num", 16, 0, 4095), ISA_LIMITED("n_value", 16, 0, 16384), ISA_UINT("d_value", 16),                 \
        ISA_UINT("src_nd_matrix_stride", 16), ISA_UINT("src_d_value", 16),                                             \
        ISA_LIMITED("dst_nz_c0_stride", 16, 0, 16384), ISA_LIMITED("dst_nz_n_stride", 16, 0, 16384),                   \
        ISA_UINT("dst_nz_matrix_stride", 16)

static const isa_parameter parameters[] = {POINTERS(ISA_SOURCE_TYPE), FIELDS, ISA_END};
static const isa_parameter raw[] = {POINTERS(ISA_VOID), CUBE_STREAM, FIELDS, ISA_END};

static const isa_type_pair types[] = {
    ISA_SAME(ISA_INT8),  ISA_SAME(ISA_UINT8), ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_HALF), ISA_SAME(ISA_INT16),
    ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT32), ISA_SAME(ISA_UINT32),   ISA_TYPES_END,
};

#define INTRINSIC(suffix_, type_)                                                                                      \
    CUBE_INTRINSIC("copy_gm_to_cbuf_multi_nd2nz_" suffix_, "MOV_OUT_TO_L1_MULTI_ND2NZ", ISA_PIPE_MTE2, raw,            \
                   ISA_ONLY(type_, type_), .decode = decode)

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_gm2l1_nd2nz", "MOV_OUT_TO_L1_MULTI_ND2NZ", ISA_PIPE_MTE2, parameters, types, decode, NULL),
    INTRINSIC("b8", ISA_UINT8),
    INTRINSIC("b16", ISA_UINT16),
    INTRINSIC("b32s", ISA_UINT32),
};

const isa_family cube_nd2nz_family = ISA_FAMILY(forms);
