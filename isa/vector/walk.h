// How the vector unit walks its operands: repeats of lanes, under a mask, in strided blocks. A family describes its
// operands once, as streams, and gets its footprint, its overlap rules and its loops from here.
#pragma once

#include "isa/vector/rows.h"

#include <string.h>

// Bit i is lane i.
typedef unsigned __int128 vector_mask __attribute__((aligned(8)));

enum { VECTOR_REPEAT_BYTES = ISA_BLOCK_BYTES * ISA_BLOCKS_PER_REPEAT, VECTOR_MAX_STREAMS = 3, VECTOR_NO_OPERAND = 255 };

enum { VECTOR_MAX_UB_BYTES = 256 << 10 }; // more than any UB of this architecture

// Where the elements of one operand lie.
typedef struct {
    uint32_t repeat_stride_bytes;
    uint16_t block_stride;      // in blocks
    uint16_t element_bits;      //
    uint8_t elements_per_block; // 0 if the elements of a repeat are adjacent
    uint8_t offset_bytes;       // of the first element in its block
    uint8_t lanes_per_element;  // above 1 for the results of a reduction; 0 means 1
    uint8_t operand;            // or VECTOR_NO_OPERAND for a register
} vector_stream;

// It opens the detail of each instruction that uses `vector_footprint`. Stream 0 is the target.
typedef struct {
    vector_mask mask;
    uint32_t repeats;   // under `mask`
    uint8_t lanes;      // in a repeat
    uint8_t tail_lanes; // in one more repeat, in counter mode
    uint8_t stream_count;
    bool target_overlaps; // so each repeat must read all before it writes
    vector_stream streams[VECTOR_MAX_STREAMS];
} vector_walk;

// Repeats that share a mask. A walk has two: its whole repeats and its tail. Either may be empty.
typedef struct {
    vector_mask mask;
    uint32_t first, repeats;
} vector_span;

enum { VECTOR_SPANS = 2 };

static inline vector_mask vector_first_lanes(unsigned lanes)
{
    return lanes >= VECTOR_MAX_LANES ? ~(vector_mask)0 : ((vector_mask)1 << lanes) - 1;
}

static inline vector_span vector_span_at(const vector_walk *walk, int number)
{
    if (number == 0) {
        return (vector_span){.mask = walk->mask, .repeats = walk->mask ? walk->repeats : 0};
    }
    return (vector_span){
        .mask = vector_first_lanes(walk->tail_lanes), .first = walk->repeats, .repeats = walk->tail_lanes ? 1 : 0};
}

static inline uint64_t vector_repeats_with_tail(const vector_walk *walk)
{
    return (uint64_t)walk->repeats + (walk->tail_lanes ? 1 : 0);
}

// Masked lanes count too.
static inline uint64_t vector_total_lanes(const vector_walk *walk)
{
    return (uint64_t)walk->repeats * walk->lanes + walk->tail_lanes;
}

// Decoding.

// Whether the parameter at `field` is the count of a count form, and not the `repeat` of a repeat form.
static inline bool vector_is_count_form(const isa_instruction *instruction, int field)
{
    return isa_decoded_parameters(instruction->form)[field + 1].kind == ISA_PARAMETER_END;
}

// Does to the mask registers what a count form does.
void vector_leave_count(isa_instruction *instruction, isa_call *call, uint64_t count);
// Each starts a walk that has no streams yet.
void vector_walk_unmasked(vector_walk *walk, unsigned lanes, uint32_t repeats);
void vector_walk_masked(vector_walk *walk, isa_instruction *instruction, isa_call *call, unsigned lanes, int field,
                        bool is_count);
// Tells the clock how an operand is walked. A target's block stride of 0 draws a warning and becomes 1.
void vector_set_strides(isa_operand *operand, isa_call *call, unsigned blocks_per_repeat, uint64_t block_stride,
                        uint64_t repeat_stride);
// Adds an operand that is walked in blocks. Strides count blocks.
void vector_add_blocks(vector_walk *walk, isa_instruction *instruction, isa_call *call, int operand,
                       unsigned element_bits, uint64_t block_stride, uint64_t repeat_stride);
// Adds an operand whose elements are adjacent, from repeat to repeat too.
vector_stream *vector_add_packed(vector_walk *walk, int operand, unsigned element_bits);
// The whole walk of a call that ends, from `field`, in a count, or in a repeat and the strides of every operand.
void vector_walk_regular(vector_walk *walk, isa_instruction *instruction, isa_call *call, int field,
                         unsigned target_bits, unsigned source_bits);
// Fills in the work: a step for each repeat.
void vector_count_work(const vector_walk *walk, isa_instruction *instruction, const char *rate,
                       unsigned flops_per_lane);

// What a source may share with the target. Only VECTOR_FEEDS_BACK lets a repeat read what an earlier one wrote.
typedef enum {
    VECTOR_APART,
    VECTOR_SAME_LANES, // within a repeat they coincide lane for lane, or not at all
    VECTOR_FEEDS_BACK, // the same within a repeat
    VECTOR_SAME_REPEAT,
} vector_sharing;

// False after a finding. Sets `target_overlaps`.
bool vector_check_overlap(vector_walk *walk, const isa_instruction *instruction, isa_call *call, int stream,
                          vector_sharing sharing);
// The same for two plain runs of bytes that must be apart.
bool vector_check_apart(const isa_instruction *instruction, isa_call *call, uint64_t target_bytes, int source,
                        uint64_t source_bytes);

// The usual rules, for a call whose repeats are not a walk of lanes but any list of blocks, or of half blocks.
typedef uint64_t vector_block_address(const isa_instruction *instruction, bool of_target, uint64_t repeat,
                                      uint64_t block);
bool vector_check_blocks(const isa_instruction *instruction, isa_call *call, uint64_t repeats, uint64_t blocks,
                         vector_block_address *address_of);

// Whether an overlap of the two is real. If they are different arrays, one has run past its end, and the bounds check
// has the better words for that.
static inline bool vector_share_array(const isa_operand *a, const isa_operand *b)
{
    return a->region == b->region || a->address == b->address;
}

// Running.

// Adjacent live elements of a repeat: where they are in memory, and in the repeat once it is packed.
typedef struct {
    uint32_t memory_offset;
    uint16_t packed_offset, bytes;
} vector_piece;

typedef struct {
    uint64_t repeat_stride_bytes;
    int piece_count;
    vector_piece pieces[VECTOR_MAX_LANES / 2];
} vector_layout;

void vector_lay_out(vector_layout *layout, const vector_stream *stream, vector_mask mask);

static inline void vector_copy_piece(uint8_t *target, const uint8_t *source, size_t size_bytes)
{
    // Most pieces of a strided operand are one block, which a constant size copies without a call.
    if (size_bytes == ISA_BLOCK_BYTES) {
        memcpy(target, source, ISA_BLOCK_BYTES);
    } else {
        memcpy(target, source, size_bytes);
    }
}

static inline void vector_pack(const vector_layout *layout, uint8_t *packed, const uint8_t *memory, uint64_t repeat)
{
    memory += repeat * layout->repeat_stride_bytes;
    for (const vector_piece *piece = layout->pieces; piece < layout->pieces + layout->piece_count; piece++) {
        vector_copy_piece(packed + piece->packed_offset, memory + piece->memory_offset, piece->bytes);
    }
}

static inline void vector_unpack(const vector_layout *layout, uint8_t *memory, const uint8_t *packed, uint64_t repeat)
{
    memory += repeat * layout->repeat_stride_bytes;
    for (const vector_piece *piece = layout->pieces; piece < layout->pieces + layout->piece_count; piece++) {
        vector_copy_piece(memory + piece->memory_offset, packed + piece->packed_offset, piece->bytes);
    }
}

// Joins runs of one length at a constant distance into boxes.
typedef struct {
    isa_footprint *footprint;
    isa_box pattern; // its operand, direction and outer dimensions go into every box
    uint64_t start, run_bytes, stride_bytes;
    uint32_t count;
} vector_boxes;

void vector_boxes_add(vector_boxes *boxes, uint64_t offset_bytes, uint64_t run_bytes);
void vector_boxes_finish(vector_boxes *boxes);

void vector_footprint(const isa_instruction *instruction, isa_footprint *footprint);

// Works on packed elements, from lane 0 of a repeat. A source that the walk lacks is NULL.
typedef void vector_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes);

// Runs a kernel over a walk. `data` has the bytes of each stream. Dense operands take one call.
void vector_map(const vector_walk *walk, uint8_t *const *data, bool reads_target, vector_kernel *kernel,
                const void *argument);
// Gives each element of the target the largest tag of its lane.
void vector_map_tags(const vector_walk *walk, uint8_t *const *tags, bool reads_target);
