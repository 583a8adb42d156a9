#include "isa/cube/bursts.h"

#include "isa/atomic.h"
#include "isa/numbers.h"

_Static_assert(sizeof(cube_bursts) <= ISA_DETAIL_BYTES, "the detail must fit in the record");

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const cube_bursts *bursts = (const void *)instruction->detail;
    isa_footprint_add_rows(boxes, CUBE_SOURCE, false, bursts->source_offset_bytes, bursts->run_bytes, bursts->count,
                           bursts->source_stride_bytes);
    isa_footprint_add_rows(boxes, CUBE_TARGET, true, 0, cube_target_run_bytes(bursts), bursts->count,
                           bursts->target_stride_bytes);
}

// How values, or their tags, are moved.
typedef struct {
    void (*widen_half)(uint8_t *target, const uint8_t *source);
    isa_atomic_mode atomic;
} mover;

static void widen_value(uint8_t *target, const uint8_t *source)
{
    uint16_t half;
    memcpy(&half, source, sizeof half);
    float value = isa_half_to_float(half);
    memcpy(target, &value, sizeof value);
}

static void widen_tags(uint8_t *target, const uint8_t *source)
{
    memset(target, isa_largest_tag(0, source, sizeof(uint16_t)), sizeof(float));
}

static void move_pieces(const cube_bursts *bursts, mover how, uint8_t *target, const uint8_t *source)
{
    for (size_t piece = 0; piece < bursts->run_bytes / bursts->source_piece_bytes; piece++) {
        uint8_t *to = target + piece * bursts->target_piece_bytes;
        const uint8_t *from = source + piece * bursts->source_piece_bytes;
        if (bursts->widens_half) {
            how.widen_half(to, from);
        } else {
            memcpy(to, from, bursts->target_piece_bytes);
        }
    }
}

static void move(const cube_bursts *bursts, mover how, uint8_t *target, const uint8_t *source)
{
    for (uint32_t burst = 0; burst < bursts->count && bursts->run_bytes > 0; burst++) {
        uint8_t *to = target + burst * bursts->target_stride_bytes;
        uint32_t source_burst = bursts->reverses ? bursts->count - 1 - burst : burst;
        const uint8_t *from = source + bursts->source_offset_bytes + source_burst * bursts->source_stride_bytes;
        if (bursts->source_piece_bytes) {
            move_pieces(bursts, how, to, from);
        } else {
            isa_atomic_store(how.atomic, to, from, bursts->run_bytes);
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    move((const void *)instruction->detail, (mover){widen_value, instruction->atomic},
         instruction->operands[CUBE_TARGET].data, instruction->operands[CUBE_SOURCE].data);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    move((const void *)instruction->detail, (mover){.widen_half = widen_tags}, shadow->tags[CUBE_TARGET],
         shadow->tags[CUBE_SOURCE]);
}

void cube_issue_bursts(isa_instruction *instruction, const cube_bursts *bursts)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    instruction->behaviour = &behaviour;
    memcpy(instruction->detail, bursts, sizeof *bursts);
    bool from_gm = instruction->operands[CUBE_SOURCE].memory == ISA_GM;
    instruction->work.bytes = bursts->count * (from_gm ? bursts->run_bytes : cube_target_run_bytes(bursts));
}
