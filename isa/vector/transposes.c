// Transposing 16 blocks at a time: adjacent ones, or those that the address registers name.
#include "isa/vector/formula.h"

#include <inttypes.h>

enum { ROWS = 16, HALF_BLOCK_BYTES = ISA_BLOCK_BYTES / 2, STEPS_PER_REPEAT = ROWS / ISA_BLOCKS_PER_REPEAT };
enum { TARGET, SOURCE, SIDES };
enum { MAX_BLOCK = (1 << 13) - 1 };

// A block, counted from the address of an operand.
typedef struct {
    uint16_t operand : 3, block : 13;
} block_place;

typedef struct {
    block_place places[ROWS];
    uint16_t repeat_stride; // in blocks
    uint8_t offset_bytes;   // 8-bit elements use half of each block
} side;

typedef struct {
    side sides[SIDES];
    uint8_t first_repeat, repeats;
    uint8_t element_bytes;
} transpose_detail;

FITS_DETAIL(transpose_detail);

static size_t row_bytes(const transpose_detail *detail)
{
    return detail->element_bytes == 1 ? HALF_BLOCK_BYTES : ISA_BLOCK_BYTES;
}

static uint64_t row_offset_bytes(const side *rows, int row, uint64_t repeat)
{
    return (rows->places[row].block + repeat * rows->repeat_stride) * ISA_BLOCK_BYTES + rows->offset_bytes;
}

static void transpose_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const transpose_detail *detail = DETAIL(transpose_detail, instruction);
    for (int s = SOURCE; s >= TARGET && detail->repeats > 0; s--) {
        const side *rows = &detail->sides[s];
        vector_boxes boxes = {.footprint = footprint,
                              .pattern = {.stride_bytes = {0, rows->repeat_stride * ISA_BLOCK_BYTES},
                                          .count = {1, detail->repeats, 1},
                                          .write = s == TARGET}};
        for (int row = 0; row < ROWS; row++) {
            if (rows->places[row].operand != boxes.pattern.operand) {
                vector_boxes_finish(&boxes);
                boxes.pattern.operand = rows->places[row].operand;
            }
            vector_boxes_add(&boxes, row_offset_bytes(rows, row, detail->first_repeat), row_bytes(detail));
        }
        vector_boxes_finish(&boxes);
    }
}

static void transpose(const transpose_detail *detail, uint8_t *const *data)
{
    const side *target = &detail->sides[TARGET];
    const side *source = &detail->sides[SOURCE];
    unsigned bits = 8 * detail->element_bytes;
    size_t columns = row_bytes(detail) / detail->element_bytes;
    for (unsigned repeat = detail->first_repeat; repeat < detail->first_repeat + detail->repeats; repeat++) {
        uint8_t turned[ROWS * ISA_BLOCK_BYTES];
        for (int row = 0; row < ROWS; row++) {
            const uint8_t *from = data[source->places[row].operand] + row_offset_bytes(source, row, repeat);
            for (size_t column = 0; column < columns; column++) {
                vector_set_element(turned, column * ROWS + row, bits, vector_element(from, column, bits));
            }
        }
        for (int row = 0; row < ROWS; row++) {
            memcpy(data[target->places[row].operand] + row_offset_bytes(target, row, repeat),
                   turned + row * row_bytes(detail), row_bytes(detail));
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    uint8_t *data[ISA_MAX_OPERANDS];
    transpose(DETAIL(transpose_detail, instruction), vector_operand_data(instruction, data));
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    transpose(DETAIL(transpose_detail, instruction), shadow->tags);
}

static const isa_behaviour behaviour = {.footprint = transpose_footprint, .execute = execute, .propagate = propagate};

static void finish(isa_instruction *instruction, const transpose_detail *detail)
{
    instruction->behaviour = &behaviour;
    instruction->work = (isa_work){.rate = "vector_transpose",
                                   .steps = detail->repeats * STEPS_PER_REPEAT,
                                   .bytes = detail->repeats * ROWS * row_bytes(detail)};
}

static bool decode_square(isa_instruction *instruction, isa_call *call)
{
    transpose_detail *detail = DETAIL(transpose_detail, instruction);
    *detail = (transpose_detail){.repeats = 1, .element_bytes = 2};
    for (int row = 0; row < ROWS; row++) {
        detail->sides[TARGET].places[row] = (block_place){TARGET, row};
        detail->sides[SOURCE].places[row] = (block_place){SOURCE, row};
    }
    finish(instruction, detail);
    return instruction->operands[TARGET].address == instruction->operands[SOURCE].address ||
           vector_check_apart(instruction, call, instruction->work.bytes, SOURCE, instruction->work.bytes);
}

// Rows in one array share an operand, which starts at the lowest of them. -1 if there is no room for another.
static int operand_for(isa_instruction *instruction, const isa_operand *row)
{
    for (int i = 0; i < instruction->operand_count; i++) {
        isa_operand *operand = &instruction->operands[i];
        if (operand->region == row->region && operand->writes == row->writes) {
            *operand = row->address < operand->address ? *row : *operand;
            return i;
        }
    }
    if (instruction->operand_count == ISA_MAX_OPERANDS) {
        return -1;
    }
    instruction->operands[instruction->operand_count] = *row;
    return instruction->operand_count++;
}

// The rows of one side are in register `first` and the next.
static bool place_rows(isa_instruction *instruction, isa_call *call, int s, unsigned first)
{
    static const char *const names[] = {"an address in the dst registers", "an address in the src registers"};
    side *rows = &DETAIL(transpose_detail, instruction)->sides[s];
    uint64_t addresses[ROWS];
    for (int row = 0; row < ROWS; row++) {
        unsigned number = first + row / VECTOR_VA_ADDRESSES;
        if (!(call->registers->vector.va_set >> number & 1)) {
            return isa_refuse(call, ISA_BAD_RANGE, "VA%u holds no addresses; call asc_set_va_reg first", number);
        }
        isa_operand resolved = {.reads = s == SOURCE, .writes = s == TARGET};
        if (!vector_resolve(call, names[s], call->registers->vector.va[number][row % VECTOR_VA_ADDRESSES],
                            ISA_BLOCK_BYTES, &resolved)) {
            return false;
        }
        int operand = operand_for(instruction, &resolved);
        if (operand < 0) {
            return isa_refuse(call, ISA_UNSUPPORTED, "the simulator follows addresses into at most %d arrays at once",
                              ISA_MAX_OPERANDS);
        }
        rows->places[row].operand = operand;
        addresses[row] = resolved.address;
    }
    for (int row = 0; row < ROWS; row++) {
        uint64_t block = (addresses[row] - instruction->operands[rows->places[row].operand].address) / ISA_BLOCK_BYTES;
        if (block > MAX_BLOCK) {
            return isa_refuse(call, ISA_BAD_RANGE, "%s is at UB byte %" PRIu64 ", past its end", names[s],
                              addresses[row]);
        }
        rows->places[row].block = block;
    }
    return true;
}

static uint64_t row_address(const isa_instruction *instruction, bool of_target, uint64_t repeat, uint64_t row)
{
    const transpose_detail *detail = DETAIL(transpose_detail, instruction);
    const side *rows = &detail->sides[of_target ? TARGET : SOURCE];
    return instruction->operands[rows->places[row].operand].address +
           row_offset_bytes(rows, (int)row, detail->first_repeat + repeat);
}

static bool reads_a_written_array(const isa_instruction *instruction)
{
    const isa_operand *end = instruction->operands + instruction->operand_count;
    for (const isa_operand *target = instruction->operands; target < end; target++) {
        for (const isa_operand *source = instruction->operands; source < end; source++) {
            if (target->writes && source->reads && vector_share_array(target, source)) {
                return true;
            }
        }
    }
    return false;
}

static bool decode_scattered(isa_instruction *instruction, isa_call *call)
{
    enum { REPEAT = SIDES, STRIDES, HIGH_HALVES = STRIDES + SIDES };
    const uint64_t *arguments = call->arguments;
    transpose_detail *detail = DETAIL(transpose_detail, instruction);
    // A lone repeat starts one stride in, as if it were the second.
    *detail = (transpose_detail){.first_repeat = arguments[REPEAT] == 1,
                                 .repeats = arguments[REPEAT],
                                 .element_bytes = *(const uint8_t *)instruction->form->variant};
    for (int s = 0; s < SIDES; s++) {
        detail->sides[s].repeat_stride = arguments[STRIDES + s];
        detail->sides[s].offset_bytes = detail->element_bytes == 1 && arguments[HIGH_HALVES + s] ? HALF_BLOCK_BYTES : 0;
        if (!place_rows(instruction, call, s, arguments[s])) {
            return false;
        }
    }
    finish(instruction, detail);
    return !reads_a_written_array(instruction) ||
           vector_check_blocks(instruction, call, detail->repeats, ROWS, row_address);
}

static bool set_addresses(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    isa_vector_registers *registers = &call->registers->vector;
    memcpy(registers->va[call->arguments[0]], vector_host_pointer(call->arguments[1]), sizeof registers->va[0]);
    registers->va_set |= 1U << call->arguments[0];
    return true;
}

static void load_addresses(const isa_instruction *instruction, isa_call *call, uint8_t *bytes)
{
    isa_vector_registers *registers = &call->registers->vector;
    memcpy(registers->va[call->arguments[0]], bytes, instruction->work.bytes);
    registers->va_set |= 1U << call->arguments[0];
}

// It takes the first or the second half of a list of 16 addresses in UB.
static bool decode_address_load(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour loading = {.access = load_addresses};
    instruction->kind = ISA_SCALAR_LOAD;
    instruction->behaviour = &loading;
    instruction->work.bytes = sizeof call->registers->vector.va[0];
    instruction->operands[0].address += call->arguments[2] * instruction->work.bytes;
    return true;
}

#define ADDRESS_REGISTER(name_, last_) ISA_ENUM(name_, "ub_addr8_t", last_)
#define SCATTERED_FIELDS                                                                                               \
    ADDRESS_REGISTER("dst", VECTOR_VA_REGISTERS - 2), ADDRESS_REGISTER("src", VECTOR_VA_REGISTERS - 2), REPEAT_FIELD,  \
        ISA_UINT("dst_stride", 16), ISA_UINT("src_stride", 16)

static const isa_parameter square[] = {UB_TARGET("dst"), UB_SOURCE("src"), ISA_END};
static const isa_parameter scattered[] = {SCATTERED_FIELDS, ISA_END};
static const isa_parameter scattered_bytes[] = {SCATTERED_FIELDS, ISA_BOOL("dst_high_half"), ISA_BOOL("src_high_half"),
                                                ISA_END};
static const isa_parameter address_list[] = {ADDRESS_REGISTER("addr", VECTOR_VA_REGISTERS - 1),
                                             ISA_ADDRESS("src_array"), ISA_END};

static const isa_parameter address_load[] = {ADDRESS_REGISTER("dst", VECTOR_VA_REGISTERS - 1),
                                             ISA_IN("src", ISA_UB, ISA_UINT64, ISA_BLOCK_BYTES),
                                             ISA_ENUM("part", "vpart_t", 1), ISA_END};

static const isa_form forms[] = {
    VECTOR_PAIR("asc_transpose", "vtranspose", "VTRANSPOSE", square, vector_16_bit_types, decode_square, NULL),
    VECTOR_PAIR("asc_transto5hd_b8", "scatter_vnchwconv_b8", "VNCHWCONV", scattered_bytes, NULL, decode_scattered,
                &(const uint8_t){1}),
    VECTOR_PAIR("asc_transto5hd_b16", "scatter_vnchwconv_b16", "VNCHWCONV", scattered, NULL, decode_scattered,
                &(const uint8_t){2}),
    VECTOR_PAIR("asc_transto5hd_b32", "scatter_vnchwconv_b32", "VNCHWCONV", scattered, NULL, decode_scattered,
                &(const uint8_t){4}),
    VECTOR_SETTER("asc_set_va_reg", "SET_VA_REG", address_list, NULL, set_addresses),
    VECTOR_SETTER("set_va_reg_sb", "SET_VA_REG", address_list, NULL, set_addresses),
    VECTOR_SETTER("vld_va_reg", "VLD_VA_REG", address_load, NULL, decode_address_load),
};

const isa_family vector_transpose_family = ISA_FAMILY(forms);
