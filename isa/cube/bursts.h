// A copy of equally spaced runs of bytes: the behaviour of burst copies and of plain fractal loads.
#pragma once

#include "isa/cube/cube.h"

typedef struct {
    uint64_t source_offset_bytes;
    uint64_t source_stride_bytes, target_stride_bytes;
    uint32_t count;
    uint32_t run_bytes; // in the source
    // If not 0, each piece of the source becomes a piece of the target: cut short, or widened from half.
    uint8_t source_piece_bytes, target_piece_bytes;
    bool widens_half;
    bool reverses; // the first run of the target is the last of the source
} cube_bursts;

static inline uint64_t cube_target_run_bytes(const cube_bursts *bursts)
{
    if (bursts->source_piece_bytes == 0) {
        return bursts->run_bytes;
    }
    return (uint64_t)bursts->run_bytes / bursts->source_piece_bytes * bursts->target_piece_bytes;
}

// Gives the instruction this behaviour, and sets `work.bytes`.
void cube_issue_bursts(isa_instruction *instruction, const cube_bursts *bursts);
