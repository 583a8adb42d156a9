// The bytes of GM that an instruction touches, in a shape that is cheap to compare.
#pragma once

#include "isa/instruction.h"

// Within [start, end), runs that begin a multiple of `pitch_bytes` after `start`. With no pitch, all of it.
typedef struct {
    uint64_t start, end;
    uint64_t run_bytes, pitch_bytes;
} gm_reach;

// Holds at least the bytes of the box.
gm_reach gm_reach_of_box(const isa_box *box, uint64_t address);
// False only if the two share no byte. Tiles that lie side by side in one matrix do not meet.
bool gm_reaches_meet(const gm_reach *a, const gm_reach *b);
