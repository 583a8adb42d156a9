// The load of a 4:2 sparse matrix: its kept elements go to L0B, and their positions to a buffer beside it.
#include "isa/cube/load_sparse.h"

enum { INDICES = CUBE_SOURCE + 1, ELEMENTS_PER_INDEX_BYTE = 4 };

typedef struct {
    size_t first, count; // fractals
} sparse_load;

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const sparse_load *load = (const void *)instruction->detail;
    size_t size_bytes = load->count * ISA_FRACTAL_BYTES;
    isa_footprint_add_rows(boxes, CUBE_SOURCE, false, load->first * ISA_FRACTAL_BYTES, size_bytes, 1, 0);
    isa_footprint_add_rows(boxes, INDICES, false, load->first * CUBE_SPARSE_INDEX_BYTES,
                           load->count * CUBE_SPARSE_INDEX_BYTES, 1, 0);
    isa_footprint_add_rows(boxes, CUBE_TARGET, true, 0, size_bytes, 1, 0);
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    const sparse_load *load = (const void *)instruction->detail;
    const isa_operand *operands = instruction->operands;
    for (size_t fractal = 0; fractal < load->count; fractal++) {
        size_t offset_bytes = fractal * ISA_FRACTAL_BYTES;
        memcpy(operands[CUBE_TARGET].data + offset_bytes,
               operands[CUBE_SOURCE].data + (load->first + fractal) * ISA_FRACTAL_BYTES, ISA_FRACTAL_BYTES);
        memcpy(cube_sparse_index(context, operands[CUBE_TARGET].address + offset_bytes),
               operands[INDICES].data + (load->first + fractal) * CUBE_SPARSE_INDEX_BYTES, CUBE_SPARSE_INDEX_BYTES);
    }
}

// The index buffer has no tags of its own: an element whose position is undefined is undefined.
static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const sparse_load *load = (const void *)instruction->detail;
    for (size_t at = 0; at < load->count * ISA_FRACTAL_BYTES; at++) {
        size_t from = load->first * ISA_FRACTAL_BYTES + at;
        shadow->tags[CUBE_TARGET][at] =
            isa_larger_tag(shadow->tags[CUBE_SOURCE][from], shadow->tags[INDICES][from / ELEMENTS_PER_INDEX_BYTE]);
    }
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    sparse_load *load = (void *)instruction->detail;
    *load = (sparse_load){.first = call->arguments[3], .count = call->arguments[4]};
    instruction->behaviour = &behaviour;
    instruction->work.rate = cube_load_rate(ISA_L0B);
    instruction->work.steps = load->count;
    instruction->work.bytes = load->count * ISA_FRACTAL_BYTES;
    return true;
}

static const isa_parameter parameters[] = {
    ISA_OUT("dst", ISA_L0B, ISA_INT8, ISA_FRACTAL_BYTES),
    ISA_IN("src", ISA_L1, ISA_INT8, ISA_BLOCK_BYTES),
    ISA_IN("index", ISA_L1, ISA_INT8, ISA_BLOCK_BYTES),
    ISA_UINT("start_index", 16),
    ISA_UINT("repeat", 8),
    ISA_END,
};

// The intrinsic takes both addresses in L1 as one pointer.
static void unpack_sources(const uint64_t *passed, uint64_t *arguments)
{
    arguments[CUBE_SOURCE] = isa_bits(passed[1], 0, 32);
    arguments[INDICES] = isa_bits(passed[1], 32, 32);
    arguments[3] = passed[2];
    arguments[4] = passed[3];
}

static const isa_parameter packed[] = {ISA_OUT("dst", ISA_L0B, ISA_INT8, 0), ISA_ADDRESS("src"),
                                       ISA_UINT("start_index", 16), ISA_UINT("repeat", 8), ISA_END};
static const isa_unpacking sources = {parameters, unpack_sources};

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_l12l0b_sparse", "LOAD_2D_SPARSE", ISA_PIPE_MTE1, parameters, NULL, decode, NULL),
    CUBE_INTRINSIC("load_cbuf_to_cb_sp", "LOAD_2D_SPARSE", ISA_PIPE_MTE1, packed, NULL, .decode = decode,
                   .unpacking = &sources),
};

const isa_family cube_sparse_load_family = ISA_FAMILY(forms);
