// Gathers of elements and of blocks, by a list of offsets.
#include "isa/vector/formula.h"

enum { TARGET, TABLE, OFFSETS };
enum { OFFSET_BITS = 32, BLOCK_BITS = 8 * ISA_BLOCK_BYTES };

// An offset beyond any UB needs no place in the map of what is read, only a box to be out of bounds.
enum {
    MAPPED_BYTES = VECTOR_MAX_UB_BYTES,
    SMALLEST_ELEMENT_BYTES = 2,
    MAP_WORDS = MAPPED_BYTES / SMALLEST_ELEMENT_BYTES / 64
};
// The rest of the boxes are for the target and the offsets.
enum { MAX_TABLE_BOXES = ISA_MAX_BOXES - 2 * VECTOR_MAX_LANES };

typedef struct {
    const vector_walk *walk;
    const uint8_t *table; // values or tags
    uint8_t own_tag;
} lookup;

static size_t element_bytes_of(const vector_walk *walk)
{
    return walk->streams[0].element_bits / 8;
}

static bool is_live(const vector_walk *walk, size_t lane)
{
    return walk->mask >> (lane & (walk->lanes - 1)) & 1;
}

// The vendor's model drops the bits of an offset that misalign it.
static uint64_t aligned_offset(const uint8_t *offsets, size_t lane, size_t element_bytes)
{
    return vector_element(offsets, lane, OFFSET_BITS) & -(uint64_t)element_bytes;
}

static void gather_kernel(const void *argument, uint8_t *target, const uint8_t *offsets, const uint8_t *b, size_t lanes)
{
    (void)b;
    const lookup *from = argument;
    size_t element_bytes = element_bytes_of(from->walk);
    for (size_t i = 0; i < lanes; i++) {
        if (is_live(from->walk, i)) {
            vector_copy_piece(target + i * element_bytes, from->table + aligned_offset(offsets, i, element_bytes),
                              element_bytes);
        }
    }
}

static void gather_tag_kernel(const void *argument, uint8_t *target, const uint8_t *offsets, const uint8_t *offset_tags,
                              size_t lanes)
{
    const lookup *from = argument;
    size_t element_bytes = element_bytes_of(from->walk);
    gather_kernel(argument, target, offsets, NULL, lanes);
    for (size_t i = 0; i < lanes; i++) {
        bool misaligned = vector_element(offsets, i, OFFSET_BITS) != aligned_offset(offsets, i, element_bytes);
        uint8_t tag = isa_largest_tag(0, offset_tags + i * sizeof(uint32_t), sizeof(uint32_t));
        if (tag || misaligned) {
            memset(target + i * element_bytes, tag ? tag : from->own_tag, element_bytes);
        }
    }
}

static void execute_gather(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    const isa_operand *operands = instruction->operands;
    lookup from = {.walk = DETAIL(vector_walk, instruction), .table = operands[TABLE].data};
    vector_map(from.walk, (uint8_t *[]){operands[TARGET].data, operands[OFFSETS].data}, false, gather_kernel, &from);
}

static void propagate_gather(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    vector_walk walk = *DETAIL(vector_walk, instruction);
    walk.streams[walk.stream_count++] = walk.streams[1];
    lookup from = {.walk = &walk, .table = shadow->tags[TABLE], .own_tag = shadow->own_tag};
    vector_map(&walk, (uint8_t *[]){shadow->tags[TARGET], instruction->operands[OFFSETS].data, shadow->tags[OFFSETS]},
               false, gather_tag_kernel, &from);
}

// A set of the elements of UB, or of a table there.
typedef struct {
    uint64_t words[MAP_WORDS];
    size_t end; // one past the last element
} element_map;

static void mark(element_map *map, size_t element)
{
    map->words[element / 64] |= UINT64_C(1) << element % 64;
    if (element >= map->end) {
        map->end = element + 1;
    }
}

static size_t next_with(const element_map *map, size_t from, bool read)
{
    for (; from < map->end; from = (from | 63) + 1) {
        uint64_t word = (read ? map->words[from / 64] : ~map->words[from / 64]) >> from % 64;
        if (word) {
            return from + __builtin_ctzll(word);
        }
    }
    return map->end;
}

// Adds the runs of the map, bridging gaps of up to `bridged` elements. False if that takes too many boxes.
static bool add_table_boxes(isa_footprint *footprint, const element_map *map, size_t element_bytes, size_t bridged)
{
    int limit = footprint->box_count + MAX_TABLE_BOXES;
    vector_boxes boxes = {.footprint = footprint, .pattern = {.count = {1, 1, 1}, .operand = TABLE}};
    for (size_t next = next_with(map, 0, true); next < map->end;) {
        size_t start = next;
        size_t end;
        do {
            end = next_with(map, next, false);
            next = next_with(map, end, true);
        } while (next < map->end && next - end <= bridged);
        vector_boxes_add(&boxes, start * element_bytes, (end - start) * element_bytes);
        if (footprint->box_count >= limit) {
            return false;
        }
    }
    vector_boxes_finish(&boxes);
    return true;
}

static void gather_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const vector_walk *walk = DETAIL(vector_walk, instruction);
    size_t element_bytes = element_bytes_of(walk);
    uint64_t lanes = vector_total_lanes(walk);
    uint64_t farthest = 0;
    element_map map = {0};
    for (uint64_t i = 0; i < lanes; i++) {
        if (!is_live(walk, i)) {
            continue;
        }
        uint64_t offset = aligned_offset(instruction->operands[OFFSETS].data, i, element_bytes);
        farthest = offset > farthest ? offset : farthest;
        if (offset < MAPPED_BYTES) {
            mark(&map, offset / element_bytes);
        }
    }
    vector_footprint(instruction, footprint);
    if (farthest >= MAPPED_BYTES) {
        isa_footprint_add_rows(footprint, TABLE, false, farthest, element_bytes, 1, 0);
    }
    // Offsets too scattered for the boxes at hand also count as reading the shortest gaps between them.
    int fixed_boxes = footprint->box_count;
    for (size_t bridged = 0; !add_table_boxes(footprint, &map, element_bytes, bridged); bridged = 2 * bridged + 1) {
        footprint->box_count = fixed_boxes;
    }
}

static void mark_elements(element_map *map, const isa_box *box, uint64_t address)
{
    for (uint64_t run = 0; run < (uint64_t)box->count[0] * box->count[1]; run++) {
        uint64_t start = address + box->offset_bytes + run % box->count[0] * box->stride_bytes[0] +
                         run / box->count[0] * box->stride_bytes[1];
        for (uint64_t at = start; at < start + box->run_bytes; at += SMALLEST_ELEMENT_BYTES) {
            mark(map, at / SMALLEST_ELEMENT_BYTES);
        }
    }
}

static isa_fault judge_offsets(const isa_instruction *instruction, const isa_footprint *footprint)
{
    const isa_operand *operands = instruction->operands;
    if (!vector_share_array(&operands[TARGET], &operands[TABLE])) {
        return (isa_fault){0};
    }
    element_map written = {0};
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        if (box->write) {
            mark_elements(&written, box, operands[TARGET].address);
        }
    }
    const vector_walk *walk = DETAIL(vector_walk, instruction);
    for (uint64_t i = 0; i < vector_total_lanes(walk); i++) {
        if (!is_live(walk, i)) {
            continue;
        }
        uint64_t address = operands[TABLE].address + aligned_offset(operands[OFFSETS].data, i, element_bytes_of(walk));
        uint64_t element = address / SMALLEST_ELEMENT_BYTES;
        if (written.words[element / 64] >> element % 64 & 1) {
            return (isa_fault){
                ISA_BAD_OVERLAP,
                "dst overlaps the part of src that the offsets pick, and this call cannot work in place"};
        }
    }
    return (isa_fault){0};
}

static const isa_behaviour gather_behaviour = {.footprint = gather_footprint,
                                               .index_footprint = vector_footprint,
                                               .execute = execute_gather,
                                               .propagate = propagate_gather,
                                               .judge_values = judge_offsets};

static bool finish_gather(isa_instruction *instruction, isa_call *call, vector_walk *walk, const char *rate)
{
    vector_add_packed(walk, OFFSETS, OFFSET_BITS);
    vector_count_work(walk, instruction, rate, 0);
    instruction->behaviour = &gather_behaviour;
    instruction->needs_values = true;
    instruction->makes_undefined = true; // by a misaligned offset
    // Only a shared first byte is refused here. What the offsets pick is judged with the values.
    uint64_t target_bytes = instruction->work.bytes > 0 ? 1 : 0;
    return vector_check_apart(instruction, call, target_bytes, TABLE, 1) &&
           vector_check_overlap(walk, instruction, call, 1, VECTOR_SAME_REPEAT);
}

static bool decode_gather(isa_instruction *instruction, isa_call *call)
{
    enum { TARGET_REPEAT_STRIDE = 3, COUNT = 3, REPEAT };
    vector_walk *walk = DETAIL(vector_walk, instruction);
    unsigned bits = isa_type_bits(call->source_type);
    if (instruction->operands[TABLE].address % (bits / 8) != 0) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT, "the base address of src is inside an element of %u bytes",
                          bits / 8);
    }
    bool is_count = vector_is_count_form(instruction, COUNT);
    vector_walk_masked(walk, instruction, call, 8 * VECTOR_REPEAT_BYTES / bits, is_count ? COUNT : REPEAT, is_count);
    vector_add_blocks(walk, instruction, call, TARGET, bits, 1,
                      is_count ? ISA_BLOCKS_PER_REPEAT : call->arguments[TARGET_REPEAT_STRIDE]);
    return finish_gather(instruction, call, walk, bits == 16 ? "vector_gather_b16" : "vector_gather_b32");
}

static bool decode_block_gather(isa_instruction *instruction, isa_call *call)
{
    enum { REPEAT_STRIDE = 3, BLOCK_STRIDE, REPEAT };
    const uint64_t *arguments = call->arguments;
    vector_walk *walk = DETAIL(vector_walk, instruction);
    vector_walk_unmasked(walk, ISA_BLOCKS_PER_REPEAT, arguments[REPEAT]);
    // For this call alone, the vendor says that a block stride of 0 means 1.
    vector_add_blocks(walk, instruction, call, TARGET, BLOCK_BITS,
                      arguments[BLOCK_STRIDE] ? arguments[BLOCK_STRIDE] : 1, arguments[REPEAT_STRIDE]);
    return finish_gather(instruction, call, walk, "vector_gather_block");
}

// The intrinsics take the offsets first, and the table's address as an integer.
static void swap_sources(const uint64_t *passed, uint64_t *arguments)
{
    arguments[TABLE] = passed[2];
    arguments[OFFSETS] = passed[1];
}

static void unpack_gather(const uint64_t *passed, uint64_t *arguments)
{
    arguments[TABLE] = isa_bits(passed[2], 0, 32);
    arguments[OFFSETS] = passed[1];
    arguments[3] = isa_bits(passed[2], 32, 8);
    arguments[4] = isa_bits(passed[2], 56, 8);
}

#define GATHER_OPERANDS UB_TARGET("dst"), UB_SOURCE("src"), ISA_IN("src_offset", ISA_UB, ISA_UINT32, ISA_BLOCK_BYTES)

static const isa_parameter gather_by_count[] = {GATHER_OPERANDS, COUNT_FIELD, ISA_END};
static const isa_parameter gather_by_repeat[] = {GATHER_OPERANDS, ISA_UINT("dst_repeat_stride", 16), REPEAT_FIELD,
                                                 ISA_END};
static const isa_parameter block_gather[] = {GATHER_OPERANDS, ISA_UINT("dst_repeat_stride", 16),
                                             ISA_UINT("dst_block_stride", 8), REPEAT_FIELD, ISA_END};

#define OFFSETS_FIRST UB_TARGET("dst"), ISA_IN("src_offset", ISA_UB, ISA_UINT32, ISA_BLOCK_BYTES), ISA_UINT("src", 64)

static const isa_parameter raw_gather[] = {OFFSETS_FIRST, ISA_UINT("dst_repeat_stride", 16), REPEAT_FIELD, ISA_END};
static const isa_parameter packed_gather[] = {OFFSETS_FIRST, ISA_END};
static const isa_parameter raw_block_gather[] = {OFFSETS_FIRST, ISA_UINT("dst_repeat_stride", 16),
                                                 ISA_UINT("dst_block_stride", 8), REPEAT_FIELD, ISA_END};
// An intrinsic's table may start at any element.
static const isa_parameter gather_from_element[] = {UB_TARGET("dst"),
                                                    ISA_IN("src", ISA_UB, ISA_SOURCE_TYPE, 0),
                                                    ISA_IN("src_offset", ISA_UB, ISA_UINT32, ISA_BLOCK_BYTES),
                                                    ISA_UINT("dst_repeat_stride", 16),
                                                    REPEAT_FIELD,
                                                    ISA_END};
static const isa_unpacking swapped_gather = {gather_from_element, swap_sources};
static const isa_unpacking gather_word = {gather_from_element, unpack_gather};
static const isa_unpacking swapped_block_gather = {block_gather, swap_sources};

static const isa_form forms[] = {
    VECTOR_ROWS("asc_gather", "VGATHER", gather, vector_storable_types, decode_gather, NULL),
    VECTOR_ROW("asc_gather_datablock", "VGATHERB", block_gather, vector_unsigned_types, true, decode_block_gather,
               NULL),
    VECTOR_INTRINSIC("vgather", "VGATHER", raw_gather, vector_storable_types, .decode = decode_gather,
                     .unpacking = &swapped_gather),
    VECTOR_INTRINSIC("vgather", "VGATHER", packed_gather, vector_storable_types, .decode = decode_gather,
                     .unpacking = &gather_word),
    VECTOR_INTRINSIC("vgatherb", "VGATHERB", raw_block_gather, vector_unsigned_types, .decode = decode_block_gather,
                     .unpacking = &swapped_block_gather),
};

const isa_family vector_gather_family = ISA_FAMILY(forms);
