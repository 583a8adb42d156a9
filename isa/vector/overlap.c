// The rules for a source that shares bytes with the target of its own instruction.
#include "isa/vector/walk.h"

#include <inttypes.h>

// No operand that fits in UB moves on for more repeats than this, so later ones show nothing new.
enum { REPEATS_WORTH_CHECKING = 8192 };

// One operand over one span.
typedef struct {
    vector_layout layout;
    int64_t address, first, end; // `first` and `end` are repeats
} placed_span;

typedef struct {
    enum { CLEAN, SAME_REPEAT, EARLIER_REPEAT } kind;
    int64_t repeat;
} clash;

static uint64_t repeat_extent_bytes(const vector_walk *walk, const vector_stream *stream)
{
    if (stream->elements_per_block) {
        return ((walk->lanes / stream->elements_per_block - 1) * (uint64_t)stream->block_stride + 1) * ISA_BLOCK_BYTES;
    }
    return walk->lanes * stream->element_bits / 8 / (stream->lanes_per_element ? stream->lanes_per_element : 1);
}

static uint64_t extent_bytes(const vector_walk *walk, const vector_stream *stream)
{
    uint64_t repeats = vector_repeats_with_tail(walk);
    uint64_t last = repeats > 0 ? repeats - 1 : 0;
    return last * stream->repeat_stride_bytes + repeat_extent_bytes(walk, stream);
}

// Whether two streams at one address are the same elements, none of which comes up in two repeats.
static bool is_plainly_in_place(const vector_walk *walk, const vector_stream *target, const vector_stream *source)
{
    if (target->element_bits != source->element_bits || target->block_stride != source->block_stride ||
        target->repeat_stride_bytes != source->repeat_stride_bytes || target->lanes_per_element) {
        return false;
    }
    uint64_t repeats = vector_repeats_with_tail(walk);
    uint64_t stride_bytes = target->repeat_stride_bytes;
    return repeats <= 1 || stride_bytes >= repeat_extent_bytes(walk, target) ||
           (stride_bytes > 0 && repeats * stride_bytes <= (uint64_t)target->block_stride * ISA_BLOCK_BYTES);
}

static void place(placed_span *placed, const vector_walk *walk, const isa_instruction *instruction, int stream,
                  int span_number)
{
    vector_span span = vector_span_at(walk, span_number);
    vector_lay_out(&placed->layout, &walk->streams[stream], span.mask);
    placed->address = instruction->operands[walk->streams[stream].operand].address;
    placed->first = span.first;
    placed->end = placed->first + (span.repeats < REPEATS_WORTH_CHECKING ? span.repeats : REPEATS_WORTH_CHECKING);
}

static clash find_piece_clash(const placed_span *target, vector_piece written, const placed_span *source,
                              vector_piece read, vector_sharing sharing)
{
    int64_t write_start = target->address + written.memory_offset;
    int64_t write_stride = target->layout.repeat_stride_bytes;
    // Reads only move up, so the first repeat whose write ends above the read only moves up too.
    int64_t writer = target->first;
    for (int64_t repeat = source->first; repeat < source->end; repeat++) {
        int64_t start = source->address + read.memory_offset + repeat * source->layout.repeat_stride_bytes;
        while (writer < target->end && write_start + writer * write_stride + written.bytes <= start) {
            writer++;
        }
        if (writer == target->end) {
            break;
        }
        if (write_start + writer * write_stride >= start + read.bytes) {
            continue;
        }
        if (sharing == VECTOR_APART || (writer < repeat && sharing != VECTOR_FEEDS_BACK)) {
            return (clash){EARLIER_REPEAT, repeat};
        }
        int64_t own_start = write_start + repeat * write_stride;
        bool shares = repeat >= writer && repeat < target->end && own_start < start + read.bytes;
        bool same_lanes = own_start - written.packed_offset == start - read.packed_offset;
        if (shares && !same_lanes && sharing != VECTOR_SAME_REPEAT) {
            return (clash){SAME_REPEAT, repeat};
        }
    }
    return (clash){CLEAN, 0};
}

static clash find_clash(const vector_walk *walk, const isa_instruction *instruction, int stream, vector_sharing sharing)
{
    placed_span target;
    placed_span source;
    for (int spans = 0; spans < VECTOR_SPANS * VECTOR_SPANS; spans++) {
        place(&target, walk, instruction, 0, spans % VECTOR_SPANS);
        place(&source, walk, instruction, stream, spans / VECTOR_SPANS);
        for (int w = 0; w < target.layout.piece_count; w++) {
            for (int r = 0; r < source.layout.piece_count; r++) {
                clash found =
                    find_piece_clash(&target, target.layout.pieces[w], &source, source.layout.pieces[r], sharing);
                if (found.kind != CLEAN) {
                    return found;
                }
            }
        }
    }
    return (clash){CLEAN, 0};
}

static bool refuse_any_overlap(isa_call *call, const char *source_name)
{
    return isa_refuse(call, ISA_BAD_OVERLAP, "dst overlaps %s, and this call cannot work in place", source_name);
}

static bool refuse_clash(isa_call *call, clash found, const char *source_name)
{
    if (found.kind == SAME_REPEAT) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "dst and %s overlap in part in repeat %" PRId64 "; they must coincide exactly or be apart",
                          source_name, found.repeat);
    }
    return isa_refuse(call, ISA_BAD_OVERLAP, "repeat %" PRId64 " reads from %s what an earlier repeat wrote to dst",
                      found.repeat, source_name);
}

bool vector_check_overlap(vector_walk *walk, const isa_instruction *instruction, isa_call *call, int stream,
                          vector_sharing sharing)
{
    const vector_stream *written = &walk->streams[0];
    const vector_stream *read = &walk->streams[stream];
    const isa_operand *target = &instruction->operands[written->operand];
    const isa_operand *source = &instruction->operands[read->operand];
    if (target->address + extent_bytes(walk, written) <= source->address ||
        source->address + extent_bytes(walk, read) <= target->address) {
        return true;
    }
    if (sharing != VECTOR_APART && target->address == source->address && is_plainly_in_place(walk, written, read)) {
        return true;
    }
    walk->target_overlaps = true;
    clash found = vector_share_array(target, source) ? find_clash(walk, instruction, stream, sharing) : (clash){0};
    const char *name = isa_decoded_parameters(instruction->form)[read->operand].name;
    if (found.kind == CLEAN) {
        return true;
    }
    return sharing == VECTOR_APART ? refuse_any_overlap(call, name) : refuse_clash(call, found, name);
}

bool vector_check_blocks(const isa_instruction *instruction, isa_call *call, uint64_t repeats, uint64_t blocks,
                         vector_block_address *address_of)
{
    enum { HALF_BLOCK_BYTES = ISA_BLOCK_BYTES / 2, PLACES = VECTOR_MAX_UB_BYTES / HALF_BLOCK_BYTES };
    uint8_t first_writer[PLACES] = {0}; // its repeat plus 1, which fits since there are at most 255
    for (uint64_t repeat = 0; repeat < repeats; repeat++) {
        for (uint64_t block = 0; block < blocks; block++) {
            uint64_t place = address_of(instruction, true, repeat, block) / HALF_BLOCK_BYTES;
            if (place >= PLACES) {
                return true; // the bounds check has the words for that
            }
            if (first_writer[place] == 0) {
                first_writer[place] = repeat + 1;
            }
        }
        uint64_t shared = 0;
        for (uint64_t block = 0; block < blocks; block++) {
            uint64_t place = address_of(instruction, false, repeat, block) / HALF_BLOCK_BYTES;
            uint64_t writer = place < PLACES ? first_writer[place] : 0;
            if (writer > 0 && writer <= repeat) {
                return refuse_clash(call, (clash){EARLIER_REPEAT, (int64_t)repeat}, "src");
            }
            if (writer > 0) {
                shared++;
            }
        }
        if (shared > 0 && shared < blocks) {
            return refuse_clash(call, (clash){SAME_REPEAT, (int64_t)repeat}, "src");
        }
    }
    return true;
}

bool vector_check_apart(const isa_instruction *instruction, isa_call *call, uint64_t target_bytes, int source,
                        uint64_t source_bytes)
{
    const isa_operand *written = &instruction->operands[0];
    const isa_operand *read = &instruction->operands[source];
    if (target_bytes > 0 && source_bytes > 0 && vector_share_array(written, read) &&
        written->address < read->address + source_bytes && read->address < written->address + target_bytes) {
        return refuse_any_overlap(call, "a source");
    }
    return true;
}
