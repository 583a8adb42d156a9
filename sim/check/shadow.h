// Which bytes of one memory or tensor are defined: a tag for each byte, behind a bit for each block of 32.
// Tags are touched only in blocks that are partly defined or hold copies of undefined bytes.
#pragma once

#include "sim/base/bitset.h"
#include "sim/check/box.h"

enum { TAG_DEFINED = 0, TAG_UNWRITTEN = UINT8_MAX };

typedef struct {
    uint64_t address, size_bytes;
    bitset undefined; // blocks with a byte that is not defined
    bitset tagged;    // those of them whose tags are spelled out; the rest are wholly unwritten
    uint8_t *tags;    // zero outside the tagged blocks; NULL until needed
} shadow;

// All defined.
void shadow_init(shadow *memory, uint64_t address, uint64_t size_bytes);
void shadow_finish(shadow *memory);
// All unwritten.
void shadow_forget(shadow *memory);
// The same from the block that holds `address` to the end.
void shadow_forget_from(shadow *memory, uint64_t address);

// The quick test, which is enough in a kernel's steady state.
static inline bool shadow_is_defined_around(const shadow *memory, const byte_box *box)
{
    uint64_t end = (box->end - memory->address + ISA_BLOCK_BYTES - 1) / ISA_BLOCK_BYTES;
    return bitset_has_none(&memory->undefined, (box->begin - memory->address) / ISA_BLOCK_BYTES, end);
}

// The first run of undefined bytes with one tag in a range. Gives that tag, or TAG_DEFINED if there is none.
uint8_t shadow_next_run(const shadow *memory, byte_range range, byte_range *run);
// The same for a box.
uint8_t shadow_find_undefined(const shadow *memory, const byte_box *box, byte_range *run);
bool shadow_find_unwritten(const shadow *memory, const byte_box *box, byte_range *run);
void shadow_define(shadow *memory, const byte_box *box);

// How many of these tags, of which there is at least one, equal the first before any differs.
uint64_t tags_run_length(const uint8_t *tags, uint64_t count);

// The tag of the byte at `address`. Tags are valid within a box after `shadow_spell_out`, and after changing them
// `shadow_take_in` brings the blocks up to date.
uint8_t *shadow_tags(shadow *memory, uint64_t address);
void shadow_spell_out(shadow *memory, const byte_box *box);
void shadow_take_in(shadow *memory, const byte_box *box);
